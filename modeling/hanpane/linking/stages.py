"""Linking, as stages of Tagger."""

from collections.abc import Callable
from functools import partial

from hanpane.documents import Document
from hanpane.linking.linker import Linker


def linking_stages(linker: Linker, short_form_type: str | None = None) -> list[Callable[[Document], Document]]:
    return [partial(identify, linker)]


def identify(linker: Linker, document: Document) -> Document:
    linker.link(document, [(definition.short, definition.long) for definition in document.definitions])
    return document
