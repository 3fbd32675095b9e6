"""BioC JSON: a collection, a list of collections or of documents, or PubTator 3's export."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import orjson

from hanpane.documents import Document
from hanpane.formats.annotated.bioc_model import COLLECTION, from_bioc, to_bioc
from hanpane.formats.records.fields import field
from hanpane.formats.records.json_values import file_values, numbered_records
from hanpane.formats.sources.source import Source


def read(source: Source) -> Iterator[Document]:
    for value in file_values(source):
        records = [record for item in (value if isinstance(value, list) else [value]) for record in _records(item)]
        for record in numbered_records(records, source) if records != [value] else records:
            yield from_bioc(record, source.options.annotated)


def _records(item: Any) -> list[Any]:
    for key in ("documents", "PubTator3"):
        if (records := field(item, key, list)) is not None:
            return records
    return [item]


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    out.write(orjson.dumps({**COLLECTION, "infons": {}, "documents": []}).removesuffix(b"]}"))
    for count, document in enumerate(documents):
        out.write((b",\n" if count else b"\n") + orjson.dumps(to_bioc(document)))
    out.write(b"\n]}\n")
