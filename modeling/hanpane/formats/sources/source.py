"""An open input: its bytes, lines or text, held to the size limit, with errors that name the place."""

import codecs
import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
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


class Malformed(Exception):
    """A fault in the record being read. `open_source` adds the file's name and the place."""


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

    path: Path | None
    name: str  # The id of a document that has none of its own.
    options: Options
    head: bytes
    stream: IO[bytes]
    compressed: bool
    encoding: str = "utf-8"  # What a byte order mark says, or else the option.
    unit: str = "line"
    number: int | None = None

    def error(self, cause: str) -> InputError:
        place = None if self.number is None else f"{self.unit} {self.number}"
        return InputError(self.path or STANDARD_INPUT, cause, place)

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

    def text(self) -> str:
        """Return the whole input as one document's text, with its line ends as they are."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        pieces: list[str] = []
        size = 0
        try:
            while block := self.stream.read(HEAD_BYTES):
                pieces.append(decoder.decode(block))
                check_size(size := size + len(pieces[-1]))
            pieces.append(decoder.decode(b"", final=True))
        except UnicodeError as error:
            raise self._undecodable(error, sum(piece.count("\n") for piece in pieces)) from None
        return "".join(pieces).removeprefix("\ufeff")

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Give the bytes as a file that can seek, for formats that keep their index at the end."""
        import shutil
        import tempfile

        if self.path and self.path.is_file() and not self.compressed:
            with self.path.open("rb") as file:
                yield file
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


def check_size(size: int) -> None:
    if size > MAX_DOCUMENT_SIZE:
        raise Malformed(f"one document is over the limit of {MAX_DOCUMENT_SIZE:,} characters; split it")


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


@contextmanager
def open_source(path: Path | None, name: str, options: Options) -> Iterator[Source]:
    """Open a file, or standard input for None. What goes wrong while it is read becomes an `InputError`."""
    try:
        b" ".decode(options.encoding, "replace")
    except (LookupError, UnicodeError):
        raise HanpaneError(f"--encoding {options.encoding!r} is not the name of a text encoding") from None
    named = webencodings.Encoding(options.encoding, codecs.lookup(options.encoding))
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
        except OSError as error:
            raise InputError(path or STANDARD_INPUT, error.strerror or str(error)) from None
        source = Source(path, name, options, b"", stream, compressed=False)
        try:
            _look_ahead(source)
            for magic, module in COMPRESSIONS.values():
                if re.match(magic, source.head):
                    source.stream, source.compressed = import_module(module).open(source.stream), True
                    _look_ahead(source)
                    break
            source.encoding = webencodings.decode(source.head[:3], named, "replace")[1].codec_info.name
            yield source
        except Malformed as error:
            raise source.error(str(error)) from None


def _look_ahead(source: Source) -> None:
    replay = _Replay(source.stream)
    source.head, source.stream = replay.head, io.BufferedReader(replay, HEAD_BYTES)


class _Replay(io.RawIOBase):
    """Reads a stream's first bytes early and then gives them again, since a pipe cannot go back."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.head = self._pending = self._read(HEAD_BYTES)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending[: len(buffer)] or self._read(len(buffer))
        self._pending = self._pending[len(data) :]
        buffer[: len(data)] = data
        return len(data)

    def _read(self, size: int) -> bytes:
        import lzma
        import zlib

        try:
            return self._stream.read(size)
        except EOFError:
            raise Malformed("the compressed data ends early; the file is cut off") from None
        except (OSError, lzma.LZMAError, zlib.error) as error:
            raise Malformed(f"the data is damaged or cannot be read ({error})") from None
