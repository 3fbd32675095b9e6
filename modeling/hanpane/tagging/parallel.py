"""Running batches on several cores, in order and in bounded memory."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from hanpane.documents import Mention
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.tagging.finder import Finder, Passage

# The network and numpy release the interpreter's lock, but the rest of a batch does not. More threads only wait.
MOST_THREADS = 4
# One process reads and writes for all the others, and keeps about this many busy.
MOST_PROCESSES = 16

Batch = list[Passage]
Found = list[list[Mention]]


def available_cores() -> int:
    """This process's share, where a launcher started several on one machine."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1)), 1)


def in_threads(finder: Finder, batches: Iterable[Batch], count: int) -> Iterator[Found]:
    return _ordered_map(finder, batches, count, lambda: (ThreadPoolExecutor(count), finder.find))


def in_processes(finder: Finder, folder: Path, batches: Iterable[Batch], count: int) -> Iterator[Found]:
    """Each process opens the model's ONNX export for itself."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    def start() -> tuple[Executor, Callable[[Batch], Found]]:
        return ProcessPoolExecutor(count, get_context("spawn"), _follow_parent), partial(_find_in_worker, folder)

    return _ordered_map(finder, batches, count, start)


def _ordered_map(
    finder: Finder, batches: Iterable[Batch], count: int, start: Callable[[], tuple[Executor, Callable[[Batch], Found]]]
) -> Iterator[Found]:
    """Work a few batches ahead. For a single batch, nothing is started."""
    batches = iter(batches)
    first_two = list(islice(batches, 2))
    if count == 1 or len(first_two) < 2:
        yield from map(finder.find, chain(first_two, batches))
        return
    pending: deque[Future[Found]] = deque()
    pool, find = start()
    try:
        for batch in chain(first_two, batches):
            pending.append(pool.submit(find, batch))
            if len(pending) > 2 * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


@cache
def _workers_finder(folder: Path) -> Finder:
    return Finder.load(ModelFolder(folder), "onnx", "cpu")


def _find_in_worker(folder: Path, batch: Batch) -> Found:
    return _workers_finder(folder).find(batch)
