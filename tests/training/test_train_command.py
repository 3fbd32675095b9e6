import gc
import json
import shutil

import pytest
from datasets import ClassLabel, Dataset, Features, List, Value

from hanpane import Tagger
from hanpane.cli.main import main

from ..test_stored import STORED


@pytest.mark.parametrize("start", [[], ["--from", "nothing"]])
def test_it_learns_a_users_own_types_and_uploads_nothing(annotated, tmp_path, hub, start, capsys):
    main(["train", "--data", str(annotated), "-o", str(tmp_path), "--steps", "30", *start])
    for text in (capsys.readouterr().out, (tmp_path / "README.md").read_text()):
        assert ("on 10 documents held out of a trial run" in text and "Tuning helped" in text) == (not start)
    (document,) = Tagger(tmp_path, runtime="onnx").tag(["Their renal failure eased after aspirin."])
    assert [(m.text, m.type) for m in document.mentions] == [("renal failure", "ILLNESS"), ("aspirin", "DRUG")]
    assert ("CHEMDNER" in (tmp_path / "README.md").read_text()) == (not start)
    assert hub.requests == []
    assert gc.get_freeze_count() == 0


def test_annotations_that_cannot_be_learnt_are_reported(tmp_path, capsys):
    spans = [{"start": start, "end": end, "type": "X"} for start, end in ((0, 10), (6, 10), (12, 15))]
    data = tmp_path / "odd.jsonl"
    data.write_text(json.dumps({"id": "7", "text": "folic acid urea", "mentions": spans}))
    for options, stream in (
        (["--check"], "out"),
        (["-o", str(tmp_path / "model"), "--steps", "1", "--from", "nothing"], "err"),
    ):
        main(["train", "--data", str(data), *options])
        report = getattr(capsys.readouterr(), stream)
        assert all(part in report for part in ("overlap", "document 7, 6-10: 'acid'", "document 7, 12-15: 'rea'"))


def test_text_without_annotations_is_refused(tmp_path):
    (tmp_path / "plain.txt").write_text("We added urea.")
    with pytest.raises(SystemExit, match=r"plain\.txt.*no annotations"):
        main(["train", "--data", str(tmp_path / "plain.txt"), "-o", str(tmp_path / "model")])


def test_tokens_and_ner_tags_are_trained_on_and_scored(tmp_path, capsys):
    rows = {"tokens": [["We", "gave", "folic", "acid", "."], ["Urea", "helped"]], "ner_tags": [[0, 0, 1, 2, 0], [1, 0]]}
    features = Features(tokens=List(Value("string")), ner_tags=List(ClassLabel(names=["O", "B-DRUG", "I-DRUG"])))
    data, model = str(tmp_path / "train.parquet"), str(tmp_path / "model")
    Dataset.from_dict(rows, features).to_parquet(data)
    main(["train", "--data", data, "-o", model, "--from", "nothing", "--steps", "15"])
    capsys.readouterr()
    main(["evaluate", data, "--model", model, "--json"])
    assert json.loads(capsys.readouterr().out)["by_type"]["DRUG"]["correct"] == 2


def test_the_option_that_a_message_advises_exists(tmp_path, capsys):
    data = tmp_path / "notes.jsonl"
    data.write_text(json.dumps({"a": "urea", "b": "x", "mentions": [{"start": 0, "end": 4, "type": "X"}]}))
    with pytest.raises(SystemExit, match="--columns"):
        main(["train", "--data", str(data), "--check"])
    main(["train", "--data", str(data), "--check", "--columns", "a"])
    assert "Every annotation" in capsys.readouterr().out


@pytest.mark.parametrize(
    "command",
    [
        "train --data data/training.json --format jsonl -o data --overwrite",
        "train --data data --format jsonl -o data/model",
        "train --data data/training.json --format jsonl --from model -o data/../model --overwrite",
        "evaluate data/training.json --format jsonl --predictions scores.svg --plot ./scores.svg",
        "pretrain word-vectors scores.svg --format jsonl -o scores.svg",
    ],
)
def test_nothing_that_is_read_is_written_over(annotated, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(STORED / "model-1", "model")
    (tmp_path / "data").mkdir()
    for name in ("data/training.json", "scores.svg"):
        shutil.copy(annotated, name)
    before = {path: path.is_dir() or path.read_bytes() for path in tmp_path.rglob("*")}
    with pytest.raises(SystemExit, match=r"is an input|holds the input|outside this folder"):
        main(command.split())
    assert {path: path.is_dir() or path.read_bytes() for path in tmp_path.rglob("*")} == before
