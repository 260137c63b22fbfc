"""Work through batches on a few threads, and split any whose pairs have too many matches between them.

NumPy and RapidFuzz release the interpreter while they compute.
"""

import ctypes
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from arabicwer.corpus import Corpus
from arabicwer.errors import MatchLimitError

Rows = TypeVar("Rows", Corpus, list[tuple[int, str]])

Item = TypeVar("Item")
Result = TypeVar("Result")
_MAX_THREADS = 2
_POLL_SECONDS = 0.1
"""A wait with no timeout does not hear Ctrl-C on Windows."""
_GRACE_SECONDS = 0.25
"""Enough for a thread to finish an ordinary batch."""


def over_batches(work: Callable[[Corpus], Result], batches: Iterable[Corpus]) -> Iterator[Result]:
    """The result of some work on each batch, or on each part of one that had to be split."""
    return chain.from_iterable(ordered_map(partial(in_parts, work), batches))


def in_parts(work: Callable[[Rows], Result], rows: Rows) -> list[Result]:
    """The result for all the rows, or else for each of some consecutive parts. Only a single row is ever refused."""
    try:
        return [work(rows)]
    except MatchLimitError as error:
        if len(rows) == 1 and isinstance(rows, Corpus):
            raise error.at(rows.place(0)) from None
        if len(rows) == 1:
            raise
    middle = len(rows) // 2
    return in_parts(work, rows[:middle]) + in_parts(work, rows[middle:])


def ordered_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`. Only a few items are taken ahead, so memory stays flat.

    The calling thread only waits, so Ctrl-C reaches it at once. It does the work itself where there is one quick item.
    """
    rest = iter(items)
    first = list(islice(rest, 2))
    is_quick = len(first) < 2 and not any(isinstance(item, Corpus) and item.is_slow for item in first)
    if is_quick or sys.platform == "emscripten":
        yield from map(work, chain(first, rest))
        return
    tasks: SimpleQueue[_Task | None] = SimpleQueue()
    threads = [threading.Thread(target=_serve, args=(tasks,), daemon=True) for _ in range(_thread_count())]
    pending: deque[_Task] = deque()
    try:
        for thread in threads:
            thread.start()
        for item in chain(first, rest):
            pending.append(_Task(work, item))
            tasks.put(pending[-1])
            if len(pending) > len(threads):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        _dismiss(threads, tasks)


def _thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_THREADS)


class _Task:
    """One item's work, which one thread runs and another waits for.

    The threads of `concurrent.futures` would not do, as the interpreter cannot exit until they finish.
    """

    def __init__(self, work: Callable[[Any], Any], item: object) -> None:
        self._work, self._item = work, item
        self._done = threading.Event()
        self._error: BaseException | None = None

    def run(self) -> None:
        try:
            self._result = self._work(self._item)
        except BaseException as error:
            self._error = error
        self._done.set()

    def result(self) -> Any:
        while not self._done.wait(_POLL_SECONDS):
            pass
        if self._error is not None:
            raise self._error
        return self._result


def _serve(tasks: "SimpleQueue[_Task | None]") -> None:
    for task in iter(tasks.get, None):
        task.run()


def _dismiss(threads: list[threading.Thread], tasks: "SimpleQueue[_Task | None]") -> None:
    """End the threads, whether or not their work is done."""
    with suppress(Empty):
        while True:
            tasks.get_nowait()
    for _ in threads:
        tasks.put(None)
    for thread in filter(threading.Thread.is_alive, threads):
        thread.join(_GRACE_SECONDS)
        if thread.is_alive():
            _interrupt(thread)


def _interrupt(thread: threading.Thread) -> None:
    """Raise SystemExit in a thread, as soon as it is back in Python code."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
