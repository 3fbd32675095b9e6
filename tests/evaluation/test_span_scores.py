"""Scores, intervals and tests, against other libraries and enumeration."""

from itertools import product
from math import comb
from random import Random

import evaluate
import numpy as np
import pytest
from scipy.stats import bootstrap
from seqeval.metrics import classification_report
from seqeval.scheme import IOB2

from hanpane import Document, Mention
from hanpane.evaluation import span_f1
from hanpane.evaluation.confidence import Confidences
from hanpane.evaluation.coverage import KnownNames, recall_by_coverage
from hanpane.evaluation.mistakes import mistakes_by_kind
from hanpane.evaluation.scores import score_documents
from hanpane.evaluation.significance import binomial_test, f1_interval, mcnemar_test, paired_bootstrap
from hanpane.formats import read_documents


def document(text, *mentions):
    """Each mention is its text, then perhaps its type and score."""
    rows = [(mention, "X") if isinstance(mention, str) else mention for mention in mentions]
    return Document("1", text, [Mention(text.index(n), text.index(n) + len(n), n, *rest) for n, *rest in rows])


def random_tags(seed, sentences=60):
    """Valid IOB2 tags: the gold's, and two systems' that copy most of its pieces."""
    random = Random(seed)

    def piece(size):
        name = random.choice("OOABC")
        return ["O"] * size if name == "O" else [f"B-{name}"] + [f"I-{name}"] * (size - 1)

    gold = [[piece(random.randint(1, 3)) for _ in range(random.randint(1, 6))] for _ in range(sentences)]
    return [
        [[tag for p in row for tag in (p if random.random() < kept else piece(1) + piece(3))[: len(p)]] for row in gold]
        for kept in (1, 0.8, 0.7)
    ]


def as_documents(tags, folder):
    (folder / "tags.conll").write_text("".join("".join(f"word {tag}\n" for tag in row) + "\n" for row in tags))
    return list(read_documents(folder / "tags.conll", annotated=True))


def as_spans(documents):
    return [[{"start": m.start, "end": m.end, "type": m.type, "text": m.text} for m in d.mentions] for d in documents]


@pytest.mark.parametrize("seed", range(4))
def test_the_metric_agrees_with_strict_seqeval(seed, tmp_path):
    gold, predicted, _ = random_tags(seed)
    references, predictions = (as_spans(as_documents(tags, tmp_path)) for tags in (gold, predicted))
    ours = span_f1.SpanF1().compute(predictions=predictions, references=references)

    def seqeval(*tags):
        return classification_report(*tags, mode="strict", scheme=IOB2, output_dict=True)

    typed = seqeval(gold, predicted)
    untyped = seqeval(*([[tag[:2] + "X" * (tag != "O") for tag in row] for row in tags] for tags in (gold, predicted)))
    pairs = [(ours["typed"], typed["micro avg"]), (ours["untyped"], untyped["micro avg"])]
    for mine, theirs in pairs + [(ours["by_type"][name], typed[name]) for name in "ABC"]:
        assert [mine[key] for key in ("precision", "recall", "f1", "gold")] == pytest.approx(list(theirs.values()))


def test_the_metric_loads_by_path_and_takes_empty_documents():
    metric = evaluate.load(span_f1.__file__)
    span = {"start": 0, "end": 4, "type": "A"}
    metric.add_batch(predictions=[[], [span]], references=[[], [span | {"type": "B"}]])
    metric.add(prediction=[], reference=[span])
    result = metric.compute()
    assert (result["untyped"]["f1"], result["typed"]["f1"]) == (pytest.approx(2 / 3), 0)


def test_intervals_agree_with_scipy(tmp_path):
    gold, first, second = (as_documents(tags, tmp_path) for tags in random_tags(0))
    counts = np.array(
        [
            [list(vars(score_documents([p], [g]).typed).values()) for p, g in zip(system, gold, strict=True)]
            for system in (first, second)
        ]
    )

    def f1(rows):
        correct, predicted, right = counts[:, rows].sum(1).T
        return 2 * correct / (predicted + right)

    def interval(statistic):
        found = bootstrap([np.arange(len(gold))], statistic, n_resamples=4000, method="percentile", random_state=1)
        return pytest.approx(tuple(found.confidence_interval), abs=0.01)

    assert f1_interval(first, gold, typed=True) == interval(lambda rows: f1(rows)[0])
    paired = paired_bootstrap(first, second, gold, typed=True)
    assert paired["interval"] == interval(lambda rows: f1(rows) @ [1, -1])
    assert paired["difference"] == pytest.approx(f1(slice(None)) @ [1, -1])
    assert paired_bootstrap(first, first, gold, typed=True) == {"difference": 0, "interval": [0, 0], "p": 1}
    assert paired_bootstrap(gold, second, gold, typed=True)["p"] < 0.001


