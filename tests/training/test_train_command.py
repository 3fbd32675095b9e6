import json

import pytest

from hanpane import Tagger
from hanpane.cli.main import main


@pytest.mark.parametrize("start", [[], ["--from", "nothing"]])
def test_it_learns_a_users_own_types_and_uploads_nothing(annotated, tmp_path, hub, start):
    main(["train", "--data", str(annotated), "-o", str(tmp_path), "--steps", "40", *start])
    (document,) = Tagger(tmp_path, runtime="onnx").tag(["Their renal failure eased after aspirin."])
    assert [(m.text, m.type) for m in document.mentions] == [("renal failure", "ILLNESS"), ("aspirin", "DRUG")]
    assert ("CHEMDNER" in (tmp_path / "README.md").read_text()) == (not start)
    assert hub.requests == []


def test_annotations_that_cannot_be_learnt_are_reported(tmp_path, capsys):
    spans = [{"start": start, "end": end, "type": "X"} for start, end in ((0, 10), (6, 10), (12, 15))]
    data = tmp_path / "odd.jsonl"
    data.write_text(json.dumps({"id": "7", "text": "folic acid urea", "mentions": spans}))
    for options, stream in ((["--check"], "out"), (["-o", str(tmp_path / "model"), "--steps", "1"], "err")):
        main(["train", "--data", str(data), *options])
        report = getattr(capsys.readouterr(), stream)
        assert all(part in report for part in ("overlap", "document 7, 6-10: 'acid'", "document 7, 12-15: 'rea'"))


def test_text_without_annotations_is_refused(tmp_path):
    (tmp_path / "plain.txt").write_text("We added urea.")
    with pytest.raises(SystemExit, match=r"plain\.txt.*no annotations"):
        main(["train", "--data", str(tmp_path / "plain.txt"), "-o", str(tmp_path / "model")])
