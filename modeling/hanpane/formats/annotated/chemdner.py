"""CHEMDNER's layout: X.abstracts.txt (id, title, abstract), with X.annotations.txt beside it."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from hanpane.documents import Document, Mention
from hanpane.errors import InputError
from hanpane.formats.building import checked_mention, parse_offset, shown, sort_mentions, title_and_abstract
from hanpane.formats.sources.companions import annotations_beside
from hanpane.formats.sources.source import Malformed, Source, open_source

# For each document, its annotation lines: the line's number, and its fields after the id.
_Rows = dict[str, list[tuple[int, list[str]]]]


def read(source: Source) -> Iterator[Document]:
    companion = annotations_beside(source.path, "chemdner")
    if source.options.annotated and not companion:
        raise Malformed("its annotations are missing: X.abstracts.txt needs X.annotations.txt beside it")
    rows = _annotation_rows(companion, source) if companion and source.options.annotated else {}
    unused = set(rows)
    for document_id, title, abstract in _rows(source, "id, title and abstract", 3):
        document = title_and_abstract(document_id, title, abstract)
        unused.discard(document_id)
        for number, fields in rows.get(document_id, ()):
            try:
                document.mentions.append(_mention(document.text, len(title), fields))
            except Malformed as error:
                raise InputError(str(companion), str(error), f"line {number}") from None
        yield sort_mentions(document)
    if unused:
        number, document_id = min((rows[key][0][0], key) for key in unused)
        raise InputError(str(companion), f"document {shown(document_id)} is not in {source.name}", f"line {number}")


def _rows(source: Source, expected: str, width: int) -> Iterator[list[str]]:
    for line in source.lines():
        if line.strip():
            fields = line.rstrip("\r\n").split("\t")
            if len(fields) < width or "".join(fields[width:]).strip():
                raise Malformed(f"expected {expected} between tabs, but found {len(fields)} fields")
            yield [fields[0].strip(), *fields[1:width]]


def _annotation_rows(path: Path, abstracts: Source) -> _Rows:
    rows: _Rows = defaultdict(list)
    with open_source(path, path.name, abstracts.options) as source:
        for document_id, *fields in _rows(source, "id, T or A, start, end, text and class", 6):
            rows[document_id].append((source.number or 0, fields))
    return rows


def _mention(text: str, title_length: int, fields: list[str]) -> Mention:
    part, start, end, stated, kind = fields
    if part.strip().upper() not in ("T", "A"):
        raise Malformed(f"expected T or A, but found {shown(part)}")
    shift = title_length + 1 if part.strip().upper() == "A" else 0
    return checked_mention(text, parse_offset(start) + shift, parse_offset(end) + shift, stated, kind.strip())
