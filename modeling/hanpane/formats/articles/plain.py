"""Plain text: one file is one document."""

from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.sources.source import Source


def read(source: Source) -> Iterator[Document]:
    yield Document(source.name, source.text())
