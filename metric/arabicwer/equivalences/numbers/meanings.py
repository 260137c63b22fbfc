"""What the readers of this package give back."""

from collections.abc import Hashable
from fractions import Fraction
from typing import NamedTuple

Value = int | Fraction

KINDS = (
    "numbers",
    "decimals",
    "signs",
    "ordinals",
    "fractions",
    "digit_sequences",
    "ranges",
    "percent",
    "units",
    "currencies",
    "dates",
    "times",
)
"""The names of the rules. Where a match needs several, it is named after the last of them."""
NEED_DIGITS = frozenset(["ordinals", "digit_sequences", "ranges", "dates", "times"])
"""The kinds whose readings are sure only in digits. A pair without digits is spared them."""


class Amount(NamedTuple):
    """A value that ends before token `end`. For `kind` and `sure`, see `Reading`."""

    value: Value
    end: int
    kind: str = "numbers"
    sure: bool = True


class Reading(NamedTuple):
    """The tokens from `start` up to `end` can have this `meaning`.

    Attributes:
        kind: The rule that reads them so.
        sure: Two readings match only if one of them is sure. Words that a numeral merely can stand for are not:
            الخامس and الخامسة may both be written 5, but are not each other.
        keeps_article: False if a numeral would be written without the article that the first word has.
    """

    start: int
    end: int
    meaning: Hashable
    kind: str
    sure: bool = True
    keeps_article: bool = True
