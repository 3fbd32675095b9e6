"""A system's wrong spans, sorted by kind. Each missed gold span and each spurious one has exactly one kind."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from hanpane.documents import Document, Mention
from hanpane.evaluation.coverage import KnownNames
from hanpane.linking.elements import ELEMENTS
from hanpane.models.plain_text import plain_string

KINDS = ("boundary", "abbreviation", "formula", "family", "unseen name", "other")
SIDES = ("missed", "spurious")
# CHEMDNER's classes tell the kind. For other corpora, the name's shape does.
_KIND_OF_CLASS = {"ABBREVIATION": "abbreviation", "FORMULA": "formula", "FAMILY": "family"} | dict.fromkeys(
    ("TRIVIAL", "SYSTEMATIC", "IDENTIFIER", "MULTIPLE"), ""
)
_FORMULA = re.compile(rf"[\d(\[]*(?:(?:{'|'.join(ELEMENTS)})[\d()\[\]+=.·-]*)+")
_SHORT_FORM = re.compile(r"(?=\S*[A-Z]\S*[A-Z0-9])\S{2,10}")
_FAMILY = re.compile(r"(?:ols|als|ones|[aeiy]nes|ides|ates|ites|ids|ins|ers|yls|oles|ans|oses)\Z")
_CONTEXT = 40


def mistakes_by_kind(
    predicted: Iterable[Document], gold: Iterable[Document], known: KnownNames | None = None, examples: int = 3
) -> dict[str, Any]:
    """For each kind and side: the count, and the commonest names, each where it first went wrong.

    Without `known`, no name counts as unseen and that kind is left out.
    """
    names: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    first_seen: dict[tuple[str, str, str], dict[str, Any]] = {}
    for found, right in zip(predicted, gold, strict=True):
        for side, (own, other) in zip(SIDES, ((right, found), (found, right)), strict=True):
            for mention, rival in _unmatched(own, other):
                kind = "boundary" if rival else _kind(mention, known)
                names[kind, side][mention.text] += 1
                if (kind, side, mention.text) not in first_seen:
                    first_seen[kind, side, mention.text] = _example(right, mention, rival)
    return {
        kind: {
            side: {
                "count": names[kind, side].total(),
                "examples": [
                    {"count": count, **first_seen[kind, side, name]}
                    for name, count in names[kind, side].most_common(examples)
                ],
            }
            for side in SIDES
        }
        for kind in KINDS
        if known or kind != "unseen name"
    }


def _unmatched(own: Document, other: Document) -> Iterator[tuple[Mention, Mention | None]]:
    """Each span that `other` lacks, with a mention of `other` that overlaps it, if there is one."""
    others = sorted(other.mentions, key=lambda mention: mention.start)
    starts = [mention.start for mention in others]
    farthest = list(accumulate(others, _reaching_farther))
    spans = {(mention.start, mention.end) for mention in others}
    for span, mention in {(mention.start, mention.end): mention for mention in own.mentions}.items():
        if span not in spans:
            before = bisect_left(starts, mention.end)
            yield mention, farthest[before - 1] if before and farthest[before - 1].end > mention.start else None


def _reaching_farther(first: Mention, second: Mention) -> Mention:
    return second if second.end > first.end else first


def _kind(mention: Mention, known: KnownNames | None) -> str:
    kind = _KIND_OF_CLASS.get(mention.type)
    if kind is None:
        kind = _kind_by_shape(plain_string(mention.text))
    return kind or ("unseen name" if known and mention not in known else "other")


def _kind_by_shape(name: str) -> str:
    # Capitals alone are far more often an abbreviation (PCB, SNP) than a formula (KOH).
    if _FORMULA.fullmatch(name) and not (len(name) > 1 and name.isalpha() and name.removesuffix("s").isupper()):
        return "formula"
    return "abbreviation" if _SHORT_FORM.fullmatch(name) else "family" if _FAMILY.search(name.lower()) else ""


def _example(document: Document, mention: Mention, rival: Mention | None) -> dict[str, Any]:
    return {
        "text": mention.text,
        "document": document.id,
        "start": mention.start,
        "end": mention.end,
        "before": document.text[max(mention.start - _CONTEXT, 0) : mention.start],
        "after": document.text[mention.end : mention.end + _CONTEXT],
        "overlaps": rival and rival.text,
    }
