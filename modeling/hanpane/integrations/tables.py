"""`Tagger.tag_table`: each kind of table to Arrow, and the mentions back to that kind."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from hanpane.formats.records.parquet import MENTION_SCHEMA
from hanpane.integrations.arrow import Columns, choose_columns, tag_batches

if TYPE_CHECKING:
    from hanpane.tagging.tagger import Tagger

_ROWS_A_BATCH = 1000


def tag_table(tagger: "Tagger", table: Any, column: str, id_column: str | None) -> Any:
    choose = partial(choose_columns, column=str(column), id_column=None if id_column is None else str(id_column))

    def tag(batches: Iterable[pa.RecordBatch], columns: Columns, labels: Iterable[Any] | None = None) -> pa.Table:
        return pa.Table.from_batches(tag_batches(tagger, batches, columns, labels), MENTION_SCHEMA)

    if isinstance(table, pa.Table):
        return tag(table.to_batches(), choose(table.column_names))
    if isinstance(table, pa.RecordBatch):
        mentions = tag([table], choose(table.column_names))
        return pa.record_batch([column.combine_chunks() for column in mentions.columns], schema=MENTION_SCHEMA)
    if _is(table, "pandas", "DataFrame"):
        names = list(map(str, table.columns))
        columns = choose(names)
        arrays = {name: _array(table.iloc[:, names.index(name)]) for name in columns.names}
        return _to_pandas(tag(pa.table(arrays).to_batches(), columns, table.index))
    if _is(table, "polars", "DataFrame"):
        columns = choose(table.columns)
        return sys.modules["polars"].from_arrow(tag(table[columns.names].to_arrow().to_batches(), columns))
    if _is(table, "datasets", "Dataset"):
        columns = choose(table.column_names)
        parts = table.with_format("arrow", columns=columns.names).iter(_ROWS_A_BATCH)
        return sys.modules["datasets"].Dataset(tag((batch for part in parts for batch in part.to_batches()), columns))
    if isinstance(table, Mapping) and not _is(table, "datasets", "DatasetDict"):
        # What is no dict is a batch of datasets' `map`, which keeps a schema only if it is given Arrow.
        columns = choose(list(table), is_part=not isinstance(table, dict))
        if not any(isinstance(table[name], str) for name in columns.names):
            mentions = tag(pa.table({name: _array(table[name]) for name in columns.names}).to_batches(), columns)
            return mentions.to_pydict() if isinstance(table, dict) else mentions
    raise TypeError(
        "tag_table takes a pandas or Polars DataFrame, an Arrow table, a datasets Dataset or a dict of columns,"
        f" and this {type(table).__name__} is none of them."
    )


def _is(table: object, library: str, kind: str) -> bool:
    """Whoever has such a table has imported its library."""
    return isinstance(table, getattr(sys.modules.get(library), kind, ()))


def _array(cells: Sequence[Any]) -> pa.Array:
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # a spreadsheet's column, with a number or date among the texts
        return pa.array([None if pa.scalar(cell, from_pandas=True).as_py() is None else str(cell) for cell in cells])


def _to_pandas(mentions: pa.Table) -> Any:
    """Left alone, pandas would choose `page`'s type by whether it has gaps, and hold `ids` as arrays."""
    frame = mentions.to_pandas().astype({"page": "Int64"})
    frame["ids"] = sys.modules["pandas"].Series(mentions["ids"].to_pylist(), dtype=object)
    return frame
