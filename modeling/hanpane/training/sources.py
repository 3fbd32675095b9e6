"""The documents of a recipe's sources."""

import glob
from math import ceil
from pathlib import Path
from random import Random

from hanpane.documents import Document
from hanpane.errors import InputError
from hanpane.formats import read_documents
from hanpane.formats.sentences import sentence_spans
from hanpane.training.recipe import Source
from hanpane.training.windows import excerpt


def load_source(source: Source) -> list[Document]:
    only = _read_ids(source.only_ids) if source.only_ids else None
    excepted = _read_ids(source.except_ids) if source.except_ids else set()
    documents = [
        document
        for path in paths_of(source)
        for document in read_documents(
            path, format=source.format, encoding=source.encoding, columns=source.columns, annotated=True
        )
        if document.id not in excepted and (only is None or document.id in only)
    ]
    if not any(document.text.strip() for document in documents):
        raise InputError(", ".join(source.paths), "no document with text is left to use")
    present = {mention.type for document in documents for mention in document.mentions}
    if absent := set(source.types or ()) - present:
        raise InputError(
            ", ".join(source.paths), f"no mention has the type {min(absent)!r}; there are {sorted(present)}"
        )
    for document in documents:
        if source.types is not None:
            document.mentions = [mention for mention in document.mentions if mention.type in source.types]
        if source.untyped:
            for mention in document.mentions:
                mention.type = ""
    return documents


def load_sentences(source: Source, most_words: int) -> list[Document]:
    """Only a corpus's own sentences serve: a splitter would cut mentions, or learn from them where not to cut."""
    sentences = []
    for document in load_source(source):
        place = ", ".join(source.paths), f"document {document.id}"
        if document.words is None:
            raise InputError(place[0], "by_sentence needs data that comes in words and sentences, as CoNLL's", place[1])
        own = [excerpt(document, *span) for span in sentence_spans(document)]
        if (longest := max((len(sentence.words or ()) for sentence in own), default=0)) > most_words:
            raise InputError(place[0], f"a sentence has {longest} words, which is more than window_words", place[1])
        sentences += own
    return sentences


def split_off(documents: list[Document], share: float) -> tuple[list[Document], list[Document]]:
    """Give (rest, a random share). The choice is the same in every run, so that runs can be compared."""
    held = set(Random(0).sample(range(len(documents)), min(ceil(share * len(documents)), len(documents) - 1)))
    rest = [document for number, document in enumerate(documents) if number not in held]
    return rest, [documents[number] for number in sorted(held)]


def paths_of(source: Source) -> list[str]:
    return [path for pattern in source.paths for path in _expand(pattern)]


def _expand(pattern: str) -> list[str]:
    return [pattern] if Path(pattern).exists() else sorted(glob.glob(pattern)) or [pattern]  # noqa: PTH207


def _read_ids(path: str) -> set[str]:
    try:
        return set(Path(path).read_text(encoding="utf-8-sig").split())
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
