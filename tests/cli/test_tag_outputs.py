"""No command writes over what it reads, or reads what it wrote."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hanpane import DEFAULT_MODEL
from hanpane.cli.main import main
from hanpane.linking import store

TABLE = "id,text\n1,We added urea.\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/deep").mkdir(parents=True)
    Path("in/papers.csv").write_text(TABLE)
    Path("in/deep/notes.jsonl").write_text('{"text": "We added neon."}\n')
    Path("lab.csv").write_text("name,id\nzorbex,LAB:1\n")
    Path("link.csv").symlink_to("in/papers.csv")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tag in -o in/papers.csv", "is an input"),
        ("tag in -o in/new/../papers.csv", "is an input"),
        ("tag in/papers.csv -o link.csv", "is an input"),
        ("tag in --dictionary lab.csv -o ./lab.csv", "is an input"),
        (f"tag in -o {DEFAULT_MODEL}/config.json", "is an input"),
        ("embed in -o in/deep/notes.jsonl", "is an input"),
        ("tag in -o in/deep", "holds the input"),
        ("tag in -o r.docx", "no output is .docx"),
        ("tag in -o r.xlsx --to jsonl", "whose name says xlsx"),
    ],
)
def test_refusals(command, message):
    before = files()
    with pytest.raises(SystemExit, match=message):
        main(command.split(" ", 3) if "config.json" in command else command.split())
    assert files() == before


def test_redirections_count_too(monkeypatch):
    with Path("in/papers.csv").open() as given, Path("in/papers.csv").open("a") as appended:
        monkeypatch.setattr(sys, "stdin", given)
        with pytest.raises(SystemExit, match="is an input"):
            main(["tag", "-o", "in/papers.csv"])
        monkeypatch.setattr(sys, "stdout", appended)
        with pytest.raises(SystemExit, match="standard output goes to is an input"):
            main(["tag", "in"])
    assert Path("in/papers.csv").read_text() == TABLE


def test_outputs_and_dictionaries_in_the_input_folder_are_not_tagged():
    Path("in/lab.csv").write_text("name,id,note\nzorbex,LAB:1,This was made here.\n")
    for output in ("in/out.jsonl", "in/tagged", "in/out.jsonl", "in/again.jsonl"):
        main(["tag", "in", "--dictionary", "in/lab.csv", "-o", output])
    lines = Path("in/again.jsonl").read_text().splitlines()
    assert [json.loads(line)["metadata"]["file"] for line in lines] == ["in/deep/notes.jsonl", "in/papers.csv"]

    Path("in/out.jsonl").write_text('{"text": "Corrected since."}')
    with pytest.raises(SystemExit, match="is an input"):
        main(["tag", "in", "-o", "in/out.jsonl"])


def test_a_rerun_follows_the_dictionary_the_bundled_index_and_the_runtime(capsys, monkeypatch):
    def tagged(*options):
        main(["tag", "in", "-o", "out", "--dictionary", "lab.csv", *options])
        messages = capsys.readouterr().err
        return int(messages.partition("Files: ")[2].split()[0])

    Path("in/a.sdf").write_text("urea")
    assert (tagged(), tagged("--runtime", "onnx", "--device", "cpu")) == (2, 0)
    assert not Path("out/a.sdf.jsonl").exists()
    Path("lab.csv").write_text("name,id\nzorbex,LAB:2\n")
    assert tagged() == 2
    monkeypatch.setattr("hanpane.tagging.corpus.folder_digest", lambda folder: [folder == store.BUNDLED_INDEX])
    assert tagged() == 2
    monkeypatch.setattr("hanpane.runtimes.onnx_runtime.OnnxRuntime.kind", "another")
    assert tagged() == 2


@pytest.mark.parametrize("options", [["--help"], ["--text", "We added β-carotene.", "--to", "terminal"]])
def test_a_cp1252_console(options):
    command = [sys.executable, "-m", "hanpane", "tag", *options]
    result = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, result.stderr) == (0, b"") and result.stdout


def test_export_does_not_write_through_a_link_to_the_weights():
    Path("model/onnx").mkdir(parents=True)
    Path("model/model.safetensors").write_text("weights")
    Path("model/onnx/words.onnx").symlink_to("../model.safetensors")
    with pytest.raises(SystemExit, match="is an input"):
        main(["export", "model"])
