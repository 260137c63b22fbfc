"""Read the punctuation inside numerals, before a later step takes it for ordinary punctuation."""

import re

from arabicwer.text.steps import ContextStep
from arabicwer.text.unicode import characters

_PERCENT = "[%٪]"
_GROUP = "[,،٬\N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}]"
_WESTERN = rf"[1-9][0-9]{{0,2}}(?:{_GROUP}[0-9]{{3}})+"
_SOUTH_ASIAN = rf"[1-9][0-9]?(?:{_GROUP}[0-9]{{2}})+{_GROUP}[0-9]{{3}}"
_DOTTED = r"[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,}"
_NUMBER = re.compile(rf"({_WESTERN}|{_SOUTH_ASIAN}|{_DOTTED}|[0-9]+)(?:[.٫]([0-9]+))?")
_RUN = re.compile(
    rf"(?:(?<![^ \t\n\r(\[:=«\"])(?P<sign>[-+\N{{MINUS SIGN}}]))?(?P<percent>{_PERCENT})?"
    rf"(?P<digits>[0-9]+(?:(?:{_GROUP}|[.٫])[0-9]+)*+)"
)


class Numerals(ContextStep):
    """Drop valid digit grouping, and write decimal points, signs and percent signs as the given words.

    What is not one number, such as 12,13 or the date 1.2.2020, is left as it is.
    """

    triggers = characters("U+0030-U+0039 % ٪")

    def __init__(self, point: str, minus: str, percent: str) -> None:
        self.point, self.minus, self.percent = point, minus, percent

    def apply(self, text: str) -> str:
        return re.sub(_PERCENT, lambda _: f" {self.percent} ", _RUN.sub(self._read, text))

    def _read(self, run: re.Match[str]) -> str:
        number = _NUMBER.fullmatch(run["digits"])
        if not number:
            return run[0]
        sign = f"{self.minus} " if run["sign"] not in (None, "+") else ""
        fraction = f" {self.point} {number[2]}" if number[2] else ""
        return sign + re.sub("[^0-9]", "", number[1]) + fraction + (run["percent"] or "")
