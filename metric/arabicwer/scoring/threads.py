"""Work through batches on a few threads. NumPy and RapidFuzz release the interpreter while they compute."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 2
_RETAINED_BYTES = 30 << 20


def _threads() -> int:
    if sys.platform == "emscripten":
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


@cache
def _retain_freed_memory() -> None:
    """Let each batch reuse the memory of the one before, which saves about a third of the time.

    glibc gives freed memory back to the system, to be faulted in again page by page, unless it has seen a block as
    large freed before (the dynamic thresholds of mallopt(3)). The block is never touched, so it takes up no memory.
    """
    if sys.platform == "linux":
        np.empty(_RETAINED_BYTES, np.uint8)


def ordered_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`. Only a few items are taken ahead, so memory stays flat."""
    _retain_freed_memory()
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2 or (threads := _threads()) == 1:
        yield from map(work, chain(first, rest))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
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
