"""Running batches on several cores, in order and in bounded memory."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from typing import Any

from hanpane.allocator import keep_freed_memory
from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError
from hanpane.tagging.engine import Engine, Options, Piece
from hanpane.tagging.feed import Batch

# The network and numpy release the interpreter's lock, but the rest of a batch does not. More threads only wait.
MOST_THREADS = 4
# One process reads and writes for all the others, and keeps about this many busy.
MOST_PROCESSES = 16

Result = list[Mention] | Document
Work = Callable[[list[Piece]], list[Any]]


def available_cores() -> int:
    """This process's share, where a launcher started several on one machine."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1)), 1)


class Workers:
    """Threads or processes that the first full batch starts, and that last until `close` or this object's end.

    Threads run only the network, since the stages hold the interpreter's lock. Processes run the stages too.
    """

    def __init__(self, engine: Engine, options: Options) -> None:
        self._engine, self._options = engine, options
        self._use_processes = options.processes > 1 and engine.folder is not None and _may_have_children()
        # Torch on a CPU already spreads each call over the cores.
        threads = 1 if engine.finder.runtime.kind == "torch-cpu" else min(available_cores(), MOST_THREADS)
        self._count = options.processes if self._use_processes else options.threads or threads
        self._pool: tuple[Executor, Work] | None = None
        self._starting = threading.Lock()

    def map(self, batches: Iterable[Batch]) -> Iterator[tuple[Piece, Result]]:
        """Work a few batches ahead, but hold nothing back while the source pauses."""
        pending: deque[tuple[list[Piece], Future[list[Result]]]] = deque()
        try:
            for pieces, is_full in batches:
                if pieces and self._count > 1 and (is_full or pending):
                    pool, work = self._started()
                    pending.append((pieces, pool.submit(work, pieces)))
                elif pieces:
                    yield from self._paired(pieces, self._engine.find(pieces))
                while pending and (not pieces or len(pending) > 2 * self._count or pending[0][1].done()):
                    earliest, future = pending.popleft()
                    yield from self._paired(earliest, future.result())
        except BrokenExecutor as error:
            self.close()
            raise HanpaneError(
                "a worker process died; it may have run out of memory, or the calling script may lack its"
                ' `if __name__ == "__main__":`'
            ) from error
        finally:
            for _, future in pending:
                future.cancel()

    def close(self) -> None:
        started, self._pool = self._pool, None
        if started:
            started[0].shutdown(cancel_futures=True)

    def _paired(self, pieces: list[Piece], results: Sequence[Result]) -> Iterator[tuple[Piece, Result]]:
        if unfinished := [result for result in results if isinstance(result, list)]:
            self._engine.prepare(unfinished)
        return zip(pieces, results, strict=True)

    def _started(self) -> tuple[Executor, Work]:
        with self._starting:
            if self._pool is None and self._use_processes:
                self._pool = _start_processes(self._engine, self._options)
            elif self._pool is None:
                self._pool = ThreadPoolExecutor(self._count), self._engine.find
            return self._pool


def _may_have_children() -> bool:
    """The workers of multiprocessing's and Dask's pools may not."""
    from multiprocessing import current_process

    return not current_process().daemon


def _start_processes(engine: Engine, options: Options) -> tuple[Executor, Work]:
    """Each process opens an ONNX export for itself. A torch model stays here, on its device, and they all feed it."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    from hanpane.runtimes.shared_runtime import serve

    assert engine.folder
    context, runtime, turn = get_context("spawn"), engine.finder.runtime, threading.Lock()
    pipes = [] if runtime.kind == "onnx" else [context.Pipe() for _ in range(options.processes)]
    for ours, _ in pipes:
        threading.Thread(target=serve, args=(runtime, ours, turn), daemon=True).start()
    their_ends = [theirs for _, theirs in pipes]
    pool = ProcessPoolExecutor(options.processes, context, _enter_worker, (their_ends, context.Value("i", 0)))
    options = replace(options, model=str(engine.folder.path.resolve()), revision=None)
    return pool, partial(_tag_in_worker, options, engine.fingerprint)


_connection: Any = None


def _enter_worker(connections: list[Any], taken: Any) -> None:
    """Take a connection, leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    global _connection
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
    keep_freed_memory()
    with taken.get_lock():
        _connection = connections[taken.value] if connections else None
        taken.value += 1


@cache
def _workers_engine(options: Options, fingerprint: str) -> Engine:
    from hanpane.runtimes.shared_runtime import RemoteRuntime

    return Engine.load(options, fingerprint, _connection and RemoteRuntime(_connection))


def _tag_in_worker(options: Options, fingerprint: str, batch: list[Piece]) -> list[Result]:
    return _workers_engine(options, fingerprint).tag(batch)
