"""Where the cells of a table stand, as HTML, CALS and TEI each say it."""

from collections.abc import Mapping

from hanpane.formats.sources.source import Malformed

MAX_COLUMNS = 1000


class Grid:
    """Fills one row at a time. A spanned cell is followed by empty ones, so that values stay under their headings."""

    def __init__(self) -> None:
        self.columns: dict[str, int] = {}
        self.declared = 0
        self.cells: list[str] = []
        self._row = 0
        self._covered_until: dict[int, int] = {}

    def declare(self, attributes: Mapping[str, str]) -> None:
        self.declared = _count(attributes.get("colnum")) or self.declared + 1
        self.columns[attributes.get("colname", "")] = self.declared - 1

    def add(self, text: str, attributes: Mapping[str, str] | None) -> None:
        cells = self.cells
        while self._covered_until and self._covered_until.get(len(cells), -1) >= self._row:
            cells.append("")
        if not attributes:
            cells.append(text)
            return
        get = attributes.get
        start = max(len(cells), self.columns.get(get("namest") or get("colname") or " ", 0))
        width = _count(get("colspan") or get("cols")) or self.columns.get(get("nameend", " "), start) - start + 1
        end = start + max(width, 1)
        if end > MAX_COLUMNS:
            raise Malformed(f"a table is over the limit of {MAX_COLUMNS:,} columns")
        cells += [""] * (start - len(cells)) + [text] + [""] * (end - start - 1)
        if (below := _count(get("morerows")) or _count(get("rowspan") or get("rows")) - 1) > 0:
            self._covered_until |= dict.fromkeys(range(start, end), self._row + below)

    def end_row(self) -> list[str]:
        cells, self.cells = self.cells, []
        self._row += 1
        return cells


def _count(value: str | None) -> int:
    return min(int(value), MAX_COLUMNS) if value and len(value) < 9 and value.strip().isdecimal() else 0
