"""Parquet: one document a row on the way in, and one mention a row on the way out."""

import json
from collections.abc import Iterable, Iterator
from itertools import batched
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from hanpane.documents import Document
from hanpane.formats.records.columns import check_kept, find_layout, no_text
from hanpane.formats.records.fields import ANNOTATION_FIELDS, WORDS_FIELD, read_records
from hanpane.formats.records.mention_table import COLUMNS, mention_rows, mention_table
from hanpane.formats.records.tokens import TAG_FIELDS, TOKENS_FIELD
from hanpane.formats.sources.source import Malformed, Source

MENTION_SCHEMA = pa.schema({name: pa.list_(pa.string()) if kind == "list" else kind for name, kind in COLUMNS.items()})
_ROWS_READ, _ROWS_WRITTEN = 64, 20_000


def read(source: Source) -> Iterator[Document]:
    with source.seekable() as file:
        try:
            table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            tag_names = _tag_names(table.schema_arrow)
            yield from read_records(source, _rows(table, source), is_table=True, tag_names=tag_names)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise Malformed(f"this is not a whole, sound Parquet file: {' '.join(str(error).split())}") from None


def _rows(table: pq.ParquetFile, source: Source) -> Iterator[dict[str, Any]]:
    """Read only the columns that can matter. Others may be large, as embeddings and pictures are."""
    schema = table.schema_arrow
    layout = find_layout(schema.names, source.options, needs_text=False)
    check_kept(layout, schema.names)
    may_be_prose = (position for _, position in layout.undecided if "string" in str(schema.types[position]))
    used = {*layout.ids, *(position for _, position in layout.parts), *may_be_prose, *layout.kept.values()}
    used.update(*layout.described.values())
    own = (*ANNOTATION_FIELDS, WORDS_FIELD, TOKENS_FIELD, *TAG_FIELDS, "blocks", "metadata")
    wanted = [name for position, name in enumerate(schema.names) if position in used or name in own]
    if not wanted:
        raise no_text(schema.names)
    batches = table.iter_batches(_ROWS_READ, columns=wanted, use_threads=False)
    for batch in batches:
        yield from batch.to_pylist()


def _tag_names(schema: pa.Schema) -> dict[str, list[str]]:
    """The names of each list of ClassLabels, which `datasets` keeps in the file's metadata."""
    try:
        features = json.loads((schema.metadata or {})[b"huggingface"])["info"]["features"]
        lists = {name: features[name] for name in TAG_FIELDS if name in features}
        items = {name: kind[0] if isinstance(kind, list) else kind.get("feature", {}) for name, kind in lists.items()}
        return {name: list(map(str, item.get("names", ()))) for name, item in items.items()}
    except (LookupError, ValueError, TypeError, AttributeError):
        return {}


def mention_batches(documents: Iterable[Document]) -> Iterator[pa.RecordBatch]:
    """Yield the mentions under `MENTION_SCHEMA`."""
    return _batches(mention_rows(documents), MENTION_SCHEMA)


def _batches(rows: Iterator[tuple[Any, ...]], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    for batch in batched(rows, _ROWS_WRITTEN):
        yield pa.record_batch(list(zip(*batch, strict=True)), schema=schema)


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    header, rows = mention_table(documents)
    schema = pa.schema([*MENTION_SCHEMA, *((name, pa.string()) for name in header[len(COLUMNS) :])])
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        for batch in _batches(rows, schema):
            writer.write_batch(batch)
