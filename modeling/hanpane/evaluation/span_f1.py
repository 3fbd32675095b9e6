"""The metric for the `evaluate` library: `SpanF1()`, or `evaluate.load` on this file's path."""

# `evaluate.load` reads these lines itself, and needs one import on each.
from typing import Any

import datasets
import evaluate

from hanpane.evaluation.scores import score_spans

_USAGE = """
Args:
    predictions, references: For each document, a list of {"start", "end", "type"}. Other keys are ignored.
Returns:
    "untyped" (right span) and "typed" (right span and class), each with precision, recall, f1 and their counts;
    "by_type", the same for each class; and "type_accuracy", the share of right spans that have the right class.
"""


class SpanF1(evaluate.Metric):
    """Precision, recall and F1 on exact character spans."""

    def _info(self) -> evaluate.MetricInfo:
        spans = [{"start": datasets.Value("int64"), "end": datasets.Value("int64"), "type": datasets.Value("string")}]
        return evaluate.MetricInfo(
            description="Precision, recall and F1 on exact character spans.",
            citation="",
            inputs_description=_USAGE,
            features=datasets.Features({"predictions": spans, "references": spans}),
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Add one document."""
        super().add(prediction=_bare(prediction), reference=_bare(reference), **kwargs)

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """Add several documents."""
        super().add_batch(predictions=list(map(_bare, predictions)), references=list(map(_bare, references)), **kwargs)

    def _compute(self, predictions: Any = None, references: Any = None, **kwargs: Any) -> dict[str, Any]:
        predicted, gold = (
            [[(span["start"], span["end"], span["type"]) for span in spans] for spans in documents]
            for documents in (predictions, references)
        )
        return score_spans(predicted, gold).to_dict()


def _bare(spans: Any) -> list[dict[str, Any]]:
    """`evaluate` fails on keys beyond its features, such as a mention's text and score."""
    return [{"start": span["start"], "end": span["end"], "type": span["type"] or ""} for span in spans]
