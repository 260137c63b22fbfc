"""Buckwalter transliteration, turned back into Arabic script."""

import re
from dataclasses import replace
from functools import partial

from arabicwer.align.syntax import holds_alternatives
from arabicwer.readers.options import HYP, REF
from arabicwer.readers.timing import UNSCORED
from arabicwer.readers.transcript import Transcript

_LETTERS = {
    **dict(zip(b"'|>&<}AbptvjHxd*rzs$SDTZEg", range(0x0621, 0x063B), strict=True)),
    **dict(zip(b"_fqklmnhwYyFNKaui~o", range(0x0640, 0x0653), strict=True)),
    **dict(zip(b"`{PJVG", (0x0670, 0x0671, 0x067E, 0x0686, 0x06A4, 0x06AF), strict=True)),
    ord("^"): 0x062B,  # the Arabic Speech Corpus's letter for v
    **dict(zip(b"OWI", (0x0623, 0x0624, 0x0625), strict=True)),  # the XML variant's letters for > & <
}
_TABLE = [_LETTERS.get(code, code) for code in range(128)]
# The MGB corpora mark a word in Latin script with @@LAT, and an unintelligible one as <UNK>.
_VERBATIM = rf"(?:@@LAT|(?=<(?:UNK|unk)>|{UNSCORED}{{braces}}))(\S+)"
_WORDS, _WORDS_AND_BRACES = (re.compile(_VERBATIM.format(braces=more)) for more in ("", r"|(?<!\S)[{}](?!\S)"))


def to_arabic(text: str, *, has_syntax: bool = False) -> str:
    """Braces are letters inside a word. Alone they are kept, where they are or plainly seem to be sclite's syntax.

    >>> to_arabic("{ $y} / @ } @@LATok")
    '{ شيئ / @ } ok'
    """
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    parts = (_WORDS_AND_BRACES if has_syntax or holds_alternatives(text) else _WORDS).split(text)
    parts[::2] = [part.translate(_TABLE) for part in parts[::2]]
    return "".join(parts)


def converted(file: Transcript, *, has_syntax: bool) -> Transcript:
    convert = {REF: partial(to_arabic, has_syntax=has_syntax or file.format in ("trn", "stm")), HYP: partial(to_arabic)}
    texts = {side: {label: column.map(convert[side]) for label, column in file.of(side).items()} for side in convert}
    return replace(file, columns=file.columns | texts)
