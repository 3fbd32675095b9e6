"""The documents of a recipe's sources."""

import glob
from pathlib import Path

from hanpane.documents import Document
from hanpane.errors import InputError
from hanpane.formats import read_documents
from hanpane.training.recipe import Source


def load_source(source: Source) -> list[Document]:
    only = _read_ids(source.only_ids) if source.only_ids else None
    excepted = _read_ids(source.except_ids) if source.except_ids else set()
    documents = [
        document
        for pattern in source.paths
        for path in _expand(pattern)
        for document in read_documents(path, format=source.format, annotated=True)
        if document.id not in excepted and (only is None or document.id in only)
    ]
    if not any(document.text.strip() for document in documents):
        raise InputError(", ".join(source.paths), "no document with text is left to use")
    for document in documents:
        if source.types is not None:
            document.mentions = [mention for mention in document.mentions if mention.type in source.types]
        if source.untyped:
            for mention in document.mentions:
                mention.type = ""
    return documents


def _expand(pattern: str) -> list[str]:
    return [pattern] if Path(pattern).exists() else sorted(glob.glob(pattern)) or [pattern]  # noqa: PTH207


def _read_ids(path: str) -> set[str]:
    try:
        return set(Path(path).read_text(encoding="utf-8-sig").split())
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
