"""Gathering mentions into the rows of the report's table."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from hanpane.documents import Document, Mention
from hanpane.formats.context import UNTYPED
from hanpane.formats.grouping import compound_key, is_resolved
from hanpane.formats.report.glossary import UNRESOLVED
from hanpane.formats.report.rendering import Row
from hanpane.models.plain_text import plain_string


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
    best: Mention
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
            key = compound_key(text, mention, _folded)
            if key not in self.groups:
                self.groups[key] = _Group(len(self.groups), mention)
            group = self.groups[key]
            group.best = max(group.best, mention, key=_authority)
            evidence = mention.evidence or (UNRESOLVED if mention.ids == [] and not is_resolved(mention) else "")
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


def _authority(mention: Mention) -> tuple[bool, ...]:
    """A row takes its name and structure from the mention that ranks highest."""
    return bool(mention.smiles), mention.evidence == "dictionary", mention.evidence == "name"


def _folded(text: str) -> str:
    # Capitals that only start a sentence or fill a title make no other name, but "Co" is not "CO".
    text = plain_string(text)
    return text.lower() if len(text) > 6 or (len(text) > 3 and text[1:].islower()) else text


def _row(group: _Group) -> Row:
    best = group.best
    _, texts, types, scores, evidence = zip(*group.occurrences, strict=True)
    written_as, scored = _commonest_first(texts), [score for score in scores if score is not None]
    return Row(
        name=best.name if best.name and best.evidence != "parent" else written_as[0],
        inchikey=best.inchikey,
        smiles=best.smiles,
        formula=best.formula,
        ids=list(group.ids),
        written_as=written_as,
        evidence=[kind for kind in _commonest_first(evidence) if kind],
        mentions=len(texts),
        documents=len(group.documents),
        type=_commonest_first(types)[0],
        score=fmean(scored) if scored else None,
        is_unresolved=best.ids is not None and not is_resolved(best),
    )


def _commonest_first(values: tuple[str, ...]) -> list[str]:
    return [value for value, _ in Counter(values).most_common()]
