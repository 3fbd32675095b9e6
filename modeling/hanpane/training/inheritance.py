"""How a user's types relate to those of the model that is being tuned, going by what it finds in their documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hanpane.documents import Document, Mention

# The model finds nearly all of a type that it knows by another name, and a few in a hundred of any other.
_SHARE_FOUND = 0.25
# Corrections drop some of the model's mentions. Data that was never meant to mark a type drops many, and nearly all.
_MANY, _NEARLY_ALL = 20, 0.9


@dataclass(frozen=True)
class Inheritance:
    """
    Args:
        earlier: The starting model's types.
        known: The user's types that it finds already, under whatever name. "" stands for untyped mentions.
        novel: The user's other types.
        unmarked: The earlier types that the documents do not set out to mark, so that leaving one out is no correction.
    """

    earlier: list[str]
    known: list[str]
    novel: list[str]
    unmarked: list[str]

    @property
    def renamed(self) -> list[str]:
        return [name for name in self.known if name and name not in self.earlier]

    @property
    def types(self) -> list[str]:
        kept = self.unmarked if self.renamed == self.known else self.earlier
        return [*kept, *sorted([*self.renamed, *self.novel])]

    @cached_property
    def heirs(self) -> np.ndarray:
        """(earlier, types) booleans: the types that a mention of each earlier type may have after tuning."""
        return np.array([np.isin(self.types, [name, *self.renamed]) for name in self.earlier])

    def describe(self) -> Iterator[str]:
        for names, what in (
            (self.novel, "New to the model"),
            (self.renamed, "Found by the model already, under other names"),
            (self.unmarked, "Not marked in the data, and kept as the model finds them (--forget drops them)"),
        ):
            if names:
                yield f"{what}: {', '.join(names)}"

    def completed(self, given: Document, tagged: Document) -> Document:
        """The document with the model's mentions of unmarked types too, where they touch none of its own."""
        added = [mention for mention, share in _covered(tagged, given) if not share and mention.type in self.unmarked]
        return replace(given, mentions=sorted([*given.mentions, *added], key=lambda mention: mention.start))


def inherit(earlier: Sequence[str], documents: Sequence[Document], found: Sequence[Document]) -> Inheritance:
    """`found` has the starting model's mentions in the same documents."""
    pairs = list(zip(documents, found, strict=True))
    given_counts, found_counts = (Counter(m.type for d in side for m in d.mentions) for side in (documents, found))
    agreed = Counter(m.type for given, tagged in pairs for m, share in _covered(given, tagged) if share > 0.5)
    dropped = Counter(m.type for given, tagged in pairs for m, share in _covered(tagged, given) if not share)
    same = {name for name in given_counts if name in ("", *earlier)}
    known = same | {name for name, count in given_counts.items() if agreed[name] >= _SHARE_FOUND * count}
    # A type such as "drug" takes in only a part of what a chemical model finds.
    is_narrower = not same and dropped.total() > max(sum(given_counts[name] for name in known), _MANY)
    unmarked = [
        name
        for name in earlier
        if not known
        or is_narrower
        or (name not in same and dropped[name] >= max(_NEARLY_ALL * found_counts[name], _MANY))
    ]
    return Inheritance(list(earlier), sorted(known), sorted(given_counts.keys() - known), unmarked)


def _covered(document: Document, other: Document) -> Iterator[tuple[Mention, float]]:
    """Each mention, and the share of it that lies in the other's mentions."""
    inside = bytearray(len(document.text))
    for mention in other.mentions:
        inside[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
    for mention in document.mentions:
        yield mention, inside.count(1, mention.start, mention.end) / max(mention.end - mention.start, 1)
