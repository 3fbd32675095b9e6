"""Splitting text into words fine enough for chemistry. Every runtime uses this one splitter."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .plain_text import plain_string, plain_text

_LOWER = "a-z\u00df-\u00f6\u00f8-\u024f"
WORD = re.compile(f"([{_LOWER}]+|[A-Z]+[{_LOWER}]*|[0-9]+|\\S)")
# A character of each kind that `WORD` tells apart, white space first; the kind of each code point; and whether a word
# ends between two kinds. No white space lies past U+3000.
_SAMPLES = " aA0-"
_KINDS = np.full(0x3002, _SAMPLES.index("-"), np.uint8)
_CHARACTERS = "".join(map(chr, range(len(_KINDS))))
for _kind, _members in enumerate((r"\s", f"[{_LOWER}]", "[A-Z]", "[0-9]")):
    _KINDS[list(map(ord, re.findall(_members, _CHARACTERS)))] = _kind
_PARTED = np.array([not WORD.fullmatch(left + right) for left in _SAMPLES for right in _SAMPLES])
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
    """Give the matches of `WORD`, through arrays, which is twice as fast and lets other threads run."""
    plain, origins = plain_text(text, is_known_word)
    codes = _code_points(f" {plain} ")
    kinds = _KINDS.take(codes, mode="clip")
    parted = _PARTED.take(kinds[:-1] * len(_SAMPLES) + kinds[1:])  # before each character, and after the last
    starts, ends = np.flatnonzero(parted & (kinds[1:] > 0)), np.flatnonzero(parted & (kinds[:-1] > 0))
    gaps = _gaps(codes[1:], starts, ends)
    spaced = np.insert(codes, starts[gaps == JOINED] + 1, ord(" "))
    forms = spaced.tobytes().decode("utf-32-le", "surrogatepass").split()
    if origins is not None:
        starts, ends = origins[starts, 0], origins[ends - 1, 1]
    return Words(forms, starts, ends, gaps)


def given_words(text: str, spans: Sequence[tuple[int, int]]) -> Words:
    """Keep the words of a corpus that comes already split."""
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    forms = [plain_string(text[start:end]) or text[start:end] for start, end in spans]
    return Words(forms, starts, ends, _gaps(_code_points(text), starts, ends))


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _gaps(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    gaps = np.full(len(starts), BREAK)
    gaps[1:] = np.where(starts[1:] > ends[:-1], SPACE, JOINED)
    controls = np.flatnonzero(codes <= ord("\r"))
    if len(controls):
        following = starts.searchsorted(controls, "right")
        between = following == ends.searchsorted(controls, "right")
        tabs, feeds, returns = (
            np.bincount(following[between & (codes[controls] == ord(mark))], minlength=len(starts) + 1)[:-1]
            for mark in "\t\n\r"
        )
        gaps = np.maximum(gaps, (feeds + returns > 0) * NEWLINE)
        gaps[(tabs > 0) | (feeds > 1) | (returns > 1)] = BREAK
    return gaps
