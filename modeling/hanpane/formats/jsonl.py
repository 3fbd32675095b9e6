"""JSON Lines: one document a line."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import orjson

from hanpane.documents import Document
from hanpane.formats.records import read_records, to_record
from hanpane.formats.source import Malformed, Source


def read(source: Source) -> Iterator[Document]:
    return read_records(source, _objects(source))


def _objects(source: Source) -> Iterator[Any]:
    for line in source.lines():
        if line.strip():
            try:
                yield orjson.loads(line)
            except orjson.JSONDecodeError as error:
                raise Malformed(f"not valid JSON at character {error.pos + 1}: {error.msg}") from None


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    for document in documents:
        out.write(orjson.dumps(to_record(document), option=options))
