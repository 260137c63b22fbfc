"""Small numbers for characters, called symbols. With one byte a symbol, a word of up to eight is its own 64-bit key."""

import codecs

import numpy as np

from arabicwer.sequences import Symbols, as_string, code_points
from arabicwer.text.identity import distinct_characters
from arabicwer.text.unicode import WHITE_SPACE

END, SPACE, DELETED = 0, 1, 2
"""The special symbols: the end of a text, any white space, and a place whose character has been deleted."""
LAST_BYTE = 255


def _span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


COMMON_MARKS = _span(0x064B, 0x0652) + "\N{ARABIC LETTER SUPERSCRIPT ALEF}"
"""The marks of vocalised text, in order of combining class. They come last among the common characters."""
_QURANIC_SIGNS = _span(0x0653, 0x0654) + _span(0x06D6, 0x06DB) + _span(0x06DF, 0x06E2) + "\u06e5\u06e6\u06ed"
COMMON = (
    "\0 \n"  # these hold the places of the special symbols
    + _span(0x21, 0x7E)  # ASCII
    + _span(0x0621, 0x063A)  # Arabic letters
    + _span(0x0640, 0x064A)
    + _span(0x0660, 0x066C)  # Arabic digits and their separators
    + _span(0x06F0, 0x06F9)  # Urdu digits
    + "،؛؟۔ٱٹپچڈڑژڤکگںھہۂۃیےۓ«»“”‘’…–—àçèé"
    + _QURANIC_SIGNS
    + COMMON_MARKS
)
"""The characters that have the same symbol in every batch."""
COMMON_SYMBOLS = {char: symbol for symbol, char in enumerate(COMMON) if symbol not in (END, DELETED)}
FIRST_MARK = COMMON_SYMBOLS[COMMON_MARKS[0]]

DECODING = COMMON.ljust(LAST_BYTE + 1, "\ufffe")
ENCODING = codecs.charmap_build(DECODING)
"""The common characters as a codec, for `codecs.charmap_decode` and `codecs.charmap_encode`."""

_BY_CODE_POINT: Symbols = np.full(WHITE_SPACE.edges[-1] + 1, LAST_BYTE, np.uint8)
_BY_CODE_POINT[[point for span in WHITE_SPACE.spans for point in range(*span)]] = SPACE
_BY_CODE_POINT[list(map(ord, COMMON_SYMBOLS))] = list(COMMON_SYMBOLS.values())


class Alphabet:
    """The common characters, and whatever others one batch of texts turns out to need."""

    def __init__(self) -> None:
        self._uncommon: dict[str, int] = {}

    def encode(self, text: str) -> Symbols:
        """A symbol for each character, in the narrowest type that holds them. White space becomes SPACE."""
        points = code_points(text)
        symbols = _BY_CODE_POINT.take(points, mode="clip")
        places = (symbols == LAST_BYTE).nonzero()[0]
        if len(places):
            which, characters = distinct_characters(points[places])
            numbers = [self._uncommon.setdefault(char, len(COMMON) + len(self._uncommon)) for char in characters]
            symbols = symbols.astype(np.min_scalar_type(max(numbers)))
            symbols[places] = np.array(numbers)[which]
        return symbols

    def decode(self, symbols: Symbols) -> str:
        """The text that has these symbols."""
        characters = COMMON + "".join(self._uncommon)
        return as_string(code_points(characters).take(symbols))
