"""Ordered rewrite rules for one word."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from arabicwer.text.steps import Replacement


class Rewrite(NamedTuple):
    """Replace `pattern`. It is tried only on words that hold one of `about`, which saves most of the work."""

    about: frozenset[str]
    pattern: re.Pattern[str]
    replacement: Replacement


def rules(*rows: tuple[str, str, Replacement]) -> list[Rewrite]:
    return [Rewrite(frozenset(about), re.compile(pattern), replacement) for about, pattern, replacement in rows]


def rewritten(word: str, rewrites: Iterable[Rewrite]) -> str:
    """The word after each rule in turn."""
    held = set(word)
    for about, pattern, replacement in rewrites:
        if not about.isdisjoint(held) and (changed := pattern.sub(replacement, word)) != word:
            word, held = changed, set(changed)
    return word
