"""Parquet: one document a row on the way in, and one mention a row on the way out."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from hanpane.documents import Document
from hanpane.formats.records.columns import find_layout
from hanpane.formats.records.fields import ANNOTATION_FIELDS, WORDS_FIELD, read_records
from hanpane.formats.records.mention_table import COLUMNS, mention_rows, mention_table
from hanpane.formats.sources.source import Malformed, Source

MENTION_SCHEMA = pa.schema({name: pa.list_(pa.string()) if kind == "list" else kind for name, kind in COLUMNS.items()})
_ROWS_READ, _ROWS_WRITTEN = 64, 20_000


def read(source: Source) -> Iterator[Document]:
    return read_records(source, _rows(source), is_table=True)


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    with source.seekable() as file:
        try:
            table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            names = table.schema_arrow.names
            layout = find_layout(names, source.options)
            used = {names[position] for position in (*layout.ids, *(position for _, position in layout.parts))}
            wanted = [name for name in names if name in (*used, *ANNOTATION_FIELDS, WORDS_FIELD)]
            batches = table.iter_batches(_ROWS_READ, columns=wanted, use_threads=False)
            source.unit = "row"
            for source.number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield row
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise Malformed(f"this is not a whole, sound Parquet file: {' '.join(str(error).split())}") from None


def mention_batches(documents: Iterable[Document]) -> Iterator[pa.RecordBatch]:
    """Yield the mentions under `MENTION_SCHEMA`."""
    return _batches(mention_rows(documents), MENTION_SCHEMA)


def _batches(rows: Iterator[tuple[Any, ...]], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    while batch := list(islice(rows, _ROWS_WRITTEN)):
        yield pa.record_batch(list(zip(*batch, strict=True)), schema=schema)


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    header, rows = mention_table(documents)
    schema = pa.schema([*MENTION_SCHEMA, *((name, pa.string()) for name in header[len(COLUMNS) :])])
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        for batch in _batches(rows, schema):
            writer.write_batch(batch)
