"""A batch of normalised texts as arrays: its words, and the sequences that get aligned."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices, Sequences, Symbols
from arabicwer.text import unicode
from arabicwer.text.alphabet import COMMON_SYMBOLS, END, SPACE, Alphabet
from arabicwer.text.identity import PADDING, identify, leading_bytes

_ZERO, _NINE = COMMON_SYMBOLS["0"], COMMON_SYMBOLS["9"]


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

    def replacing(self, rows: Indices, texts: list[str]) -> "Words":
        """Let normalised texts stand in for those at `rows`. The old words stay in the arrays, unused."""
        symbols = self.alphabet.encode(" ".join(["", *texts, ""]))
        symbols[np.cumsum([0, *(len(text) + 1 for text in texts)])] = END
        both, size = self + Words.split(symbols, self.alphabet), len(self.firsts)
        both.firsts[rows], both.counts[rows] = both.firsts[size:], both.counts[size:]
        both.firsts, both.counts = both.firsts[:size], both.counts[:size]
        return both

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        """The first eight bytes of each word."""
        return leading_bytes(self.symbols, self.starts, self.lengths)

    def rows_with(self, flagged: NDArray[np.bool_]) -> Indices:
        """The texts that hold a flagged word."""
        at = flagged.nonzero()[0]
        return (at.searchsorted(self.firsts + self.counts) > at.searchsorted(self.firsts)).nonzero()[0]

    def texts(self, spaces: NDArray[np.bool_] | None = None) -> list[str]:
        characters = self.characters(spaces)
        return characters.cut(self.alphabet.decode(characters.values))

    def word_lists(self, rows: Indices) -> list[list[str]]:
        """The words of some texts, none of them empty."""
        last = self.firsts[rows] + self.counts[rows] - 1
        starts = self.starts[self.firsts[rows]]
        spans = Sequences(self.symbols, starts, self.starts[last] + self.lengths[last] - starts)
        return list(map(unicode.split, spans.cut(self.alphabet.decode(self.symbols))))

    def identities(self) -> Sequences:
        """Each text as a sequence of numbers, equal exactly where the words are equal."""
        return Sequences(identify(self.symbols, self.starts, self.lengths, self.keys), self.firsts, self.counts)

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
        digits = (self.symbols >= _ZERO) & (self.symbols <= _NINE)
        return digits[self.starts + self.lengths - 1] & np.append(digits[self.starts[1:]], False)[: len(self.starts)]
