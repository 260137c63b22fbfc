"""Ordered rewrite rules for one word."""

import re
from functools import cached_property

from arabicwer.text.steps import Replacement


class Rewrites:
    """Applies each rule in turn. Patterns are compiled on first use, to keep importing quick.

    Args:
        rules: Some characters, a pattern and its replacement. The pattern is tried only on words that hold one of the
            characters, which saves most of the work.
    """

    def __init__(self, *rules: tuple[str, str, Replacement]) -> None:
        self.rules = rules

    @cached_property
    def _compiled(self) -> list[tuple[frozenset[str], re.Pattern[str], Replacement]]:
        return [(frozenset(about), re.compile(pattern), replacement) for about, pattern, replacement in self.rules]

    def __call__(self, word: str) -> str:
        held = set(word)
        for about, pattern, replacement in self._compiled:
            if not about.isdisjoint(held) and (changed := pattern.sub(replacement, word)) != word:
                word, held = changed, set(changed)
        return word
