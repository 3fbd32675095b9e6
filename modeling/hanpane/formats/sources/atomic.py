"""Writing so that an error leaves nothing half-written and loses no old file."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from hanpane.errors import HanpaneError


@contextmanager
def atomic_write(path: str | os.PathLike[str], *, tidy: bool = True) -> Iterator[IO[bytes]]:
    """Give a binary file that takes the place of `path` only if the block ends without an error.

    Args:
        tidy: Look through the folder for what a killed writer of this file left behind.
    """
    path = Path(path)
    with reporting_failure(path):
        if path.is_dir():
            raise HanpaneError(f"cannot write {path}: it is a folder")
        if path.exists() and (not path.is_file() or path.parent in (Path("/dev"), Path("/dev/fd"))):
            # A device, a pipe or an open descriptor cannot be replaced.
            with path.open("ab") as file:
                yield file
            return
        target = path.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise HanpaneError(f"cannot write {path}: it is read-only")
        draft = draft_beside(target, tidy)
        try:
            with draft.open("xb") as file:
                _lock(file)
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def draft_beside(target: Path, tidy: bool = True) -> Path:
    """Return an unused hidden name in the target's folder, which is made if need be."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if tidy:
        remove_drafts([target])
    return target.with_name(f"{_draft_stem(target)}.{os.urandom(6).hex()}.part")


def remove_drafts(targets: Iterable[Path]) -> None:
    """Delete what killed writers of these files left behind. The drafts of other files may be in use, and stay."""
    stems = {(target.parent, _draft_stem(target)) for target in targets}
    for folder in {folder for folder, _ in stems}:
        for draft in folder.glob(".*.part"):
            if (folder, draft.name.rsplit(".", 2)[0]) in stems:
                # Windows refuses while a living writer has the draft open.
                with suppress(OSError):
                    _remove(draft)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        import shutil

        shutil.rmtree(draft)
        return
    with draft.open("ab") as file:
        is_free = _lock(file)
    if is_free:
        draft.unlink()


def _lock(file: IO[bytes]) -> bool:
    """Return False if another writer holds the file."""
    try:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (ImportError, OSError) as error:
        return not isinstance(error, BlockingIOError)
    return True


def _draft_stem(target: Path) -> str:
    return f".{target.name[:40]}.{zlib.crc32(os.fsencode(target.name)):08x}"


@contextmanager
def reporting_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        named = Path(os.fsdecode(error.filename)) if isinstance(error.filename, str | bytes | Path) else path
        if named != path and named not in path.resolve().parents and ".part" not in str(named):
            raise  # It is about some other file, which the block was using.
        raise HanpaneError(f"cannot write {path}: {error.strerror or error}") from error
