"""Arrow batches of texts to Arrow batches of mentions: the one function under every kind of table and cluster."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from hanpane.documents import Document
from hanpane.errors import HanpaneError
from hanpane.formats.records.columns import find_layout, flat
from hanpane.formats.records.parquet import MENTION_SCHEMA, mention_batches
from hanpane.formats.sources.source import Malformed, Options
from hanpane.integrations.cell_offsets import spans_in_cell

if TYPE_CHECKING:
    from hanpane.tagging.tagger import Tagger

_ROWS_AT_ONCE = 256


class Columns(NamedTuple):
    """The column that holds the text, and those that may hold the id, best first."""

    text: str
    ids: list[str]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.text, *self.ids]))


def choose_columns(names: Sequence[str], column: str, id_column: str | None, *, is_part: bool = False) -> Columns:
    """A table that `is_part` of a larger one needs ids of its own, since positions would repeat in the other parts."""
    try:
        layout = find_layout(names, Options(columns=[column], id_column=id_column))
    except Malformed as error:
        raise HanpaneError(f"cannot tag this table: {error}") from None
    if is_part and not layout.ids:
        raise HanpaneError("name the column that tells the rows apart, as id_column=NAME")
    [(_, position)] = layout.parts
    return Columns(names[position], [names[position] for position in layout.ids])


def tag_batches(
    tagger: "Tagger", batches: Iterable[pa.RecordBatch], columns: Columns, labels: Iterable[Any] | None = None
) -> Iterator[pa.RecordBatch]:
    """Yield batches in `MENTION_SCHEMA`, in bounded memory. A row with no id takes its label, or else its position."""
    rows = (row for batch in batches for row in _rows(batch, columns))
    cells: deque[str] = deque()
    spans: deque[tuple[int, int]] = deque()

    def documents() -> Iterator[Document]:
        for (text, *ids), label in zip(rows, count() if labels is None else labels, strict=False):
            cells.append(cell := _text(text, columns.text))
            yield _document(next(filter(None, map(_id, ids)), None) or _id(label), cell)

    def tagged() -> Iterator[Document]:
        for document in tagger.stream(documents(), prompt=False):
            spans.extend(spans_in_cell(cells.popleft(), document))
            yield document

    for batch in mention_batches(tagged()):
        starts, ends = zip(*(spans.popleft() for _ in range(len(batch))), strict=True)
        by_name = dict(zip(batch.column_names, batch.columns, strict=True), start=starts, end=ends)
        yield pa.record_batch(list(by_name.values()), schema=MENTION_SCHEMA)


def _document(id: str, cell: str) -> Document:
    try:
        return Document(id, flat(cell))
    except Malformed as error:
        raise HanpaneError(f"cannot tag the row {id!r}: {error}") from None


def _rows(batch: pa.RecordBatch, columns: Columns) -> Iterator[tuple[Any, ...]]:
    for first in range(0, len(batch), _ROWS_AT_ONCE):
        part = batch.slice(first, _ROWS_AT_ONCE)
        yield from zip(*(part[name].to_pylist() for name in (columns.text, *columns.ids)), strict=True)


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _id(value: object) -> str:
    # pandas turns a column of whole numbers with gaps into floats.
    return "" if _is_empty(value) else str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _text(value: object, column: str) -> str:
    if not (isinstance(value, str) or _is_empty(value)):
        raise HanpaneError(f"the column {column!r} holds {type(value).__name__} values, not text")
    return value if isinstance(value, str) else ""
