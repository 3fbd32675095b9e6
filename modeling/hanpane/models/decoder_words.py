"""The words that the paraphrase decoder writes. Unlike the encoder's, they keep case, digits and a leading space."""

from collections.abc import Iterable, Sequence
from itertools import count

from .lexicon import SPECIAL_WORDS, UNKNOWN
from .words import JOINED, Words

SPECIAL_TARGETS = [*SPECIAL_WORDS, "[END]"]
END = len(SPECIAL_WORDS)


def spaced_forms(words: Words) -> list[str]:
    return [form if gap == JOINED else f" {form}" for form, gap in zip(words.forms, words.gaps.tolist(), strict=True)]


class DecoderWords:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = [*(f" {special}" for special in SPECIAL_TARGETS), *words]
        self.ids = dict(zip(words, count(len(SPECIAL_TARGETS))))

    def encode(self, words: Words) -> list[int]:
        return [*(self.ids.get(form, UNKNOWN) for form in spaced_forms(words)), END]

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(self.words[id] for id in ids if id == UNKNOWN or id > END).strip()
