import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from hanpane import DEFAULT_MODEL
from hanpane.cli.main import COMMANDS, main

from ..texts import ABSTRACTS

TAG = [sys.executable, "-m", "hanpane", "tag", "--device", "cpu"]


def tag(*arguments, stdin=""):
    return subprocess.run([*TAG, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8")


def assert_one_line_error(result, *parts):
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), result.stderr
    assert all(str(part) in result.stderr for part in parts), result.stderr


def test_text_gives_the_documented_line():
    line = json.loads(tag("--text", "We added urea.").stdout)
    assert 0.9 < line["mentions"][0].pop("score") <= 1
    mention = {"start": 9, "end": 13, "text": "urea", "type": "TRIVIAL"}
    assert line == {"id": "1", "text": "We added urea.", "mentions": [mention]}


def test_json_lines_on_standard_input_keep_their_order_and_empty_documents():
    rows = [{"id": "b", "text": "Add β-carotene."}, {"id": "a", "text": ""}, {"id": "b", "text": "No."}]
    lines = list(map(json.loads, tag(stdin="\n".join(map(json.dumps, rows))).stdout.splitlines()))
    assert [(line["id"], len(line["mentions"])) for line in lines] == [("b", 1), ("a", 0), ("b", 0)]


def test_a_terminal_gets_the_highlighted_view():
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([*TAG, "--text", "We added urea."], stdout=theirs, env=environment, check=True)
    shown = os.read(ours, 4096).decode()
    assert "\x1b[" in shown and "TRIVIAL" in shown and "{" not in shown


def test_the_outputs_name_chooses_its_format(tmp_path):
    (tmp_path / "paper.txt").write_text("We added urea.")
    assert tag(tmp_path / "paper.txt", "--link", "-o", tmp_path / "out.csv").returncode == 0
    assert "CID:1176" in (tmp_path / "out.csv").read_text()


def test_bad_inputs_are_named_and_lose_no_output(tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text('{"id": "old", "text": "old"}')
    (tmp_path / "latin.txt").write_bytes(b"caf\xe9")
    (tmp_path / "cut.jsonl").write_text('{"id": "1", "text": "a"}\n{"id": "2", "te')
    assert_one_line_error(tag(tmp_path / "absent.txt", "-o", output), "absent.txt")
    assert_one_line_error(tag(tmp_path / "latin.txt", "-o", output), "latin.txt", "--encoding")
    assert_one_line_error(tag(tmp_path / "cut.jsonl", "-o", output), "cut.jsonl", "line 2")
    assert_one_line_error(tag(output, "-o", output), "is an input")
    assert_one_line_error(tag("--text", "caf\udce9", "-o", output), "--text", "UTF-8")
    assert output.read_text() == '{"id": "old", "text": "old"}'


@pytest.mark.parametrize(
    "name", ["model.safetensors", "config.json", "lexicon.json", "names.safetensors", "onnx/context.onnx"]
)
def test_a_cut_off_or_missing_model_file_is_named(name, tmp_path):
    path = shutil.copytree(DEFAULT_MODEL, tmp_path / "model") / name
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert_one_line_error(tag("--model", tmp_path / "model", "--text", "a"), path, "cut off")
    path.unlink()
    assert_one_line_error(tag("--model", tmp_path / "model", "--text", "a"), path, "missing")


def test_a_model_that_is_nowhere_is_named(hub):
    assert_one_line_error(tag("--model", "no-such-folder", "--text", "a"), "no-such-folder")
    assert_one_line_error(tag("--model", "tester/absent", "--text", "a"), "tester/absent", "Hub")


def test_help_lists_every_command(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    assert set(COMMANDS) <= set(capsys.readouterr().out.split())


def test_processes_give_what_one_thread_does():
    lines = "\n".join(json.dumps({"id": str(n), "text": ABSTRACTS[n % 7] * (n % 20)}) for n in range(400))
    assert tag("--processes", 2, stdin=lines).stdout == tag("--threads", 1, stdin=lines).stdout != ""
