"""hanpane tag FOLDER -o FOLDER"""

import json
import shutil
import signal
import subprocess
import sys
import time

import pytest

from hanpane import DEFAULT_MODEL

from ..launching import two_ranks
from ..texts import ABSTRACTS

TAG = [sys.executable, "-m", "hanpane", "tag", "in", "-o", "out", "--device", "cpu"]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "in"
    (folder / "deep").mkdir(parents=True)
    (folder / "a.txt").write_text("We added urea.")
    (folder / "a.jsonl").write_text("\n".join(json.dumps({"id": text[:9], "text": text}) for text in ABSTRACTS))
    (folder / "deep" / "b.txt").write_text("We added ethanol.")
    return folder


def tag(*options):
    return subprocess.run([*TAG, *map(str, options)], capture_output=True, text=True)


def outputs(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".hanpane" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_rerun_does_only_what_is_missing_or_changed(inputs, tmp_path):
    assert "3 tagged, 0 already" in tag().stderr
    first = outputs(tmp_path / "out")
    assert {name: text.count("\n") for name, text in first.items()} == {
        "a.txt.jsonl": 1,
        "a.jsonl.jsonl": len(ABSTRACTS),
        "deep/b.txt.jsonl": 1,
    }
    assert "0 tagged, 3 already" in tag().stderr

    (inputs / "a.txt").write_text("We added NaCl.")
    (tmp_path / "out/deep/b.txt.jsonl").unlink()
    assert "2 tagged, 1 already" in tag().stderr
    assert '"text":"NaCl"' in outputs(tmp_path / "out")["a.txt.jsonl"]


def test_another_model_or_option_tags_everything_again(tmp_path):
    config = shutil.copytree(DEFAULT_MODEL, tmp_path / "model") / "config.json"
    tag()
    assert "0 tagged" in tag("--model", "model").stderr
    config.write_text(json.dumps({**json.loads(config.read_text()), "consistency": 0}))
    assert "3 tagged" in tag("--model", "model").stderr
    assert "3 tagged" in tag("--model", "model", "--link").stderr


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_a_bad_file_is_reported_and_stops_no_other(inputs, tmp_path, format):
    (inputs / "a.k.jsonl").write_text('{"id": "1", "text": "urea"}\n{"id": ')
    (inputs / "a.l.xml").write_text("<PubmedArticleSet><Pub")
    result = tag("--to", format)
    assert result.returncode == 1
    assert all(part in result.stderr for part in ("a.k.jsonl, line 2", "a.l.xml", "3 tagged", "2 failed"))
    written = outputs(tmp_path / "out")
    assert len(written) == 3 and "urea" in written[f"a.txt.{format}"] and "ethanol" in written[f"deep/b.txt.{format}"]


def test_an_output_that_cannot_be_written_mixes_into_no_other(tmp_path):
    (tmp_path / "out/a.jsonl.jsonl").mkdir(parents=True)
    assert "2 tagged, 0 already up to date, 1 failed" in tag().stderr
    assert json.loads(outputs(tmp_path / "out")["a.txt.jsonl"])["text"] == "We added urea."


def test_a_killed_run_leaves_no_partial_output_and_is_finished_by_the_next(inputs, tmp_path):
    (inputs / "big.jsonl").write_text((json.dumps({"id": "1", "text": " ".join(ABSTRACTS)}) + "\n") * 2000)
    process = subprocess.Popen(TAG)
    while not list(tmp_path.glob("out/.big*")) and process.poll() is None:
        time.sleep(0.005)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert "big.jsonl.jsonl" not in outputs(tmp_path / "out")

    assert "2 tagged, 2 already" in tag().stderr
    written = outputs(tmp_path / "out")
    assert len(written) == 4 and written["big.jsonl.jsonl"].count("\n") == 2000


def test_two_ranks_share_the_files(tmp_path):
    result = two_ranks("-m", *TAG[2:])
    assert "2 tagged, 0 already" in result.stderr and "1 tagged, 0 already" in result.stderr
    shared = outputs(tmp_path / "out")
    shutil.rmtree(tmp_path / "out")
    tag()
    assert shared == outputs(tmp_path / "out")
