"""Spark DataFrames of mentions, from a DataFrame of texts or from files. Each Python worker loads the model once."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby, repeat
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import AccumulatorParam, TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from hanpane.allocator import keep_freed_memory
from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.formats import list_inputs, read_documents
from hanpane.formats.records.parquet import MENTION_SCHEMA, mention_batches
from hanpane.integrations.arrow import Columns, choose_columns, tag_batches
from hanpane.tagging.tagger import AnyPath, Tagger

# Enough that a large file or a lost executor holds up little, and few enough that small files share batches.
_TASKS_A_CORE = 4
_FEWEST_ROWS_SENT = 5000
logger = logging.getLogger("hanpane")


def tag_texts(frame: DataFrame, column: str = "text", *, id_column: str | None = None, **options: Any) -> DataFrame:
    """As `Tagger(**options).tag_table`. The frame needs a column of ids, since its rows have no positions."""
    columns = choose_columns(frame.columns, column, id_column, is_part=True)
    needed = frame.select(*(f"`{name.replace('`', '``')}`" for name in columns.names))
    return needed.mapInArrow(partial(_tag_texts, _tagger(options), columns), from_arrow_schema(MENTION_SCHEMA))


def tag_files(
    spark: SparkSession,
    files: AnyPath | Iterable[AnyPath],
    *,
    failures: dict[str, str] | None = None,
    partitions: int | None = None,
    reading: Mapping[str, Any] | None = None,
    **options: Any,
) -> DataFrame:
    """Read and tag files, or those under a folder, which every executor sees at the same path.

    A file that cannot be read gives no rows, and stops no other. It is logged on the driver as the job runs.

    Args:
        failures: A dict that gets each such file's path and message.
        partitions: How many tasks share the files. The default is four for each core that has joined.
        reading: Arguments of `read_documents`, such as `{"columns": ["claims"]}`.
        options: Those of `Tagger`.
    """
    given = [Path(files)] if isinstance(files, str | PathLike) else map(Path, files)
    found = (file for path in given for file in (list_inputs(path) if path.is_dir() else [path]))
    paths = list(dict.fromkeys(str(file.absolute()) for file in found))
    if not paths:
        raise HanpaneError("there are no files to tag")
    context = spark.sparkContext
    failed = context.accumulator({} if failures is None else failures, _Failures())
    count = partitions or min(len(paths), _TASKS_A_CORE * context.defaultParallelism)
    frame = spark.createDataFrame(pa.table({"path": paths})).repartition(count)
    work = partial(_tag_files, _tagger(options), dict(reading or {}), failed)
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
    tagger: Tagger, reading: dict[str, Any], failed: Any, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """All files go through the tagger as one stream. A file's rows wait until it has been read to its end."""
    keep_freed_memory()
    owners: deque[str] = deque()
    bad: set[str] = set()

    def documents() -> Iterator[Document]:
        for path in (path for batch in batches for path in batch["path"].to_pylist()):
            try:
                for document in read_documents(path, **reading):
                    owners.append(path)
                    yield document
            except InputError as error:
                bad.add(path)
                failed.add({path: str(error)})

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
