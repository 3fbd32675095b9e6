"""Spark DataFrames of mentions, from a DataFrame of texts or from files. Each Python worker loads the model once."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, repeat
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from pyspark import AccumulatorParam, TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from hanpane.allocator import keep_freed_memory
from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.formats.reading import Reader
from hanpane.formats.records.parquet import MENTION_SCHEMA, mention_batches
from hanpane.formats.sources.source import Options
from hanpane.integrations.arrow import Columns, choose_columns, tag_batches
from hanpane.tagging.tagger import AnyPath, Tagger

# Enough that a large file or a lost executor holds up little, and few enough that small files share batches.
_TASKS_A_CORE = 4
_FEWEST_ROWS_SENT = 5000
logger = logging.getLogger("hanpane")


class _File(NamedTuple):
    path: str
    name: str
    in_folder: bool


def tag_texts(frame: DataFrame, column: str = "text", *, id_column: str | None = None, **options: Any) -> DataFrame:
    """As `Tagger(**options).tag_table`. The frame needs a column of ids, since its rows have no positions."""
    columns = choose_columns(frame.columns, column, id_column, is_part=True)
    # mapInArrow fails on a name with a dot.
    plain = Columns(columns.text.replace(".", "_"), [f"id {number}" for number in range(len(columns.ids))])
    quoted = (f"`{name.replace('`', '``')}`" for name in (columns.text, *columns.ids))
    needed = frame.select(*quoted).toDF(plain.text, *plain.ids)
    return needed.mapInArrow(partial(_tag_texts, _tagger(options), plain), from_arrow_schema(MENTION_SCHEMA))


def tag_files(
    spark: SparkSession,
    files: AnyPath | Iterable[AnyPath],
    *,
    failures: dict[str, str] | None = None,
    partitions: int | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: Sequence[str] | None = None,
    id_column: str | None = None,
    **options: Any,
) -> DataFrame:
    """Read and tag files, or those under a folder, which every executor sees at the same path.

    A file that cannot be read gives no rows, and stops no other. It is logged on the driver as the job runs.

    Args:
        failures: A dict that gets each such file's path and message.
        partitions: How many tasks share the files. The default is four for each core that has joined.
        format, encoding, columns, id_column: As in `read_documents`.
        options: Those of `Tagger`.
    """
    reader = Reader(Options(encoding, [columns] if isinstance(columns, str) else columns, id_column), format)
    found: dict[Path, _File] = {}
    for place in [Path(files)] if isinstance(files, str | PathLike) else map(Path, files):
        in_folder = place.is_dir()
        for file in reader.list_folder(place) if in_folder else [place]:
            name = file.relative_to(place).as_posix() if in_folder else file.name
            found.setdefault(file.absolute(), _File(str(file.absolute()), name, in_folder))
        reader.report(place)
        reader.passed_over.clear()
    if not found:
        raise HanpaneError("there are no files to tag")
    context = spark.sparkContext
    failed = context.accumulator({} if failures is None else failures, _Failures())
    count = partitions or min(len(found), _TASKS_A_CORE * context.defaultParallelism)
    frame = spark.createDataFrame(pa.Table.from_pylist([file._asdict() for file in found.values()])).repartition(count)
    work = partial(_tag_files, _tagger(options), reader, failed)
    return frame.mapInArrow(work, from_arrow_schema(MENTION_SCHEMA))


class _Failures(AccumulatorParam):
    """Keyed by file, so that a task which runs twice reports once."""

    def zero(self, value: dict[str, str]) -> dict[str, str]:
        return {}

    def addInPlace(self, known: dict[str, str], new: dict[str, str]) -> dict[str, str]:
        for path, message in new.items():
            if path not in known and TaskContext.get() is None:
                logger.warning("Not tagged: %s", message)
            known[path] = message
        return known


def _tagger(options: dict[str, Any]) -> Tagger:
    """Made on the driver, so that a wrong option fails at once. Spark runs a task on each core."""
    return Tagger(**{"threads": 1, **options})


def _tag_texts(tagger: Tagger, columns: Columns, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    keep_freed_memory()
    return tag_batches(tagger, batches, columns, labels=repeat(None))


def _tag_files(
    tagger: Tagger, reader: Reader, failed: Any, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """All files go through the tagger as one stream. A file's rows wait until it has been read to its end."""
    keep_freed_memory()
    owners: deque[str] = deque()
    bad: set[str] = set()

    def documents() -> Iterator[Document]:
        for path, name, in_folder in (_File(**row) for batch in batches for row in batch.to_pylist()):
            try:
                for document in reader.read_file(Path(path), name, in_folder=in_folder):
                    owners.append(path)
                    yield document
            except InputError as error:
                bad.add(path)
                failed.add({path: str(error)})
            reader.report(path)
            reader.passed_over.clear()

    ready: list[pa.RecordBatch] = []
    count = 0
    for path, own in groupby(tagger.stream(documents(), prompt=False), lambda _: owners.popleft()):
        rows = list(mention_batches(own))
        if path not in bad:
            ready += rows
            count += sum(map(len, rows))
        if count >= _FEWEST_ROWS_SENT:
            yield from _joined(ready)
            ready, count = [], 0
    yield from _joined(ready)


def _joined(batches: list[pa.RecordBatch]) -> list[pa.RecordBatch]:
    return pa.Table.from_batches(batches, MENTION_SCHEMA).combine_chunks().to_batches(4 * _FEWEST_ROWS_SENT)
