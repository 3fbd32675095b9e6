"""RIS, which Scopus, SciFinder, EndNote, Zotero and Mendeley export."""

import re
from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.building import find_doi, iso_date
from hanpane.formats.records.columns import kept_fields, reference
from hanpane.formats.records.tagged_lines import Record, ended_records
from hanpane.formats.sources.source import Source

# A word processor leaves no-break spaces and dashes, and a field that is not seen would be lost.
_FIELD = re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)")


def read(source: Source) -> Iterator[Document]:
    for count, record in enumerate(ended_records(source, _FIELD, ("TY",), "TY  - JOUR"), 1):
        doi = find_doi(record.first("DO", "DI"))
        abstract, second = record.first("AB"), record.first("N2")
        document = reference(
            doi or record.first("AN", "ID") or str(count),
            record.first("TI", "T1", "CT", "BT"),
            abstract if second in abstract else f"{abstract}\n{second}".strip(),
            doi=doi,
            date=_date(record),
        )
        yield kept_fields(document, source.options, lambda tag: "; ".join(record.get(tag.upper(), ())))  # noqa: B023


def _date(record: Record) -> str:
    """DA may be the day of publication, or that of the export."""
    stated, other = iso_date(record.first("PY", "Y1")), iso_date(record.first("DA"))
    return other if other.startswith(stated) else stated
