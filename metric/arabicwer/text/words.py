"""A batch of normalised texts as arrays: its words, the sequences that get aligned, and ways to rewrite parts of it."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.lazy import lazy
from arabicwer.sequences import Flags, Indices, Sequences, Symbols, code_points, first_of_each, ranges
from arabicwer.text.alphabet import COMMON, DELETED, END, LAST_BYTE, SPACE, Alphabet
from arabicwer.text.identity import KEY_BYTES, PADDING, Keys, dense, identify_keys, identify_spans, leading_bytes

_FIRST_LABEL = 0xE000
MAX_LABELS = 0x110000 - _FIRST_LABEL
"""The code points that stand for words. They lie past the surrogates, which are slow to put in a string."""
_IS_DIGIT = np.array([char.isdecimal() for char in COMMON] + [False])
_BLOCK = 1 << 16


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
        """The `larger` patches, which must be in order, and those of these that do not start inside one."""
        if not len(larger.starts):
            return self
        before = larger.starts.searchsorted(self.starts, side="right") - 1
        kept = self.where((before < 0) | (self.starts >= (larger.starts + larger.lengths)[before]))
        return Patches(
            np.concatenate((kept.starts, larger.starts)),
            np.concatenate((kept.lengths, larger.lengths)),
            np.concatenate((kept.which, larger.which + len(kept.texts))),
            kept.texts + larger.texts,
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

        longer = (self.lengths > 1).nonzero()[0]
        if len(longer):
            rest = self.lengths[longer] - 1
            sources = np.minimum(ranges(begins[longer] + 1, rest), (begins + sizes)[longer].repeat(rest))
            symbols[ranges(self.starts[longer] + 1, rest)] = spelled[sources]
        growing = (sizes > self.lengths).nonzero()[0]
        if len(growing):
            lengths = self.lengths[growing]
            extra = sizes[growing] - lengths
            places = (self.starts[growing] + lengths).repeat(extra)
            return np.insert(symbols, places, spelled[ranges(begins[growing] + lengths, extra)])
        return symbols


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
        return self._layout.starts

    @property
    def lengths(self) -> Indices:
        """The length of each word."""
        return self._layout.lengths

    @property
    def firsts(self) -> Indices:
        """The number of each text's first word."""
        return self._layout.firsts

    @property
    def counts(self) -> Indices:
        """How many words each text has."""
        return self._layout.counts

    @lazy
    def _layout(self) -> _Layout:
        letters = self.symbols > SPACE
        edges = (letters[1:] != letters[:-1]).nonzero()[0]  # just before each word, and then its last letter
        starts = edges[::2] + 1
        bounds = starts.searchsorted((self.symbols == END).nonzero()[0])
        return _Layout(starts, edges[1::2] - edges[::2], bounds[:-1], bounds[1:] - bounds[:-1])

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

    @lazy
    def _identities(self) -> Indices:
        """An identity for each word. Most words are their own key; the long and the wide are identified apart."""
        narrow = self.as_bytes()
        identities = identify_keys(leading_bytes(narrow, self.starts, self.lengths))
        others = [(narrow, (self.lengths > KEY_BYTES).nonzero()[0])]
        if narrow is not self.symbols:
            others.append((self.symbols, self.holding(self.symbols > LAST_BYTE)))
        for symbols, words in others:
            spans = Sequences(symbols, self.starts[words], self.lengths[words])
            identities[words] = identify_spans(spans) + (identities.max(initial=0) + 1)
        return identities

    def distinct(self) -> tuple[Indices, list[str]]:
        """A number for each word, and the vocabulary that those numbers index, in no particular order.

        Two words share a number exactly when they are equal.
        """
        return self._distinct

    @lazy
    def _distinct(self) -> tuple[Indices, list[str]]:
        numbers, examples = dense(self._identities)
        spelled = Sequences(self.symbols, self.starts[examples], self.lengths[examples] + 1).packed().values
        return numbers, self.alphabet.decode(np.maximum(spelled, SPACE)).split(" ")[:-1]

    def identities(self) -> Sequences:
        """Each text with a code point for each word. Within a pair, two are equal exactly where the words are."""
        identities = self._identities
        if identities.max(initial=0) >= MAX_LABELS:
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
        return self._with_all_spaces if spaces is None else self._spaced(spaces)

    @lazy
    def _with_all_spaces(self) -> Sequences:
        letters = self.symbols > SPACE
        keep = letters | (self.symbols == END)
        keep[1:] |= letters[:-1]
        values = self.symbols[keep]
        ends = (values == END).nonzero()[0]
        starts, stops = ends[:-1] + 1, ends[1:]
        return Sequences(values, starts, stops - starts - (values[stops - 1] == SPACE))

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


def selected(words: Words, kept: Indices, counts: Indices) -> Words:
    """Texts that are made of the words `kept`, in that order, with `counts` words in each."""
    spelled = Sequences(words.symbols, words.starts[kept], words.lengths[kept] + 1).packed()
    boundaries = np.append(spelled.starts, len(spelled.values))[np.append(0, counts.cumsum())]
    return Words.split(np.insert(np.maximum(spelled.values, SPACE), boundaries, END), words.alphabet)
