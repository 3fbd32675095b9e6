"""Reading CSV and TSV as spreadsheets and literature databases save them: one document a row."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from hanpane.documents import Document
from hanpane.formats.records.columns import Layout, find_layout
from hanpane.formats.sources.source import MAX_DOCUMENT_SIZE, Malformed, Options, Source, check_size

_SEPARATORS = ",;\t|"
# In a table of one column, no comma or semicolon separates anything.
_NO_SEPARATOR = "\x1f"
_HEADER_WITHIN = 30
_MAX_HEADER_SIZE = 100_000

_Line = tuple[int, str]


def read(source: Source) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_SIZE))
    lines = enumerate(source.lines(), 1)
    first_lines = list(islice(lines, _HEADER_WITHIN))
    if not any(line.strip() for _, line in first_lines):
        first_lines = list(islice(((n, line) for n, line in lines if line.strip()), 1))
        if not first_lines:
            return
    source.number = None
    index, separator = _find_header(first_lines, source.options)
    rows = _rows(chain(first_lines[index:], lines), separator, source)
    header, _ = next(rows)
    layout = find_layout(header, source.options)
    count = 0
    for cells, ended in rows:
        if cells == header or not "".join(cells).strip():
            continue
        # Editors strip the separator before an empty last cell.
        if len(cells) == len(header) - 1 > 1 and ended:
            cells.append("")
        if len(cells) < len(header) or "".join(cells[len(header) :]).strip():
            cause = "put quotes round a cell that holds a separator or a line break" if ended else "the file is cut off"
            raise Malformed(f"this row has {len(cells)} cells, but the header has {len(header)}; {cause}")
        count += 1
        yield layout.document(cells, str(count))


def _find_header(lines: list[_Line], options: Options) -> tuple[int, str]:
    """Return the line and separator that give the most known column names. Titles and notes may stand above."""
    best: tuple[tuple[int, bool], int, str] | None = None
    widest: list[str] = []
    for index, (_, line) in enumerate(lines):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:_MAX_HEADER_SIZE]], delimiter=separator, skipinitialspace=True), [])
            if index == 0 or len(widest) < 2:
                widest = max(widest, cells, key=len)
            if layout := _layout_or_none(cells, options):
                rank = (len(layout.ids) + len(layout.parts), sum(map(bool, cells)) > 1)
                if not best or rank > best[0]:
                    best = rank, index, separator if len(cells) > 1 else _NO_SEPARATOR
    if not best:
        find_layout(widest, options)
        raise Malformed("there is no header row")
    return best[1:]


def _layout_or_none(cells: list[str], options: Options) -> Layout | None:
    try:
        return find_layout(cells, options)
    except Malformed:
        return None


def _rows(lines: Iterator[_Line], separator: str, source: Source) -> Iterator[tuple[list[str], bool]]:
    """Yield each row's cells, and whether a line end closed it."""
    given_back: deque[_Line] = deque()
    taken: list[_Line] = []
    size = 0

    def feed() -> Iterator[str]:
        nonlocal size
        while line := given_back.popleft() if given_back else next(lines, None):
            taken.append(line)
            check_size(size := size + len(line[1]))
            yield line[1]

    reader = csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=separator in ",;")
    while True:
        taken.clear()
        size = 0
        try:
            cells = next(reader, None)
        except csv.Error as error:
            source.number = taken[0][0]
            if "end of data" in str(error):
                raise Malformed("a quote opens here and never closes; the file may be cut off") from None
            if separator in ",;":
                raise Malformed('a quoted cell has a stray quote; write a quote inside a cell as ""') from None
            # Many tab-separated exports quote nothing, so a cell may just begin with a quotation.
            given_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0][1].rstrip("\r\n").split(separator)
        if cells is None:
            return
        source.number = taken[0][0]
        # Whether a line break inside a cell is CRLF depends only on what saved the file.
        yield [cell.replace("\r\n", "\n") for cell in cells], taken[-1][1].endswith(("\n", "\r"))
