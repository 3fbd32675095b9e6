"""Choosing what to score, and pairing predictions with their gold documents."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.formats.building import shown
from hanpane.formats.context import on_one_line

_NAMED_IN_AN_ERROR = 3


def types_in(documents: Iterable[Document]) -> set[str]:
    return {mention.type for document in documents for mention in document.mentions}


def resolve_types(names: Iterable[str], present: Collection[str], owner: str) -> set[str]:
    """The types that a user means by `names`, whatever their letter case."""
    chosen = set()
    for name in names:
        matches = {name} & set(present) or {kind for kind in present if kind.casefold() == name.casefold()}
        if not matches:
            listed = ", ".join(map(shown, sorted(present))) or "none"
            raise HanpaneError(f"there is no type {shown(name)} in {owner}; its types are: {listed}")
        chosen |= matches
    return chosen


def without_types(documents: Iterable[Document], types: Collection[str]) -> list[Document]:
    return [replace(d, mentions=[m for m in d.mentions if m.type not in types]) for d in documents]


def match_by_id(predicted: Sequence[Document], gold: Sequence[Document], path: str, gold_path: str) -> list[Document]:
    """Put the predictions in the gold's order. Each side must hold each document once, with the same text."""
    for documents, name in ((gold, gold_path), (predicted, path)):
        if repeated := [id for id, count in Counter(document.id for document in documents).items() if count > 1]:
            raise InputError(name, f"documents are matched by id, but these ids are repeated: {some(repeated)}")
    by_id = {document.id: document for document in predicted}
    if missing := [document.id for document in gold if document.id not in by_id]:
        hint = f"; its own ids are {some(list(by_id))}" if len(missing) == len(gold) and by_id else ""
        raise InputError(path, f"these gold documents are missing: {some(missing)}{hint}")
    if len(by_id) > len(gold):
        extra = sorted(by_id.keys() - {document.id for document in gold})
        raise InputError(path, f"these documents are not in {gold_path}: {some(extra)}; choose some with --ids")
    for document in gold:
        _check_text(by_id[document.id], document, path)
    return [by_id[document.id] for document in gold]


def some(ids: Sequence[str]) -> str:
    rest = len(ids) - _NAMED_IN_AN_ERROR
    return ", ".join(map(shown, ids[:_NAMED_IN_AN_ERROR])) + (f" and {rest:,} more" if rest > 0 else "")


def _check_text(predicted: Document, gold: Document, path: str) -> None:
    # Line formats write a space for a line break, which moves no offset.
    found, right = (on_one_line(document.text).rstrip() for document in (predicted, gold))
    if found != right:
        at = next(position for position, (a, b) in enumerate(zip_longest(found, right)) if a != b)
        cause = (
            f"from character {at} its text is {shown(found[at : at + 30])}, but the gold text is "
            f"{shown(right[at : at + 30])}, so their offsets cannot be compared"
        )
        raise InputError(path, cause, f"document {shown(gold.id)}")
