import json
import subprocess
import sys
from pathlib import Path

import pytest

from hanpane.cli.main import main

from ..tiny import save_tiny_model

GOLD = """\
1|t|Urea and gout
1|a|We added zinc.
1\t0\t4\tUrea\tChemical\tD014508
1\t9\t13\tgout\tDisease\tD006073
1\t23\t27\tzinc\tChemical\tD015032

2|t|Ethanol
2|a|No more.
2\t0\t7\tEthanol\tChemical\tD000431
"""
TEXTS = {"1": "Urea and gout\nWe added zinc.", "2": "Ethanol\nNo more."}


def record(id, *mentions, text=None):
    keys = ("start", "end", "type", "score", "ids")
    return {"id": id, "text": text or TEXTS[id], "mentions": [dict(zip(keys, row, strict=False)) for row in mentions]}


def write(name, *records):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in records))
    return name


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.pubtator").write_text(GOLD)
    first = record("1", (0, 4, "Chemical", 0.9), (9, 13, "Disease", 0.8), (17, 22, "Chemical", 0.4))
    write("p.jsonl", record("2", (0, 7, "Disease", 0.7)), first)
    return tmp_path


@pytest.fixture
def report(capsys):
    def run(*arguments):
        main(["evaluate", "gold.pubtator", *map(str, arguments), "--json"])
        return json.loads(capsys.readouterr().out)

    return run


def counts(scores):
    return scores["correct"], scores["predicted"], scores["gold"]


def test_predictions_are_matched_by_id(report):
    result = report("--predictions", "p.jsonl")
    assert (counts(result["untyped"]), counts(result["typed"])) == ((3, 4, 4), (2, 4, 4))
    assert result["type_accuracy"] == 2 / 3
    assert counts(result["by_type"]["Chemical"]) == (1, 2, 3)
    assert result["by_type"]["Chemical"]["span_recall"] == 2 / 3
    assert result["calibration_error"] == pytest.approx((0.1 + 0.2 + 0.4 + 0.3) / 4)
    assert result["untyped"]["f1_interval"] == pytest.approx([2 / 3, 1])
    assert result["notes"] == []


def test_plain_evaluation_imports_nothing_heavy():
    code = (
        "import sys; from hanpane.cli.main import main; main(['evaluate', 'gold.pubtator', '--predictions', 'p.jsonl'])"
        "; assert not {'torch', 'scipy', 'evaluate', 'datasets', 'matplotlib'} & set(sys.modules)"
    )
    lines = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.splitlines()
    assert [line.split()[:4] for line in lines[3:5]] == [["untyped", *["75.00"] * 3], ["typed", *["50.00"] * 3]]


def test_a_left_out_type_is_left_out_of_the_predictions_too(report):
    assert counts(report("--predictions", "p.jsonl", "--types", "chemical")["untyped"]) == (1, 2, 3)
    assert counts(report("--predictions", "p.jsonl", "--predicted-types", "Disease")["untyped"]) == (2, 2, 4)


def test_other_class_names_are_scored_untyped_with_advice(report):
    write("q.jsonl", record("1", (0, 4, "TRIVIAL")), record("2", (0, 7, "SYSTEMATIC")))
    assert "--types" in " ".join(report("--predictions", "q.jsonl")["notes"])
    result = report("--predictions", "q.jsonl", "--types", "Chemical")
    assert counts(result["untyped"]) == (2, 2, 3)
    assert "only the untyped" in result["notes"][0]
    assert result["calibration_error"] is None


