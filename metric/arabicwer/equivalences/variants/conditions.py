"""The `conditions` column of the dialect tables: what must be true of the text around a word for a row to apply.

A long vowel more or less is a way of spelling in dialect text, and a mistake in standard Arabic. So the broad rules
apply only near a word that shows the text to be dialect.
"""

from collections.abc import Mapping
from enum import IntFlag, auto
from itertools import product, repeat

import numpy as np

from arabicwer.equivalences import clitics
from arabicwer.equivalences.pairs import Pairs
from arabicwer.sequences import Indices

REACH = 15
"""How many words away a dialect word of the reference still counts as near."""


class Condition(IntFlag):
    """One word of a `conditions` cell."""

    DIALECT = auto()
    """A word of any dialect is near in the reference, or is one of the hypothesis words in question."""
    LEVANTINE = auto()
    GULF = auto()
    MAGHREBI = auto()
    AFTER_AUXILIARY = auto()
    """The word before is an auxiliary, on either side."""
    FIRST = auto()
    """The words begin a text."""
    BEFORE_INDEFINITE = auto()
    """Neither side goes on with the article."""
    EVEN_IF_COMMON = auto()
    """The row also joins two common words. Like those below, this is no demand on the text."""
    ALONE = auto()
    """No letter may change besides."""
    CLITICS = auto()
    """A listed spelling may follow any proclitic, and not only و."""


REGIONS = {"levantine": Condition.LEVANTINE, "gulf": Condition.GULF, "maghrebi": Condition.MAGHREBI}
MARKERS = {"dialect": Condition.DIALECT} | {role: flag | Condition.DIALECT for role, flag in REGIONS.items()}
"""What a word of each role shows about the text near it."""
EVEN_IF_COMMON, ALONE = int(Condition.EVEN_IF_COMMON), int(Condition.ALONE)
_ALWAYS_MET = int(Condition.EVEN_IF_COMMON | Condition.ALONE | Condition.CLITICS)
_VERB_ENDINGS = ("", "و", "وا", "ي")
_BY_NAME = {name.lower().replace("_", "-"): int(flag) for name, flag in Condition.__members__.items()}


def parse(cell: str) -> int:
    """The conditions of a row, as the sum of their flags.

    >>> parse("dialect alone") == Condition.DIALECT | Condition.ALONE
    True

    Raises:
        ValueError: If one is unknown.
    """
    if unknown := [name for name in cell.split() if name not in _BY_NAME]:
        raise ValueError(f"the condition {unknown[0]!r} is not one of {', '.join(_BY_NAME)}")
    return sum(_BY_NAME[name] for name in set(cell.split()))


def together(one: int, other: int) -> int:
    """The conditions of two rows that are both used: all that either demands, and common words only if both allow."""
    return (one | other) & ~EVEN_IF_COMMON | (one & other & EVEN_IF_COMMON)


class Surroundings:
    """Finds which conditions are met around runs of words.

    Args:
        words: The words of each role in `MARKERS`, and of the roles "auxiliary", "tense" and "verb". A tense prefix
            and a verb's stem make a dialect word. Each word may also follow و.
    """

    def __init__(self, words: Mapping[str, frozenset[str]]) -> None:
        self._shown: dict[str, int] = {}
        verbs = frozenset(map("".join, product(words["tense"], words["verb"], _VERB_ENDINGS)))
        words = {**words, "dialect": words["dialect"] | verbs}
        for role, flag in (MARKERS | {"auxiliary": Condition.AFTER_AUXILIARY}).items():
            forms = words[role] | {"و" + word for word in words[role] if len(word) > 2}  # ودي is not و and دي
            shared = {form: self._shown[form] | int(flag) for form in forms & self._shown.keys()}
            self._shown |= dict.fromkeys(forms, int(flag)) | shared

    def met(self, pairs: Pairs, starts: Indices, stops: Indices) -> Indices:
        """The conditions that each match meets. `starts` and `stops` have a row for each side."""
        shown = np.fromiter(map(self._shown.get, pairs.vocabulary, repeat(0)), np.uint8).take(pairs.numbers)
        texts = pairs.text_of[starts]
        first, end = pairs.firsts[texts], pairs.firsts[texts] + pairs.counts[texts]
        reach = np.array([[REACH], [0]])  # a recogniser's slip in one word must not loosen the scoring of others
        low, high = np.maximum(starts - reach, first), np.minimum(stops + reach, end)

        before = shown[starts - 1].astype(np.intp)
        met = np.where(starts > first, before & int(Condition.AFTER_AUXILIARY), int(Condition.FIRST))
        for flag in map(int, (Condition.DIALECT, *REGIONS.values())):
            marked = (shown & flag != 0).nonzero()[0]
            met |= flag * (marked.searchsorted(high) > marked.searchsorted(low))

        following = pairs.spellings.starts[pairs.numbers.take(stops, mode="clip")]
        is_definite = stops < end
        for at, letter in enumerate(clitics.ARTICLE):
            is_definite &= pairs.spellings.values.take(following + at, mode="clip") == ord(letter)
        return met[0] | met[1] | _ALWAYS_MET | int(Condition.BEFORE_INDEFINITE) * ~is_definite.any(axis=0)
