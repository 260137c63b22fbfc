"""Cut words in which a number touches something else, such as 5كم, $20 and ہزارروپے."""

import re
from itertools import product

from arabicwer.equivalences.numbers.lexicon import Lexicon
from arabicwer.text.numbers.signs import DIGITS, MINUS, POINT, ZEROS

LONGEST_WORD = 64
"""A word with more characters is not read as a number."""

_TO_ASCII = {ord(zero) + digit: str(digit) for zero in ZEROS for digit in range(10)}
_HAS_DIGIT = re.compile(DIGITS.pattern)
_DECIMAL_POINT = re.compile(r"(?<![0-9.])([0-9]*)\.(?=[0-9]++(?!\.[0-9]))")
_PIECE = re.compile(r"[0-9]+|[^\W0-9_]+|.")
"""Digits, letters, or one mark or symbol."""
_WORD_FINAL = "ےں"
_NON_JOINING = "اآدڈذرڑزژو" + _WORD_FINAL
"""After these letters a space cannot be seen, so Urdu typists leave it out."""
_SHORT = 2
"""Number words of so few letters begin and end too many other words: دو is in دوست and in اردو."""
_SCREENED = _SHORT + 1
"""So many letters at each end of a word show, for most, that no number word is there."""


class Cutter:
    """Cuts a word into its pieces.

    Args:
        lexicon: The number words.
        glued_words: Whether number words are cut from ordinary words, as digits always are.
    """

    def __init__(self, lexicon: Lexicon, *, glued_words: bool) -> None:
        self.lexicon = lexicon
        self.numbers = lexicon.openers.union(lexicon.vocabulary["percent"]) if glued_words else frozenset()
        named = [word for word, uses in lexicon.measures.items() if any(use.form == "name" for use in uses)]
        self.said_after = self.numbers.union(named, lexicon.terms["ending"], lexicon.terms["oclock"])
        short = [word for word in self.numbers if len(word) <= _SHORT]
        initials = {word[0] for word in self.said_after}
        self.beginnings = {word[:_SCREENED] for word in (*self.numbers, *map("".join, product(short, initials)))}
        self.endings = {word[-_SCREENED:] for word in (*self.numbers, *map("".join, product(_WORD_FINAL, short)))}

    def __call__(self, word: str) -> list[str]:
        if _HAS_DIGIT.search(word):
            word = _DECIMAL_POINT.sub(lambda found: (found[1] or "0") + POINT, word.translate(_TO_ASCII))
            return _PIECE.findall(MINUS + word[1:] if word[0] == "-" else word)
        return self._unglued(word) or [word]

    def glued(self, words: list[str]) -> list[int]:
        """The indices of the words that are a number word joined to another."""
        beginnings, endings = self.beginnings, self.endings
        return [
            at
            for at, word in enumerate(words if self.numbers else ())
            if (word[:_SCREENED] in beginnings or word[-_SCREENED:] in endings) and self._unglued(word)
        ]

    def _unglued(self, word: str) -> list[str]:
        """A number word and what it is joined to, or nothing if the word is not made so."""
        if not self.numbers or word in self.lexicon.known or len(word) > LONGEST_WORD:
            return []
        cuts = range(_SHORT, len(word) - 1)
        for at in reversed(cuts) if word[:_SCREENED] in self.beginnings else ():
            number, rest = word[:at], word[at:]
            if number in self.numbers and (rest in self.said_after or (at > _SHORT and number[-1] in _NON_JOINING)):
                return [number, rest]
        for at in cuts if word[-_SCREENED:] in self.endings else ():
            rest, number = word[:at], word[at:]
            if number in self.numbers and rest[-1] in (_NON_JOINING if len(number) > _SHORT else _WORD_FINAL):
                return [rest, number]
        return []
