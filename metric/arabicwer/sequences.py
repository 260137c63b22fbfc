"""Many sequences of numbers in one array: what normalising hands to aligning."""

import io
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.signedinteger]
Symbols = NDArray[np.unsignedinteger]

Flags = NDArray[np.bool_]
Key = TypeVar("Key", bound=Hashable)

_FIRST_SURROGATE = 0xD800


def code_points(text: str) -> Symbols:
    """The code points of a string, as 32-bit numbers.

    >>> code_points("ab").tolist()
    [97, 98]
    """
    return np.array([text], f"U{len(text) or 1}").view(np.uint32)[: len(text)]


def as_string(values: Symbols) -> str:
    """The string that has these numbers as its code points.

    >>> as_string(code_points("ab"))
    'ab'
    """
    if values.itemsize == 1:
        return str(values.data, "latin-1")
    if values.itemsize == 2 and values.max(initial=0) < _FIRST_SURROGATE:
        return str(values.data, "utf-16-le")
    return str(values.astype(np.uint32, copy=False).data, "utf-32-le", "surrogatepass")


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """The concatenation of `range(start, start + length)` for each start and length.

    >>> ranges(np.array([5, 0]), np.array([3, 2])).tolist()
    [5, 6, 7, 0, 1]
    """
    places: Indices = (starts + lengths - lengths.cumsum()).repeat(lengths)
    places += np.arange(len(places))
    return places


def first_of_each(ordered: NDArray[np.integer]) -> NDArray[np.bool_]:
    """For each of some sorted numbers, whether it is the first with its value.

    >>> first_of_each(np.array([3, 3, 8])).tolist()
    [True, False, True]
    """
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def numbered(keys: Iterable[Key]) -> tuple[Indices, list[Key]]:
    """A number for each key, in order of appearance, and the distinct keys that the numbers index.

    >>> numbers, distinct = numbered("abac")
    >>> numbers.tolist(), distinct
    ([0, 1, 0, 2], ['a', 'b', 'c'])
    """
    index: dict[Key, int] = {}
    numbers = [index.setdefault(key, len(index)) for key in keys]
    return np.array(numbers, np.intp), list(index)


def distinct_pairs(first: Indices, second: Indices) -> tuple[Indices, Indices, Indices]:
    """The distinct pairs of two columns of numbers, as two columns, and which of them each row is.

    >>> [column.tolist() for column in distinct_pairs(np.array([3, 1, 3]), np.array([0, 2, 0]))]
    [[1, 3], [2, 0], [1, 0, 1]]
    """
    base = int(second.max(initial=0)) + 1
    keys, which = np.unique(first.astype(np.int64) * base + second, return_inverse=True)
    return (keys // base).astype(np.intp), (keys % base).astype(np.intp), which


@dataclass
class Sequences:
    """Sequence `k` is `values[starts[k] : starts[k] + lengths[k]]`. Indexing chooses sequences and copies no values."""

    values: Symbols
    starts: Indices
    lengths: Indices
    _strings: list[str] | None = field(default=None, init=False, repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Indices | slice) -> "Sequences":
        return Sequences(self.values, self.starts[rows], self.lengths[rows])

    def sides(self) -> tuple["Sequences", "Sequences"]:
        """The two halves. A batch holds its references first, then as many hypotheses."""
        return self[: len(self) // 2], self[len(self) // 2 :]

    def packed(self) -> "Sequences":
        """The same sequences, end to end in an array that holds nothing else."""
        starts = self.lengths.cumsum() - self.lengths
        return Sequences(self.values.take(ranges(self.starts, self.lengths)), starts, self.lengths)

    def cut(self, whole: str) -> list[str]:
        """Cut a string that has a character for each value into the sequences."""
        stops = self.starts + self.lengths
        if len(self) and self.starts[0] == 0 and (self.starts[1:] == stops[:-1]).all():
            return list(map(io.StringIO(whole).read, self.lengths.tolist()))  # twice as fast as slicing
        return [whole[start:stop] for start, stop in zip(self.starts.tolist(), stops.tolist(), strict=True)]

    def strings(self) -> list[str]:
        """Each sequence as the string that has its values as code points. The list is made once: do not change it."""
        if self._strings is None:
            self._strings = self.cut(as_string(self.values))
        return self._strings
