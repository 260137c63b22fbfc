"""Keep the marks that are part of a numeral's value, where a policy would remove them as punctuation."""

import re

from arabicwer.text.numbers.numerals import WORD_START
from arabicwer.text.steps import ContextStep
from arabicwer.text.unicode import characters

POINT, MINUS = "\N{DOT OPERATOR}", "\N{MINUS SIGN}"
PERCENT, DOLLAR = "\N{COMMERCIAL MINUS SIGN}", "\N{SMALL DOLLAR SIGN}"


class ProtectNumerals(ContextStep):
    """Write a numeral's point, minus, percent and dollar signs as symbols that no policy takes for punctuation.

    A later step can map them back. The signs stay in the numeral's word, so no text gains a word. Grouping commas are
    left alone, as are the stops of a date or of 1.000.000.

    >>> ProtectNumerals()("-3.5 3-5 1.2.2020") == f"{MINUS}3{POINT}5 3-5 1.2.2020"
    True
    """

    triggers = characters("U+0030-U+0039 U+0660-U+0669 U+06F0-U+06F9")

    def __init__(self) -> None:
        digit, point, percent = self.triggers.pattern, "[.٫]", "[%٪]"
        direction = characters("{Cf}").pattern
        start = f"(?:{WORD_START}|(?<={direction}))"
        self.numeral = re.compile(
            rf"(?P<minus>{start}-)?(?P<dollar>{start}\$|(?<=-)\$)?(?P<leading>{percent})?"
            rf"(?P<digits>(?:{start}{point})?{digit}++(?:{point}{digit}++)*+)"
            rf"(?:{direction}*(?:(?P<trailing>{percent})|(?P<dollar_after>\$(?!\w))))?"
        )
        self.point = re.compile(point)

    def apply(self, text: str) -> str:
        return self.numeral.sub(self._protected, text)

    def _protected(self, numeral: re.Match[str]) -> str:
        digits, points = self.point.subn(POINT, numeral["digits"])
        written = MINUS * bool(numeral["minus"]) + DOLLAR * bool(numeral["dollar"])
        written += (digits if points == 1 else numeral["digits"]) + DOLLAR * bool(numeral["dollar_after"])
        if numeral["leading"]:
            return f" {written}{PERCENT} "
        return f"{written}{PERCENT} " if numeral["trailing"] else written
