"""From documents or rows to a file, a folder or standard output."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any

from hanpane.documents import Document
from hanpane.errors import HanpaneError
from hanpane.formats.catalogue import COMPRESSIONS, OUTPUT_FORMATS, output_format_of, writer_of
from hanpane.formats.records.table_writing import TABLE_FORMATS, write_rows
from hanpane.formats.sources.atomic import atomic_write

_Target = str | PathLike[str] | None


def write_documents(documents: Iterable[Document], path: _Target, format: str, *, tidy: bool = True) -> None:
    """Write documents as they come, to `path` or, for None or "-", to standard output.

    A file appears only when it is complete, compressed if its name ends in .gz, .xz, .bz2 or .zst.

    Args:
        tidy: Look through the folder for what a killed writer of this file left behind.
    """
    if format not in OUTPUT_FORMATS:
        raise HanpaneError(f"unknown output format {format!r}; choose from {', '.join(OUTPUT_FORMATS)}")
    if format == "brat" and not _is_standard_output(path):
        writer_of(format)(documents, Path(path or ""))
    else:
        with open_output(path, format, tidy=tidy) as out:
            writer_of(format)(documents, out)


def write_table(header: Sequence[str], rows: Iterable[Sequence[Any]], path: _Target, format: str | None = None) -> None:
    """Write rows as "csv", "tsv" or "xlsx", by default as the name says. No cell becomes a formula or is cut short."""
    format = format or output_format_of(path or "")
    if format not in TABLE_FORMATS:
        raise HanpaneError(f"cannot write {path or 'a table'}: name a .csv, .tsv or .xlsx file")
    with open_output(path, format) as out:
        write_rows(out, format, header, rows)


@contextmanager
def open_output(path: _Target, format: str, *, tidy: bool = True) -> Iterator[IO[bytes]]:
    """Give standard output for None or "-", and otherwise a file that appears, compressed if so named, when whole."""
    if path is None or _is_standard_output(path):
        if format == "brat" or (format in ("parquet", "xlsx") and sys.stdout.isatty()):
            raise HanpaneError(f"{format} cannot be shown on standard output; name a place for it with -o")
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with atomic_write(path, tidy=tidy) as file:
        if compression := COMPRESSIONS.get(Path(path).suffix.lower()):
            if format == "xlsx":
                raise HanpaneError(f"cannot write {path}: a workbook is compressed already, so name a .xlsx file")
            with import_module(compression[1]).open(file, "wb") as compressed:
                yield compressed
        else:
            yield file


def _is_standard_output(path: _Target) -> bool:
    return path is None or fspath(path) == "-"
