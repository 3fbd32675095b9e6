"""RIS, which Scopus, SciFinder, EndNote, Zotero and Mendeley export."""

import re
from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.building import find_doi, iso_date
from hanpane.formats.records.columns import kept_fields, reference
from hanpane.formats.records.tagged_lines import ended_records
from hanpane.formats.sources.source import Source

_FIELD = re.compile(r"([A-Z][A-Z0-9]) {1,2}-(?: |\s*$)")


def read(source: Source) -> Iterator[Document]:
    for count, record in enumerate(ended_records(source, _FIELD, ("TY",), "TY  - JOUR"), 1):
        doi = find_doi(record.first("DO", "DI"))
        abstract, second = record.first("AB"), record.first("N2")
        document = reference(
            doi or record.first("AN", "ID") or str(count),
            record.first("TI", "T1", "CT", "BT"),
            abstract if second in abstract else f"{abstract}\n{second}".strip(),
            doi=doi,
            date=iso_date(record.first("PY", "Y1", "DA")),
        )
        yield kept_fields(document, source.options, lambda tag: "; ".join(record.get(tag.upper(), ())))  # noqa: B023
