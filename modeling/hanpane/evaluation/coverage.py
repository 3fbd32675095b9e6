"""The HanPaNE paper's analysis: recall on names that the training data or a dictionary holds, and on the rest."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from hanpane.documents import Document, Mention
from hanpane.models.plain_text import plain_string


@dataclass(frozen=True)
class KnownNames:
    """Names compare whatever their letter case, spacing and typography."""

    keys: frozenset[str]

    @staticmethod
    def among(documents: Iterable[Document], names: Iterable[str]) -> "KnownNames":
        """Keep only the `names` that the documents mention, so that a dictionary of any size streams past."""
        wanted = {name_key(mention.text) for document in documents for mention in document.mentions}
        return KnownNames(frozenset(wanted.intersection(map(name_key, names))))

    def __contains__(self, mention: Mention) -> bool:
        return name_key(mention.text) in self.keys


def name_key(name: str) -> str:
    return " ".join((name if name.isascii() else plain_string(name)).casefold().split())


def recall_by_coverage(predicted: Iterable[Document], gold: Iterable[Document], known: KnownNames) -> dict[str, Any]:
    """For "covered" and "not_covered" gold spans: how many there are, and how many were found, whatever the class."""
    counts: Counter[tuple[bool, bool]] = Counter()
    for found, right in zip(predicted, gold, strict=True):
        spans = {(mention.start, mention.end) for mention in found.mentions}
        covered = {(mention.start, mention.end): mention in known for mention in right.mentions}
        counts.update((is_covered, span in spans) for span, is_covered in covered.items())
    groups = {}
    for name, is_covered in (("covered", True), ("not_covered", False)):
        correct = counts[is_covered, True]
        total = correct + counts[is_covered, False]
        groups[name] = {"recall": correct / total if total else None, "correct": correct, "gold": total}
    return groups
