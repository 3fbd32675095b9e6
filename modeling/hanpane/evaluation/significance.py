"""How sure a score is, and whether two systems differ. Every function takes the same documents in the same order."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from hanpane.documents import Document
from hanpane.evaluation.scores import Span
from hanpane.models.words import split_words

RESAMPLES = 2000
_TAILS = (0.025, 0.975)


def f1_interval(
    predicted: Sequence[Document], gold: Sequence[Document], *, typed: bool, resamples: int = RESAMPLES, seed: int = 0
) -> list[float]:
    """The 95% percentile interval of F1, from resampling whole documents."""
    return np.quantile(_resampled_f1([predicted], gold, typed, resamples, seed)[1:, 0], _TAILS).tolist()


def paired_bootstrap(
    first: Sequence[Document],
    second: Sequence[Document],
    gold: Sequence[Document],
    *,
    typed: bool,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> dict[str, Any]:
    """The first system's F1 less the second's, with its 95% interval and a two-sided p, on shared resamples."""
    scores = _resampled_f1([first, second], gold, typed, resamples, seed)
    differences = scores[:, 0] - scores[:, 1]
    observed, resampled = differences[0], differences[1:]
    # Centred on the observed difference, the resamples show what chance alone would give.
    as_large = np.count_nonzero(abs(resampled - observed) >= abs(observed))
    return {
        "difference": float(observed),
        "interval": np.quantile(resampled, _TAILS).tolist(),
        "p": (int(as_large) + 1) / (resamples + 1),
    }


def binomial_test(
    first: Sequence[Document], second: Sequence[Document], gold: Sequence[Document], *, typed: bool
) -> dict[str, Any]:
    """The HanPaNE paper's test on the gold mentions that only one system finds."""
    only_first = only_second = 0
    for documents in zip(first, second, gold, strict=True):
        a, b, right = (_spans(document, typed) for document in documents)
        only_first += len(right & a - b)
        only_second += len(right & b - a)
    return _sign_test(only_first, only_second)


def mcnemar_test(
    first: Sequence[Document], second: Sequence[Document], gold: Sequence[Document], *, typed: bool
) -> dict[str, Any]:
    """The HanPaNE paper's test on the words whose BIO label only one system has right, in its exact form."""
    only_first = only_second = 0
    for documents in zip(first, second, gold, strict=True):
        if _spans(documents[0], typed) != _spans(documents[1], typed):
            for a, b, right in zip(*_word_labels(documents, typed), strict=True):
                only_first += a == right != b
                only_second += b == right != a
    return _sign_test(only_first, only_second)


def _sign_test(only_first: int, only_second: int) -> dict[str, Any]:
    from scipy.stats import binomtest

    total = only_first + only_second
    p = float(binomtest(only_first, total).pvalue) if total else 1.0
    return {"only_first": only_first, "only_second": only_second, "p": p}


def _spans(document: Document, typed: bool) -> set[Span]:
    return {(mention.start, mention.end, mention.type if typed else "") for mention in document.mentions}


def _word_labels(documents: Sequence[Document], typed: bool) -> Iterator[list[str]]:
    """Each document's labels on the words of the last one, the gold."""
    gold = documents[-1]
    starts, ends = np.array(gold.words).T if gold.words else split_words(gold.text)[1:3]
    for document in documents:
        labels = ["O"] * len(starts)
        for start, end, name in sorted(_spans(document, typed)):
            first = int(ends.searchsorted(start, "right"))
            for word in range(first, starts.searchsorted(end)):
                labels[word] = f"{'B' if word == first else 'I'}-{name}"
        yield labels


def _resampled_f1(
    systems: Sequence[Sequence[Document]], gold: Sequence[Document], typed: bool, resamples: int, seed: int
) -> np.ndarray:
    """Give (1 + resamples, systems) scores. The first row is of the documents as they are."""
    counts = np.zeros((len(gold), len(systems), 2))  # F1's numerator and denominator
    for row, (document, *predictions) in zip(counts, zip(gold, *systems, strict=True), strict=True):
        right = _spans(document, typed)
        row[:] = [
            (2 * len(found & right), len(found) + len(right)) for found in (_spans(p, typed) for p in predictions)
        ]
    random = np.random.default_rng(seed)
    draws = (np.bincount(random.integers(len(gold), size=len(gold)), minlength=len(gold)) for _ in range(resamples))
    sums = np.array([counts.sum(0), *(np.tensordot(times, counts, 1) for times in draws)])
    return sums[..., 0] / sums[..., 1].clip(min=1)
