"""A run of character steps fused into one table, which is derived from the steps' own images."""

import codecs
from functools import cached_property

import numpy as np

from arabicwer.sequences import Indices, Sequences, Symbols, ranges
from arabicwer.text import unicode
from arabicwer.text.alphabet import (
    COMMON,
    COMMON_MARKS,
    COMMON_SYMBOLS,
    DECODING,
    DELETED,
    ENCODING,
    END,
    FIRST_MARK,
    UNRESOLVED,
    Alphabet,
)
from arabicwer.text.steps import Map, Step, UnicodeForm, fuse
from arabicwer.text.words import Words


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

    def words(self, text: str) -> list[str]:
        """Normalise one text, through bytes if it holds only common characters."""
        try:
            symbols = codecs.charmap_encode(text, "strict", ENCODING)[0].translate(*self._byte_table)
            return codecs.charmap_decode(symbols, "strict", DECODING)[0].split()
        except UnicodeError:
            return unicode.split(self._stepwise(text))

    def encode(self, batch: Batch, alphabet: Alphabet) -> Words:
        """Normalise many texts. Only the places that need context go through the steps."""
        symbols = self._looked_up(batch, alphabet)
        if not (kept := symbols != DELETED).all():
            symbols = symbols[kept]
        return Words.split(symbols, alphabet)

    def _looked_up(self, batch: Batch, alphabet: Alphabet) -> Symbols:
        symbols = self._symbols.take(batch.points, mode="wrap")
        symbols[batch.ends] = END
        doubtful = symbols == UNRESOLVED
        if self._keeps_marks:
            before, marks = symbols[:-1], symbols[1:]
            doubtful[1:] |= (marks >= FIRST_MARK) & ((before > marks) | (before == DELETED))
        at = doubtful.nonzero()[0]
        if not len(at):
            return symbols
        # These characters are new, uncommon, out of order, or become several.
        distinct, which = np.unique(batch.points[at], return_inverse=True)
        images = [self._image(chr(point)) for point in distinct.tolist()]
        learned = np.array(list(map(_symbol, images)), np.uint8)
        if (learned[which] != symbols[at]).any():
            self._symbols[distinct] = learned
            return self._looked_up(batch, alphabet)
        spellings = [None if image is None or self._has_kept_marks(image) else image for image in images]
        hard = np.array([spelling is None for spelling in spellings])[which]
        texts = [spelling or "" for spelling in spellings]
        if hard.any():
            starts, stops, numbers, results = self._in_context(batch, at[hard])
            symbols[ranges(starts, stops - starts)] = DELETED
            outside = symbols[at] != DELETED
            at, which = np.append(at[outside], starts), np.append(which[outside], numbers + len(texts))
            texts += results
        return _spliced(symbols, at, which, texts, alphabet)

    def _in_context(self, batch: Batch, at: Indices) -> tuple[Indices, Indices, Indices, list[str]]:
        """Run the steps on the word, or if need be the whole text, around each place; once for equal ones."""
        bounds = batch.ends
        if self._word_by_word:
            breaks = batch.points == ord(" ")
            breaks[bounds] = True
            bounds = breaks.nonzero()[0]
        spans = np.unique(bounds.searchsorted(at))
        starts, stops = bounds[spans - 1] + 1, bounds[spans]
        seen: dict[str, int] = {}
        pieces = Sequences(batch.points, starts, stops - starts).cut(batch.joined)
        numbers = np.array([seen.setdefault(piece, len(seen)) for piece in pieces])
        return starts, stops, numbers, list(map(self._stepwise, seen))

    def _stepwise(self, text: str) -> str:
        for step in self.plain_steps:
            text = step(text)
        return text

    def _has_kept_marks(self, image: str) -> bool:
        return self._keeps_marks and any(char in COMMON_MARKS for char in image)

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
        return np.full(0x110000, UNRESOLVED, np.uint8)

    @cached_property
    def _byte_table(self) -> tuple[bytes, bytes]:
        """The arguments of `bytes.translate` for the common characters. Kept marks are left to the steps."""
        symbols = [_symbol(self._image(char)) for char in COMMON]
        if self._keeps_marks:
            symbols = [UNRESOLVED if symbol >= FIRST_MARK else symbol for symbol in symbols]
        deleted = bytes(source for source, symbol in enumerate(symbols) if symbol == DELETED)
        return bytes(symbols).ljust(256, bytes([UNRESOLVED])), deleted


def _symbol(image: str | None) -> int:
    if image is None:
        return UNRESOLVED
    return COMMON_SYMBOLS.get(image, UNRESOLVED) if image else DELETED


def _spliced(symbols: Symbols, at: Indices, which: Indices, texts: list[str], alphabet: Alphabet) -> Symbols:
    """Write `texts[which[k]]` in the place of the symbol at `at[k]`."""
    spelled = alphabet.encode("".join(texts))
    sizes = np.array(list(map(len, texts)))
    begins, sizes = (sizes.cumsum() - sizes)[which], sizes[which]
    symbols = symbols.astype(spelled.dtype, copy=False)
    symbols[at] = np.where(sizes, np.append(spelled, DELETED)[begins], DELETED)
    extra = np.maximum(sizes - 1, 0)
    return np.insert(symbols, (at + 1).repeat(extra), spelled[ranges(begins + 1, extra)]) if extra.any() else symbols
