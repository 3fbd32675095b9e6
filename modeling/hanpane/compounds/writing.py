"""Writing rows of compounds and of mentions."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import batched, chain
from os import PathLike
from typing import IO, Any

import orjson

from hanpane.errors import HanpaneError
from hanpane.formats.catalogue import uncompressed_name
from hanpane.formats.records import mention_table
from hanpane.formats.records.table_writing import TABLE_FORMATS, write_rows
from hanpane.formats.writing import open_output

_Row = Mapping[str, Any]
_Target = str | PathLike[str] | None

# name: Arrow type
COMPOUND_COLUMNS = {
    **dict.fromkeys(("name", "inchikey", "smiles", "formula"), "string"),
    **dict.fromkeys(("ids", "written_as"), "list"),
    **dict.fromkeys(("mentions", "documents"), "int64"),
    "status": "string",
    "evidence": "list",
    **dict.fromkeys(("example", "example_document"), "string"),
}
MENTION_FORMATS = ("terminal", *TABLE_FORMATS, "jsonl", "parquet")
COMPOUND_FORMATS = (*MENTION_FORMATS, "sdf", "html")

_FORMAT_OF_SUFFIX = {"ndjson": "jsonl", "htm": "html", "sd": "sdf"}
_ROWS_A_GROUP = 20_000
# Holding a whole group as dicts would double the time, in garbage collection.
_ROWS_HELD = 500


def write_compounds(rows: Iterable[_Row], path: _Target, format: str | None = None) -> None:
    """Write what `list_compounds` gives, in one of `COMPOUND_FORMATS`: by default, the one that the name says."""
    format = _chosen_format(path, format, COMPOUND_FORMATS, "csv")
    with open_output(path, format) as out:
        rows = _started(rows)[1]
        if format == "sdf":
            from hanpane.compounds.sdf import write_sdf

            write_sdf(rows, out)
        elif format == "html":
            from hanpane.formats.report import compounds

            compounds.write(rows, out)
        elif format == "terminal":
            _show(chain([f"mentions  documents  {'InChIKey':<27}  name"], map(_compound_line, rows)), out)
        else:
            _write(rows, COMPOUND_COLUMNS, out, format)


def write_mentions(rows: Iterable[_Row], path: _Target, format: str | None = None) -> None:
    """Write what `search_mentions` gives, in one of `MENTION_FORMATS`: by default, the one that the name says."""
    format = _chosen_format(path, format, MENTION_FORMATS, "jsonl")
    with open_output(path, format) as out:
        first, rows = _started(rows)
        if format == "terminal":
            _show((f"{row['document_id']}  [{row['text']}]  {row['sentence'] or ''}" for row in rows), out)
        else:
            known = mention_table.COLUMNS
            _write(rows, {name: known.get(name, "string") for name in first or known}, out, format)


def write_parquet(rows: Iterable[_Row], columns: Mapping[str, str], out: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema({name: pa.list_(pa.string()) if kind == "list" else kind for name, kind in columns.items()})
    rows = iter(rows)
    batches = (pa.RecordBatch.from_pylist(list(some), schema) for some in batched(rows, _ROWS_HELD))
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        for group in batched(batches, _ROWS_A_GROUP // _ROWS_HELD):
            writer.write_table(pa.Table.from_batches(group))


def _chosen_format(path: _Target, format: str | None, formats: tuple[str, ...], piped: str) -> str:
    suffix = uncompressed_name(path or "").suffix.lower().removeprefix(".")
    named = _FORMAT_OF_SUFFIX.get(suffix, suffix)
    if format and named in formats and named != format:
        raise HanpaneError(f"{path} is named as {named}, but {format} was asked for; change one of them")
    format = format or named or ("terminal" if path in (None, "-") and sys.stdout.isatty() else piped)
    if format not in formats:
        raise HanpaneError(f"cannot write {format!r}; name a file that ends in .{', .'.join(formats[1:])}")
    return format


def _started(rows: Iterable[_Row]) -> tuple[_Row | None, Iterator[_Row]]:
    """The first row, and all rows. A fault in the input so comes before any header."""
    rows = iter(rows)
    first = next(rows, None)
    return first, chain([first] if first else [], rows)


def _write(rows: Iterable[_Row], columns: Mapping[str, str], out: IO[bytes], format: str) -> None:
    if format == "parquet":
        write_parquet(rows, columns, out)
    elif format == "jsonl":
        out.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    else:
        write_rows(out, format, list(columns), ([row.get(name) for name in columns] for row in rows))


def _compound_line(row: _Row) -> str:
    return f"{row['mentions']:>8,}  {row['documents']:>9,}  {row['inchikey'] or row['status']:<27}  {row['name']}"


def _show(lines: Iterable[str], out: IO[bytes]) -> None:
    """Control characters could rewrite what a terminal shows."""
    for line in lines:
        out.write(("".join(mark if mark.isprintable() else " " for mark in line) + "\n").encode())
