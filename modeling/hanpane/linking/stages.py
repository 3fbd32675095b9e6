"""Linking, as stages of Tagger."""

from collections.abc import Callable
from functools import partial
from os import PathLike

from hanpane.documents import Document
from hanpane.linking.linker import Linker


def linking_stages(index: str | PathLike[str] | None) -> list[Callable[[Document], Document]]:
    return [partial(identify, Linker(index))]


def identify(linker: Linker, document: Document) -> Document:
    linker.link(document, [(definition.short, definition.long) for definition in document.definitions])
    return document
