"""Apply a run of character steps through one table of their images, and through the steps only where it must."""

import codecs
from functools import cached_property

import numpy as np

from arabicwer.sequences import Indices, Sequences, Symbols
from arabicwer.text import unicode
from arabicwer.text.alphabet import (
    COMMON_SYMBOLS,
    DECODING,
    DELETED,
    ENCODING,
    END,
    FIRST_MARK,
    UNRESOLVED,
    UNSEEN,
    Alphabet,
)
from arabicwer.text.images import Images
from arabicwer.text.patches import Patches
from arabicwer.text.steps import Step, Translation, fuse
from arabicwer.text.words import Words

_BLOCK = 1 << 16
_NEEDS_STEPS = "\uffff"


class Batch:
    """Texts joined into one array of code points, with a place for an END before, between and after them."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.joined = "\0".join(["", *texts, ""])
        self.points = np.frombuffer(self.joined.encode("utf-32", "surrogatepass"), np.uint32)[1:]
        self.ends = (self.points == 0).nonzero()[0]
        if len(self.ends) != len(texts) + 1:
            self.ends = np.cumsum([0, *(len(text) + 1 for text in texts)])


class Table:
    def __init__(self, steps: list[Step]) -> None:
        self.steps, self.images = fuse(steps), Images(steps)
        # Three views of the images, each filled in as characters are met: for strings, for bytes and for arrays.
        self._translation = Translation(self._translated)
        self._bytes, self._deleted = bytearray([UNRESOLVED] * 256), b""

    def words(self, text: str) -> list[str]:
        """Normalise one text, by the quickest of three routes that can take it."""
        try:
            symbols = codecs.charmap_encode(text, "strict", ENCODING)[0].translate(self._bytes, self._deleted)
            return codecs.charmap_decode(symbols, "strict", DECODING)[0].split()
        except UnicodeError:
            known = len(self._translation)
            translated = text.translate(self._translation)
            if len(self._translation) > known:
                self._learn_bytes(text)
            return unicode.split(self._stepwise(text) if _NEEDS_STEPS in translated else translated)

    def _translated(self, char: str) -> str:
        image = self.images.in_any_order(char)
        return _NEEDS_STEPS if image is None else image

    def _learn_bytes(self, text: str) -> None:
        for char in COMMON_SYMBOLS.keys() & text:
            symbol, source = _symbol(self.images.in_any_order(char)), COMMON_SYMBOLS[char]
            if symbol != DELETED:
                self._bytes[source] = symbol
            elif source not in self._deleted:
                self._deleted += bytes([source])

    def encode(self, batch: Batch, alphabet: Alphabet) -> Words:
        """Normalise many texts. Only the places that need context go through the steps."""
        symbols = self._looked_up(batch.points)
        symbols[batch.ends] = END
        return Words.split(self._resolved(symbols, batch, alphabet), alphabet)

    def _looked_up(self, points: Symbols) -> Symbols:
        """In blocks that fit the processor's cache."""
        symbols = np.empty(len(points), np.uint8)
        for start in range(0, len(points), _BLOCK):
            block, found = points[start : start + _BLOCK], symbols[start : start + _BLOCK]
            if self._symbols.take(block, out=found, mode="wrap").max() == UNSEEN:
                new = np.unique(block[found == UNSEEN])
                self._symbols[new] = [_symbol(self.images.of(chr(point))) for point in new.tolist()]
                self._symbols.take(block, out=found, mode="wrap")
        return symbols

    def _resolved(self, symbols: Symbols, batch: Batch, alphabet: Alphabet) -> Symbols:
        """Deal with characters that are uncommon, become several, need context, or are marks out of order."""
        doubtful = symbols == UNRESOLVED
        if self.images.keeps_marks:
            before, marks = symbols[:-1], symbols[1:]
            doubtful[1:] |= (marks >= FIRST_MARK) & ((before > marks) | (before == DELETED))
        at = doubtful.nonzero()[0]
        if not len(at):
            return symbols
        distinct, which = np.unique(batch.points[at], return_inverse=True)
        spellings = [self.images.in_any_order(chr(point)) for point in distinct.tolist()]
        hard = np.array([spelling is None for spelling in spellings])[which]
        patches = Patches(at, np.ones_like(at), which, [spelling or "" for spelling in spellings])
        if hard.any():
            in_context = self._in_context(batch, at[hard])
            patches = patches.outside(in_context).beside(in_context)
        return patches.applied(symbols, alphabet)

    def _in_context(self, batch: Batch, at: Indices) -> Patches:
        """Run the steps on the word, or if need be the whole text, around each place."""
        bounds = batch.ends
        if self.images.word_by_word:
            breaks = batch.points == ord(" ")
            breaks[bounds] = True
            bounds = breaks.nonzero()[0]
        spans = np.unique(bounds.searchsorted(at))
        starts = bounds[spans - 1] + 1
        places = Sequences(batch.points, starts, bounds[spans] - starts)
        return Patches.of(starts, places.lengths, places.cut(batch.joined), self._stepwise)

    def _stepwise(self, text: str) -> str:
        for step in self.steps:
            text = step(text)
        return text

    @cached_property
    def _symbols(self) -> Symbols:
        return np.full(0x110000, UNSEEN, np.uint8)


def _symbol(image: str | None) -> int:
    if image is None:
        return UNRESOLVED
    return COMMON_SYMBOLS.get(image, UNRESOLVED) if image else DELETED
