"""Linking, as stages of Tagger."""

import re
from collections.abc import Callable
from functools import partial

from hanpane.documents import Document, Mention
from hanpane.linking.fragments import is_fragment
from hanpane.linking.labels import add_labels
from hanpane.linking.linker import Linker
from hanpane.linking.missed import add_missed_names
from hanpane.linking.plurals import short_forms
from hanpane.linking.spans import SpanMender
from hanpane.linking.uses import add_mentions, add_uses

_CAS_NUMBER = re.compile(r"(?<![\w.-])[1-9]\d{1,6}-\d\d-\d(?![\w-]|\.\d)")
_END_OF_CAS_NUMBER = re.compile(r"-\d\d-\d\b")
_CAS = re.compile(r"\bCAS(?:RN)?\b|\bRN\b|[Rr]egistry")


def linking_stages(linker: Linker, short_form_type: str | None = None) -> list[Callable[[Document], Document]]:
    """Without a `short_form_type`, an added mention takes the type of the name that it stands for."""
    code_type = short_form_type and "IDENTIFIER"
    return [
        partial(add_missed_names, linker, short_form_type and "TRIVIAL"),
        SpanMender(linker),
        partial(add_short_forms, linker, short_form_type),
        partial(identify, linker),
        partial(add_cas_numbers, linker, code_type),
        partial(add_labels, code_type),
    ]


def add_short_forms(linker: Linker, type: str | None, document: Document) -> Document:
    """Tag every use of a short form that is defined as a compound, "T4" and "DA" too."""
    if not document.definitions:
        return document
    ending_at = {mention.end: mention for mention in document.mentions}
    long_forms: dict[str, Mention] = {}
    for definition in document.definitions:
        long = ending_at.get(definition.long_end)
        if long and long.start <= definition.long_start and len(definition.short) > 1:
            found = linker.lookup(long.text)
            is_compound = long.evidence == "dictionary" or (found and (found.is_specific or found.formula))
            if is_compound and not is_fragment(document.text, long.start, long.end):
                long_forms.update(dict.fromkeys(short_forms(definition.short), long))
    add_uses(document, long_forms, type)
    return document


def identify(linker: Linker, document: Document) -> Document:
    linker.link(document, [(definition.short, definition.long) for definition in document.definitions])
    return document


def add_cas_numbers(linker: Linker, type: str | None, document: Document) -> Document:
    """Tag the registry numbers that the index knows, where the text speaks of CAS or names the same compound."""
    if not _END_OF_CAS_NUMBER.search(document.text):
        return document
    named = {mention.inchikey for mention in document.mentions if mention.inchikey}
    has_cue = _CAS.search(document.text)
    type = type or next((mention.type for mention in document.mentions), "IDENTIFIER")
    added = []
    for number in _CAS_NUMBER.finditer(document.text):
        if (identity := linker.lookup(number[0])) and (has_cue or identity.inchikey in named):
            added.append(Mention(*number.span(), number[0], type, 1.0))
            added[-1].identify(identity)
    add_mentions(document, added)
    return document
