"""A batch of normalised texts as arrays: its words, and the sequences that get aligned."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices, Sequences, Symbols, ranges
from arabicwer.text.alphabet import COMMON, DELETED, END, SPACE, Alphabet
from arabicwer.text.identity import PADDING, identify, leading_bytes
from arabicwer.text.patches import Patches

_PAST_SURROGATES = 0xE000
_LABELS = 0x110000 - _PAST_SURROGATES
_IS_DIGIT = np.array([char.isdecimal() for char in COMMON] + [False])


@dataclass
class Words:
    alphabet: Alphabet
    symbols: Symbols
    starts: Indices
    """Where each word starts in `symbols`."""
    lengths: Indices
    firsts: Indices
    """The first word of each text."""
    counts: Indices

    @classmethod
    def split(cls, symbols: Symbols, alphabet: Alphabet) -> "Words":
        """Find the words in symbols that have an END before, between and after the texts."""
        if not (kept := symbols != DELETED).all():
            symbols = symbols[kept]
        letters = symbols > SPACE
        edges = (letters[1:] != letters[:-1]).nonzero()[0]
        starts = edges[::2] + 1
        bounds = starts.searchsorted((symbols == END).nonzero()[0])
        padded = np.concatenate((symbols, np.zeros(PADDING, symbols.dtype)))
        return cls(alphabet, padded, starts, edges[1::2] - edges[::2], bounds[:-1], bounds[1:] - bounds[:-1])

    def __add__(self, other: "Words") -> "Words":
        return Words(
            self.alphabet,
            np.concatenate((self.symbols, other.symbols)),
            np.concatenate((self.starts, other.starts + len(self.symbols))),
            np.concatenate((self.lengths, other.lengths)),
            np.concatenate((self.firsts, other.firsts + len(self.starts))),
            np.concatenate((self.counts, other.counts)),
        )

    def rewritten(self, flagged: NDArray[np.bool_], rewrite: Callable[[str], str]) -> "Words":
        """Rewrite each run of flagged words within a text."""
        follows = np.zeros(len(flagged) + 1, bool)
        follows[1:-1] = flagged[:-1] & flagged[1:]
        follows[self.firsts] = False
        first, last = (flagged & ~follows[:-1]).nonzero()[0], (flagged & ~follows[1:]).nonzero()[0]
        starts = self.starts[first]
        lengths = self.starts[last] + self.lengths[last] - starts
        runs = Sequences(self.symbols[ranges(starts, lengths)], lengths.cumsum() - lengths, lengths)
        patches = Patches.of(starts, lengths, runs.cut(self.alphabet.decode(runs.values)), rewrite)
        return Words.split(patches.applied(self.symbols[:-PADDING], self.alphabet), self.alphabet)

    def keys(self) -> NDArray[np.uint64]:
        """The first eight bytes of each word."""
        return leading_bytes(self.symbols, self.starts, self.lengths)

    def texts(self, spaces: NDArray[np.bool_] | None = None) -> list[str]:
        characters = self.characters(spaces)
        return characters.cut(self.alphabet.decode(characters.values))

    def distinct(self) -> tuple[Indices, list[str]]:
        """A number for each word, and the vocabulary that those numbers index, in no particular order.

        Two words share a number exactly when they are equal. The result is computed once, so do not change it.
        """
        return self._distinct

    @cached_property
    def _distinct(self) -> tuple[Indices, list[str]]:
        ids = identify(self.symbols, self.starts, self.lengths, self.keys())
        example = np.full(int(ids.max(initial=0)) + 1, -1, np.intp)
        example[ids] = np.arange(len(ids))
        used = (example >= 0).nonzero()[0]
        chosen = example[used]
        example[used] = np.arange(len(used))
        spelled = self.symbols[ranges(self.starts[chosen], self.lengths[chosen] + 1)]
        return example.take(ids), self.alphabet.decode(np.maximum(spelled, SPACE)).split(" ")[:-1]

    def identities(self) -> Sequences:
        """Each text as a sequence of numbers, equal within a pair exactly where the words are. They are code points."""
        ids = identify(self.symbols, self.starts, self.lengths, self.keys())
        if ids.max(initial=0) >= _LABELS:  # too many for the batch, so each pair numbers its own
            pair = (np.arange(len(self.firsts), dtype=np.int64) % (len(self.firsts) // 2)).repeat(self.counts) << 32
            distinct, ranks = np.unique(pair | ids, return_inverse=True)
            ids[:] = ranks - distinct.searchsorted(pair)
        ids += _PAST_SURROGATES
        return Sequences(ids, self.firsts, self.counts)

    def characters(self, spaces: NDArray[np.bool_] | None = None) -> Sequences:
        """Each text's symbols, with one space after each word but the last, or after the words marked in `spaces`."""
        keep = self.symbols > SPACE
        if spaces is None:
            keep[1:] |= keep[:-1].copy()
            spaces = np.ones(len(self.starts), bool)
        else:
            keep[(self.starts + self.lengths)[spaces]] = True
        offsets = np.concatenate(([0], (self.lengths + spaces).cumsum()))
        ends = self.firsts + self.counts
        trailing = np.append(spaces, False)[ends - 1] & (self.counts > 0)
        starts = offsets[self.firsts]
        return Sequences(np.maximum(self.symbols[keep], SPACE), starts, offsets[ends] - starts - trailing)

    def between_digits(self) -> NDArray[np.bool_]:
        """For each word, whether it ends in a digit and the next word starts with one."""
        ends = _IS_DIGIT.take(self.symbols[self.starts + self.lengths - 1], mode="clip")
        ends[:-1] &= _IS_DIGIT.take(self.symbols[self.starts[1:]], mode="clip")
        ends[-1:] = False
        return ends
