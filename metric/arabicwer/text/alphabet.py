"""Small numbers for characters. With one byte a symbol, a word of up to eight letters is its own 64-bit key."""

import codecs

import numpy as np

from arabicwer.sequences import Symbols, as_string

END, SPACE, DELETED = 0, 1, 2
UNRESOLVED = 255


def _span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


COMMON_MARKS = _span(0x064B, 0x0652) + "\N{ARABIC LETTER SUPERSCRIPT ALEF}"
"""In order of combining class, and last among the common characters."""
COMMON = (
    "\0 \n"
    + _span(0x21, 0x7E)
    + _span(0x0621, 0x063A)
    + _span(0x0640, 0x064A)
    + _span(0x0660, 0x066C)
    + _span(0x06F0, 0x06F9)
    + "،؛؟۔ٱٹپچڈڑژڤکگںھہۂۃیےۓ«»“”‘’…–—àçèé"
    + COMMON_MARKS
)
"""The characters that have the same symbol in every batch. The first three hold the places of the special symbols."""
COMMON_SYMBOLS = {char: symbol for symbol, char in enumerate(COMMON) if symbol not in (END, DELETED)}
FIRST_MARK = COMMON_SYMBOLS[COMMON_MARKS[0]]

DECODING = COMMON.ljust(256, "\ufffe")
ENCODING = codecs.charmap_build(DECODING)


class Alphabet:
    """The common characters, and whatever others one batch of texts turns out to need."""

    def __init__(self) -> None:
        self.symbols = dict(COMMON_SYMBOLS)
        self.characters = list(COMMON)

    @property
    def dtype(self) -> type[np.unsignedinteger]:
        return np.uint8 if len(self.characters) <= UNRESOLVED else np.uint32

    def encode(self, text: str) -> list[int]:
        for char in text:
            if char not in self.symbols:
                self.symbols[char] = len(self.characters)
                self.characters.append(char)
        return [self.symbols[char] for char in text]

    def decode(self, symbols: Symbols) -> str:
        return as_string(np.array(list(map(ord, self.characters)), np.uint32).take(symbols))
