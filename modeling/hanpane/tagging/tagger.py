"""The entry class."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike

from hanpane.documents import Document
from hanpane.tagging.abbreviations import apply_definitions, find_definitions
from hanpane.tagging.finder import Finder, batches, passages_of


class Tagger:
    def __init__(self, model: str | PathLike[str] | Finder, *, threads: int = 1) -> None:
        assert isinstance(model, Finder)
        self.finder = model

    def tag(self, texts: Iterable[Document]) -> list[Document]:
        return list(self.stream(texts))

    def stream(self, documents: Iterable[Document]) -> Iterator[Document]:
        for batch in batches(documents, self.finder.runtime.characters_a_batch):
            for document, mentions in zip(batch, self.finder.find([next(passages_of(d)) for d in batch]), strict=True):
                document = replace(document, mentions=mentions)
                if self.finder.settings.abbreviations:
                    apply_definitions(document, find_definitions(document.text))
                yield document
