"""Nothing is recorded or sent, by this package or by what it imports."""

import os
import subprocess
import sys

import pytest

_NO_NETWORK = """
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        print(event, arguments)
        raise OSError(event)
sys.addaudithook(watch)
"""
_COMMANDS = """
from hanpane.cli.main import main
for output in ("o.parquet", "report.html"):
    main(["tag", "--link", "--text=We added urea to 3-bromo-5-iodooctane.", "-o", output])
main(["compounds", "o.parquet", "-o", "compounds.xlsx"])
main(["search", "o.parquet", "urea", "-o", "found.csv"])
"""
_PIPELINE = """
import os, transformers
os.environ["TORCHINDUCTOR_CACHE_DIR"] = "."  # importing torch makes this folder, empty, in the temporary one
import hanpane.auto
assert transformers.pipeline("ner", hanpane.DEFAULT_MODEL, aggregation_strategy="simple")("We added urea.")
"""


@pytest.mark.parametrize(
    "code", ["import hanpane.runtimes.onnx_runtime", _COMMANDS, _PIPELINE], ids=["import", "commands", "pipeline"]
)
def test_a_run_leaves_an_empty_home_empty(code, tmp_path):
    (home := tmp_path / "home").mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    places = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"), str(home))
    result = subprocess.run(
        [sys.executable, "-c", _NO_NETWORK + code], env=kept | places, cwd=tmp_path, capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert list(home.rglob("*")) == []
