"""Tables with a header, from CSV, TSV or a workbook, as people save them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hanpane.formats.sources.source import Source

# Titles and notes may stand above the header.
HEADER_WITHIN = 30

# Says how many of a row's cells are column names that the caller knows.
Recogniser = Callable[[list[str]], int]
# A row's line in its file or sheet, counted from 1, and its cells.
Row = tuple[int, list[str]]


class Table(NamedTuple):
    """Each row is as wide as the header. Empty rows and repeats of the header are left out."""

    sheet: str | None
    header: list[str]
    rows: Iterator[Row]


def read_tables(source: Source, recognise: Recogniser, *, short_rows: bool = False) -> Iterator[Table]:
    """Yield the table of a CSV or TSV file, or that of each sheet that is not empty.

    The header is the row that `recognise` rates highest. If it knows none, it is the first row with several cells,
    so that the caller can name the columns. A `Malformed` raised while a row is in hand gets that row's place.

    Args:
        short_rows: Fill up rows that end early. Otherwise they are taken for a broken line, and refused.
    """
    from hanpane.formats.records import delimited, workbook

    if workbook.is_workbook(source):
        return workbook.read_sheets(source, recognise)
    return delimited.read_table(source, recognise, short_rows)


def header_rank(cells: list[str], recognise: Recogniser) -> tuple[int, int]:
    """The first row of the highest rank is the header."""
    known, filled = recognise(cells), sum(map(bool, cells))
    return known, min(filled, 2)
