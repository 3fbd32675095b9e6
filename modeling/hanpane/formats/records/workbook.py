"""The rows of each sheet of an Excel or OpenDocument workbook."""

import datetime
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from hanpane.formats.records.tables import HEADER_WITHIN, Recogniser, Row, Table, header_rank
from hanpane.formats.sources.source import OLE_MARK, ZIP_MARK, Malformed, Source


def is_workbook(source: Source) -> bool:
    return source.head.startswith((ZIP_MARK, OLE_MARK))


def read_sheets(source: Source, recognise: Recogniser) -> Iterator[Table]:
    for name, rows in _sheets(source):
        if first_rows := list(islice(rows, HEADER_WITHIN)):
            source.number, header = max(first_rows, key=lambda row: header_rank(row[1], recognise))
            below = chain([row for row in first_rows if row[0] > source.number], rows)
            yield Table(name, [cell.strip() for cell in header], _placed(below, header, source))


def _placed(rows: Iterator[Row], header: list[str], source: Source) -> Iterator[Row]:
    for source.number, cells in rows:
        if cells != header:
            yield source.number, cells


def _sheets(source: Source) -> Iterator[tuple[str, Iterator[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    with source.seekable() as file:
        try:
            book = CalamineWorkbook.from_filelike(file)
            for name in (sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet):
                source.unit, source.number = f"sheet {name!r}, row", None
                yield name, _filled_rows(book.get_sheet_by_name(name, load_merged_cells=False))
        except CalamineError as error:
            raise Malformed(f"this is not a whole, sound workbook without a password: {error}") from None


def _filled_rows(sheet: Any) -> Iterator[Row]:
    for number, values in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        cells = [value if type(value) is str else cell_text(value) for value in values]
        if "".join(cells).strip():
            yield number, cells


def cell_text(value: object) -> str:
    # Spreadsheets, and pandas where a column has gaps, hold whole numbers as floats.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
