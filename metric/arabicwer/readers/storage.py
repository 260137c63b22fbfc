"""Columns that move to an anonymous temporary file once they outgrow memory."""

import marshal
import os
import weakref
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from operator import eq, length_hint
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from arabicwer.corpus import PickledByValue
from arabicwer.errors import ArabicwerError
from arabicwer.messages import Message

MEMORY_CHARACTERS = 20_000_000
"""What one reading keeps in memory. The rest goes to disk."""
_CELL_OVERHEAD = 35
"""What a string costs beyond its text, in characters."""
UNKNOWN, BLANK = -1, -2
"""Rows that `StoredColumn.take` fills with None and with the empty string."""


class Store:
    """Holds the blocks of every column of one reading. Only that reading adds to it, and then anyone may load."""

    def __init__(self, *, may_spill: bool = True) -> None:
        self.room = MEMORY_CHARACTERS if may_spill else float("inf")

    @cached_property
    def _file(self) -> IO[bytes]:
        import tempfile

        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def keep(self, values: Sequence[Any], size: int) -> Callable[[], Sequence[Any]]:
        """Keep a block, and give the function that brings it back."""
        self.room -= size
        if self.room >= 0 or isinstance(values, range):
            return lambda: values
        data = marshal.dumps(list(values), 2)  # later versions look for shared strings, which is slower
        try:
            start = self._file.seek(0, os.SEEK_END)
            view = memoryview(data)
            while view:
                view = view[self._file.write(view) :]
        except OSError as error:
            cause = Message(
                "Large input is held in a temporary file, which cannot be written: {reason}.", reason=error.strerror
            )
            raise ArabicwerError(cause, remedy=Message("Free some space, or set TMPDIR to another folder.")) from None
        return partial(self._load, start, len(data))

    def _load(self, start: int, size: int) -> Sequence[Any]:
        """Map the block's part of the file. A read would move the file's offset, which threads and forks share."""
        import mmap

        lead = start % mmap.ALLOCATIONGRANULARITY
        with mmap.mmap(self._file.fileno(), lead + size, access=mmap.ACCESS_READ, offset=start - lead) as mapped:
            return marshal.loads(mapped[lead:])


class StoredColumn(PickledByValue):
    """Values in blocks, read by slices of consecutive rows."""

    def __init__(self, store: Store, *blocks: Sequence[Any]) -> None:
        self.store, self.size = store, 0
        self._loaders: list[Callable[[], Sequence[Any]]] = []
        self._starts = [0]
        self.extend(blocks)

    def extend(self, blocks: Iterable[Sequence[Any]]) -> "StoredColumn":
        for block in filter(None, blocks):
            size = 0 if isinstance(block, range) else sum(map(length_hint, block)) + _CELL_OVERHEAD * len(block)
            self._loaders.append(self.store.keep(block, size))
            self._starts.append(len(self) + len(block))
            self.size += size
        return self

    def __iadd__(self, other: "StoredColumn") -> "StoredColumn":
        self._starts += [len(self) + start for start in other._starts[1:]]
        self._loaders += other._loaders
        self.size += other.size
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """The copy is held in memory, in the same blocks, so that a range of line numbers stays a range."""
        return StoredColumn, (Store(may_spill=False), *self.blocks())

    def blocks(self) -> Iterator[Sequence[Any]]:
        return (load() for load in self._loaders)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self.blocks())

    def __getitem__(self, rows: Any) -> Any:
        wanted = range(len(self))[rows]
        if isinstance(wanted, int):
            return self[wanted : wanted + 1][0]
        if wanted.step != 1:
            return list(self)[rows]
        values: list[Any] = []
        for n in range(bisect_right(self._starts, wanted.start) - 1, bisect_right(self._starts, wanted.stop - 1)):
            values += self._loaders[n]()[max(wanted.start - self._starts[n], 0) : wanted.stop - self._starts[n]]
        return values

    def map(self, change: Callable[..., Any], *others: "StoredColumn") -> "StoredColumn":
        """As the built-in `map`, over this column and others of its length."""
        rest = list(map(iter, others))
        return StoredColumn(self.store).extend(list(map(change, block, *rest)) for block in self.blocks())

    def take(self, rows: Sequence[int] | NDArray[Any]) -> "StoredColumn":
        """The given rows, in bounded memory.

        This is a distribution sort. One pass deals each part of the column out to the parts of the result that want its
        values, and then each part of the result is put in order alone.
        """
        step = max(1, len(self) * MEMORY_CHARACTERS // 2 // max(self.size, 1))
        parts = [np.asarray(rows[start : start + step], np.intp) for start in range(0, len(rows), step)]
        needs = [np.sort(np.append(part[part >= 0], (BLANK, UNKNOWN))) for part in parts]
        dealt = [[self.store.keep(["", None], 0)] for _ in parts]
        wanted = np.concatenate([need[2:] for need in needs] or [np.arange(0)])
        end = int(wanted.max(initial=-1)) + 1
        for start in range(int(wanted.min(initial=end)), end, step):
            values = self[start : min(start + step, end)]
            for need, blocks in zip(needs, dealt, strict=True):
                low, high = need.searchsorted((start, start + step))
                block = list(map(values.__getitem__, (need[low:high] - start).tolist()))
                blocks.append(self.store.keep(block, 0) if len(wanted) > step else block.copy)
        result = StoredColumn(self.store)
        for part, need, blocks in zip(parts, needs, dealt, strict=True):
            values, order = [value for load in blocks for value in load()], need.searchsorted(part).tolist()
            result.extend(list(map(values.__getitem__, order[n : n + 2000])) for n in range(0, len(order), 2000))
        return result

    @cached_property
    def repeated(self) -> int | None:
        """The first row whose value came before. Only values whose hashes collide are held."""
        hashes = np.sort(np.fromiter(map(hash, self), np.int64, len(self)))
        suspects, seen = set(hashes[1:][hashes[1:] == hashes[:-1]].tolist()), set()
        if not suspects:
            return None
        for row, value in enumerate(self):
            if value in seen:
                return row
            if hash(value) in suspects:
                seen.add(value)
        return None

    def equals(self, other: "StoredColumn") -> bool:
        return len(self) == len(other) and all(map(eq, self, other))
