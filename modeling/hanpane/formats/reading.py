"""From a path to documents."""

import io
import logging
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from hanpane.documents import Block, Document
from hanpane.errors import HanpaneError, InputError
from hanpane.formats.catalogue import ANNOTATED_FORMATS, ARCHIVE_FORMATS, INPUT_FORMATS, reader_of, uncompressed_name
from hanpane.formats.sources.companions import text_beside
from hanpane.formats.sources.detection import detect_format
from hanpane.formats.sources.overwriting import file_key, is_earlier_output, is_visible, walk
from hanpane.formats.sources.source import (
    MAX_IN_MEMORY,
    Malformed,
    NotADocument,
    Options,
    Source,
    UnknownKind,
    Unsupported,
    open_member,
    open_source,
)

# What lies among articles and corpora without being a document: figures, schemas, brat's and Windows's own files.
_SKIPPED_SUFFIXES = frozenset(
    (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".svg", ".eps", ".dtd", ".key", ".md5", ".conf", ".ini", ".db")
)
_MOST_LISTED = 20
logger = logging.getLogger("hanpane")

Place = str | os.PathLike[str]


def read_documents(
    path: Place,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: Sequence[str] | None = None,
    id_column: str | None = None,
    keep_columns: Sequence[str] | None = None,
    annotated: bool = False,
    exclude: Iterable[Place | None] = (),
) -> Iterator[Document]:
    """Yield the documents of a file, an archive, a folder or standard input ("-"), one at a time.

    Files of no known kind in a folder or archive are passed over, and listed in one warning of the logger "hanpane".

    Args:
        format: One of `INPUT_FORMATS`. By default each file's name and first lines decide.
        columns: The fields of a table or of JSON Lines that hold the text, in order.
        id_column: The field that holds the id.
        keep_columns: Further fields to put in each document's `metadata`.
        annotated: Read the mentions too, and refuse an input that has no annotations. Otherwise there are none.
        exclude: Files and folders under the folder that are not to be read.

    Raises:
        InputError: On reaching a fault in the input, which may be after earlier documents were yielded.
    """
    reader = Reader(Options(encoding, _as_list(columns), id_column, annotated, _as_list(keep_columns) or ()), format)
    if os.fspath(path) == "-":
        yield from reader.read_file(None, "stdin")
    elif (path := Path(path)).is_dir():
        yield from reader.read_folder(path, exclude)
    else:
        path = (text_beside(path) if path.is_file() else None) or path
        yield from reader.read_file(path, path.name)
    reader.report(path)


def list_inputs(folder: Place) -> list[Path]:
    """Return the input files under a folder, sorted, without hidden files, pictures and annotation companions."""
    return Reader(Options()).list_folder(Path(folder))


def _as_list(names: Sequence[str] | None) -> Sequence[str] | None:
    return [names] if isinstance(names, str) else names


