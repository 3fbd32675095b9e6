"""Running batches on several cores, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from hanpane.tagging.runtime import Runtime

# Past this, threads only wait for the lock.
_MOST_THREADS = 6

Item = TypeVar("Item")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_threads(runtime: Runtime) -> int:
    """The network and numpy release the interpreter's lock. Torch on a CPU already spreads each call over the cores."""
    if hasattr(runtime, "model") and runtime.xp is np:
        return 1
    return min(available_cores(), _MOST_THREADS)


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """As `map`, but it works a few items ahead."""
    items = iter(items)
    first_two = list(islice(items, 2))
    if threads == 1 or len(first_two) < 2:
        yield from map(function, chain(first_two, items))
        return
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in chain(first_two, items):
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
