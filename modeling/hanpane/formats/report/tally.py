"""Gathering mentions into the rows of the report's table."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from hanpane.documents import Document, Mention
from hanpane.formats.context import UNTYPED
from hanpane.formats.report.glossary import UNRESOLVED
from hanpane.formats.report.rendering import Row


class Occurrence(NamedTuple):
    """What the page's script knows of a mention. `evidence` is empty where nothing was linked."""

    row: int
    text: str
    type: str
    score: float | None
    evidence: str


@dataclass(slots=True)
class _Group:
    number: int
    first: Mention
    occurrences: list[Occurrence] = field(default_factory=list)
    ids: dict[str, None] = field(default_factory=dict)
    documents: set[int] = field(default_factory=set)


class Tally:
    def __init__(self) -> None:
        self.groups: dict[Hashable, _Group] = {}
        self.occurrences: list[Occurrence] = []
        self.documents = 0

    def add(self, document: Document) -> None:
        self.documents += 1
        for mention in document.mentions:
            text = " ".join(mention.text.split())
            key = _key(mention, text)
            if key not in self.groups:
                self.groups[key] = _Group(len(self.groups), mention)
            group = self.groups[key]
            evidence = mention.evidence or (UNRESOLVED if mention.ids == [] and not _is_resolved(mention) else "")
            occurrence = Occurrence(group.number, text, mention.type or UNTYPED, mention.score, evidence)
            self.occurrences.append(occurrence)
            group.occurrences.append(occurrence)
            group.ids.update(dict.fromkeys(mention.ids or ()))
            group.documents.add(self.documents)

    def rows(self) -> list[Row]:
        """One row for each group, in order of appearance."""
        rows = [_row(group) for group in self.groups.values()]
        namesakes = defaultdict(list)
        for row in rows:
            namesakes[row.name.casefold()].append(row)
        # A salt may carry its parent's name. Where two rows share one, each goes by what the text calls it.
        for name, group in namesakes.items():
            for row in group:
                if len(group) > 1 and name not in map(str.casefold, row.written_as):
                    row.name = row.written_as[0]
        return rows


def _is_resolved(mention: Mention) -> bool:
    return bool(mention.ids or mention.inchikey or mention.smiles or mention.formula)


def _key(mention: Mention, text: str) -> Hashable:
    # A parent's heading does not say that two salts are the same, nor a formula that two isomers are.
    if mention.evidence != "parent" and (identity := mention.inchikey or mention.smiles or tuple(mention.ids or ())):
        return identity
    # A capital that only starts a sentence makes no other name, but "Co" is not "CO".
    folded = text.lower() if len(text) > 4 and text[1:].islower() else text
    return folded, mention.formula, tuple(mention.ids or ())


def _row(group: _Group) -> Row:
    first = group.first
    _, texts, types, scores, evidence = zip(*group.occurrences, strict=True)
    written_as, scored = _commonest_first(texts), [score for score in scores if score is not None]
    return Row(
        name=first.name if first.name and first.evidence != "parent" else written_as[0],
        inchikey=first.inchikey,
        smiles=first.smiles,
        formula=first.formula,
        ids=list(group.ids),
        written_as=written_as,
        evidence=[kind for kind in _commonest_first(evidence) if kind],
        mentions=len(texts),
        documents=len(group.documents),
        type=_commonest_first(types)[0],
        score=fmean(scored) if scored else None,
    )


def _commonest_first(values: tuple[str, ...]) -> list[str]:
    return [value for value, _ in Counter(values).most_common()]
