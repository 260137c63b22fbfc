"""How alike two transcripts are, whatever their marks, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Sequence

_READ_CHARACTERS = 600
_NOT_LETTER = r"<[^<>\s]+>|[\W_\u0640]"


def letters(text: str) -> str:
    """The letters and digits at the start of a text."""
    return re.sub(_NOT_LETTER, "", unicodedata.normalize("NFKD", text[:_READ_CHARACTERS]))


def resemblance(first: str, second: str) -> float:
    """Dice's coefficient on the trigrams of letters, from 0 to 1.

    >>> resemblance("وَصَلَ القطار", "وصل القطار."), resemblance("وصل القطار", "نعم")
    (1.0, 0.0)
    """
    first, second = letters(first), letters(second)
    left, right = ({text[at : at + 3] for at in range(len(text) - 2)} or {text} for text in (first, second))
    return 2 * len(left & right) / (len(left) + len(right)) if first and second else 0.0


def mean_resemblance(first: Sequence[str], second: Sequence[str]) -> float:
    """Over the rows that have text on both sides. It is 0 if there are none."""
    rows = [resemblance(*texts) for texts in zip(first, second, strict=True) if all(texts)]
    return sum(rows) / max(len(rows), 1)
