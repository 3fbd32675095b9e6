"""Web of Science's plain text export. Its tab-delimited one is read as a table."""

import re
from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.building import iso_date
from hanpane.formats.records.columns import kept_fields, reference
from hanpane.formats.records.tagged_lines import ended_records
from hanpane.formats.sources.source import Source

_FIELD = re.compile(r"([A-Z][A-Z0-9])(?:[ \xa0]|\s*$)")


def read(source: Source) -> Iterator[Document]:
    for count, record in enumerate(ended_records(source, _FIELD, ("PT",), "PT J"), 1):
        doi, date = record.first("DI"), iso_date(record.first("PY"))
        document = reference(
            record.first("UT") or doi or str(count), record.first("TI"), record.first("AB"), doi=doi, date=date
        )
        yield kept_fields(document, source.options, lambda tag: record.first(tag.upper()))  # noqa: B023
