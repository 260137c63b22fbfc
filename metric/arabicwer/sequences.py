"""Many sequences of numbers in one array: what normalising hands to aligning."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.signedinteger]
Symbols = NDArray[np.unsignedinteger]


def as_string(values: Symbols) -> str:
    """Read bytes or 32-bit numbers as the code points of a string."""
    return str(values.data, "latin-1") if values.itemsize == 1 else str(values.data, "utf-32-le", "surrogatepass")


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """The concatenation of `range(start, start + length)` for each start and length."""
    return np.arange(lengths.sum()) + (starts + lengths - lengths.cumsum()).repeat(lengths)


@dataclass
class Sequences:
    values: Symbols
    starts: Indices
    lengths: Indices

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Indices | slice) -> "Sequences":
        return Sequences(self.values, self.starts[rows], self.lengths[rows])

    def sides(self) -> tuple["Sequences", "Sequences"]:
        """A batch holds its references first, then as many hypotheses."""
        return self[: len(self) // 2], self[len(self) // 2 :]

    def cut(self, whole: str) -> list[str]:
        """Cut a string that has a character for each value into the sequences."""
        return [whole[a:b] for a, b in zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)]

    def strings(self) -> list[str]:
        return self.cut(as_string(self.values))