def test_id_lists_and_the_threshold(report, folder):
    (folder / "ids.txt").write_bytes(b"\xef\xbb\xbf2 \r\n\r\n")
    only = report("--predictions", "p.jsonl", "--ids", "ids.txt")
    assert (counts(only["untyped"]), only["untyped"]["f1_interval"]) == ((1, 1, 1), None)
    assert counts(report("--predictions", "p.jsonl", "--except-ids", "ids.txt")["untyped"]) == (2, 3, 3)
    assert counts(report("--predictions", "p.jsonl", "--threshold", 0.8)["untyped"]) == (2, 2, 4)


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ([record("1")], [], "q.jsonl: these gold documents are missing: '2'"),
        ([record("1"), record("2"), record("2")], [], "q.jsonl: .* repeated: '2'"),
        ([record("1"), record("2"), record("3", text="x")], [], "not in gold.pubtator: '3'"),
        ([record("1"), record("2", text="Ethanol No  more.")], [], "q.jsonl, document '2': from character 11"),
        ([record("1"), record("2")], ["--types", "Gene"], "no type 'Gene' .* 'Chemical', 'Disease'"),
        ([record("1"), record("2")], ["--ids", "q.jsonl"], "these ids are not in the gold data"),
        ([record("1"), record("2")], ["--except-ids", "q.jsonl"], "none of these ids"),
        ([record("1", (0, 4, "X")), record("2")], ["--thresholds"], "q.jsonl: .*score"),
        ([record("1", (0, 4, "X")), record("2")], ["--threshold", "0.5"], "q.jsonl: .*score"),
        ([record("1", (0, 4, "X", 1)), record("2")], ["--threshold", "50"], "between 0 and 1"),
        ([record("1", (0, 4, "X")), record("2")], ["--link"], "q.jsonl: .*no ids"),
        ([], ["--plot", "curve.doc"], "must end in"),
        ([], ["--model", "m"], "either --model or --predictions"),
    ],
)
def test_errors(report, records, options, message):
    with pytest.raises(SystemExit, match=message):
        report("--predictions", write("q.jsonl", *records), *options)


def test_every_analysis_at_once(report, folder, capsys):
    write("second.jsonl", record("1", (23, 27, "Chemical", 0.5)), record("2"))
    write("train.jsonl", record("2", (0, 7, "Chemical")))
    (folder / "synonyms").mkdir()
    (folder / "synonyms/CID-Synonym-filtered").write_text("23994\tzinc\n")
    options = "--predictions p.jsonl --against-predictions second.jsonl --train train.jsonl --synonyms synonyms"
    options = [*options.split(), "--errors", "--thresholds", "--plot", "curve.png"]
    result = report(*options)
    assert result["coverage"]["covered"] == {"recall": 0.5, "correct": 1, "gold": 2}
    assert result["errors"]["unseen name"]["spurious"]["examples"][0]["text"] == "added"
    assert {row["threshold"]: row["predicted"] for row in result["thresholds"]}[0.8] == 2
    assert counts(result["against"]["untyped"]) == (1, 1, 4)
    assert result["comparison"]["untyped"]["binomial"] == {"only_first": 3, "only_second": 1, "p": 0.625}
    assert result["comparison"]["untyped"]["bootstrap"]["difference"] == pytest.approx(0.75 - 0.4)
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    main(["evaluate", "gold.pubtator", *options])
    assert "Urea and gout We ⟦added⟧ zinc." in capsys.readouterr().out


def test_links_are_scored(report):
    first = record("1", (0, 4, "X", 1, ["MESH:D014508"]), (23, 27, "X", 1, ["MESH:D014508"]))
    linking = report("--predictions", write("q.jsonl", first, record("2")), "--link", "--types", "Chemical")["linking"]
    assert (counts(linking["end_to_end"]), counts(linking["on_gold_spans"])) == ((1, 2, 3), (3, 3, 3))


@pytest.mark.parametrize("output", ["out.jsonl", "out.pubtator", "out.xml"])
def test_a_model_scores_as_its_saved_predictions_do(report, folder, output):
    model = str(save_tiny_model("mention2vec", folder / "model"))
    main(["tag", "gold.pubtator", "--model", model, "-o", output])
    result = report("--model", model, "--against-predictions", output)
    assert result["untyped"]["predicted"]
    assert (result["untyped"], result["by_type"]) == (result["against"]["untyped"], result["against"]["by_type"])