class Reader:
    """Reads with one set of options, and keeps the names of the files that it passed over."""

    def __init__(self, options: Options, format: str | None = None) -> None:
        if format is not None and format not in INPUT_FORMATS:
            raise HanpaneError(f"unknown input format {format!r}; choose from {', '.join(INPUT_FORMATS)}")
        self.options, self.format = options, format
        self.passed_over: list[str] = []
        self._advice: set[str] = set()
        self._files_read = 0

    def list_folder(self, folder: Path, exclude: Iterable[Place | None] = ()) -> list[Path]:
        excluded = {file_key(sys.stdout), *(file_key(Path(place)) for place in exclude if place)} - {None}
        # What was tagged is annotated, and no longer input for tagging.
        skips_outputs = not self.options.annotated
        found = sorted(walk(folder, excluded, skips_outputs))
        articles = {file.with_suffix("") for file in found if file.suffix.lower() == ".nxml"}
        files = []
        for file in found:
            if text_beside(file) or (skips_outputs and is_earlier_output(file)):
                continue
            if _is_no_document(file) or (file.suffix.lower() == ".pdf" and file.with_suffix("") in articles):
                self.passed_over.append(file.relative_to(folder).as_posix())
            else:
                files.append(file)
        return files

    def read_folder(self, folder: Path, exclude: Iterable[Place | None]) -> Iterator[Document]:
        for file in self.list_folder(folder, exclude):
            name = file.relative_to(folder).as_posix()
            try:
                yield from self.read_file(file, name, in_folder=True)
            except NotADocument:
                self.passed_over.append(name)
        if not self._files_read:
            raise InputError(folder, f"this folder holds no files to read{self._listing('; it has only ')}")

    def read_file(self, path: Path | None, name: str, *, in_folder: bool = False) -> Iterator[Document]:
        """Raises `NotADocument` for a file of no known kind."""
        with open_source(path, name, self.options) as source:
            yield from self._read(source, in_folder)

    def report(self, place: Place) -> None:
        # Annotated corpora come with their tools' settings.
        if self.passed_over and not (
            self.options.annotated and all(map(_is_no_document, map(PurePath, self.passed_over)))
        ):
            logger.warning("%s: passed over what cannot be read as a document: %s", place, self._listing())

    def _listing(self, opening: str = "") -> str:
        names = sorted(self.passed_over)
        rest = Counter(PurePath(name).suffix.lower() or "without a suffix" for name in names[_MOST_LISTED:])
        counts = [f"{count} more {suffix}" for suffix, count in rest.most_common(_MOST_LISTED)]
        listed = ", ".join(name if name.isprintable() else repr(name) for name in (*names[:_MOST_LISTED], *counts))
        return opening + listed + "".join(f" ({advice})" for advice in sorted(self._advice)) if names else ""

    def _read(self, source: Source, in_folder: bool) -> Iterator[Document]:
        try:
            yield from self._documents(source, in_folder)
        except Unsupported as error:
            self._advice.add(str(error))
            raise

    def _documents(self, source: Source, in_folder: bool) -> Iterator[Document]:
        format = self._format_of(source, in_folder)
        if format in ARCHIVE_FORMATS:
            yield from self._read_archive(source, format)
            return
        if self.options.annotated and format not in ANNOTATED_FORMATS:
            raise Malformed(f"the {format} format holds no annotations; these do: {', '.join(ANNOTATED_FORMATS)}")
        count = 0
        try:
            for count, document in enumerate(reader_of(format)(source), 1):  # noqa: B007
                if not self.options.annotated:
                    document.mentions = []
                    _describe(document, source)
                yield document
        except UnknownKind as error:
            # Past its first document, a file is of a known kind, and faulty.
            raise Malformed(str(error)) if count else error from None
        self._files_read += 1

    def _format_of(self, source: Source, in_folder: bool) -> str:
        if self.format is None or (self.format in ARCHIVE_FORMATS and source.depth):
            return detect_format(source, in_folder=in_folder)
        # Given an archive, the named format is that of its members.
        archive = {".zip": "zip", ".tar": "tar", ".tgz": "tar"}.get(uncompressed_name(source.name).suffix.lower())
        return archive or self.format

    def _read_archive(self, archive: Source, format: str) -> Iterator[Document]:
        from hanpane.formats.sources.archives import members

        before = self._files_read
        for member, stream in self._without_twins(archive, members(archive, format)):
            try:
                with open_member(archive, member, stream) as source:
                    yield from self._read(source, in_folder=True)
            except NotADocument:
                self.passed_over.append(f"{archive.name}/{member}")
        if self._files_read == before:
            raise UnknownKind(f"this archive holds no files to read{self._listing('; it has only ')}")

    def _without_twins(
        self, archive: Source, members: Iterator[tuple[str, IO[bytes]]]
    ) -> Iterator[tuple[str, IO[bytes]]]:
        """PMC packs each article as XML and as PDF, in either order. So PDFs wait for the end of their folder."""
        article: PurePath | None = None
        waiting: dict[PurePosixPath, bytes] = {}
        for member, stream in members:
            path = PurePosixPath(member)
            if not all(is_visible(part) or part == ".." for part in path.parts):
                continue
            if waiting and (
                next(iter(waiting)).parent != path.parent or sum(map(len, waiting.values())) > MAX_IN_MEMORY // 8
            ):
                yield from ((str(pdf), io.BytesIO(waiting.pop(pdf))) for pdf in list(waiting))
            suffix = path.suffix.lower()
            if suffix == ".nxml":
                article = path.with_suffix("")
                if waiting.pop(twin := path.with_suffix(".pdf"), None) is not None:
                    self.passed_over.append(f"{archive.name}/{twin}")
            if _is_no_document(path) or (suffix == ".pdf" and path.with_suffix("") == article):
                self.passed_over.append(f"{archive.name}/{member}")
            elif suffix == ".pdf" and path not in waiting:
                with open_member(archive, member, stream) as source:
                    waiting[path] = source.whole()
            else:
                yield member, stream
        yield from ((str(pdf), io.BytesIO(data)) for pdf, data in waiting.items())


def _is_no_document(path: PurePath) -> bool:
    return uncompressed_name(path).suffix.lower() in _SKIPPED_SUFFIXES


def _describe(document: Document, source: Source) -> None:
    """Add what is the same for every format: the title, from its section, and the file."""
    title = next((s for s in document.sections[:1] if s.name in ("title", "TITLE") and s.start < s.end), None)
    if title:
        document.metadata.setdefault("title", " ".join(document.text[title.start : title.end].split()))
        if not document.blocks or document.blocks[0].start >= title.end:
            document.blocks.insert(0, Block(title.start, title.end, "title"))
    if source.path or source.depth:
        document.metadata.setdefault("file", source.label)
    # Tables take their header from the first document, whatever its format.
    for name in source.options.keep_columns:
        document.metadata.setdefault(name, "")
