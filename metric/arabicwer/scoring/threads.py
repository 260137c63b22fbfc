"""Work through batches on a few threads. NumPy and RapidFuzz release the interpreter while they compute."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 2
_REUSED_BYTES = 30 << 20


def _threads() -> int:
    if sys.platform == "emscripten":
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


def _prepare_memory() -> None:
    """Spare this thread most of its page faults, which would take a third of the time.

    glibc gives freed memory back to the system, unless it has seen as large a block freed before (the dynamic
    thresholds of mallopt(3)). The first block shows it one. The second then comes from the heap, and NumPy asks for
    huge pages there. Neither is touched, so neither takes up memory.
    """
    if sys.platform == "linux":
        for _ in range(2):
            np.empty(_REUSED_BYTES, np.uint8)


def ordered_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`. Only a few items are taken ahead, so memory stays flat."""
    _prepare_memory()
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2 or (threads := _threads()) == 1:
        yield from map(work, chain(first, rest))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads, initializer=_prepare_memory)
    try:
        pending: deque[Future[Result]] = deque()
        for item in chain(first, rest):
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
