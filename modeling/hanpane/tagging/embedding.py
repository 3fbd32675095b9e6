"""Mention2Vec's two vectors for each mention."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hanpane.documents import Document
from hanpane.errors import HanpaneError
from hanpane.runtimes.windows import OVERLAP_WORDS
from hanpane.tagging.finder import Finder, Passage, batches, passages_of

# A mention across the cut between two passages is read with about a window's overlap of text on each side.
_CONTEXT_CHARACTERS = 8 * OVERLAP_WORDS


@dataclass(frozen=True)
class MentionVectors:
    """Row `i` of each array is of `document.mentions[i]`.

    Args:
        mu: (mentions, types) scores, in the order of the model's `mention_types`.
        states: (mentions, 2 * mention_hidden_size), from the BiLSTM over the mention's words.
    """

    document: Document
    mu: np.ndarray
    states: np.ndarray


def embed_mentions(finder: Finder, documents: Iterable[Document]) -> Iterator[MentionVectors]:
    """Give each document's vectors, for the mentions that it has, whoever found them.

    A mention takes every word that it touches. One that touches none, being empty or all white space, has zeros.
    """
    if not finder.settings.mention_hidden_size:
        raise HanpaneError("this model has no span head (its mention_hidden_size is 0), so it gives no mention vectors")
    size = finder.runtime.characters_a_batch
    return (vectors for batch in batches(documents, size) for vectors in _embed_batch(finder, batch))


def _embed_batch(finder: Finder, documents: Sequence[Document]) -> Iterator[MentionVectors]:
    settings = finder.settings
    bounds = np.cumsum([0, *(len(document.mentions) for document in documents)])
    spans = np.array([(m.start, m.end) for document in documents for m in document.mentions], np.int64)
    mu = np.zeros((len(spans), len(settings.mention_types)), np.float32)
    states = np.zeros((len(spans), 2 * settings.mention_hidden_size), np.float32)
    work = [
        (passage, first + rows)
        for document, first, stop in zip(documents, bounds, bounds[1:], strict=False)
        for passage, rows in _passages(document, spans[first:stop])
    ]
    rows_by_passage = (rows for _, rows in work)
    for batch in batches((passage for passage, _ in work), finder.runtime.characters_a_batch):
        split = [finder.lexicon.split(passage.text, passage.words) for passage in batch]
        encoded = finder.lexicon.encode(split)
        columns = []
        for passage, words, first_word, rows in zip(batch, split, encoded.bounds, rows_by_passage, strict=False):
            starts, ends = (spans[rows] - passage.offset).T
            firsts, lasts = words.ends.searchsorted(starts, "right"), words.starts.searchsorted(ends) - 1
            has_words = (firsts <= lasts) & (starts < ends)
            columns.append(np.stack([rows, first_word + firsts, first_word + lasts])[:, has_words])
        rows, firsts, lasts = np.concatenate(columns, axis=1)
        if len(rows):
            mu[rows], states[rows] = finder.runtime.type_spans(finder.runtime.read(encoded)[1], firsts, lasts)
    for document, first, stop in zip(documents, bounds, bounds[1:], strict=False):
        yield MentionVectors(document, mu[first:stop], states[first:stop])


def _passages(document: Document, spans: np.ndarray) -> Iterator[tuple[Passage, np.ndarray]]:
    """The passages to read, each with the rows of `spans` that lie in it. They are Tagger's, wherever they can be."""
    if not len(spans):
        return
    starts, ends = spans.T
    if starts.min() < 0 or ends.max() > len(document.text) or (starts > ends).any():
        raise HanpaneError(f"document {document.id!r} has a mention that is no span of its text")
    for passage in passages_of(document):
        cut = passage.offset + len(passage.text)
        begins_here = (passage.offset <= starts) & (starts < cut)
        if len(inside := np.flatnonzero(begins_here & (ends <= cut))):
            yield passage, inside
        if len(across := np.flatnonzero(begins_here & (ends > cut))):
            start = max(int(starts[across].min()) - _CONTEXT_CHARACTERS, 0)
            end = int(ends[across].max()) + _CONTEXT_CHARACTERS
            words = document.words and [(a - start, b - start) for a, b in document.words if start <= a and b <= end]
            yield Passage(document.text[start:end], start, words), across
