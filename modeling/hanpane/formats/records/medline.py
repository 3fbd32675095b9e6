"""MEDLINE text, which PubMed exports as .nbib and as "PubMed format"."""

import re
from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.building import find_doi, iso_date, join_parts, shown
from hanpane.formats.records.columns import flat, kept_fields
from hanpane.formats.records.tagged_lines import Record
from hanpane.formats.sources.source import Malformed, Source, check_size

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3}) {0,2}-(?: |$)")


def read(source: Source) -> Iterator[Document]:
    record = Record()
    lines: list[str] = []
    size = 0
    has_sources = False
    raw = ""
    for raw in source.lines():
        line = raw.rstrip()
        if not line:
            continue
        field = _FIELD.match(line)
        if field and field[1] == "PMID":
            if record:
                yield _document(record, source)
            has_sources = has_sources or "SO" in record
            record, size = Record(), 0
        elif not record or not (field or line[0] in " \t"):
            expected = "a field such as 'AB  - …'" if record else "'PMID- …'"
            raise Malformed(f"expected {expected}, but found {shown(line)}")
        if field:
            lines = record.setdefault(field[1], [])
        lines.append(line[field.end() if field else 0 :].strip())
        check_size(size := size + len(line))
    # The format has no end mark, but PubMed's own records, which have a status, close with their source.
    if "STAT" in record and not record.keys() & {"SO", "BTI"} and (has_sources or raw[-1] not in "\r\n"):
        raise Malformed("the last record stops before its SO line; the file is cut off")
    if record:
        yield _document(record, source)


def _document(record: Record, source: Source) -> Document:
    title = record.first("TI", "TT", "BTI")
    parts = [("title", title), ("abstract", record.first("AB")), ("other abstract", record.first("OAB"))]
    doi = next((find_doi(line) for tag in ("LID", "AID") for line in record.get(tag, ()) if "[doi]" in line), None)
    flat_parts = [(name, flat(text)) for name, text in parts]
    document = join_parts(record.first("PMID"), flat_parts, doi=doi, date=iso_date(record.first("DP")))
    return kept_fields(document, source.options, lambda tag: "; ".join(record.get(tag.upper(), ())))
