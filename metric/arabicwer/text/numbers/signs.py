"""Keep the marks that are part of a numeral's value, where a policy would remove them as punctuation."""

import re

from arabicwer.text.charset import CharSet
from arabicwer.text.numbers.numerals import WORD_START
from arabicwer.text.steps import ContextStep
from arabicwer.text.unicode import characters

POINT, MINUS, PERCENT, DOLLAR = "\ue001", "\ue002", "\ue003", "\ue004"
"""Private-use characters, which policies that remove punctuation and symbols leave alone."""
ZEROS = "0٠۰\N{DEVANAGARI DIGIT ZERO}\N{FULLWIDTH DIGIT ZERO}"
"""The first digit of each script that transcripts write numbers in."""
DIGITS = CharSet.union(CharSet.between(ord(zero), ord(zero) + 9) for zero in ZEROS)


class ProtectNumerals(ContextStep):
    """Write a numeral's point, minus, percent and dollar signs as characters that policies do not remove.

    A later step can map them back. The signs stay in the numeral's word, so no text gains a word. Grouping commas are
    left alone, as are the stops of a date or of 1.000.000.

    >>> ProtectNumerals()("-3.5 3-5 1.2.2020") == f"{MINUS}3{POINT}5 3-5 1.2.2020"
    True
    """

    triggers = DIGITS

    def __init__(self) -> None:
        digit, point, percent = self.triggers.pattern, "[.٫]", "[%٪]"
        unseen = characters("{Cf}").pattern
        self.numeral = re.compile(
            rf"(?:{WORD_START}(?P<opening>{unseen}*+)"
            rf"(?P<minus>[-\N{{MINUS SIGN}}]{unseen}*+)?(?P<dollar>\$)?(?P<point>{point})?)?"
            rf"(?P<leading>{percent})?(?P<digits>{digit}++(?:{point}{digit}++)*)"
            rf"(?:{unseen}*+(?:(?P<trailing>{percent})|(?P<dollar_after>\$(?!\w))))?"
        )
        self.apostrophe = re.compile(rf"(?<={digit})['`´‘’](?={digit})")  # deleting it would make 5'6 equal 56
        self.point = re.compile(point)

    def apply(self, text: str) -> str:
        return self.numeral.sub(self._protected, self.apostrophe.sub(" ", text))

    def _protected(self, numeral: re.Match[str]) -> str:
        digits = (numeral["point"] or "") + numeral["digits"]
        protected, points = self.point.subn(POINT, digits)
        written = (numeral["opening"] or "") + MINUS * bool(numeral["minus"]) + DOLLAR * bool(numeral["dollar"])
        written += (protected if points == 1 else digits) + DOLLAR * bool(numeral["dollar_after"])
        if numeral["leading"]:
            return f" {written}{PERCENT} "
        return f"{written}{PERCENT} " if numeral["trailing"] else written
