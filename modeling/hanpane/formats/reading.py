"""From a path to documents."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.formats.catalogue import ANNOTATED_FORMATS, INPUT_FORMATS, reader_of, uncompressed_name
from hanpane.formats.sources.companions import text_beside
from hanpane.formats.sources.detection import detect_format
from hanpane.formats.sources.overwriting import walk
from hanpane.formats.sources.source import Malformed, Options, open_source

# What lies among articles and corpora without being a document: figures, schemas, brat's and Windows's own files.
_SKIPPED_SUFFIXES = frozenset(
    (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".svg", ".eps", ".dtd", ".key", ".md5", ".conf", ".ini", ".db")
)


def read_documents(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: Sequence[str] | None = None,
    id_column: str | None = None,
    keep_columns: Sequence[str] | None = None,
    annotated: bool = False,
) -> Iterator[Document]:
    """Yield the documents of a file, of every file under a folder, or of standard input ("-"), one at a time.

    Args:
        format: One of `INPUT_FORMATS`. By default each file's name and first lines decide.
        columns: The fields of a table or of JSON Lines that hold the text, in order.
        id_column: The field that holds the id.
        annotated: Read the mentions too, and refuse an input that has no annotations. Otherwise there are none.

    Raises:
        InputError: On reaching a fault in the input, which may be after earlier documents were yielded.
    """
    if format is not None and format not in INPUT_FORMATS:
        raise HanpaneError(f"unknown input format {format!r}; choose from {', '.join(INPUT_FORMATS)}")
    options = Options(
        encoding, [columns] if isinstance(columns, str) else columns, id_column, annotated, keep_columns or ()
    )
    if os.fspath(path) == "-":
        yield from _read_file(None, "stdin", format, options)
    elif (path := Path(path)).is_dir():
        files = list_inputs(path)
        if not files:
            raise InputError(path, "this folder holds no files to read")
        for file in files:
            yield from _read_file(file, file.relative_to(path).as_posix(), format, options)
    else:
        path = (text_beside(path) if path.is_file() else None) or path
        yield from _read_file(path, path.name, format, options)


def list_inputs(folder: str | os.PathLike[str]) -> list[Path]:
    """Return the input files under a folder, sorted, without hidden files, pictures and annotation companions."""

    return sorted(
        file
        for file in walk(Path(folder))
        if uncompressed_name(file).suffix.lower() not in _SKIPPED_SUFFIXES and not text_beside(file)
    )


def _read_file(path: Path | None, name: str, format: str | None, options: Options) -> Iterator[Document]:
    # A file's name need not be valid Unicode, but an id must be.
    with open_source(path, name.encode(errors="replace").decode(), options) as source:
        format = format or detect_format(source)
        if options.annotated and format not in ANNOTATED_FORMATS:
            raise Malformed(f"the {format} format holds no annotations; these do: {', '.join(ANNOTATED_FORMATS)}")
        for document in reader_of(format)(source):
            if not options.annotated:
                document.mentions = []
            yield document
