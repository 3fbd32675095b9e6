"""An open input: its bytes, lines or text, held to the size limit, with errors that name the place."""

import codecs
import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import webencodings

from hanpane.errors import HanpaneError, InputError
from hanpane.formats.catalogue import COMPRESSIONS

# For one document, line or record. A long book has about a tenth of this.
MAX_DOCUMENT_SIZE = 32_000_000
HEAD_BYTES = 65_536
STANDARD_INPUT = "standard input"
# For what cannot be read as a stream: one patent's XML, or a PDF, workbook or zip inside an archive.
MAX_IN_MEMORY = 256_000_000
# XML shrinks to about a tenth. Below the floor, any ratio is harmless.
MAX_EXPANSION, _EXPANSION_FLOOR = 200, 50_000_000
ZIP_MARK, OLE_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Malformed(Exception):
    """A fault in the record being read. `open_source` adds the file's name and the place."""


class UnknownKind(Malformed):
    """The file may be sound, but is not of a kind that holds documents to read."""


class Unsupported(UnknownKind):
    """A document that cannot be read as it is. Where it is passed over, the user is still told what to do."""


class NotADocument(InputError):
    """An `UnknownKind` with its file's name. In a folder or an archive, such a file is passed over."""


@dataclass(slots=True)
class Meter:
    """Compares what is unpacked from one file, at every level of nesting, with the file's own size."""

    packed: int = 0
    unpacked: int = 0
    is_limited: bool = False

    def check(self, size: int, most: int | None = None) -> None:
        if size > max(_EXPANSION_FLOOR, MAX_EXPANSION * self.packed):
            raise Malformed(f"the archive is over the limit of {MAX_EXPANSION} times its own size when unpacked")
        if most and size > most:
            raise Malformed(f"this is over the limit of {most:,} bytes when unpacked")


@dataclass(frozen=True, slots=True)
class Options:
    """The choices that `read_documents` passes on to a reader."""

    encoding: str = "utf-8"
    columns: Sequence[str] | None = None
    id_column: str | None = None
    annotated: bool = False
    keep_columns: Sequence[str] = ()


@dataclass(slots=True)
class Source:
    """A decompressed input. Readers keep `unit` and `number` up to date, so that any error can say where it arose."""

    path: Path | None  # None for standard input and for the members of archives.
    name: str  # The id of a document that has none of its own.
    options: Options
    head: bytes
    stream: IO[bytes]
    compressed: bool
    encoding: str = "utf-8"  # What a byte order mark says, or else the option.
    unit: str = "line"
    number: int | None = None
    label: str = STANDARD_INPUT  # Its path, through any archives.
    depth: int = 0  # How many archives hold it.
    meter: Meter = field(default_factory=Meter)

    def error(self, cause: str, kind: type[InputError] = InputError) -> InputError:
        place = None if self.number is None else f"{self.unit} {self.number}"
        return kind(self.path or self.label, cause, place)

    def numbered(self, count: int) -> str:
        """The id of the file's `count`th document, if that has none of its own."""
        return self.name if count == 1 else f"{self.name}#{count}"

    def head_text(self) -> str:
        """Return the first lines, for telling the format. Bad bytes are reported when they are read."""
        return self.head.decode(self.encoding, "replace").removeprefix("\ufeff")

    def lines(self, limit: int | None = None) -> Iterator[str]:
        """Yield each line with its line end, and without a byte order mark."""
        reader = io.TextIOWrapper(self.stream, self.encoding, newline="")
        limit = limit or MAX_DOCUMENT_SIZE
        count = 0
        while True:
            self.unit, self.number = "line", count + 1
            try:
                line = reader.readline(limit + 1)
            except UnicodeError as error:
                raise self._undecodable(error, count) from None
            if not line:
                self.number = count or None
                return
            if len(line) > limit:
                raise Malformed(f"this line is over the limit of {limit:,} characters; split the document")
            count += 1
            yield line.removeprefix("\ufeff") if count == 1 else line

    def text(self, limit: int | None = None) -> str:
        """Return the whole input as one document's text, with its line ends as they are."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        pieces: list[str] = []
        size = 0
        try:
            while block := self.stream.read(HEAD_BYTES):
                pieces.append(decoder.decode(block))
                check_size(size := size + len(pieces[-1]), limit)
            pieces.append(decoder.decode(b"", final=True))
        except UnicodeError as error:
            raise self._undecodable(error, sum(piece.count("\n") for piece in pieces)) from None
        return "".join(pieces).removeprefix("\ufeff")

    def whole(self) -> bytes:
        pieces: list[bytes] = []
        while len(pieces) * HEAD_BYTES <= MAX_IN_MEMORY and (piece := self.stream.read(HEAD_BYTES)):
            pieces.append(piece)
        if sum(map(len, pieces)) > MAX_IN_MEMORY:
            raise Malformed(f"inside an archive, such a file may have {MAX_IN_MEMORY:,} bytes; unpack it")
        return b"".join(pieces)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Give the bytes as a file that can seek, for formats that keep their index at the end."""
        import shutil
        import tempfile

        if self.path and self.path.is_file() and not self.compressed:
            with self.path.open("rb") as file:
                yield file
        elif self.depth:
            yield io.BytesIO(self.whole())
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(self.stream, copy)
                copy.seek(0)
                yield copy

    def _undecodable(self, error: UnicodeError, lines_read: int) -> InputError:
        # Decoding runs a block ahead of the lines handed out.
        ahead = error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
        self.number = lines_read + ahead + 1
        cause = not_in_encoding(self.encoding)
        if getattr(error, "reason", "") in ("unexpected end of data", "truncated data"):
            cause = f"the file is cut off inside a character, or {cause}"
        return self.error(cause)


