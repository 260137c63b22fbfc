"""The signs and the marks of the syntax, and a quick test for text that holds alternatives."""

import re
from enum import IntEnum, IntFlag

from arabicwer.text import unicode


class Kind(IntEnum):
    """What an item is. The signs are in the order of `SIGNS`."""

    WORDS = 0
    OPEN = 1
    BAR = 2
    CLOSE = 3
    NOTHING = 4


class Mark(IntFlag):
    """What is written on a single word."""

    OPTIONAL = 1
    BEGINNING = 2
    ENDING = 4


SIGNS = "{/}@"

_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_DIRECTED_SIGN = rf"(?<!\S)[{_DIRECTION_MARKS}]*+([{SIGNS}])[{_DIRECTION_MARKS}]*+(?!\S)"


def with_bare_signs(text: str) -> str:
    """Turn into spaces the invisible marks that editors put around a sign in right-to-left text."""
    if any(mark in text for mark in _DIRECTION_MARKS):
        return re.sub(_DIRECTED_SIGN, lambda sign: sign[1].ljust(len(sign[0])), text)
    return text


def holds_alternatives(text: str) -> bool:
    """Whether a text has the tokens `{`, `/` and `}` in that order, as speech never does.

    >>> holds_alternatives("a { b / c }"), holds_alternatives("{ music } 1 / 2"), holds_alternatives("{bn / $y}")
    (True, False, False)
    """
    if "{" not in text or "/" not in text:
        return False
    tokens = iter(unicode.split(with_bare_signs(text)))
    return all(sign in tokens for sign in "{/}")


def first_with_alternatives(texts: list[str]) -> int | None:
    """The first text that `holds_alternatives`. Ordinary text costs one join and one search for a character."""
    joined = "".join(texts)
    if "{" not in joined or "/" not in joined:
        return None
    return next((row for row, text in enumerate(texts) if holds_alternatives(text)), None)
