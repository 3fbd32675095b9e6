"""Batches from a source that may be slow, such as a pipe or a queue."""

import gc
import sys
import threading
from collections.abc import Iterable, Iterator
from contextvars import copy_context
from typing import NamedTuple

from hanpane.tagging.engine import Piece

# How long a text waits for others to share its batch.
_PATIENCE_SECONDS = 0.05
# So that a stream of empty texts fills a batch too.
_CHARACTERS_A_TEXT = 32


class Batch(NamedTuple):
    """A batch that has pieces is soon followed by another. An empty one says that the source has paused or ended."""

    pieces: list[Piece]
    is_full: bool


_PAUSE = Batch([], False)


class _Filling:
    def __init__(self, characters: int) -> None:
        self.characters = self.room = characters
        self.pieces: list[Piece] = []

    def add(self, piece: Piece) -> None:
        self.pieces.append(piece)
        self.room -= len(piece.text) + _CHARACTERS_A_TEXT

    def is_full(self) -> bool:
        return self.room <= 0

    def take(self) -> Batch:
        batch = Batch(self.pieces, self.is_full())
        self.pieces, self.room = [], self.characters
        return batch


def full_batches(pieces: Iterable[Piece], characters: int) -> Iterator[Batch]:
    """Read in the caller's thread. A source's error comes after all that it gave."""
    filling = _Filling(characters)
    try:
        for piece in pieces:
            filling.add(piece)
            if filling.is_full():
                yield filling.take()
    except Exception:
        yield from (filling.take(), _PAUSE)
        raise
    yield from (filling.take(), _PAUSE)


def prompt_batches(pieces: Iterable[Piece], characters: int) -> Iterator[Batch]:
    """As `full_batches`, but a thread reads, so that what has come need not wait for what has not."""
    filling, changed = _Filling(characters), threading.Condition()
    ended = abandoned = False
    error: BaseException | None = None

    # Holding standard input keeps Python from closing it at exit, which is fatal while a thread waits on it.
    def read(_standard_input: object) -> None:
        nonlocal ended, error
        try:
            for piece in pieces:
                with changed:
                    filling.add(piece)
                    if filling.is_full() or len(filling.pieces) == 1:
                        changed.notify()
                    changed.wait_for(lambda: abandoned or not filling.is_full())
                if abandoned:
                    break
        except BaseException as raised:
            error = raised
        with changed:
            ended = True
            changed.notify()

    threading.Thread(target=copy_context().run, args=(read, sys.stdin), daemon=True).start()
    batch = _PAUSE
    try:
        while not ended or filling.pieces or batch.pieces:
            with changed:
                if not batch.pieces:
                    changed.wait_for(lambda: ended or filling.pieces)
                changed.wait_for(lambda: ended or filling.is_full(), _PATIENCE_SECONDS)
                batch = filling.take()
                changed.notify()
            yield batch
    finally:
        with changed:
            abandoned = True
            changed.notify()
    if error:
        raise error


def is_bound_to_thread(source: object, depth: int = 8) -> bool:
    """Whether a started iterator draws on a cursor of sqlite3, which refuses to be read by another thread."""
    sqlite3 = sys.modules.get("sqlite3")
    if not (sqlite3 and depth and isinstance(source, Iterator | tuple)):  # `map` and `zip` hold tuples
        return False
    inner = gc.get_referents(source)
    return isinstance(source, sqlite3.Cursor) or any(is_bound_to_thread(part, depth - 1) for part in inner)
