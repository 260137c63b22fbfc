"""Cut words in which a number touches something else, such as 5كم, $20 and ہزارروپے."""

import re
from functools import cached_property, lru_cache

from arabicwer.numbers.lexicon import Lexicon
from arabicwer.numbers.numerals import DIGITS, MINUS, POINT, ZEROS
from arabicwer.text.word_filter import WordFilter

MAX_WORD_LENGTH = 64
"""A word with more characters is not read as a number."""

_TO_ASCII = {ord(zero) + digit: str(digit) for zero in ZEROS for digit in range(10)}
_HAS_DIGIT = re.compile(DIGITS.pattern)
_DECIMAL_POINT = re.compile(r"(?<![0-9.])([0-9]*)\.(?=[0-9]++(?!\.[0-9]))")
_PIECE = re.compile(r"[0-9]+|[^\W0-9_]+|.")
"""Digits, letters, or one mark or symbol."""
_WORD_FINAL = "ےں"
_NON_JOINING = "اآدڈذرڑزژو" + _WORD_FINAL
"""After these letters a space cannot be seen, so Urdu typists leave it out."""
_REMEMBERED_WORDS = 1 << 16
_SHORT = 2
"""Number words of so few letters begin and end too many other words: دو is in دوست and in اردو."""


class Cutter:
    """Cuts a word into its pieces.

    Args:
        lexicon: The number words.
        glued_words: Whether number words are cut from ordinary words, as digits always are.
    """

    def __init__(self, lexicon: Lexicon, *, glued_words: bool) -> None:
        self.lexicon, self.glued_words = lexicon, glued_words
        self._percents = lexicon.vocabulary["percent"]
        named = {word for word, uses in lexicon.measures.items() if any(use.form == "name" for use in uses)}
        self._followers = named.union(lexicon.terms["ending"], lexicon.terms["oclock"])
        self._unglued = lru_cache(_REMEMBERED_WORDS)(self._find_joint)

    def __call__(self, word: str) -> list[str]:
        if _HAS_DIGIT.search(word):
            word = _DECIMAL_POINT.sub(lambda found: (found[1] or "0") + POINT, word.translate(_TO_ASCII))
            return _PIECE.findall(MINUS + word[1:] if word[0] == "-" else word)
        return (self._unglued(word) or [word]) if self.glued_words else [word]

    def glued(self, words: list[str]) -> list[int]:
        """The indices of the words that are a number word joined to another."""
        if not self.glued_words:
            return []
        screened = {at for each in self._may_be_glued for at in each.among(words)}
        return [at for at in screened if self._unglued(words[at])]

    @cached_property
    def _may_be_glued(self) -> tuple[WordFilter, WordFilter]:
        """For the words that begin with a number word, and for those that end with one."""
        tokenize = self.lexicon.tokenize
        firsts = {*self.lexicon.opening, *self._percents}
        return WordFilter(tokenize.prefixes, firsts, ...), WordFilter(..., {*tokenize.lasts, *self._percents})

    def _is_number(self, word: str) -> bool:
        return word in self._percents or self.lexicon.opens(word)

    def _find_joint(self, word: str) -> list[str]:
        """A number word and what it is joined to, or nothing if the word is not made so."""
        if len(word) > MAX_WORD_LENGTH or self.lexicon.knows(word):
            return []
        cuts = range(_SHORT, len(word) - 1)
        for at in reversed(cuts):
            number, rest = word[:at], word[at:]
            is_unseen = at > _SHORT and number[-1] in _NON_JOINING
            if self._is_number(number) and (is_unseen or rest in self._followers or self._is_number(rest)):
                return [number, rest]
        for at in cuts:
            rest, number = word[:at], word[at:]
            if rest[-1] in (_NON_JOINING if len(number) > _SHORT else _WORD_FINAL) and self._is_number(number):
                return [rest, number]
        return []
