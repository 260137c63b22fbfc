"""A batch of normalised texts as arrays: its words, and the sequences that get aligned."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from arabicwer.sequences import Flags, Indices, Sequences, Symbols, code_points, first_of_each
from arabicwer.text.alphabet import COMMON, DELETED, END, LAST_BYTE, SPACE, Alphabet
from arabicwer.text.identity import KEY_BYTES, PADDING, Keys, dense, identify_keys, identify_spans, leading_bytes
from arabicwer.text.patches import Patches, distinct_texts

_FIRST_LABEL = 0xE000
_LABELS = 0x110000 - _FIRST_LABEL
"""The code points that stand for words. They lie past the surrogates, which are slow to put in a string."""
_IS_DIGIT = np.array([char.isdecimal() for char in COMMON] + [False])
_BLOCK = 1 << 16


class _Layout(NamedTuple):
    starts: Indices
    lengths: Indices
    firsts: Indices
    counts: Indices


class Words:
    """The words of many texts, numbered straight through from the first text to the last.

    Each view of them is computed when it is first asked for, and then shared, so callers must not change it.

    Attributes:
        alphabet: The characters that the symbols stand for.
        symbols: The texts, with an END before, between and after them, and then PADDING.
    """

    def __init__(self, alphabet: Alphabet, pieces: list[Symbols]) -> None:
        self.alphabet = alphabet
        self.symbols: Symbols = np.concatenate((*pieces, np.full(PADDING, SPACE, np.uint8)))
        # Not `cached_property`, which in Python 3.11 makes threads wait for each other.
        self._layout: _Layout | None = None
        self._identities: Indices | None = None
        self._characters: Sequences | None = None
        self._distinct: tuple[Indices, list[str]] | None = None

    @classmethod
    def split(cls, symbols: Symbols, alphabet: Alphabet) -> "Words":
        """The words in symbols that have an END before, between and after the texts. Some may be DELETED."""
        return cls(alphabet, _without_deleted(symbols))

    def __add__(self, other: "Words") -> "Words":
        """These texts and then the other's, which must share the alphabet."""
        return Words(self.alphabet, [self.symbols[:-PADDING], other.symbols[1:-PADDING]])

    @property
    def starts(self) -> Indices:
        """Where each word starts in `symbols`."""
        return self._laid_out().starts

    @property
    def lengths(self) -> Indices:
        """The length of each word."""
        return self._laid_out().lengths

    @property
    def firsts(self) -> Indices:
        """The number of each text's first word."""
        return self._laid_out().firsts

    @property
    def counts(self) -> Indices:
        """How many words each text has."""
        return self._laid_out().counts

    def _laid_out(self) -> _Layout:
        if self._layout is None:
            letters = self.symbols > SPACE
            edges = (letters[1:] != letters[:-1]).nonzero()[0]  # just before each word, and then its last letter
            starts = edges[::2] + 1
            bounds = starts.searchsorted((self.symbols == END).nonzero()[0])
            self._layout = _Layout(starts, edges[1::2] - edges[::2], bounds[:-1], bounds[1:] - bounds[:-1])
        return self._layout

    def only(self, chosen: Flags) -> "Words":
        """Some of the texts, given a flag for each."""
        texts = compress(self.characters().strings(), chosen.tobytes())
        return Words(self.alphabet, [code_points(chr(END).join(["", *texts, ""])).astype(self.symbols.dtype)])

    def rewritten(self, flagged: Flags, rewrite: Callable[[str], str]) -> "Words":
        """The texts with each run of flagged words rewritten. A run stays within its text."""
        follows = np.zeros(len(flagged) + 1, bool)
        follows[1:-1] = flagged[:-1] & flagged[1:]
        follows[self.firsts] = False
        first, last = (flagged & ~follows[:-1]).nonzero()[0], (flagged & ~follows[1:]).nonzero()[0]
        starts = self.starts[first]
        runs = Sequences(self.symbols, starts, self.starts[last] + self.lengths[last] - starts)
        which, written = distinct_texts(runs, self.alphabet.decode)
        patches = Patches(starts, runs.lengths, which, list(map(rewrite, written)))
        return Words.split(patches.applied(self.symbols[:-PADDING].copy(), self.alphabet), self.alphabet)

    def as_bytes(self) -> Symbols:
        """The lowest byte of each symbol, which is the whole of it in all but a few words."""
        return self.symbols.astype(np.uint8, copy=False)

    def keys(self) -> Keys:
        """The first eight of each word's bytes, as one number."""
        return leading_bytes(self.as_bytes(), self.starts, self.lengths)

    def holding(self, chosen: Flags) -> Indices:
        """The words that hold a chosen symbol, in order. `chosen` has a flag for each symbol, set only in words."""
        before_runs = (chosen[1:] > chosen[:-1]).nonzero()[0]
        words = self.starts.searchsorted(before_runs + 1, side="right") - 1
        return words[first_of_each(words)]

    def _identify(self) -> Indices:
        """An identity for each word. Most words are their own key; the long and the wide are identified apart."""
        if self._identities is None:
            narrow = self.as_bytes()
            identities = identify_keys(leading_bytes(narrow, self.starts, self.lengths))
            others = [(narrow, (self.lengths > KEY_BYTES).nonzero()[0])]
            if narrow is not self.symbols:
                others.append((self.symbols, self.holding(self.symbols > LAST_BYTE)))
            for symbols, words in others:
                spans = Sequences(symbols, self.starts[words], self.lengths[words])
                identities[words] = identify_spans(spans) + (identities.max(initial=0) + 1)
            self._identities = identities
        return self._identities

    def distinct(self) -> tuple[Indices, list[str]]:
        """A number for each word, and the vocabulary that those numbers index, in no particular order.

        Two words share a number exactly when they are equal.
        """
        if self._distinct is None:
            numbers, examples = dense(self._identify())
            spelled = Sequences(self.symbols, self.starts[examples], self.lengths[examples] + 1).packed().values
            self._distinct = numbers, self.alphabet.decode(np.maximum(spelled, SPACE)).split(" ")[:-1]
        return self._distinct

    def identities(self) -> Sequences:
        """Each text with a code point for each word. Within a pair, two are equal exactly where the words are."""
        identities = self._identify()
        if identities.max(initial=0) >= _LABELS:
            identities = self._within_pairs(identities)
        labels = identities.astype(np.uint32)
        labels += _FIRST_LABEL
        return Sequences(labels, self.firsts, self.counts)

    def _within_pairs(self, identities: Indices) -> Indices:
        """Number each pair's words from zero, for a batch that has more identities than there are code points."""
        pairs = np.arange(len(self.firsts), dtype=np.int64) % (len(self.firsts) // 2)
        floors = pairs.repeat(self.counts) * (int(identities.max()) + 1)
        distinct, ranks = np.unique(floors + identities, return_inverse=True)
        within: Indices = ranks - distinct.searchsorted(floors)
        return within

    def characters(self, spaces: Flags | None = None) -> Sequences:
        """Each text's symbols, with one space after each word but the last, or after the words marked in `spaces`."""
        if spaces is not None:
            return self._spaced(spaces)
        if self._characters is None:
            letters = self.symbols > SPACE
            keep = letters | (self.symbols == END)
            keep[1:] |= letters[:-1]
            values = self.symbols[keep]
            ends = (values == END).nonzero()[0]
            starts, stops = ends[:-1] + 1, ends[1:]
            self._characters = Sequences(values, starts, stops - starts - (values[stops - 1] == SPACE))
        return self._characters

    def _spaced(self, spaces: Flags) -> Sequences:
        """The values are every word, and a SPACE after each marked one, with nothing else between the texts."""
        keep = self.symbols > SPACE
        keep[(self.starts + self.lengths)[spaces]] = True
        offsets = np.concatenate(([0], (self.lengths + spaces).cumsum()))
        following = self.firsts + self.counts
        ends_in_space = np.append(spaces, False)[following - 1] & (self.counts > 0)
        starts = offsets[self.firsts]
        return Sequences(np.maximum(self.symbols[keep], SPACE), starts, offsets[following] - starts - ends_in_space)

    def texts(self, spaces: Flags | None = None) -> list[str]:
        """Each text as a string, with the spaces that `characters` gives it."""
        characters = self.characters(spaces)
        return characters.cut(self.alphabet.decode(characters.values))

    def between_digits(self) -> Flags:
        """For each word, whether it ends in a digit and the next word starts with one."""
        ends = _IS_DIGIT.take(self.symbols[self.starts + self.lengths - 1], mode="clip")
        ends[:-1] &= _IS_DIGIT.take(self.symbols[self.starts[1:]], mode="clip")
        ends[-1:] = False
        return ends


def _without_deleted(symbols: Symbols) -> list[Symbols]:
    """The symbols that stay, in pieces.

    Indexing by a mask copies a run at a time, which is quickest where few are deleted. `compress` takes the same time
    for any pattern, and so is several times quicker on vocalised text. It needs an index for each, so goes in blocks.
    """
    kept = symbols != DELETED
    deleted = len(symbols) - np.count_nonzero(kept)
    if deleted < len(symbols) // 25:
        return [symbols[kept] if deleted else symbols]
    return [symbols[at : at + _BLOCK].compress(kept[at : at + _BLOCK]) for at in range(0, len(symbols), _BLOCK)]
