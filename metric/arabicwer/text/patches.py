"""Rewrite a few places in an array of symbols. Equal places are worked out once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arabicwer.sequences import Indices, Symbols, ranges
from arabicwer.text.alphabet import DELETED, Alphabet


class Patches(NamedTuple):
    """`texts[which[k]]` takes the place of the `lengths[k]` symbols at `starts[k]`."""

    starts: Indices
    lengths: Indices
    which: Indices
    texts: list[str]

    @classmethod
    def of(cls, starts: Indices, lengths: Indices, pieces: list[str], rewrite: Callable[[str], str]) -> "Patches":
        numbers = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
        which = np.fromiter(map(numbers.__getitem__, pieces), np.intp, len(pieces))
        return cls(starts, lengths, which, list(map(rewrite, numbers)))

    def outside(self, other: "Patches") -> "Patches":
        """Those that lie in none of the other's, which must be in order."""
        before = other.starts.searchsorted(self.starts, side="right") - 1
        kept = (before < 0) | (self.starts >= (other.starts + other.lengths)[before])
        return Patches(self.starts[kept], self.lengths[kept], self.which[kept], self.texts)

    def beside(self, other: "Patches") -> "Patches":
        places = zip(self[:3], (other.starts, other.lengths, other.which + len(self.texts)), strict=True)
        starts, lengths, which = map(np.concatenate, places)
        return Patches(starts, lengths, which, self.texts + other.texts)

    def applied(self, symbols: Symbols, alphabet: Alphabet) -> Symbols:
        """A text is written over its place, and what does not fit is inserted. The rest of the place is DELETED."""
        spelled = alphabet.encode("".join(self.texts))
        sizes = np.array(list(map(len, self.texts)), np.intp)
        begins, sizes = (sizes.cumsum() - sizes)[self.which], sizes[self.which]
        fitting = np.minimum(sizes, self.lengths)
        symbols = symbols.astype(np.promote_types(symbols.dtype, spelled.dtype), copy=False)
        symbols[ranges(self.starts, self.lengths)] = DELETED
        symbols[ranges(self.starts, fitting)] = spelled[ranges(begins, fitting)]
        if (extra := sizes - fitting).any():
            places = (self.starts + self.lengths).repeat(extra)
            return np.insert(symbols, places, spelled[ranges(begins + fitting, extra)])
        return symbols
