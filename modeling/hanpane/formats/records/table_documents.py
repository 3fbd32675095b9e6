"""CSV, TSV and workbooks as documents, one a row."""

from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.records.columns import find_layout
from hanpane.formats.records.tables import read_tables
from hanpane.formats.sources.source import Malformed, Source


def read(source: Source) -> Iterator[Document]:
    def recognise(cells: list[str]) -> int:
        try:
            layout = find_layout(cells, source.options)
        except Malformed:
            return 0
        return len(layout.ids) + len(layout.parts)

    count = 0
    for table in read_tables(source, recognise):
        layout = find_layout(table.header, source.options)
        for _, cells in table.rows:
            count += 1
            yield layout.document(cells, str(count))
