"""The rows of each sheet of an Excel or OpenDocument workbook."""

import datetime
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from hanpane.formats.records.tables import HEADER_WITHIN, Recogniser, Row, Table, header_rank
from hanpane.formats.sources.source import HEAD_BYTES, OLE_MARK, ZIP_MARK, Malformed, Source

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_CELLS = 100_000_000
_EXTENT = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')


def is_workbook(source: Source) -> bool:
    return source.head.startswith((ZIP_MARK, OLE_MARK)) or source.label.lower().endswith((".xlsx", ".xlsm", ".ods"))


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

    from hanpane.formats.sources.archives import zip_of

    with source.seekable() as file:
        if source.head.startswith(ZIP_MARK):
            with zip_of(file, source, whole=True) as package:
                _check_extent(package)
            file.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(file)
            for name in (sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet):
                source.unit, source.number = f"sheet {name!r}, row", None
                yield name, _filled_rows(book.get_sheet_by_name(name, load_merged_cells=False))
        except CalamineError as error:
            raise Malformed(f"this is not a whole, sound workbook without a password: {error}") from None


def _check_extent(package: "ZipFile") -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would take all memory."""
    for name in (name for name in package.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)):
        with package.open(name) as sheet:
            corner = _EXTENT.search(sheet.read(HEAD_BYTES))
            if corner and _cells_up_to(corner[1], corner[2]) > MAX_CELLS:
                # Formatting alone stretches the stated extent, and takes no memory.
                filled = _FILLED_CELL.findall(package.read(name))
                column = max((column for column, _ in filled), key=lambda column: (len(column), column), default=b"A")
                if _cells_up_to(column, max((row for _, row in filled), key=int, default=b"1")) > MAX_CELLS:
                    raise Malformed(
                        f"a sheet spans over the limit of {MAX_CELLS:,} cells; clear those far from its table"
                    )


def _cells_up_to(column: bytes, row: bytes) -> int:
    return int(row) * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(column)))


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
