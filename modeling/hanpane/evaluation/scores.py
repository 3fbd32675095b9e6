"""Precision, recall and F1 on exact character spans."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from hanpane.documents import Document

Span = tuple[int, int, str]


@dataclass(frozen=True)
class Counts:
    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold) if self.correct else 0.0

    def to_dict(self) -> dict[str, Any]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **vars(self)}


@dataclass(frozen=True)
class Scores:
    """`untyped` asks for the right span, as the HanPaNE paper does; `typed` for the right class too."""

    untyped: Counts
    typed: Counts
    by_type: dict[str, Counts]

    @property
    def type_accuracy(self) -> float:
        """The share of correctly found spans that have the right class."""
        return self.typed.correct / self.untyped.correct if self.untyped.correct else 0.0

    def to_dict(self) -> dict[str, Any]:
        return {
            "untyped": self.untyped.to_dict(),
            "typed": self.typed.to_dict(),
            "type_accuracy": self.type_accuracy,
            "by_type": {name: counts.to_dict() for name, counts in self.by_type.items()},
        }


def score_spans(predicted: Iterable[Iterable[Span]], gold: Iterable[Iterable[Span]]) -> Scores:
    """Take each document's (start, end, type) spans. A span given twice counts once."""
    untyped = [0, 0, 0]
    typed: list[Counter[str]] = [Counter(), Counter(), Counter()]
    for found, right in zip(map(set, predicted), map(set, gold), strict=True):
        for counter, spans in zip(typed, (found & right, found, right), strict=True):
            counter.update(name for _, _, name in spans)
        found_bounds, right_bounds = {span[:2] for span in found}, {span[:2] for span in right}
        for column, bounds in enumerate((found_bounds & right_bounds, found_bounds, right_bounds)):
            untyped[column] += len(bounds)
    by_type = {name: Counts(*(counter[name] for counter in typed)) for name in sorted(typed[1] | typed[2])}
    return Scores(Counts(*untyped), Counts(*(counter.total() for counter in typed)), by_type)


def spans_of(document: Document) -> list[Span]:
    return [(mention.start, mention.end, mention.type) for mention in document.mentions]


def score_documents(predicted: Iterable[Document], gold: Iterable[Document]) -> Scores:
    """Take the same documents, in the same order."""
    return score_spans(map(spans_of, predicted), map(spans_of, gold))
