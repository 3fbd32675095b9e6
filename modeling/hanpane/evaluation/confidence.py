"""What the confidences are worth: their calibration, and precision and recall at each threshold. Spans are untyped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hanpane.documents import Document
from hanpane.evaluation.scores import Counts

THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_BINS = 10


@dataclass(frozen=True)
class Confidences:
    """Each predicted span's confidence and whether it is right, and the number of gold spans."""

    scores: np.ndarray
    is_right: np.ndarray
    gold: int

    @classmethod
    def collect(cls, predicted: Iterable[Document], gold: Iterable[Document]) -> Self | None:
        """Give None unless there are predictions and each has a score from 0 to 1."""
        scores: list[float] = []
        is_right: list[bool] = []
        gold_count = 0
        for found, document in zip(predicted, gold, strict=True):
            best: dict[tuple[int, int], float] = {}
            for mention in found.mentions:
                if mention.score is None or not 0 <= mention.score <= 1:
                    return None
                best[mention.start, mention.end] = max(mention.score, best.get((mention.start, mention.end), 0))
            right = {(mention.start, mention.end) for mention in document.mentions}
            scores += best.values()
            is_right += [span in right for span in best]
            gold_count += len(right)
        return cls(np.array(scores, float), np.array(is_right), gold_count) if scores else None

    @property
    def calibration_error(self) -> float:
        """Over ten bins of equal width, the mean gap between confidence and precision, weighted by the bins' sizes."""
        bins = (self.scores * _BINS).astype(int).clip(max=_BINS - 1)
        return float(abs(np.bincount(bins, self.scores - self.is_right)).sum() / len(self.scores))

    def at(self, threshold: float) -> Counts:
        kept = self.scores >= threshold
        return Counts(int(self.is_right[kept].sum()), int(kept.sum()), self.gold)

    def curve(self, thresholds: Sequence[float] = THRESHOLDS) -> dict[float, Counts]:
        """The thresholds that keep any mention, with what they score."""
        return {threshold: counts for threshold in thresholds if (counts := self.at(threshold)).predicted}
