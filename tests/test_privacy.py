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


@pytest.mark.parametrize(
    "code",
    [
        "import hanpane.runtimes.onnx_runtime",
        "from hanpane.cli.main import main; main(['tag', '--link', '--text=3-bromo-5-iodooctane', '-o', 'o.parquet'])",
    ],
    ids=["import", "command"],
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
