"""Rewrite a few places in an array of symbols. Equal places are worked out once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices, Sequences, Symbols, ranges
from arabicwer.text.alphabet import DELETED, Alphabet
from arabicwer.text.identity import dense, identify_spans


def distinct_texts(spans: Sequences, decode: Callable[[Symbols], str]) -> tuple[Indices, list[str]]:
    """A number for each span, and the texts that those numbers index."""
    which, examples = dense(identify_spans(spans))
    chosen = spans[examples].packed()
    return which, chosen.cut(decode(chosen.values))


class Patches(NamedTuple):
    """`texts[which[k]]` takes the place of the `lengths[k]` symbols at `starts[k]`. No two patches overlap."""

    starts: Indices
    lengths: Indices
    which: Indices
    texts: list[str]

    def where(self, kept: NDArray[np.bool_]) -> "Patches":
        """Some of the patches."""
        return Patches(self.starts[kept], self.lengths[kept], self.which[kept], self.texts)

    def under(self, larger: "Patches") -> "Patches":
        """Both sets, but for those of ours that start inside one of the `larger`, which must be in order."""
        if not len(larger.starts):
            return self
        before = larger.starts.searchsorted(self.starts, side="right") - 1
        ours = self.where((before < 0) | (self.starts >= (larger.starts + larger.lengths)[before]))
        return Patches(
            np.concatenate((ours.starts, larger.starts)),
            np.concatenate((ours.lengths, larger.lengths)),
            np.concatenate((ours.which, larger.which + len(ours.texts))),
            ours.texts + larger.texts,
        )

    def applied(self, symbols: Symbols, alphabet: Alphabet) -> Symbols:
        """The symbols with the patches written in. The array that is given may be changed.

        A text is written over its place, and the rest of the place becomes DELETED. What does not fit is inserted.
        """
        # Each text is followed by a DELETED, so that an empty text has a first symbol like any other.
        sizes = np.array(list(map(len, self.texts)), np.intp)
        spelled = alphabet.encode("".join([text + " " for text in self.texts]))
        stops = (sizes + 1).cumsum() - 1
        spelled[stops] = DELETED
        begins, sizes = (stops - sizes)[self.which], sizes[self.which]
        symbols = symbols.astype(np.promote_types(symbols.dtype, spelled.dtype), copy=False)
        symbols[self.starts] = spelled[begins]

        if len(longer := (self.lengths > 1).nonzero()[0]):
            rest = self.lengths[longer] - 1
            sources = np.minimum(ranges(begins[longer] + 1, rest), (begins + sizes)[longer].repeat(rest))
            symbols[ranges(self.starts[longer] + 1, rest)] = spelled[sources]
        if len(growing := (sizes > self.lengths).nonzero()[0]):
            lengths = self.lengths[growing]
            extra = sizes[growing] - lengths
            places = (self.starts[growing] + lengths).repeat(extra)
            return np.insert(symbols, places, spelled[ranges(begins[growing] + lengths, extra)])
        return symbols
