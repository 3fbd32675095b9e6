"""Which words are worth a network's time: those near one that could be in a name."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from hanpane.models.words import JOINED, digits_as_zero

_LOCANTS = "0,0-"
_LOCANT_WORDS = {"0": 1, ",": 2, "-": 3}


@dataclass(frozen=True)
class Skimmer:
    """Any word that is not known to be ordinary could be in a name, so a name that training never saw is still read.

    Args:
        ordinary: Words that training saw often and hardly ever as the telling word of a mention. Digits are zeros.
        reach: How many words are read on each side of any other word.
    """

    ordinary: frozenset[str]
    reach: int

    def __call__(self, forms: Sequence[str], form_ids: np.ndarray, gaps: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """Mark the words to read."""
        keys = digits_as_zero("\n".join(forms)).split("\n")
        is_ordinary = np.fromiter(map(self.ordinary.__contains__, keys), bool, len(forms))
        marked, spaced = ~is_ordinary[form_ids], gaps != JOINED
        marked[_locants(keys, form_ids, spaced)] = True
        return within_reach(marked, spaced, bounds, self.reach)


def _locants(keys: list[str], form_ids: np.ndarray, spaced: np.ndarray) -> np.ndarray:
    """Where "2,4-" and its like start. They begin names such as 2,4-D, whose every word is ordinary."""
    kinds = np.fromiter(map(_LOCANT_WORDS.get, keys, repeat(0)), np.uint8, len(keys))[form_ids]
    starts = np.flatnonzero(kinds[: -len(_LOCANTS) + 1] == _LOCANT_WORDS["0"])
    for step, word in enumerate(_LOCANTS[1:], 1):
        starts = starts[(kinds[starts + step] == _LOCANT_WORDS[word]) & ~spaced[starts + step]]
    return starts


def within_reach(marked: np.ndarray, spaced: np.ndarray, bounds: np.ndarray, reach: int) -> np.ndarray:
    """Mark each word that is at most `reach` words from a marked one of the same text, and on to white space.

    Stopping only where a word is `spaced` from the last keeps a name whole, however many locants it starts with.
    """
    places = np.flatnonzero(marked)
    texts = bounds.searchsorted(places, "right")
    edges = np.flatnonzero(np.append(spaced, True))
    firsts = edges[edges.searchsorted(np.maximum(places - reach, bounds[texts - 1]), "right") - 1]
    stops = edges[edges.searchsorted(np.minimum(places + reach + 1, bounds[texts]))]
    opened, closed = (np.bincount(ends, minlength=len(marked) + 1) for ends in (firsts, stops))
    return (opened - closed).cumsum()[:-1] > 0
