"""The `conditions` column of the dialect tables: what must be true of the text around a word for a row to apply.

A long vowel more or less is a way of spelling in dialect text, and a mistake in standard Arabic. So the broad rules
apply only near a word that shows the text to be dialect, or only to a word that is known to be one.
"""

from collections.abc import Mapping
from enum import IntFlag, auto
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from arabicwer.errors import PolicyError
from arabicwer.rules import clitics
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Indices
from arabicwer.text.word_filter import WordFilter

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
    DIALECT_WORD = auto()
    """The word in question, on either side and without its particles, is itself a word of any dialect."""
    KNOWN_VERB = auto()
    """That word is a listed verb, between its listed prefixes and endings."""


REGIONS = {"levantine": Condition.LEVANTINE, "gulf": Condition.GULF, "maghrebi": Condition.MAGHREBI}
MARKERS = {"dialect": Condition.DIALECT} | {role: flag | Condition.DIALECT for role, flag in REGIONS.items()}
"""What a word of each role shows about the text near it."""
EVEN_IF_COMMON, ALONE = int(Condition.EVEN_IF_COMMON), int(Condition.ALONE)
OF_THE_WORDS = int(Condition.DIALECT_WORD | Condition.KNOWN_VERB)
"""The conditions that depend on the words in question alone."""
_ALWAYS_MET = int(Condition.EVEN_IF_COMMON | Condition.ALONE | Condition.CLITICS)
_VERB_ENDINGS = ("", "و", "وا", "ي")
_BY_NAME = {name.lower().replace("_", "-"): int(flag) for name, flag in Condition.__members__.items()}


def parse(cell: str) -> int:
    """The conditions of a row, as the sum of their flags.

    >>> parse("dialect alone") == Condition.DIALECT | Condition.ALONE
    True

    Raises:
        PolicyError: If one is unknown.
    """
    unknown = [name for name in cell.split() if name not in _BY_NAME]
    if unknown:
        raise PolicyError(f"The condition {unknown[0]!r} is not one of {', '.join(_BY_NAME)}.")
    return sum(_BY_NAME[name] for name in set(cell.split()))


def together(one: int, other: int) -> int:
    """The conditions of two rows that are both used: all that either demands, and common words only if both allow."""
    return (one | other) & ~EVEN_IF_COMMON | (one & other & EVEN_IF_COMMON)


class Surroundings:
    """Finds which conditions are met around runs of words.

    Args:
        words: The words of each role in `MARKERS`, and of the roles "auxiliary", "tense" and "verb". A tense prefix
            and a verb's stem make a dialect word. Each word may also follow و. The roles "before-verb" and
            "after-verb" give all that may stand around the stem of a known verb.
    """

    def __init__(self, words: Mapping[str, frozenset[str]]) -> None:
        self._listed: dict[str, int] = {}
        for role, flag in (MARKERS | {"auxiliary": Condition.AFTER_AUXILIARY}).items():
            for word in words[role]:
                self._listed[word] = self._listed.get(word, 0) | int(flag)
        self._tenses, self._verbs = words["tense"], words["verb"]
        stems = [*self._listed, *self._verbs]
        self._may_show = WordFilter(["", "و"], ["", *self._tenses], stems, _VERB_ENDINGS)
        self._shown = lru_cache(1 << 14)(self._find_shown)
        self._before_verbs, self._after_verbs = ({"", *words[role]} for role in ("before-verb", "after-verb"))
        self.met_by = lru_cache(1 << 14)(self._find_met_by)
        """Those of `OF_THE_WORDS` that a word meets."""

    def _find_shown(self, word: str) -> int:
        """What a word shows about the text near it."""
        shown = 0
        for bare in (word, word[1:]) if word[0] == "و" and len(word) > 3 else (word,):  # ودي is not و and دي
            shown |= self._listed.get(bare, 0)
            stems = (bare[len(tense) :] for tense in self._tenses if bare.startswith(tense))
            if any(stem.removesuffix(ending) in self._verbs for stem in stems for ending in _VERB_ENDINGS):
                shown |= int(Condition.DIALECT)
        return shown

    def _find_met_by(self, word: str) -> int:
        met = int(Condition.DIALECT_WORD) if self._shown(word) & Condition.DIALECT else 0
        first = int(word[0] in clitics.CONJUNCTIONS)
        starts = [at for at in range(len(word)) if not self._before_verbs.isdisjoint((word[:at], word[first:at]))]
        stops = [at for at in range(1, len(word) + 1) if word[at:] in self._after_verbs]
        if any(word[start:stop] in self._verbs for start in starts for stop in stops):
            met |= int(Condition.KNOWN_VERB)
        return met

    def _shown_by_each(self, vocabulary: list[str]) -> NDArray[np.uint8]:
        screened = self._may_show.among(vocabulary)
        shown = np.zeros(len(vocabulary), np.uint8)
        shown[screened] = [self._shown(vocabulary[number]) for number in screened]
        return shown

    def met(self, pairs: WordPairs, starts: Indices, stops: Indices) -> Indices:
        """The conditions that the text around each match meets. `starts` and `stops` have a row for each side."""
        shown = self._shown_by_each(pairs.vocabulary).take(pairs.numbers)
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
