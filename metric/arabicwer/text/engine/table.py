"""Apply a run of character steps through one table of their images, and through the steps only where it must."""

import codecs

import numpy as np

from arabicwer.sequences import Symbols, code_points
from arabicwer.text import unicode
from arabicwer.text.alphabet import COMMON_SYMBOLS, DECODING, DELETED, ENCODING, END, FIRST_MARK, LAST_BYTE, Alphabet
from arabicwer.text.engine.character_map import CharacterMap, Lookup
from arabicwer.text.engine.context import StepsInContext
from arabicwer.text.identity import PADDING, distinct_characters
from arabicwer.text.steps import Step, Translation
from arabicwer.text.words import Patches, Words

_UNRESOLVED = LAST_BYTE
"""Stands for an image that is not one common character, or for the lack of an image."""
_NO_IMAGE = "\uffff"
"""Stands for the lack of an image in a string. A text that really holds it just takes the slowest route."""


class Batch:
    """Texts joined into one array, so that one call of NumPy works on them all.

    Attributes:
        texts: The texts.
        points: Their code points, with a place before, between and after the texts, and then some padding.
        ends: Where those places are.
    """

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.points = code_points("\0".join(["", *texts, " " * PADDING]))
        self.ends = (self.points == 0).nonzero()[0]
        if len(self.ends) != len(texts) + 1:  # some text holds U+0000 itself
            self.ends = np.cumsum([0, *(len(text) + 1 for text in texts)])


class SymbolTable:
    """The images of a run of steps, in three forms: for arrays, for strings and for bytes."""

    def __init__(self, steps: list[Step]) -> None:
        self._images = CharacterMap(steps)
        self._context = StepsInContext(steps, self._images)
        self._symbols = Lookup(lambda char: _symbol(self._images.of(char)))
        self._translation = Translation(self._translated)
        self._bytes, self._deleted = bytearray([_UNRESOLVED] * 256), b""

    def words(self, text: str) -> list[str]:
        """Normalise one text: as bytes if it is all common characters, else by their images where they have them."""
        try:
            symbols = codecs.charmap_encode(text, "strict", ENCODING)[0].translate(self._bytes, self._deleted)
            return codecs.charmap_decode(symbols, "strict", DECODING)[0].split()
        except UnicodeError:
            known = len(self._translation)
            translated = text.translate(self._translation)
            if len(self._translation) > known:
                self._learn_bytes(text)
            return unicode.split(self._in_context(text) if _NO_IMAGE in translated else translated)

    def _in_context(self, text: str) -> str:
        """Run the steps on the words that need them. Where marks stay, too many do for that to save time."""
        if self._images.keeps_marks or not self._context.word_by_word:
            return self._context.stepwise(text)
        words = ((word, word.translate(self._translation)) for word in text.split(" "))
        return " ".join([self._context.stepwise(word) if _NO_IMAGE in image else image for word, image in words])

    def _translated(self, char: str) -> str:
        image = self._images.in_any_order(char)
        return _NO_IMAGE if image is None else image

    def _learn_bytes(self, text: str) -> None:
        for char in COMMON_SYMBOLS.keys() & text:
            symbol, source = _symbol(self._images.in_any_order(char)), COMMON_SYMBOLS[char]
            if symbol != DELETED:
                self._bytes[source] = symbol
            elif source not in self._deleted:
                self._deleted += bytes([source])

    def encode(self, batch: Batch, alphabet: Alphabet) -> Words:
        """Normalise many texts."""
        symbols = self._symbols(batch.points[: batch.ends[-1] + 1])
        symbols[batch.ends] = END
        patches = self._patches(symbols, batch.points)
        if patches:
            symbols = patches.applied(symbols, alphabet)
        return Words.split(symbols, alphabet)

    def _patches(self, symbols: Symbols, points: Symbols) -> Patches | None:
        """Patches for characters that are uncommon, become several, have no image, or may be marks out of order."""
        doubtful = symbols == _UNRESOLVED
        if self._images.keeps_marks:
            # Common marks have the highest symbols, in canonical order. A deleted character may hide a mark.
            before, marks = symbols[:-1], symbols[1:]
            doubtful[1:] |= (marks >= FIRST_MARK) & ((before > marks) | (before == DELETED))
        places = doubtful.nonzero()[0]
        if not len(places):
            return None
        which, characters = distinct_characters(points[places])
        images = list(map(self._images.in_any_order, characters))
        patches = Patches(places, np.ones_like(places), which, [image or "" for image in images])
        if None not in images:
            return patches
        lacking = np.array([image is None for image in images])[which]
        return self._context.around(places[lacking], points, symbols, patches.where(~lacking))


def _symbol(image: str | None) -> int:
    if image is None:
        return _UNRESOLVED
    return COMMON_SYMBOLS.get(image, _UNRESOLVED) if image else DELETED