def not_in_encoding(encoding: str) -> str:
    return f"this is not {encoding.upper()} text; name its encoding with --encoding (such as cp1252 or utf-16)"


def check_size(size: int, limit: int | None = None) -> None:
    if size > (limit or MAX_DOCUMENT_SIZE):
        raise Malformed(f"one document is over the limit of {limit or MAX_DOCUMENT_SIZE:,} characters; split it")


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


@contextmanager
def open_source(path: Path | None, name: str, options: Options) -> Iterator[Source]:
    """Open a file, or standard input for None. What goes wrong while it is read becomes an `InputError`."""
    try:
        b" ".decode(options.encoding, "replace")
    except (LookupError, UnicodeError):
        raise HanpaneError(f"--encoding {options.encoding!r} is not the name of a text encoding") from None
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
        except OSError as error:
            raise InputError(path or STANDARD_INPUT, error.strerror or str(error)) from None
        label = _valid(path.as_posix()) if path else STANDARD_INPUT
        meter = Meter(path.stat().st_size if path else 0)
        with _opened(Source(path, _valid(name), options, b"", stream, False, label=label, meter=meter)) as source:
            yield source


def open_member(archive: Source, member: str, stream: IO[bytes]) -> AbstractContextManager[Source]:
    name, label = (f"{place}/{_valid(member)}" for place in (archive.name, archive.label))
    inside = {"label": label, "depth": archive.depth + 1, "meter": archive.meter}
    return _opened(Source(None, name, archive.options, b"", stream, False, **inside))  # type: ignore[arg-type]


def _valid(name: str) -> str:
    """A file's name need not be valid Unicode, but an id must be."""
    return name.encode(errors="replace").decode()


@contextmanager
def _opened(source: Source) -> Iterator[Source]:
    try:
        _look_ahead(source)
        for magic, module in COMPRESSIONS.values():
            if re.match(magic, source.head):
                source.stream, source.compressed = import_module(module).open(source.stream), True
                _look_ahead(source)
                break
        named = webencodings.Encoding(source.options.encoding, codecs.lookup(source.options.encoding))
        source.encoding = webencodings.decode(source.head[:3], named, "replace")[1].codec_info.name
        yield source
    except Malformed as error:
        raise source.error(str(error), NotADocument if isinstance(error, UnknownKind) else InputError) from None


def _look_ahead(source: Source) -> None:
    replay = _Replay(source.stream, source.meter, is_unpacked=source.compressed or source.depth > 0)
    source.head, source.stream = replay.head, io.BufferedReader(replay, HEAD_BYTES)


class _Replay(io.RawIOBase):
    """Reads a stream's first bytes early and then gives them again, since a pipe cannot go back."""

    def __init__(self, stream: IO[bytes], meter: Meter, is_unpacked: bool) -> None:
        self._stream, self._meter, self._is_unpacked = stream, meter, is_unpacked
        self._count = 0
        self._is_pipe = stream is getattr(sys.stdin, "buffer", None)
        self.head = b""
        # A program that feeds JSON Lines may wait for the answer to its first line.
        while len(self.head) < HEAD_BYTES and not (self._is_pipe and re.match(rb'\s*\{\s*".*\}\r?\n', self.head)):
            if not (more := self._read(HEAD_BYTES - len(self.head))):
                break
            self.head += more
        self._pending = self.head

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending[: len(buffer)] or self._read(len(buffer))
        self._pending = self._pending[len(data) :]
        buffer[: len(data)] = data
        return len(data)

    def _read(self, size: int) -> bytes:
        try:
            data = self._stream.read1(size) if self._is_pipe else self._stream.read(size)  # type: ignore[attr-defined]
        except Malformed:
            raise
        except EOFError:
            raise Malformed("the compressed data ends early; the file is cut off") from None
        except Exception as error:  # Each library of compression or archives has errors of its own.
            raise Malformed(f"the data is cut off, damaged or cannot be read ({error})") from None
        meter = self._meter
        if self._is_unpacked:
            meter.unpacked += len(data)
            if meter.is_limited:
                meter.check(meter.unpacked)
        else:
            self._count += len(data)
            meter.packed = max(meter.packed, self._count)
        return data
