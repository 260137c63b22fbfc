"""Steps that rewrite words. In a batch, the engine shows them only the words that concern them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from arabicwer.sequences import Indices
from arabicwer.text import steps, unicode
from arabicwer.text.alphabet import COMMON_SYMBOLS, END, LAST_BYTE, SPACE
from arabicwer.text.unicode import CharSet
from arabicwer.text.words import Words


class WordStep(ABC):
    """A step from the words of a text to other words.

    In a batch it is shown only the runs of words that are `known_words`, hold `known_letters` or an uncommon
    character, or are `concerned`; and `reach` more words after each run.
    """

    known_words: frozenset[str] = frozenset()
    known_letters: CharSet = CharSet()
    reach = 0

    @abstractmethod
    def __call__(self, words: list[str]) -> list[str]: ...

    def concerned(self, words: Words) -> Indices:
        """Further words of a batch that it might change."""
        return np.zeros(0, np.intp)


class Lexicon(WordStep):
    """Replace listed word sequences in one pass, the longest first. Output is not examined again."""

    def __init__(self, entries: Mapping[tuple[str, ...], tuple[str, ...]]) -> None:
        self.entries = entries
        self.longest = {variant[0]: len(variant) for variant in sorted(entries, key=len)}
        self.known_words = frozenset(word for variant in entries for word in variant)

    def __call__(self, words: list[str]) -> list[str]:
        if self.longest.keys().isdisjoint(words):
            return words
        result: list[str] = []
        done = 0
        for at in [at for at, word in enumerate(words) if word in self.longest]:
            for size in range(self.longest[words[at]] if at >= done else 0, 0, -1):
                variant = tuple(words[at : at + size])
                if variant in self.entries:
                    result += (*words[done:at], *self.entries[variant])
                    done = at + len(variant)
                    break
        return result + words[done:]


class Attach(WordStep):
    """Join each listed word to the word after it, which is then not examined."""

    reach = 1

    def __init__(self, words: frozenset[str]) -> None:
        self.known_words = words

    def __call__(self, words: list[str]) -> list[str]:
        rest = iter(words)
        return [word + next(rest, "") if word in self.known_words else word for word in rest]


class MapInContext(WordStep):
    """Rewrite characters that have given neighbours. The edge of a word counts as a space."""

    def __init__(self, sources: CharSet, target: str, after: CharSet, before: CharSet) -> None:
        self.target, self.sets = target, (after, sources, before)
        self.pattern = re.compile(f"{sources.pattern}(?<={after.pattern}.)(?={before.pattern})", re.DOTALL)

    def __call__(self, words: list[str]) -> list[str]:
        text, changes = self.pattern.subn(lambda _: self.target, f" {' '.join(words)} ")
        return unicode.split(text) if changes else words

    def concerned(self, words: Words) -> Indices:
        after, sources, before = self._symbol_flags
        if not sources.any():
            return super().concerned(words)
        symbols = words.as_bytes()
        places = np.frombuffer(symbols.tobytes().translate(sources.tobytes()), bool).nonzero()[0]
        places = places[after[symbols[places - 1]] & before[symbols[places + 1]]]
        return words.starts.searchsorted(places, side="right") - 1

    @cached_property
    def _symbol_flags(self) -> np.ndarray:
        """For each of the three sets, which common symbols are in it."""
        flags = np.zeros((3, LAST_BYTE + 1), bool)
        flags[:, list(COMMON_SYMBOLS.values())] = [
            [char in members for char in COMMON_SYMBOLS] for members in self.sets
        ]
        flags[:, END] = flags[:, SPACE]
        return flags


class LowercaseWords(WordStep):
    """Lowercase the words that hold one of `having` and none of `lacking`."""

    def __init__(self, having: CharSet, lacking: CharSet) -> None:
        self.known_letters = CharSet.of(unicode.LOWERCASE)
        self.has, self.spoils = re.compile(having.pattern).search, re.compile(lacking.pattern).search
        self.final_sigma, self.lower = steps.lowercase()

    def __call__(self, words: list[str]) -> list[str]:
        if not self.has("".join(words)):
            return words
        return [self.lower(self.final_sigma(w)) if self.has(w) and not self.spoils(w) else w for w in words]
