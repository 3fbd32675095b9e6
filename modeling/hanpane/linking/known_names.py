"""Finding any of a great many names in a text.

Names are sorted by their skeleton, the letters and digits that all spellings share. A run of words is lengthened for
as long as its skeleton starts some name's; only a run that is a whole skeleton is compared by linking's exact keys.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, compress

from hanpane.linking.keys import LONGEST_NAME, filing_keys, plain, respelt

_ASCII_WORD = re.compile(r"([A-Za-z0-9]+)")
# Accents and invisible marks do not end a word, and the sign for an increment is a delta.
_WORD = re.compile(r"((?:[^\W_]++|∆)(?:[^\W_]++|[\u0300-\u036f\u00ad\u200c\u200d\u2060∆])*+)")
_GAP = re.compile(r"[^\w\n]+|_")
_EDGES = re.compile(r"([\W_]*).*?([\W_]*)")
_ROUND = str.maketrans("[]{}", "()()")
# A cell's or a paragraph's end. Any other line break may only wrap the text.
_HARD_BREAK = re.compile(r"\t|\n\s*\n|(?<![-‐\r])\r?\n(?=[A-Z][a-z])")
_CACHED = 1 << 16
_LONGEST_ACRONYM = 5
_NONE, _PREFIX, _WHOLE = range(3)


def skeletons(plain_names: Iterable[str]) -> list[str]:
    """Each name in small letters and one spelling, with nothing but its letters and digits."""
    return respelt(_GAP.sub("-", "-\n".join(plain_names) + "-")).replace("-", "").split("\n")


@lru_cache(_CACHED)
def _skeleton(text: str) -> str:
    return skeletons([plain(text)])[0]


class KnownNames:
    """Some names, which are referred to by their numbers in the sequence given."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        unsorted = skeletons(map(plain, names)) if names else []
        self._numbers = sorted(range(len(names)), key=unsorted.__getitem__)
        self._skeletons = [unsorted[number] for number in self._numbers]
        self._standing = lru_cache(4 * _CACHED)(self._look_up)
        self._fitting = lru_cache(_CACHED)(self._fit)

    def spellings_of(self, text: str) -> list[tuple[int, bool]]:
        """The names that linking takes a text for, each with whether the letter case agrees where it counts."""
        numbers = self._with_skeleton(_skeleton(text)) if len(text) <= LONGEST_NAME else ()
        keys = filing_keys(plain(text)) if numbers else []
        filed = ((number, filing_keys(plain(self._names[number]))) for number in numbers)
        return [(number, keys[0] in own) for number, own in filed if keys[0] in own or keys[-1] in own]

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the (start, end) of each name that stands on word ends. They may overlap."""
        pieces = (_ASCII_WORD if text.isascii() else _WORD).split(text)
        words = list(map(_skeleton, pieces[1::2]))
        standing, offsets = self._standing, None
        for first in compress(range(len(words)), map(standing, words)):
            run = ""
            for last in range(first, min(len(words), first + LONGEST_NAME)):
                run += words[last]
                if not (found := standing(run)):
                    break
                if found == _WHOLE:
                    offsets = offsets or list(accumulate(map(len, pieces)))
                    yield from self._spans(text, offsets[2 * first], offsets[2 * last + 1], run)

    def _look_up(self, run: str) -> int:
        position = bisect_left(self._skeletons, run)
        if not run or position == len(self._skeletons) or not self._skeletons[position].startswith(run):
            return _NONE
        return _WHOLE if self._skeletons[position] == run else _PREFIX

    def _with_skeleton(self, skeleton: str) -> list[int]:
        return self._numbers[bisect_left(self._skeletons, skeleton) : bisect_right(self._skeletons, skeleton)]

    def _spans(self, text: str, start: int, end: int, skeleton: str) -> Iterator[tuple[int, int]]:
        """Take in the marks at a name's ends, as in "(+)-foo" or "foo(II)"."""
        for lead, trail in self._fitting(text[start:end], skeleton):
            before, after = text[max(start - len(lead), 0) : start], text[end : end + len(trail)]
            yield start - _shared(before[::-1], lead[::-1]), end + _shared(after, trail)

    def _fit(self, words: str, skeleton: str) -> set[tuple[str, str]]:
        """The marks before and after each name that these words may be, by what stands between them."""
        if len(words) > LONGEST_NAME or _HARD_BREAK.search(words):
            return set()
        names = (_marks(self._names[number]) for number in self._with_skeleton(skeleton))
        edges = (_EDGES.fullmatch(name) for name in names if _reads_as(_marks(words), name))
        return {(match[1], match[2]) for match in edges if match}


def _marks(text: str) -> str:
    return plain(text).translate(_ROUND)


def _shared(text: str, marks: str) -> int:
    """How many of the marks the text begins with."""
    return next((at for at, character in enumerate(text) if _marks(character) != marks[at]), len(text))


def _reads_as(words: str, name: str) -> bool:
    """Keys drop punctuation and case, but running text needs some: "is a tin" is not isatin, nor "caps" CAPS."""
    if len(name) <= _LONGEST_ACRONYM and name.isalpha() and name.isupper() and not words.isupper():
        return False
    allowed = _gaps(name)
    for position, gap in _gaps(words).items():
        own, is_spaced = allowed.get(position, ""), " " in gap
        if set(gap) - set(own) - set(" -" if is_spaced else "-()"):
            return False
        if is_spaced and not own and "-" not in gap and _parts_letters(words, position):
            return False
    return True


def _gaps(name: str) -> dict[int, str]:
    """What stands between a plain name's words, by how much of its skeleton comes before."""
    pieces = _WORD.split(name)
    return dict(zip(accumulate(len(_skeleton(word)) for word in pieces[1::2]), pieces[2:-1:2], strict=False))


def _parts_letters(words: str, position: int) -> bool:
    return _skeleton(words)[position - 1 : position + 1].isalpha()
