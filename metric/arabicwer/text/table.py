"""A run of character steps fused into one table, which is derived from the steps' own images."""

import codecs
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices, Symbols, ranges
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
        self.points = np.frombuffer(" ".join(["", *texts, ""]).encode("utf-32", "surrogatepass"), np.uint32)[1:]
        self.ends = np.zeros(len(texts) + 1, np.intp)
        np.cumsum(np.fromiter(map(len, texts), np.intp, len(texts)) + 1, out=self.ends[1:])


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
        """Normalise many texts. Those that need context go through the steps, and the rest through the table."""
        symbols = self._symbols.take(batch.points, mode="wrap")
        symbols[batch.ends] = END
        hard: list[Indices] = []
        if symbols.max() == UNRESOLVED:
            symbols, positions = self._resolve(symbols, batch.points, alphabet)
            hard.append(batch.ends.searchsorted(positions) - 1)
        if not (kept := symbols != DELETED).all():
            symbols = symbols[kept]
        if self._keeps_marks:
            misordered = (symbols[:-1] > symbols[1:]) & (symbols[1:] >= FIRST_MARK)
            hard.append((symbols == END).nonzero()[0].searchsorted(misordered.nonzero()[0]) - 1)
        words = Words.split(symbols, alphabet)
        if not any(map(len, hard)):
            return words
        rows = np.bincount(np.concatenate(hard)).nonzero()[0]
        return rewrite(words, rows, [self._stepwise(batch.texts[row]) for row in rows.tolist()])

    def _stepwise(self, text: str) -> str:
        for step in self.plain_steps:
            text = step(text)
        return text

    def _resolve(self, symbols: Symbols, points: NDArray[np.uint32], alphabet: Alphabet) -> tuple[Symbols, Indices]:
        """Fill in the characters that are new, uncommon or that expand. Return the places that need context."""
        at = (symbols == UNRESOLVED).nonzero()[0]
        distinct, which = np.unique(points[at], return_inverse=True)
        images = [self._image(chr(point)) for point in distinct.tolist()]
        self._symbols[distinct] = list(map(_symbol, images))
        spellings = [alphabet.encode(image) if image else [DELETED] for image in images]
        sizes = np.array(list(map(len, spellings)))
        spelled = np.array([symbol for spelling in spellings for symbol in spelling], alphabet.dtype)
        begins, extra = (sizes.cumsum() - sizes)[which], sizes[which] - 1
        symbols = symbols.astype(alphabet.dtype, copy=False)
        symbols[at] = spelled[begins]
        if extra.any():
            symbols = np.insert(symbols, (at + 1).repeat(extra), spelled[ranges(begins + 1, extra)])
        return symbols, at[np.array([image is None for image in images])[which]]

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
        """Whether a common mark outlives a Unicode form. If none does, marks that become spaces need no order."""
        forms = [at for at, step in enumerate(self.steps) if isinstance(step, UnicodeForm)]
        for first in forms:
            marks = COMMON_MARKS
            for step in self.steps[first:]:
                marks = "".join(mark for mark in marks if step.image(mark) == mark)
            if marks:
                return True
        return False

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


_UNCHANGED = Table([])


def rewrite(words: Words, rows: Indices, texts: list[str]) -> Words:
    """Put already normalised texts in the place of some rows."""
    return words.replacing(rows, _UNCHANGED.encode(Batch(texts), words.alphabet))
