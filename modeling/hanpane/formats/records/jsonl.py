"""JSON Lines, with one document a line, and JSON files that hold a list of such documents."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import orjson

from hanpane.documents import Document
from hanpane.formats.records.fields import read_records, to_record
from hanpane.formats.records.json_values import file_values, line_values, numbered_records
from hanpane.formats.sources.source import Source


def read(source: Source) -> Iterator[Document]:
    return read_records(source, line_values(source))


def read_json(source: Source) -> Iterator[Document]:
    return read_records(source, _listed_records(source))


def _listed_records(source: Source) -> Iterator[Any]:
    for value in file_values(source):
        yield from numbered_records(value, source) if isinstance(value, list) else [value]


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    for document in documents:
        out.write(orjson.dumps(to_record(document), option=options))
