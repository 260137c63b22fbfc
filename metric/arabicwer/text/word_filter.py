"""Find with arrays the few words of a vocabulary that are built of listed parts, so that Python reads only those."""

from collections.abc import Collection
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from arabicwer.sequences import Flags, Indices, Symbols, code_points, ranges
from arabicwer.text.identity import KEY_BYTES, Keys, leading_bytes, slots

_BITS = 17


class _Part(NamedTuple):
    """The lengths of some strings, and a flag for each slot of a hash table that one of them falls in."""

    sizes: list[int]
    table: Flags

    def holds(self, keys: Keys) -> Flags:
        return self.table.take(slots(keys, _BITS))


class WordFilter:
    """Passes each word that is a string from each of some collections, in order, and by chance a few others.

    `...` in place of a collection stands for any letters, or none.

    >>> WordFilter(["", "un"], ["do", "tie"]).among(["undo", "redo", "tie", "doing"])
    [0, 2]
    >>> WordFilter(..., ["do"], ...).among(["undo", "tie", "doing"])
    [0, 2]
    """

    def __init__(self, *parts: Collection[str] | EllipsisType) -> None:
        self._parts = [None if strings is ... else _part(list(strings)) for strings in parts]

    def among(self, words: list[str]) -> list[int]:
        """The indices of the words that pass, in order."""
        letters, starts, left = _spelled(words)
        owners = np.arange(len(words))
        *leading, last = self._parts
        for part in leading:
            rows, sizes = _prefixes(part, letters, starts, left)
            owners, starts, left = owners[rows], starts[rows] + sizes, left[rows] - sizes
        if last:
            owners = owners[last.holds(leading_bytes(letters, starts, left))]
        return np.flatnonzero(np.bincount(owners)).tolist()


def _prefixes(part: _Part | None, letters: Symbols, starts: Indices, lengths: Indices) -> tuple[Indices, Indices]:
    """Each way in which a span may begin with a part: the span's index, and the size of that beginning."""
    if not part:
        return np.arange(len(starts)).repeat(lengths + 1), ranges(np.zeros_like(lengths), lengths + 1)
    heads = leading_bytes(letters, starts, lengths)
    fits = [part.holds(heads & np.uint64(256 ** min(size, KEY_BYTES) - 1)) & (lengths >= size) for size in part.sizes]
    which, rows = np.reshape(fits, (len(part.sizes), len(starts))).nonzero()
    return rows, np.array(part.sizes, np.intp)[which]


def _part(strings: list[str]) -> _Part:
    table = np.zeros(1 << _BITS, bool)
    table[slots(leading_bytes(*_spelled(strings)), _BITS)] = True
    return _Part(sorted(set(map(len, strings))), table)


def _spelled(words: list[str]) -> tuple[Symbols, Indices, Indices]:
    """The lowest byte of each letter, which tells the letters of one script apart; and each word's start and length."""
    lengths = np.fromiter(map(len, words), np.intp, len(words))
    return code_points("".join(words) + " " * KEY_BYTES).astype(np.uint8), lengths.cumsum() - lengths, lengths
