"""A name's skeleton is the letters and digits that all its spellings share. This finds skeletons among a text's words.

An automaton over a million names takes a minute and gigabytes to build. Two hash tables screen every run of words at
once instead: one says how long a name with these first bytes can be, the other whether one has these ends and length.
"""

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

import numpy as np

from hanpane.linking.keys import LONGEST_NAME, plain, respelt

_GAP = re.compile(r"[^\w\x00-\x7f]")
_DASH_FOR_GAPS = bytes(code if code > 127 or chr(code).isalnum() or code == 10 else ord("-") for code in range(256))
# Accents and invisible marks do not end a word, and the sign for an increment is a delta.
_ALSO_IN_WORDS = (*range(0x300, 0x370), *map(ord, "\u00ad\u200c\u200d\u2060∆"))
_WIDTH = 8
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_WIDTH + 1)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_STARTS_AT_ONCE = 4096


def skeletons(names: Iterable[str]) -> list[bytes]:
    text = "-\n".join(map(plain, names)) + "-"
    dashed = (text if text.isascii() else _GAP.sub("-", text)).encode().translate(_DASH_FOR_GAPS)
    return respelt(dashed.decode()).encode().replace(b"-", b"").split(b"\n")


@lru_cache(1 << 17)
def skeleton(name: str) -> bytes:
    if name.isascii() and name.isalnum():
        return respelt(name + "-")[:-1].encode()
    return skeletons([name])[0]


def split_words(text: str) -> tuple[list[str], np.ndarray]:
    """The runs of letters and digits, and the start and end of each in turn."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "replace"), "<u4")
    inside = _word_characters().take(codes, mode="clip")
    spaced = np.where(inside, codes, ord(" ")).tobytes().decode("utf-32-le")
    return spaced.split(), (inside[1:] != inside[:-1]).nonzero()[0]


@cache
def _word_characters() -> np.ndarray:
    """By code point, up to the mathematical letters and one more."""
    table = np.strings.isalnum(np.arange(0x1D801, dtype="<u4").view("<U1"))
    table[list(_ALSO_IN_WORDS)], table[-1] = True, False
    return table


class Screen:
    """Lets pass every run of words that is one of some skeletons, and a few others."""

    def __init__(self, wanted: Collection[bytes]) -> None:
        bits = len(wanted).bit_length() + 5
        self._shift = np.uint64(64 - bits)
        cells, bounds = _joined(wanted)
        starts, lengths = bounds[:-1], np.diff(bounds)
        self._is_wanted = np.zeros(1 << bits, bool)
        self._is_wanted[self._fingerprints(cells, starts, lengths)] = True
        # In steps of _WIDTH bytes, which keeps the table small.
        self._reach = np.zeros(1 << bits, np.uint8)
        steps = np.minimum(lengths // _WIDTH, 255).astype(np.uint8)
        np.maximum.at(self._reach, self._slots(cells[starts]), steps)

    def runs(self, words: list[bytes]) -> Iterable[tuple[int, int]]:
        """Yield the number of each run's first word, and that of the word after its last."""
        cells, bounds = _joined(words)
        for offset in range(0, len(words), _STARTS_AT_ONCE):
            starts = bounds[offset : min(offset + _STARTS_AT_ONCE, len(words))]
            numbers = np.arange(offset, offset + len(starts))
            limits = starts + (self._reach[self._slots(cells[starts])].astype(int) + 1) * _WIDTH
            counts = np.minimum(bounds.searchsorted(limits) - 1 - numbers, LONGEST_NAME)
            firsts = numbers.repeat(counts)
            afters = np.arange(1, len(firsts) + 1) + (numbers + counts - counts.cumsum()).repeat(counts)
            starts = bounds[firsts]
            passed = self._is_wanted[self._fingerprints(cells, starts, bounds[afters] - starts)]
            yield from zip(firsts[passed].tolist(), afters[passed].tolist(), strict=True)

    def _fingerprints(self, cells: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        widths = np.minimum(lengths, _WIDTH)
        masks = _MASKS[widths]
        heads, tails = cells[starts] & masks, cells[starts + lengths - widths] & masks
        return self._slots((heads * _MIX >> np.uint64(7)) + tails + lengths.astype(np.uint64))

    def _slots(self, numbers: np.ndarray) -> np.ndarray:
        return (numbers * _MIX >> self._shift).view(np.int64)


def _joined(pieces: Collection[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """The _WIDTH bytes from each position on as one number, and where each piece starts, with the end last."""
    data = b"".join(pieces) + bytes(_WIDTH)
    bounds = np.zeros(len(pieces) + 1, int)
    np.cumsum(np.fromiter(map(len, pieces), int, len(pieces)), out=bounds[1:])
    return np.ndarray(len(data) - _WIDTH + 1, "<u8", data, strides=(1,)), bounds
