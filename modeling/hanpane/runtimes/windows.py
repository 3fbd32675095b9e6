"""Cutting texts into rows that a network can run in bounded memory."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hanpane.models.lexicon import padded_positions
from hanpane.models.words import WORD

# A longer document is tagged in passages. Few articles are this long.
PASSAGE_CHARACTERS = 200_000
WINDOW_WORDS = 512
# Words on each side of a window that give context only; a neighbouring window tags them.
OVERLAP_WORDS = 48
_CUTS_BEST_FIRST = ("\n\n", "\r\n\r\n", ".\n", ".\r\n", ". ", "\n", "\t", " ")


class Rows(NamedTuple):
    """Padded rows of word positions. `kept` marks the words that each row is responsible for."""

    positions: np.ndarray
    mask: np.ndarray
    kept: np.ndarray


def passages(text: str) -> Iterator[tuple[int, int]]:
    """Cover the text with (start, end) stretches, cut at the strongest boundary near the limit."""
    start = 0
    while len(text) - start > PASSAGE_CHARACTERS:
        limit = start + PASSAGE_CHARACTERS
        for cut in _CUTS_BEST_FIRST:
            if (found := text.rfind(cut, limit - PASSAGE_CHARACTERS // 4, limit)) >= 0:
                end = found + len(cut)
                break
        else:
            word = WORD.match(text, limit)
            end = word.end() if word else limit
        yield start, end
        start = end
    yield start, len(text)


def length_groups(lengths: np.ndarray, budget: int, *, slack: int = 0) -> Iterator[np.ndarray]:
    """Group rows of like length, so that a group pads to at most `budget` cells (or is one row).

    A group also ends where rows fall under half of its longest, unless that wastes no more than `slack` cells.
    """
    order = np.argsort(-lengths, kind="stable")
    descending = -lengths[order]
    first = 0
    while first < len(order):
        longest = max(-int(descending[first]), 1)
        alike = int(np.searchsorted(descending, -(longest // 2), side="right")) + slack // longest
        last = max(min(first + budget // longest, alike), first + 1)
        yield order[first:last]
        first = last


def window_rows(bounds: np.ndarray, words_a_call: int) -> Iterator[Rows]:
    """Cover the texts whose words are `bounds[i]:bounds[i + 1]`. A text's windows depend on its own length alone."""
    lengths = np.diff(bounds)
    counts = np.where(lengths <= WINDOW_WORDS, lengths > 0, -(-lengths // (WINDOW_WORDS - 2 * OVERLAP_WORDS)))
    texts = np.repeat(np.arange(len(lengths)), counts)
    numbers = np.arange(len(texts)) - (np.cumsum(counts) - counts)[texts]
    kept_starts = bounds[texts] + lengths[texts] * numbers // counts[texts]
    kept_ends = bounds[texts] + lengths[texts] * (numbers + 1) // counts[texts]
    starts = np.maximum(kept_starts - OVERLAP_WORDS, bounds[texts])
    widths = np.minimum(kept_ends + OVERLAP_WORDS, bounds[texts + 1]) - starts
    for group in length_groups(widths, words_a_call):
        positions, mask = padded_positions(starts[group], widths[group])
        yield Rows(
            positions, mask, mask & (positions >= kept_starts[group, None]) & (positions < kept_ends[group, None])
        )
