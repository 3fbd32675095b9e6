"""From documents to a file, a folder or standard output."""

import sys
from collections.abc import Iterable
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path

from hanpane.documents import Document
from hanpane.errors import HanpaneError
from hanpane.formats.catalogue import COMPRESSIONS, OUTPUT_FORMATS, writer_of
from hanpane.formats.sources.atomic import atomic_write


def write_documents(documents: Iterable[Document], path: str | PathLike[str] | None, format: str) -> None:
    """Write documents as they come, to `path` or, for None or "-", to standard output.

    A file appears only when it is complete, compressed if its name ends in .gz, .xz or .bz2.
    """
    if format not in OUTPUT_FORMATS:
        raise HanpaneError(f"unknown output format {format!r}; choose from {', '.join(OUTPUT_FORMATS)}")
    write = writer_of(format)
    if path is None or fspath(path) == "-":
        if format == "brat" or (format == "parquet" and sys.stdout.isatty()):
            raise HanpaneError(f"{format} cannot be shown on standard output; name a place for it with -o")
        sys.stdout.flush()
        write(documents, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    elif format == "brat":
        write(documents, Path(path))
    else:
        with atomic_write(path) as file:
            if compression := COMPRESSIONS.get(Path(path).suffix.lower()):
                with import_module(compression[1]).open(file, "wb") as compressed:
                    write(documents, compressed)
            else:
                write(documents, file)
