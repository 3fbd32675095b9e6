"""Finding any of a great many names in a text, however it spells them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from hanpane.linking.keys import LONGEST_NAME, filing_keys, plain
from hanpane.linking.skeletons import Screen, skeleton, skeletons, split_words

_GAP = re.compile(r"([\W_]+)")
_ROUND = str.maketrans("[]{}", "()()")
# A cell's or a paragraph's end. Any other line break may only wrap the text.
_HARD_BREAK = re.compile(r"\t|\n\s*\n|(?<![-‐\r])\r?\n(?=[A-Z][a-z])")
_CACHED = 1 << 16
_LONGEST_ACRONYM = 5


class KnownNames:
    """Some names, which are referred to by their numbers in the sequence given."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        # The names of one skeleton form a chain, from the last to the first.
        self._last: dict[bytes, int] = {}
        self._before: dict[int, int] = {}
        for number, bones in enumerate(skeletons(names) if names else ()):
            if bones in self._last:
                self._before[number] = self._last[bones]
            self._last[bones] = number
        self._screen = Screen(self._last)
        self._fitting = lru_cache(_CACHED)(self._fit)

    def spellings_of(self, text: str) -> list[tuple[int, bool]]:
        """The names that linking takes a text for, each with whether the letter case agrees where it counts."""
        found = []
        for number in self._alike(text) if len(text) <= LONGEST_NAME else ():
            if self._names[number] == text:
                found.append((number, True))
                continue
            keys, own = filing_keys(plain(text)), filing_keys(plain(self._names[number]))
            if keys[0] in own or keys[-1] in own:
                found.append((number, keys[0] in own))
        return found

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield (start, end) where words read as a name, with the marks at its ends: "(+)-foo", "foo(II)".

        Spans may overlap. Whether their locants, signs and letter case agree is left to `spellings_of`.
        """
        words, edges = split_words(text)
        bones = list(map(skeleton, words))
        for first, after in self._screen.runs(bones):
            if b"".join(bones[first:after]) not in self._last:
                continue
            start, end = edges.item(2 * first), edges.item(2 * after - 1)
            for lead, trail in self._fitting(text[start:end]) if end - start <= LONGEST_NAME else ():
                if lead or trail:
                    before, following = text[max(start - len(lead), 0) : start], text[end : end + len(trail)]
                    yield start - _shared(before[::-1], lead[::-1]), end + _shared(following, trail)
                else:
                    yield start, end

    def _alike(self, text: str) -> Iterator[int]:
        number = self._last.get(skeleton(text))
        while number is not None:
            yield number
            number = self._before.get(number)

    def _fit(self, words: str) -> set[tuple[str, str]]:
        """The marks before and after each name that these words may be, by what stands between them."""
        found = set()
        for name in map(self._names.__getitem__, self._alike(words)):
            if name == words:
                found.add(("", ""))
            elif not _HARD_BREAK.search(words) and _reads_as(_marks(words), name := _marks(name)):
                pieces = _GAP.split(name)
                found.add(("" if pieces[0] else "".join(pieces[:2]), "" if pieces[-1] else "".join(pieces[-2:])))
        return found


def _marks(text: str) -> str:
    return plain(text).translate(_ROUND)


def _shared(text: str, marks: str) -> int:
    """How many of the text's first characters are the marks. One can be several: a double prime is two primes."""
    for at, own in enumerate(map(_marks, text)):
        if not (own and marks.startswith(own)):
            return at
        marks = marks.removeprefix(own)
    return len(text)


def _reads_as(words: str, name: str) -> bool:
    """Keys drop punctuation and case, but running text needs some: "is a tin" is not isatin, nor "caps" CAPS."""
    if len(name) <= _LONGEST_ACRONYM and name.isalpha() and name.isupper() and not words.isupper():
        return False
    if words.isalnum() or words.lower() == name.lower():
        return True
    allowed = _gaps(name)
    for position, gap in _gaps(words).items():
        own, is_spaced = allowed.get(position, ""), " " in gap
        if set(gap) - set(own) - set(" -" if is_spaced else "-()"):
            return False
        if is_spaced and not own and "-" not in gap and skeleton(words)[position - 1 : position + 1].isalpha():
            return False
    return True


def _gaps(name: str) -> dict[int, str]:
    """What follows each word of a plain name, by how much of its skeleton comes before."""
    pieces = _GAP.split(name)
    return dict(zip(accumulate(len(skeleton(word)) for word in pieces[::2]), pieces[1::2], strict=False))