@pytest.mark.parametrize("seed", range(3))
def test_mcnemar_counts_the_tags_themselves(seed, tmp_path):
    tags = random_tags(seed)
    gold, first, second = (as_documents(rows, tmp_path) for rows in tags)
    right, a, b = map(np.concatenate, tags)
    only = int(((a == right) & (b != right)).sum()), int(((b == right) & (a != right)).sum())
    p = min(2 * sum(comb(sum(only), k) for k in range(min(only) + 1)) / 2 ** sum(only), 1)
    expected = {"only_first": only[0], "only_second": only[1], "p": pytest.approx(p)}
    assert mcnemar_test(first, second, gold, typed=True) == expected


def test_the_two_tests_count_different_things():
    text = "acetic acid, zinc, urea and tin"
    gold = [document(text, "acetic acid", "zinc", "urea", "tin")]
    first = [document(text, "acetic acid", "zinc", ("urea", "Y"), "and", "tin")]
    second = [document(text, "acetic", "tin")]
    assert binomial_test(first, second, gold, typed=False) == {"only_first": 3, "only_second": 0, "p": 0.25}
    assert binomial_test(first, second, gold, typed=True) == {"only_first": 2, "only_second": 0, "p": 0.5}
    assert mcnemar_test(first, second, gold, typed=False) == {"only_first": 3, "only_second": 1, "p": 0.625}
    assert binomial_test(first, first, gold, typed=False)["p"] == 1


def test_calibration_and_thresholds():
    gold = document("a b c d e", "a", "c", "e")
    predicted = document("a b c d e", ("a", "X", 1.0), ("b", "X", 0.9), ("c", "Y", 0.25), ("d", "X", 0.25))
    confidences = Confidences.collect([predicted], [gold])
    assert confidences.calibration_error == pytest.approx((abs(0.95 - 0.5) + abs(0.25 - 0.5)) / 2)
    assert vars(confidences.at(0.9)) == {"correct": 1, "predicted": 2, "gold": 3}
    assert confidences.at(0) == score_documents([predicted], [gold]).untyped
    assert Confidences.collect([gold], [gold]) is None


def test_coverage_ignores_case_and_typography():
    text = "Urea, 2‐butanol, zinc and tin"
    gold = [document(text, "Urea", "2‐butanol", "zinc", "tin")]
    known = KnownNames.among(gold, iter(["urea", "2-Butanol", "zinc", "lead"]))
    assert recall_by_coverage([document(text, "Urea", "zinc")], gold, known) == {
        "covered": {"recall": 2 / 3, "correct": 2, "gold": 3},
        "not_covered": {"recall": 0, "correct": 0, "gold": 1},
    }


@pytest.mark.parametrize(
    ("mention", "kind"),
    [
        *product(["NaCl", "H₂O", "Ca(2+)", "C", ("NO", "FORMULA")], ["formula"]),
        *product(["GSH", "PCBs", "5-HT", ("Glu", "ABBREVIATION")], ["abbreviation"]),
        *product(["flavonoids", "Fatty Acids", ("steroid", "FAMILY")], ["family"]),
        *product(["zorbamycin", ("AZD1152", "IDENTIFIER")], ["unseen name"]),
        ("urea", "other"),
    ],
)
def test_the_kind_of_a_missed_name(mention, kind):
    gold = [document(f"some {mention if isinstance(mention, str) else mention[0]} here", mention)]
    report = mistakes_by_kind([document(gold[0].text)], gold, KnownNames.among(gold, ["urea"]))
    assert [name for name, sides in report.items() if sides["missed"]["count"]] == [kind]


def test_only_an_overlap_is_a_boundary_error():
    text = "sodium lauryl sulfate/urea"
    gold, predicted = document(text, "sodium lauryl sulfate", "lauryl"), document(text, "lauryl", "sulfate", "/urea")
    report = mistakes_by_kind([predicted], [gold])
    [example] = report["boundary"]["spurious"]["examples"]
    assert (example["text"], example["overlaps"], example["after"]) == ("sulfate", "sodium lauryl sulfate", "/urea")
    assert report["other"]["spurious"]["count"] == 1
    assert "unseen name" not in report


@pytest.mark.parametrize("seed", range(3))
def test_each_wrong_span_has_one_kind(seed, tmp_path):
    gold, predicted, _ = (as_documents(tags, tmp_path) for tags in random_tags(seed))
    counts, report = score_documents(predicted, gold).untyped, mistakes_by_kind(predicted, gold)
    assert sum(sides["missed"]["count"] for sides in report.values()) == counts.gold - counts.correct
    assert sum(sides["spurious"]["count"] for sides in report.values()) == counts.predicted - counts.correct
