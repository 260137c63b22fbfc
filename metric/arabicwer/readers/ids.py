"""Telling utterance ids from words, where a file does not say which it holds."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import repeat

PADDING = " \t\n\xa0\u061c\u200b\u200e\u200f\u202a\u202b\u202c\ufeff"
"""Spaces, and the invisible marks that right-to-left editors and joined files leave around a value."""
ARABIC = re.compile("[\u0621-\u064a\u0671-\u06d3\ufb50-\ufdff\ufe70-\ufefc]")
DIGITS = re.compile(r"\d+")

_NUMBER = re.compile(r"(\d{1,18})[.):-]?")
_QUANTITY = re.compile(r"[-+$]?\d+(?:[.,:\u066b\u066c]\d+)*%?")
_NO_WORD = re.compile(
    r"""
      \d_ | _\d | [A-Za-z]\W?\d{4} | [A-Za-z]\W?0\d | \d-\d+-\d{3}
    | \.(?:wav|flac|mp3|mp4|m4a|ogg|opus|sph|webm)$
    | ^(?:utt|utterance|seg|segment|spk|id|u|sample|sent|clip|audio|file|rec)[-.]?\d
    | ^(?:utt|seg|spk)(?:[-_]|(?-i:[A-Z][a-z]*$))
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Likeness(IntEnum):
    WORDS = 0
    DOUBTFUL = 1
    IDS = 2


def trimmed(values: Sequence[str]) -> list[str]:
    return list(map(str.strip, values, repeat(PADDING)))


def likeness(tokens: Sequence[str]) -> Likeness:
    """Judge a token from each of a file's first utterances."""
    count, distinct = len(tokens), len(set(tokens))
    if not tokens or any(len(token) > 500 for token in tokens):
        return Likeness.WORDS
    certain = sum(" " not in token and bool(_NO_WORD.search(token)) for token in tokens)
    if certain == count:
        return Likeness.IDS
    if 2 * certain >= count:
        return Likeness.DOUBTFUL
    if count == 1:
        return Likeness.DOUBTFUL if re.fullmatch(r"[0a-z]\d+", tokens[0]) else Likeness.WORDS
    if 2 * distinct <= count or any(" " in token for token in tokens):
        return Likeness.WORDS
    if _is_series(tokens):
        return Likeness.IDS
    marked = sum("_" in token or bool(DIGITS.search(token)) for token in tokens)
    return Likeness.DOUBTFUL if marked > 0.7 * count else Likeness.WORDS


def _is_series(tokens: Sequence[str]) -> bool:
    """Whether the tokens are counted off (1 2 3, 007 012, a1 a2), or are too many to contain digits by chance."""
    numbers = [match[1] for match in map(_NUMBER.fullmatch, tokens) if match]
    if len(numbers) == len(tokens):
        values = set(map(int, numbers))
        padded = len(set(map(len, numbers))) == 1 and any(len(n) > 1 and int(n[0]) == 0 for n in numbers)
        return padded or (max(values) - min(values) < len(values) and (min(values) <= 1 or len(values) >= 5))
    if not all(map(DIGITS.search, tokens)) or all(map(_QUANTITY.fullmatch, tokens)):
        return False
    stems = {DIGITS.sub("0", token) for token in tokens}
    return (len(stems) == 1 and tokens[0][-1].isdigit()) or (len(tokens) >= 20 and len(set(tokens)) == len(tokens))
