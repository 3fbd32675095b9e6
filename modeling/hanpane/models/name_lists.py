"""The dictionary feature: each word's place in the longest case-blind match, for each list of names."""

import struct
from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

from .plain_text import plain_string
from .words import BREAK, JOINED, WORD

UNMATCHED, WHOLE, FIRST, MIDDLE, LAST = range(5)
PLACES = 5
MAX_LISTS = 8
# Longer names are systematic ones, which a model knows by their shape.
MAX_NAME_WORDS = 10
_MODULUS = 4_294_966_769
_FILTER_SHIFT = 9
_SHARED = 2  # in the filter, where any other entry is zero or odd
_CACHED_WORDS = 100_000
_LONGEST_CACHED_WORD = 64


def _hash_and_shift(text: str) -> tuple[int, int]:
    """The bytes as one number, so that `hash(a + b) == (hash(a) * shift(b) + hash(b)) % modulus`."""
    data = text.lower().encode("utf-8", "surrogatepass")
    return int.from_bytes(data) % _MODULUS, pow(256, len(data), _MODULUS)


def _reduced(numbers: np.ndarray) -> np.ndarray:
    return numbers - numbers // _MODULUS * _MODULUS  # numpy divides by a constant far faster than it takes remainders


class _PackedHashes(dict[str, bytes]):
    """The hash and shift of recent words, as bytes that join into an array."""

    def __missing__(self, form: str) -> bytes:
        packed = struct.pack("2Q", *_hash_and_shift(form))
        if len(self) > _CACHED_WORDS:
            self.clear()
        if len(form) <= _LONGEST_CACHED_WORD:
            self[form] = packed
        return packed


class NameLists:
    """Sorted 32-bit hashes of names, each with one bit for each list that has the name."""

    def __init__(self, hashes: np.ndarray, memberships: np.ndarray) -> None:
        self.hashes = hashes
        self.memberships = memberships
        self.count = int(memberships.max(initial=0)).bit_length()
        self._packed = _PackedHashes()

    @classmethod
    def build(cls, names: Iterable[tuple[int, str]], earlier: "NameLists | None" = None) -> Self:
        """Take (list number, name) pairs, on top of any `earlier` ones."""
        memberships = dict(zip(earlier.hashes.tolist(), earlier.memberships.tolist(), strict=True)) if earlier else {}
        for number, name in names:
            if not 0 <= number < MAX_LISTS:
                raise ValueError(f"A model can read at most {MAX_LISTS} lists of names.")
            plain = " ".join(plain_string(name).split())
            if 0 < len(WORD.findall(plain)) <= MAX_NAME_WORDS:
                key = _hash_and_shift(plain)[0]
                memberships[key] = memberships.get(key, 0) | 1 << number
        hashes = sorted(memberships)
        return cls(np.array(hashes, np.uint32), np.array([memberships[key] for key in hashes], np.uint8))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls(**load_file(path))

    def save(self, path: str | PathLike[str]) -> None:
        save_file({"hashes": self.hashes, "memberships": self.memberships}, path)

    @cached_property
    def _filter(self) -> np.ndarray:
        """Rules out most hashes with one look-up, which costs a tenth of a binary search."""
        present = np.zeros(1 << (32 - _FILTER_SHIFT), np.uint8)
        present[self.hashes >> _FILTER_SHIFT] = self.hashes | 1  # tells apart most hashes that share a slot
        present[self.hashes[1:][np.diff(self.hashes >> _FILTER_SHIFT) == 0] >> _FILTER_SHIFT] = _SHARED
        return present

    def places(self, forms: Sequence[str], form_ids: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """Give (words, lists) places for the words `forms[form_ids]`."""
        packed = np.frombuffer(b"".join(map(self._packed.__getitem__, forms)), np.uint64)
        hashes, shifts = packed[::2].take(form_ids), packed[1::2].take(form_ids)
        spaced = gaps != JOINED
        next_hashes = _reduced(shifts * spaced * ord(" ") + hashes)
        next_shifts = _reduced(shifts * spaced * 255 + shifts)
        stretches = np.cumsum(gaps == BREAK)

        places = np.full((len(form_ids), self.count), UNMATCHED, np.int64)
        for last in range(min(MAX_NAME_WORDS, len(form_ids))):  # ascending, so that longer matches overwrite
            if last:
                hashes = _reduced(hashes[:-1] * next_shifts[last:] + next_hashes[last:])
            marks = self._filter.take((hashes >> _FILTER_SHIFT).view(np.int64))
            starts = np.flatnonzero((marks == hashes.astype(np.uint8) | 1) | (marks == _SHARED))
            keys = hashes[starts].astype(np.uint32)
            rows = np.searchsorted(self.hashes, keys).clip(max=len(self.hashes) - 1)
            found = (self.hashes[rows] == keys) & (stretches[starts] == stretches[starts + last])
            matches, lists = np.nonzero(self.memberships[rows[found], None] >> np.arange(self.count) & 1)
            pattern = [FIRST, *[MIDDLE] * (last - 1), LAST] if last else [WHOLE]
            for step, place in enumerate(pattern):
                places[starts[found][matches] + step, lists] = place
        return places
