"""Keeping what a command writes away from what it reads."""

import hashlib
import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import IO

from hanpane.errors import HanpaneError, InputError
from hanpane.formats.sources.companions import PAIRS, annotations_beside, text_beside

# In a folder of outputs, this holds for each a digest of its input and of the settings.
STAMP_FOLDER = ".hanpane"

Place = str | os.PathLike[str]
# A device and an inode, which name a file however its path is spelt.
FileKey = tuple[int, int]


def refuse_overwriting(outputs: Iterable[Place | None], inputs: Iterable[Place | None]) -> None:
    """Raise if an output is an input, an existing file under an input folder, or a folder that holds an input.

    "-" is standard input or output. None, and inputs that do not exist (such as Hub ids), are passed over.
    """
    taken = {key: output for output in _named(outputs) if (key := _output_key(output))}
    has_folders = any(Path(output).is_dir() for output in taken.values())
    for given in _named(inputs if taken else ()):
        keys = [file_key(sys.stdin)] if given == "-" else map(file_key, _files_of(Path(given), taken))
        if output := next((taken[key] for key in keys if key in taken), None):
            name = "the file that standard output goes to" if output == "-" else output
            raise HanpaneError(f"{name} is an input, and would be overwritten; choose another output")
        folders = map(file_key, Path(given).resolve().parents if has_folders and file_key(Path(given)) else ())
        if output := next((taken[key] for key in folders if key in taken), None):
            raise HanpaneError(f"{output} holds the input {given}; choose another folder for the output")


def _named(places: Iterable[Place | None]) -> Iterator[str]:
    return (os.fspath(place) for place in places if place)


def file_key(file: Path | IO[str]) -> FileKey | None:
    """Return None for what does not exist, and for terminals and pipes."""
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (OSError, ValueError, AttributeError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode) else None


def _output_key(output: str) -> FileKey | None:
    if output != "-":
        return file_key(Path(output).resolve())
    # A file that the shell has just made, or emptied, has nothing left to lose.
    key = file_key(sys.stdout)
    return key if key and os.fstat(sys.stdout.fileno()).st_size else None


def _files_of(path: Path, taken: Collection[FileKey]) -> Iterator[Path]:
    yield path
    if path.is_dir():
        yield from (file for file in walk(path) if file_key(file) in taken and not is_earlier_output(file))
    elif path.is_file():
        yield from filter(None, (text_beside(path), *(annotations_beside(path, format) for format in PAIRS)))


def walk(folder: Path, excluded: Collection[FileKey | None] = (), skip_outputs: bool = False) -> Iterator[Path]:
    """Yield the files under a folder, through links, without hidden files and folders.

    Args:
        skip_outputs: Leave out the subfolders that `hanpane tag` filled.
    """

    def is_wanted(parent: str, name: str) -> bool:
        return is_visible(name) and not (excluded and file_key(Path(parent, name)) in excluded)

    def is_new(path: Path) -> bool:
        return os.path.realpath(path) not in visited and not (skip_outputs and (path / STAMP_FOLDER).is_dir())

    def refuse(error: OSError) -> None:
        raise InputError(error.filename, error.strerror or str(error))

    visited: set[str] = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        visited.add(os.path.realpath(parent))
        folders[:] = sorted(name for name in folders if is_wanted(parent, name) and is_new(Path(parent, name)))
        yield from (Path(parent, name) for name in names if is_wanted(parent, name))


def is_visible(name: str) -> bool:
    return not name.startswith((".", "~$", "__MACOSX"))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def note_output(output: Place | None, inputs: Iterable[Place]) -> None:
    """Mark a finished file that lies in an input folder, so that later runs do not read it, and may replace it."""
    path = Path(output or "").resolve()
    if path.is_file() and any(path.is_relative_to(Path(folder).resolve()) for folder in inputs):
        _note_of(path).write_text(file_digest(path))


def is_earlier_output(path: Path) -> bool:
    """Whether `note_output` marked this file, and nobody has changed it since."""
    note = _note_of(path)
    return os.path.isfile(note) and path.is_file() and note.read_bytes() == file_digest(path).encode()  # noqa: PTH113


def _note_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.hanpane")
