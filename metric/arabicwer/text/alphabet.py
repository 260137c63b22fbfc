"""Small numbers for characters. With one byte a symbol, a word of up to eight letters is its own 64-bit key."""

import codecs

import numpy as np

from arabicwer.sequences import Symbols, as_string
from arabicwer.text.unicode import WHITE_SPACE

END, SPACE, DELETED = 0, 1, 2
UNRESOLVED, UNSEEN = 254, 255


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

_COMMON_TABLE: Symbols = np.full(WHITE_SPACE.edges[-1] + 1, UNRESOLVED, np.uint8)
_COMMON_TABLE[[point for span in WHITE_SPACE.spans for point in range(*span)]] = SPACE
_COMMON_TABLE[list(map(ord, COMMON_SYMBOLS))] = list(COMMON_SYMBOLS.values())


class Alphabet:
    """The common characters, and whatever others one batch of texts turns out to need."""

    def __init__(self) -> None:
        self.symbols: dict[str, int] = {}
        self.characters = list(COMMON)

    def encode(self, text: str) -> Symbols:
        """White space becomes SPACE. Symbols are bytes for as long as the alphabet allows."""
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        symbols = _COMMON_TABLE.take(points, mode="clip")
        if len(at := (symbols == UNRESOLVED).nonzero()[0]):
            numbers = [self._symbol(char) for char in map(chr, points[at].tolist())]
            symbols = symbols.astype(np.uint8 if max(numbers) < UNRESOLVED else np.uint32)
            symbols[at] = numbers
        return symbols

    def _symbol(self, char: str) -> int:
        if char not in self.symbols:
            self.symbols[char] = len(self.characters)
            self.characters.append(char)
        return self.symbols[char]

    def decode(self, symbols: Symbols) -> str:
        return as_string(np.array(list(map(ord, self.characters)), np.uint32).take(symbols))
