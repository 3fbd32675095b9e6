"""The rows of CSV and TSV files, as spreadsheets and literature databases save them."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, dropwhile, islice

from hanpane.formats.records.table_writing import unescaped
from hanpane.formats.records.tables import HEADER_WITHIN, Recogniser, Row, Table, header_rank
from hanpane.formats.sources.source import MAX_DOCUMENT_SIZE, Malformed, Source, check_size

_SEPARATORS = "\t,;|"
# In a table of one column, no comma or semicolon separates anything.
_NO_SEPARATOR = "\x1f"
_MAX_HEADER_SIZE = 100_000

_Line = tuple[int, str]


def read_table(source: Source, recognise: Recogniser, short_rows: bool) -> Iterator[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_SIZE))
    lines = dropwhile(lambda line: not line[1].strip(), enumerate(source.lines(), 1))
    if not (first_lines := list(islice(lines, HEADER_WITHIN))):
        return
    index, separator, width = _find_header(first_lines, recognise)
    records = _records(chain(first_lines[index:], lines), separator, width, source)
    header, _ = next(records)
    yield Table(None, [name.strip() for name in header], _rows(records, header, short_rows, source))


def _find_header(lines: list[_Line], recognise: Recogniser) -> tuple[int, str, int]:
    """Return the header's position among the lines, its separator and its width."""
    readings = [
        (index, separator, next(csv.reader([line[:_MAX_HEADER_SIZE]], delimiter=separator, skipinitialspace=True), []))
        for index, (_, line) in enumerate(lines)
        for separator in _SEPARATORS
        if separator in line or separator == ","
    ]
    index, separator, cells = max(readings, key=lambda reading: header_rank(reading[2], recognise))
    # Only the splitting of the whole line shows where a header has empty names.
    width = len(next(csv.reader([lines[index][1][:_MAX_HEADER_SIZE]], delimiter=separator), []))
    return index, separator if len(cells) > 1 else _NO_SEPARATOR, width


def _rows(
    records: Iterator[tuple[list[str], bool]], header: list[str], short_rows: bool, source: Source
) -> Iterator[Row]:
    width = len(header)
    for cells, ended in records:
        if cells == header or not "".join(cells).strip():
            continue
        if len(cells) != width:
            # Editors strip the separator before an empty last cell.
            may_be_short = short_rows or (len(cells) == width - 1 > 1 and ended)
            if (len(cells) < width and not may_be_short) or "".join(cells[width:]).strip():
                advice = "put quotes round a cell that holds a separator or a line break"
                cause = advice if ended or len(cells) > width else "the file is cut off"
                raise Malformed(f"this row has {len(cells)} cells, but the header has {width}; {cause}")
            cells = cells[:width] + [""] * (width - len(cells))
        yield source.number or 0, cells


def _records(lines: Iterator[_Line], separator: str, width: int, source: Source) -> Iterator[tuple[list[str], bool]]:
    """Yield each record's cells, and whether a line end closed it."""
    ahead: deque[_Line] = deque()
    taken: list[_Line] = []
    # Many tab-separated exports quote nothing, so a cell may just begin with a quotation.
    may_be_unquoted = separator not in ",;"

    def next_line() -> _Line | None:
        return ahead.popleft() if ahead else next(lines, None)

    def is_whole_row(line: str) -> bool:
        return may_be_unquoted and width > 1 and line.count(separator) >= width - 1

    def feed() -> Iterator[str]:
        size = 0
        yield taken[0][1]
        while line := next_line():
            taken.append(line)
            if is_whole_row(taken[0][1]) and is_whole_row(line[1]):
                return
            check_size(size := size + len(line[1]))
            yield line[1]

    def quoted_cells() -> list[str] | None:
        try:
            cells = next(csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=not may_be_unquoted))
        except csv.Error as error:
            source.number = taken[0][0]
            rows_follow = all(is_whole_row(line) for _, line in (taken[0], taken[-1])) and taken[-1][1][-1] in "\r\n"
            if "end of data" in str(error) and not (rows_follow or (len(taken) > 1 and is_whole_row(taken[-1][1]))):
                raise Malformed("a quote opens here and never closes; the file may be cut off") from None
            if not may_be_unquoted:
                raise Malformed('a quoted cell has a stray quote; write a quote inside a cell as ""') from None
            return None
        # Whether a line break inside a cell is CRLF depends only on what saved the file.
        return None if len(cells) < width and is_whole_row(taken[0][1]) else [c.replace("\r\n", "\n") for c in cells]

    while first := next_line():
        taken[:] = [first]
        line = first[1]
        cells = quoted_cells() if '"' in line else None
        if cells is None:
            ahead.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = line.rstrip("\r\n").split(separator)
            if not may_be_unquoted and (line[0] == " " or separator + " " in line):
                cells = [cell.lstrip(" ") for cell in cells]
        if len(taken) > 1 or "'" in line:
            cells = list(map(unescaped, cells))
        source.number = first[0]
        yield cells, taken[-1][1].endswith(("\n", "\r"))
