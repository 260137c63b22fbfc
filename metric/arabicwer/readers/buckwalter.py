"""Buckwalter transliteration, turned back into Arabic script."""

import re

_LETTERS = {
    **dict(zip(b"'|>&<}AbptvjHxd*rzs$SDTZEg", range(0x0621, 0x063B), strict=True)),
    **dict(zip(b"_fqklmnhwYyFNKaui~o", range(0x0640, 0x0653), strict=True)),
    **dict(zip(b"`{PJVG", (0x0670, 0x0671, 0x067E, 0x0686, 0x06A4, 0x06AF), strict=True)),
}
_TABLE = [_LETTERS.get(code, code) for code in range(128)]
# The MGB corpora mark a word in Latin script with @@LAT, and an unintelligible one as <UNK>.
_VERBATIM = re.compile(r"(?:@@LAT|(?=<(?:UNK|unk)>))(\S+)")


def to_arabic(text: str) -> str:
    parts = _VERBATIM.split(text) if "@@LAT" in text or "<UNK>" in text or "<unk>" in text else [text]
    parts[::2] = [part.translate(_TABLE) for part in parts[::2]]
    return "".join(parts)
