"""The forms of a run of words: the single words that it may be another spelling of.

A word's forms are itself, the standard spelling of a listed variant, and what one respelling makes of it. A run's forms
are those of its host word, with the particles around it attached.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from arabicwer.errors import PolicyError
from arabicwer.rules import clitics, patterns
from arabicwer.rules.dialect import conditions
from arabicwer.rules.dialect.conditions import EVEN_IF_COMMON, Condition

_AFTER_CLITICS = int(Condition.CLITICS)
ITSELF = "="
"""In the `joined` column, the particle as it is written."""


class Form(NamedTuple):
    """A spelling, with the rule and the conditions that it took to get there from the word `host`."""

    text: str
    host: str
    rule: str = ""
    conditions: int = EVEN_IF_COMMON
    is_run: bool = False

    @property
    def written(self) -> str:
        """The word as it stands in the text. A run of several words has none."""
        return "" if self.is_run else self.host


class Respeller:
    """Gives the other forms of single words.

    Args:
        spellings: Rows of a rule's name, a standard spelling, its variants and conditions.
        respellings: Rows of a rule's name, some letters, the letters that they stand for, the whole start of the word
            before them (anything, if it is empty), what must follow, and conditions.
        classes: The named patterns that contexts may use.
        normalize: From a text to its words.
    """

    def __init__(
        self,
        spellings: list[list[str]],
        respellings: list[list[str]],
        classes: Mapping[str, str],
        normalize: Callable[[str], list[str]],
    ) -> None:
        self._listed: dict[str, list[tuple[str, str, int]]] = {}
        for rule, standard, variants, cell in spellings:
            words, needs = normalize(f"{standard} {variants}"), conditions.parse(cell) | EVEN_IF_COMMON
            if len(standard.split()) != 1 or len(words) != 1 + len(variants.split()):
                raise PolicyError(f"The spellings of {standard!r} must be single words under the policy's steps.")
            for variant in words[1:]:
                self._listed.setdefault(variant, []).append((words[0], rule, needs))
        self._variants = clitics.Stems(self._listed)

        self._respellings = []
        for rule, letters, meant, before, after, cell in respellings:
            if not letters:
                raise PolicyError(f"The respelling to {meant!r} has no letters to respell.")
            start = patterns.expanded(before, classes) if before else ".*?"
            end = patterns.expanded(after, classes)
            pattern = patterns.compiled(f"(?m)\n(?P<start>{start}){re.escape(letters)}(?={end})(?P<end>.*)")
            self._respellings.append((letters, meant, pattern, rule, conditions.parse(cell)))

    def __call__(self, vocabulary: list[str]) -> list[Form]:
        """The forms of some distinct words, other than themselves. A respelling is one search of them, a line each."""
        forms = [
            Form(clitics.attach(proclitic, standard), word, rule, needs)
            for word, proclitic, variant in self._variants.among(vocabulary)
            for standard, rule, needs in self._listed[variant]
            if clitics.attach(proclitic, variant) == word and (proclitic in ("", "و") or needs & _AFTER_CLITICS)
        ]
        every_word = "\n".join(vocabulary)
        holding: dict[str, str] = {}
        for letters, meant, pattern, rule, needs in self._respellings:
            if letters not in holding:
                words = [word for word in vocabulary if letters in word] if letters in every_word else []
                holding[letters] = "\n".join(["", *words])
            for found in pattern.finditer(holding[letters]):
                forms.append(Form(found["start"] + meant + found["end"], found[0][1:], rule, needs))
        return forms


class Particle(NamedTuple):
    """A word that may also be written attached to its host, as `joined`, if the host is one that `fits`."""

    word: str
    joined: str
    is_proclitic: bool
    fits: Callable[[str], object]
    rule: str
    conditions: int

    def attach(self, host: str) -> str:
        """The particle and its host as one word."""
        return clitics.attach(self.joined, host) if self.is_proclitic else host + self.joined


def particles(
    rows: Iterable[list[str]], classes: Mapping[str, str], normalize: Callable[[str], list[str]]
) -> list[Particle]:
    """Read rows of a rule's name, some words, their joined form ("م-", "-لي"), a pattern for the host and conditions.

    Raises:
        PolicyError: If a row is not valid.
    """
    found = []
    for rule, words, joined, host, cell in rows:
        if joined.startswith("-") == joined.endswith("-"):
            raise PolicyError(f"The joined form {joined!r} must start or end with a hyphen, where its host stands.")
        fits, needs = patterns.compiled(patterns.expanded(host, classes)).search, conditions.parse(cell)
        for word in normalize(words):
            found.append(Particle(word, joined.strip("-").replace(ITSELF, word), joined[-1] == "-", fits, rule, needs))
    return found
