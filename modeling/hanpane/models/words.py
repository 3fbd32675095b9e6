"""Splitting text into words fine enough for chemistry. Every runtime uses this one splitter."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .plain_text import plain_string, plain_text

_LOWER = "a-z\u00df-\u00f6\u00f8-\u024f"
WORD = re.compile(f"([{_LOWER}]+|[A-Z]+[{_LOWER}]*|[0-9]+|\\S)")
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)

# What stands between two words. No mention crosses a BREAK: a tab, an empty line or the edge of the text.
JOINED, SPACE, NEWLINE, BREAK = range(4)
GAP_KINDS = 4


class Words(NamedTuple):
    """Words in their plain forms, their offsets in the original text, and the kind of gap before each."""

    forms: list[str]
    starts: np.ndarray
    ends: np.ndarray
    gaps: np.ndarray


def word_key(form: str) -> str:
    """The key of a word in vocabularies and word vectors."""
    return digits_as_zero(form.lower())


def digits_as_zero(text: str) -> str:
    # In UTF-8 a digit's byte is never part of another character, and bytes translate many times as fast.
    return text.encode(errors="surrogatepass").translate(_DIGITS_AS_ZERO).decode(errors="surrogatepass")


def split_words(text: str, is_known_word: Callable[[str], bool] = lambda _: True) -> Words:
    plain, origins = plain_text(text, is_known_word)
    parts = WORD.split(plain)  # gap, word, gap, ..., word, gap
    edges = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    starts, ends = edges[:-1:2], edges[1::2]
    if origins is not None:
        starts, ends = origins[starts, 0], origins[ends - 1, 1]
    return Words(parts[1::2], starts, ends, _gap_kinds(parts[:-1:2]))


def given_words(text: str, spans: Sequence[tuple[int, int]]) -> Words:
    """Keep the words of a corpus that comes already split."""
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    forms = [plain_string(text[start:end]) or text[start:end] for start, end in spans]
    gaps = [text[end:start] for end, start in zip([0, *ends.tolist()], starts.tolist(), strict=False)]
    return Words(forms, starts, ends, _gap_kinds(gaps))


def _gap_kinds(gaps: list[str]) -> np.ndarray:
    kinds = np.fromiter(map(_gap_kind, gaps), np.int64, len(gaps))
    kinds[:1] = BREAK
    return kinds


@lru_cache(maxsize=256)
def _gap_kind(gap: str) -> int:
    line_ends = max(gap.count("\n"), gap.count("\r"))
    if line_ends > 1 or "\t" in gap:
        return BREAK
    return NEWLINE if line_ends else SPACE if gap else JOINED
