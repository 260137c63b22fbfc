"""A run of character steps fused into one table, which is derived from the steps' own images."""

import codecs
from functools import cached_property

import numpy as np

from arabicwer.sequences import Indices, Sequences, Symbols
from arabicwer.text import unicode
from arabicwer.text.alphabet import (
    COMMON_MARKS,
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
from arabicwer.text.patches import Patches
from arabicwer.text.steps import Map, Step, Translation, UnicodeForm, fuse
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
        self.plain_steps = fuse(steps)
        self.steps = fuse([*steps, Map.onto(unicode.WHITE_SPACE, " ")])
        self._images: dict[tuple[str, int], str | None] = {}
        # Three views of the images, each filled in as characters are met: for strings, for bytes and for arrays.
        self._translation = Translation(lambda c: _NEEDS_STEPS if (image := self._in_any_order(c)) is None else image)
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

    def _learn_bytes(self, text: str) -> None:
        for char in COMMON_SYMBOLS.keys() & text:
            symbol, source = _symbol(self._in_any_order(char)), COMMON_SYMBOLS[char]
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
                self._symbols[new] = [_symbol(self._image(chr(point))) for point in new.tolist()]
                self._symbols.take(block, out=found, mode="wrap")
        return symbols

    def _resolved(self, symbols: Symbols, batch: Batch, alphabet: Alphabet) -> Symbols:
        """Deal with characters that are uncommon, become several, need context, or are marks out of order."""
        doubtful = symbols == UNRESOLVED
        if self._keeps_marks:
            before, marks = symbols[:-1], symbols[1:]
            doubtful[1:] |= (marks >= FIRST_MARK) & ((before > marks) | (before == DELETED))
        at = doubtful.nonzero()[0]
        if not len(at):
            return symbols
        distinct, which = np.unique(batch.points[at], return_inverse=True)
        spellings = [self._in_any_order(chr(point)) for point in distinct.tolist()]
        hard = np.array([spelling is None for spelling in spellings])[which]
        patches = Patches(at, np.ones_like(at), which, [spelling or "" for spelling in spellings])
        if hard.any():
            in_context = self._in_context(batch, at[hard])
            patches = patches.outside(in_context).beside(in_context)
        return patches.applied(symbols, alphabet)

    def _in_context(self, batch: Batch, at: Indices) -> Patches:
        """Run the steps on the word, or if need be the whole text, around each place."""
        bounds = batch.ends
        if self._word_by_word:
            breaks = batch.points == ord(" ")
            breaks[bounds] = True
            bounds = breaks.nonzero()[0]
        spans = np.unique(bounds.searchsorted(at))
        starts = bounds[spans - 1] + 1
        places = Sequences(batch.points, starts, bounds[spans] - starts)
        return Patches.of(starts, places.lengths, places.cut(batch.joined), self._stepwise)

    def _stepwise(self, text: str) -> str:
        for step in self.plain_steps:
            text = step(text)
        return text

    def _in_any_order(self, char: str) -> str | None:
        """The image, unless it holds a mark whose place among its neighbours has to be checked."""
        image = self._image(char)
        return None if image and self._keeps_marks and any(part in COMMON_MARKS for part in image) else image

    @cached_property
    def _word_by_word(self) -> bool:
        return all(not step.crosses_spaces and step.image(" ") == " " for step in self.steps)

    def _image(self, char: str, first: int = 0) -> str | None:
        """What the steps from `first` on make of `char`, or None if that depends on its neighbours."""
        if first == len(self.steps):
            return char
        if (char, first) not in self._images:
            self._images[char, first] = self._derive(char, first)
        return self._images[char, first]

    def _derive(self, char: str, first: int) -> str | None:
        step = self.steps[first]
        if (parts := step.image(char)) is None:
            return None
        image = ""
        for part in parts:
            fate = self._image(part, first + 1)
            reordered = isinstance(step, UnicodeForm) and part in unicode.COMBINING_CLASS
            if fate is None or (reordered and not self._order_is_safe(part, fate)):
                return None
            image += fate
        return image

    def _order_is_safe(self, mark: str, fate: str) -> bool:
        """A Unicode form sorts marks. That is harmless if a mark vanishes, or if `encode` can see the disorder."""
        return not fate or (fate == mark and mark in COMMON_MARKS if self._keeps_marks else fate == " ")

    @cached_property
    def _keeps_marks(self) -> bool:
        """Whether common marks are sorted and stay. If none does, marks that become spaces need no order."""
        stay = any(all(step.image(mark) == mark for step in self.steps) for mark in COMMON_MARKS)
        return stay and any(isinstance(step, UnicodeForm) for step in self.steps)

    @cached_property
    def _symbols(self) -> Symbols:
        return np.full(0x110000, UNSEEN, np.uint8)


def _symbol(image: str | None) -> int:
    if image is None:
        return UNRESOLVED
    return COMMON_SYMBOLS.get(image, UNRESOLVED) if image else DELETED
