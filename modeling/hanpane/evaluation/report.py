"""A system's figures, and two systems' comparison, as the plain data that `hanpane evaluate --json` prints."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from hanpane.documents import Document
from hanpane.evaluation.confidence import Confidences
from hanpane.evaluation.scores import score_documents, spans_of
from hanpane.evaluation.significance import RESAMPLES, binomial_test, f1_interval, mcnemar_test, paired_bootstrap

MATCHES = {"untyped": False, "typed": True}


def summarise(
    predicted: Sequence[Document], gold: Sequence[Document], *, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Any]:
    """Take the same documents in the same order. One document has no interval."""
    summary = {"documents": len(gold), **score_documents(predicted, gold).to_dict()}
    for name, typed in MATCHES.items():
        can_resample = resamples and len(gold) > 1
        interval = f1_interval(predicted, gold, typed=typed, resamples=resamples, seed=seed) if can_resample else None
        summary[name]["f1_interval"] = interval

    located: Counter[str] = Counter()
    for found, right in zip(predicted, gold, strict=True):
        spans = {(mention.start, mention.end) for mention in found.mentions}
        located.update(name for start, end, name in set(spans_of(right)) if (start, end) in spans)
    for name, row in summary["by_type"].items():
        row["span_recall"] = located[name] / row["gold"] if row["gold"] else None

    confidences = Confidences.collect(predicted, gold)
    return summary | {"calibration_error": confidences and confidences.calibration_error}


def compare(
    first: Sequence[Document],
    second: Sequence[Document],
    gold: Sequence[Document],
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> dict[str, Any]:
    can_resample = resamples and len(gold) > 1
    return {
        name: {
            "bootstrap": (
                paired_bootstrap(first, second, gold, typed=typed, resamples=resamples, seed=seed)
                if can_resample
                else None
            ),
            "binomial": binomial_test(first, second, gold, typed=typed),
            "mcnemar": mcnemar_test(first, second, gold, typed=typed),
        }
        for name, typed in MATCHES.items()
    }
