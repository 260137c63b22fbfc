"""Names for the marks and small letters of the Uthmani script, and ordered rewrite rules that use them."""

import re
from functools import cached_property

from arabicwer.text.steps import Replacement

FATHATAN, DAMMATAN, KASRATAN = "\N{ARABIC FATHATAN}", "\N{ARABIC DAMMATAN}", "\N{ARABIC KASRATAN}"
FATHA, DAMMA, KASRA = "\N{ARABIC FATHA}", "\N{ARABIC DAMMA}", "\N{ARABIC KASRA}"
SHADDA, SUKUN, MADDA = "\N{ARABIC SHADDA}", "\N{ARABIC SUKUN}", "\N{ARABIC MADDAH ABOVE}"
HAMZA_ABOVE, HAMZA_BELOW = "\N{ARABIC HAMZA ABOVE}", "\N{ARABIC HAMZA BELOW}"
TATWEEL = "\N{ARABIC TATWEEL}"

DAGGER = "\N{ARABIC LETTER SUPERSCRIPT ALEF}"
SMALL_WAW, SMALL_YEH = "\N{ARABIC SMALL WAW}", "\N{ARABIC SMALL YEH}"
SEATLESS = "\N{ARABIC LETTER HIGH HAMZA}"
"""Stands for a hamza that is written over the line between two joined letters, with no seat of its own."""
SILENT = "\N{ARABIC SMALL HIGH ROUNDED ZERO}"
"""Marks a letter that is written and never spoken."""

TANWEENS = FATHATAN + DAMMATAN + KASRATAN
VOWELS = TANWEENS + FATHA + DAMMA + KASRA + SUKUN

VOWEL = f"[{VOWELS}]"
MARK = f"[{VOWELS}{SHADDA}{SILENT}]"
LETTER = f"[^{VOWELS}{SHADDA}{SILENT}]"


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
            if not about.isdisjoint(held):
                changed = pattern.sub(replacement, word)
                if changed != word:
                    word, held = changed, set(changed)
        return word
