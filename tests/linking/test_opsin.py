import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hanpane import HanpaneError
from hanpane.linking import opsin
from hanpane.linking.opsin import Opsin, Parsed, parse_names

# Answers as OPSIN's command line does, but for two names.
STAND_IN = """
import sys, time
for name in sys.stdin:
    if name == "hang\\n": time.sleep(60)
    if name == "crash\\n": sys.exit("out of memory")
    print(f"{len(name) - 1}\\t{name}", end="", flush=True)
"""


def test_readings_and_warnings_belong_to_their_names():
    names = ["ethane", "dichlorobenzene", "", "no\tname\nat all", "(+)-butan-2-ol", "β-alanine", "x" * 5000, "ethane"]
    ethane, isomers, *nothing, rotating, greek, long, again = parse_names(names)
    assert ethane == again == Parsed("CC")
    assert isomers.ambiguous and rotating.stereo_ignored and not rotating.ambiguous
    assert greek and nothing == [None, None] and long is None


def test_threads_share_the_process():
    batches = [[f"{stem}ane", "x" * 900] * 4 for stem in ("meth", "eth", "prop", "but")] * 5
    with ThreadPoolExecutor(4) as pool:
        assert [found[0].smiles for found in pool.map(parse_names, batches)] == ["C", "CC", "CCC", "CCCC"] * 5


def test_a_name_that_hangs_or_kills_the_parser_costs_only_itself(monkeypatch):
    monkeypatch.setattr(opsin, "_command", lambda: [sys.executable, "-S", "-c", STAND_IN])
    parser = Opsin(patience=1)
    assert parser.parse(["a", "hang", "bb", "crash", "ccc"]) == [Parsed("1"), None, Parsed("2"), None, Parsed("3")]
    parser.close()


def test_a_parser_that_cannot_start_is_an_error(monkeypatch):
    monkeypatch.setattr(opsin, "_command", lambda: [sys.executable, "-S", "-c", "raise SystemExit('no heap')"])
    with pytest.raises(HanpaneError, match=r"cannot start .no heap"):
        Opsin().parse(["ethane"])


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_java_ends_with_a_killed_parent_and_leaves_no_file(tmp_path):
    script = "from hanpane.linking import opsin; import os\n"
    script += "opsin.parse_names(['ethane']); print(opsin._SHARED._process.pid, flush=True); os.kill(os.getpid(), 9)"
    environment = os.environ | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "JAVA_TOOL_OPTIONS": "-XX:+UseG1GC"}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, stdout=subprocess.PIPE)
    command = Path(f"/proc/{int(done.stdout)}/cmdline")
    for _ in range(200):
        try:
            if not command.read_bytes():
                break
        except OSError:
            break
        time.sleep(0.05)
    else:
        pytest.fail("Java outlived its parent")
    assert not list(tmp_path.iterdir())
