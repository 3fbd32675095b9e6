"""The mentions of a corpus that lie nearest to some others, found in one pass and bounded memory."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError
from hanpane.formats.sentences import sentence_spans
from hanpane.tagging.embedding import MentionVectors

# On each side of a mention, for texts such as tables that have no sentence ends.
_LONGEST_CONTEXT = 300


@dataclass(frozen=True)
class Neighbour:
    """`before + mention.text + after` is the mention's sentence."""

    cosine: float
    document: str
    mention: Mention
    before: str
    after: str


@dataclass(frozen=True)
class Neighbours:
    """A mention of a query, and those `nearest` to it, best first."""

    document: Document
    mention: Mention
    nearest: list[Neighbour]


def neighbours_of(
    queries: Sequence[MentionVectors], corpus: Iterable[MentionVectors], *, count: int, vector: str, distinct: bool
) -> list[Neighbours]:
    if count < 1 or vector not in ("states", "mu"):
        raise HanpaneError(f'the count must be at least 1 and the vector "states" or "mu", not {count} and {vector!r}')
    asked = [(query.document, mention) for query in queries for mention in query.document.mentions]
    if not asked:
        return []
    rows = np.concatenate([getattr(query, vector) for query in queries])
    if rows.shape[1] == 1:
        raise HanpaneError("this model has one type, so mu is one number and tells no mentions apart; use the state")
    if not rows.any(axis=1).all():
        raise HanpaneError("a name of the queries has no words")
    found = find_neighbours(rows, corpus, vector=vector, count=count, distinct=distinct)
    return [Neighbours(*query, nearest) for query, nearest in zip(asked, found, strict=True)]


def find_neighbours(
    queries: np.ndarray,
    corpus: Iterable[MentionVectors],
    *,
    vector: str = "states",
    count: int = 5,
    distinct: bool = True,
) -> list[list[Neighbour]]:
    """Give the `count` mentions with the highest cosine to each row of `queries`, best first.

    Args:
        vector: "states" or "mu", as the queries are.
        distinct: Give each name once, whatever its letter case, at its nearest mention.
    """
    queries = _unit(queries)
    best: list[dict[object, Neighbour]] = [{} for _ in queries]
    floors = np.full(len(queries), -np.inf)
    for number, vectors in enumerate(corpus):
        document, rows = vectors.document, getattr(vectors, vector)
        cosines = np.where(rows.any(axis=1), queries @ _unit(rows).T, -np.inf)
        sentences: list[tuple[int, int]] = []
        for query in np.flatnonzero((cosines > floors[:, None]).any(axis=1)):
            kept = best[query]
            for row in np.argsort(-cosines[query], kind="stable").tolist():
                mention, cosine = document.mentions[row], float(cosines[query, row])
                if cosine <= floors[query]:
                    break
                key = mention.text.casefold() if distinct else (number, row)
                if key in kept and kept[key].cosine >= cosine:
                    continue
                sentences = sentences or sentence_spans(document)
                kept[key] = Neighbour(cosine, document.id, mention, *sentence_around(document, mention, sentences))
                if len(kept) > count:
                    del kept[min(kept, key=lambda key: kept[key].cosine)]
                if len(kept) == count:
                    floors[query] = min(neighbour.cosine for neighbour in kept.values())
    return [sorted(kept.values(), key=lambda neighbour: -neighbour.cosine) for kept in best]


def sentence_around(document: Document, mention: Mention, sentences: list[tuple[int, int]]) -> tuple[str, str]:
    """What stands before the mention in its sentence, and what after."""
    start, end = sentences[max(bisect_right(sentences, mention.start, key=lambda span: span[0]) - 1, 0)]
    before = document.text[max(start, mention.start - _LONGEST_CONTEXT) : mention.start]
    return before, document.text[mention.end : min(end, mention.end + _LONGEST_CONTEXT)]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
