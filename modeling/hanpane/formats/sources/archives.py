"""The members of zip and tar archives, as streams. Nothing is unpacked to disk."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Self

from hanpane.formats.sources.source import MAX_IN_MEMORY, Malformed, Source

MAX_NESTING = 3

_Member = tuple[str, IO[bytes]]
# The libraries raise the last ones for unknown methods, passwords, and offsets or names that make no sense.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    OSError,
)


def members(source: Source, format: str) -> Iterator[_Member]:
    """Yield each file's name and bytes, which can be read until the next is asked for."""
    if source.depth >= MAX_NESTING:
        raise Malformed(f"archives may be nested {MAX_NESTING} deep, and this one lies deeper; unpack the outer ones")
    source.meter.is_limited = True
    return _zip_members(source) if format == "zip" else _tar_members(source)


@contextmanager
def zip_of(file: IO[bytes], source: Source, *, whole: bool = False) -> Iterator[zipfile.ZipFile]:
    """With `whole`, its XML parts will be held in memory, as those of a Word document or a workbook are."""
    try:
        with zipfile.ZipFile(file) as archive:
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise Malformed("this archive needs a password; unpack it first")
            if whole:
                size = sum(m.file_size for m in archive.infolist() if m.filename.endswith((".xml", ".bin")))
                source.meter.check(size, most=4 * MAX_IN_MEMORY)
            yield archive
    except _DAMAGE as error:
        raise Malformed(f"the file is cut off or damaged ({error})") from None


def _zip_members(source: Source) -> Iterator[_Member]:
    with source.seekable() as file, zip_of(file, source) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/")):
            if not member.filename.endswith("/"):
                with archive.open(member) as stream:
                    yield member.filename, stream


class _WholeHeader(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            raise
        except tarfile.HeaderError as error:
            raise tarfile.ReadError(str(error)) from None


def _tar_members(source: Source) -> Iterator[_Member]:
    try:
        with tarfile.open(fileobj=source.stream, mode="r|", tarinfo=_WholeHeader) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                if member.isfile() and (stream := archive.extractfile(member)):
                    yield member.name.removeprefix("./"), stream
    except (tarfile.TarError, ValueError) as error:
        raise Malformed(f"the archive is cut off or damaged ({error})") from None
    # The checksum of a compressed archive stands at its very end.
    while source.stream.read(1 << 16):
        pass
