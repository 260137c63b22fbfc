"""Steps for the punctuation inside numerals, which a later step would take for ordinary punctuation."""

import re

from arabicwer.text.steps import ContextStep
from arabicwer.text.unicode import CharSet, characters

_PERCENT = "[%٪]"
_POINT = "[.٫]"
_GROUP = "[,،٬\N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}]"
_WESTERN = rf"[1-9][0-9]{{0,2}}(?:{_GROUP}[0-9]{{3}})+"
_SOUTH_ASIAN = rf"[1-9][0-9]?(?:{_GROUP}[0-9]{{2}})+{_GROUP}[0-9]{{3}}"
_DOTTED = r"[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,}"
NUMERAL = rf"({_WESTERN}|{_SOUTH_ASIAN}|{_DOTTED}$|[0-9]+)(?:{_POINT}([0-9]+))?"
"""One number in digits. The groups are its whole part, which may be grouped, and its fraction."""
WORD_START = "(?<!" + (~characters('{White_Space} ( [ U+007B « “ " : = , ، ؛')).pattern + ")"
_RUN = (
    rf"(?:{WORD_START}(?P<sign>[-+\N{{MINUS SIGN}}])?(?P<point>{_POINT})?)?(?P<percent>(?<![0-9]){_PERCENT})?"
    rf"(?P<digits>[0-9]+(?:(?:{_GROUP}|{_POINT})[0-9]+)*)"
)

POINT, MINUS, PERCENT, DOLLAR = "\ue001", "\ue002", "\ue003", "\ue004"
"""Private-use characters, which policies that remove punctuation and symbols leave alone."""
JOINTS = {"/": "\ue005", ":": "\ue006"}
"""Likewise, for the marks that make one fraction, date or time of two numerals."""
ZEROS = "0٠۰\N{DEVANAGARI DIGIT ZERO}\N{FULLWIDTH DIGIT ZERO}"
"""The first digit of each script that transcripts write numbers in."""
DIGITS = CharSet.union(CharSet.between(ord(zero), ord(zero) + 9) for zero in ZEROS)


class Numerals(ContextStep):
    """Drop valid digit grouping, and write decimal points, signs and percent signs as the given words.

    What is not one number, such as 12,13 or the date 1.2.2020, becomes several.
    """

    triggers = characters("U+0030-U+0039 % ٪")

    def __init__(self, point: str, minus: str, percent: str) -> None:
        self.point, self.minus, self.percent = point, minus, percent

    def apply(self, text: str) -> str:
        return re.sub(_PERCENT, lambda _: f" {self.percent} ", re.sub(_RUN, self._read, text))

    def _read(self, run: re.Match[str]) -> str:
        if run[0].isdigit():
            return run[0]
        digits = f"0.{run['digits']}" if run["point"] else run["digits"]
        numbers = [digits] if re.fullmatch(NUMERAL, digits) else re.split(_GROUP, digits)
        sign = "" if run["sign"] in (None, "+") else self.minus
        return f" {sign} {' '.join(map(self._plain, numbers))} {run['percent'] or ''}"

    def _plain(self, digits: str) -> str:
        number = re.fullmatch(NUMERAL, digits)
        if not number:
            return re.sub(_POINT, " ", digits)
        whole = re.sub("[^0-9]", "", number[1])
        return f"{whole} {self.point} {number[2]}" if number[2] else whole


class ProtectNumerals(ContextStep):
    """Write a numeral's point, minus, percent and dollar signs as characters that policies do not remove.

    A later step can map them back. The signs stay in the numeral's word, so no text gains a word. Grouping commas are
    left alone, as are the stops of a date or of 1.000.000.

    Args:
        joints: Whether a slash or a colon between digits is protected too, which makes one word of 1/2 or 3:30.

    >>> ProtectNumerals()("-3.5 3-5 1.2.2020") == f"{MINUS}3{POINT}5 3-5 1.2.2020"
    True
    """

    triggers = DIGITS

    def __init__(self, *, joints: bool = False) -> None:
        digit, point, percent = self.triggers.pattern, _POINT, _PERCENT
        unseen = characters("{Cf}").pattern
        self.numeral = re.compile(
            rf"(?:{WORD_START}(?P<opening>{unseen}*+)"
            rf"(?P<minus>[-\N{{MINUS SIGN}}]{unseen}*+)?(?P<dollar>\$)?(?P<point>{point})?)?"
            rf"(?P<leading>{percent})?(?P<digits>{digit}++(?:{point}{digit}++)*)"
            rf"(?:{unseen}*+(?:(?P<trailing>{percent})|(?P<dollar_after>\$(?!\w))))?"
        )
        self.apostrophe = re.compile(rf"(?<={digit})['`´‘’](?={digit})")  # deleting it would make 5'6 equal 56
        self.point = re.compile(point)
        self.joint = re.compile(rf"(?<={digit}){unseen}*([/:]){unseen}*(?={digit})") if joints else None

    def apply(self, text: str) -> str:
        if self.joint and any(mark in text for mark in JOINTS):
            text = self.joint.sub(lambda joint: JOINTS[joint[1]], text)
        return self.numeral.sub(self._protected, self.apostrophe.sub(" ", text))

    def _protected(self, numeral: re.Match[str]) -> str:
        digits = (numeral["point"] or "") + numeral["digits"]
        protected, points = self.point.subn(POINT, digits)
        written = (numeral["opening"] or "") + MINUS * bool(numeral["minus"]) + DOLLAR * bool(numeral["dollar"])
        written += (protected if points == 1 else digits) + DOLLAR * bool(numeral["dollar_after"])
        if numeral["leading"]:
            return f" {written}{PERCENT} "
        return f"{written}{PERCENT} " if numeral["trailing"] else written
