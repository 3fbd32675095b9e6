"""The table with one row for each mention, and its CSV and TSV forms."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import IO, Any

from hanpane.documents import IDENTITY_DETAILS, IDENTITY_FIELDS, Document
from hanpane.formats.context import mentions_in_sections
from hanpane.formats.records.table_writing import write_rows
from hanpane.formats.sentences import sentence_spans

METADATA_FIELDS = ("title", "doi", "date", "file")
# name: Arrow type
COLUMNS = {
    "document_id": "string",
    "start": "int64",
    "end": "int64",
    "text": "string",
    "type": "string",
    "score": "float64",
    "ids": "list",
    **dict.fromkeys(IDENTITY_DETAILS, "string"),
    "section": "string",
    "page": "int64",
    "sentence": "string",
    **dict.fromkeys(METADATA_FIELDS, "string"),
}
# Without a bound, a long list of names with no full stop would be repeated in every one of its rows.
_MAX_CONTEXT = 500
_identity_of = attrgetter(*IDENTITY_FIELDS)


def mention_table(documents: Iterable[Document]) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    """Return the header and the rows. The first document says which of the user's columns are carried through."""
    documents = iter(documents)
    first = list(islice(documents, 1))
    carried = [key for document in first for key in document.metadata if key not in METADATA_FIELDS]
    taken = {name.casefold() for name in COLUMNS}
    names = [f"source_{key}" if key.casefold() in taken else key for key in carried]
    return [*COLUMNS, *names], mention_rows(chain(first, documents), carried)


def mention_rows(documents: Iterable[Document], carried: Sequence[str] = ()) -> Iterator[tuple[Any, ...]]:
    for document in documents:
        if not document.mentions:
            continue
        sentences = sentence_spans(document) or [(0, 0)]
        metadata = [document.metadata.get(key) or None for key in (*METADATA_FIELDS, *carried)]
        starts = [start for start, _ in sentences]
        for m, section in mentions_in_sections(document):
            start, end = sentences[max(0, bisect_right(starts, m.start) - 1)]
            left, right = max(start, m.start - _MAX_CONTEXT), min(end, m.end + _MAX_CONTEXT)
            sentence = "…" * (left > start) + " ".join(document.text[left:right].split()) + "…" * (right < end)
            place = (section.name, section.page) if section else (None, None)
            yield document.id, m.start, m.end, m.text, m.type, m.score, *_identity_of(m), *place, sentence, *metadata


def write_csv(documents: Iterable[Document], out: IO[bytes]) -> None:
    write_rows(out, "csv", *mention_table(documents))


def write_tsv(documents: Iterable[Document], out: IO[bytes]) -> None:
    write_rows(out, "tsv", *mention_table(documents))


def write_xlsx(documents: Iterable[Document], out: IO[bytes]) -> None:
    write_rows(out, "xlsx", *mention_table(documents))
