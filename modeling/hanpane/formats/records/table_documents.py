"""CSV, TSV and workbooks as documents, one a row."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from hanpane.documents import Document
from hanpane.formats.records.columns import ROWS_AHEAD, check_kept, count_known, find_layout, is_prose, no_text
from hanpane.formats.records.tables import Row, Table, read_tables
from hanpane.formats.sources.source import Malformed, Source, UnknownKind

_LONGEST_COLUMN_NAME = 10
logger = logging.getLogger("hanpane")


def read(source: Source) -> Iterator[Document]:
    count = 0
    unread: dict[str | None, Malformed] = {}
    has_text = False
    for table in read_tables(source, lambda cells: count_known(cells, source.options)):
        try:
            documents = _documents(table, source, count)
        except Malformed as fault:
            # A workbook's other sheets hold notes and figures.
            if table.sheet is None or (
                count_known(table.header, source.options) > 1 and not isinstance(fault, UnknownKind)
            ):
                raise
            unread[table.sheet] = fault
            continue
        has_text = True
        for document in documents:
            count += 1
            yield document
    if unread and not has_text:
        source.number = None
        raise next(iter(unread.values()))
    for sheet, cause in unread.items():
        logger.warning("%s: passed over the sheet %r: %s", source.label, sheet, cause)


def _documents(table: Table, source: Source, count: int) -> Iterator[Document]:
    """Decide at once which columns hold text, and give the rows' documents as they are asked for."""
    header = table.header
    layout = find_layout(header, source.options, needs_text=False)
    is_named = bool(layout.parts)
    first: list[Row] = []
    # Rows that fit no header are no fault of a file that is no table of texts.
    with suppress(*() if is_named else (Malformed,)):
        while layout.undecided and len(first) < ROWS_AHEAD and (row := next(table.rows, None)):
            first.append(row)
            layout.look_for_prose([row[1]])
        has_header = not any(
            is_prose(name) and (name[-1] == "." or name.count(" ") >= _LONGEST_COLUMN_NAME) for name in header
        )
        is_named = is_named or (bool(layout.parts) and has_header and len(header) > 1)
    if not is_named:
        source.number = None
        has_prose = layout.parts or any(name.count(" ") >= _LONGEST_COLUMN_NAME and is_prose(name) for name in header)
        raise Malformed(str(no_text(header))) if has_prose else no_text(header)
    check_kept(layout, header)
    layout.parts.sort(
        key=lambda part: (part[0] not in ("title", "abstract", None)) and not source.options.columns and part[1] + 1
    )

    def documents() -> Iterator[Document]:
        for number, (source.number, cells) in enumerate(chain(first, table.rows), count + 1):
            yield layout.document(cells, str(number))

    return documents()
