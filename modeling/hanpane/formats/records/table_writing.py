"""Writing rows as CSV, TSV or an Excel workbook, so that text stays text."""

import codecs
import csv
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import IO, Any

from hanpane.errors import HanpaneError

TABLE_FORMATS = ("csv", "tsv", "xlsx")
EXCEL_ROWS, EXCEL_CELL = 1_048_576, 32_767

# What a spreadsheet would run as a formula. Apostrophes before it count in, so that escaping can be undone.
_FORMULA = re.compile(r"'*(?:\s*[=+@-]|[\t\r])")
_WIDTH_SAMPLE, _MAX_WIDTH = 200, 60


def write_rows(out: IO[bytes], format: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write in one of `TABLE_FORMATS`. A cell is a string, a number, None, or a list of strings, which "|" joins."""
    if format == "xlsx":
        _write_workbook(out, header, rows)
        return
    # Without the mark, Excel garbles Greek letters. A pipe's reader has no use for it.
    if format == "csv" and out is not getattr(sys.stdout, "buffer", None):
        out.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(out), delimiter="," if format == "csv" else "\t")
    writer.writerows(map(_escaped, row) for row in chain([header], rows))


def unescaped(cell: str) -> str:
    """Take off the apostrophe that `write_rows` puts before what looks like a formula."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _joined(value: Any) -> Any:
    return "|".join(value) if isinstance(value, list | tuple) else value


def _escaped(value: Any) -> Any:
    value = _joined(value)
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value


def _write_workbook(out: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Rows that one sheet cannot hold go on to the next, under the same header."""
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    rows = iter(rows)
    first = list(islice(rows, _WIDTH_SAMPLE))
    widths = [max(len(str(_joined(cell) or "")) for cell in column) for column in zip(header, *first, strict=True)]
    with TemporaryDirectory(prefix="hanpane-", ignore_cleanup_errors=True) as scratch:
        book = Workbook(out, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True, "nan_inf_to_errors": True})
        bold = book.add_format({"bold": True})

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for column, (name, width) in enumerate(zip(header, widths, strict=True)):
                sheet.set_column(column, column, min(width + 3, _MAX_WIDTH))
                sheet.write_string(0, column, name, bold)
            return sheet

        sheet, line = new_sheet(), 0
        for count, row in enumerate(chain(first, rows), 1):
            if (line := line + 1) == EXCEL_ROWS:
                sheet, line = new_sheet(), 1
            for column, value in enumerate(map(_joined, row)):
                if value is None or value == "":
                    continue
                if isinstance(value, int | float):
                    sheet.write_number(line, column, value)
                elif sheet.write_string(line, column, str(value)):
                    raise HanpaneError(
                        f"row {count} has over {EXCEL_CELL:,} characters under {header[column]!r}, "
                        "which is more than Excel holds in a cell; write CSV instead"
                    )
        for full in book.worksheets():
            full.autofilter(0, 0, line if full is sheet else EXCEL_ROWS - 1, len(header) - 1)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
