"""Write digits out as words, in a language that has one word for each number up to 99."""

import re
from decimal import Decimal

from arabicwer.text.numbers.vocabulary import Vocabulary
from arabicwer.text.steps import Map, Substitute
from arabicwer.text.unicode import characters, digit_value


class SpellNumbers(Substitute):
    """Scales descend, each with a multiplier. Fractions and runs that start with zero go digit by digit."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        digits, small = characters("{Nd}"), vocabulary.names("number")
        if any(value not in small for value in range(100)) or 100 not in vocabulary.names("scale"):
            raise ValueError("the lexicon needs a number for each value from 0 to 99, and a scale for 100")
        if not vocabulary["point"]:
            raise ValueError("the lexicon needs a word for the decimal point")
        self.small = [small[Decimal(value)] for value in range(100)]
        self.scales = sorted(((int(value), word) for value, word in vocabulary.names("scale").items()), reverse=True)
        self.point = next(iter(vocabulary["point"]))
        self.ascii = Map(lambda char: str(digit_value(char)) if char in digits else "")
        digit = digits.pattern
        super().__init__(digits, rf"({digit}(?:{digit}|,)*)(?:\.({digit}+))?", self._spell)

    def _spell(self, number: re.Match[str]) -> str:
        whole, fraction = map(self.ascii, number.groups(""))
        if whole[0] == "0":
            words = [self.small[int(digit)] for digit in whole]
        elif Decimal(whole) >= 100 * self.scales[0][0]:
            return number[0]
        else:
            words = self._words(int(whole))
        if fraction:
            words += [self.point, *(self.small[int(digit)] for digit in fraction)]
        return " ".join(words)

    def _words(self, value: int) -> list[str]:
        for scale, word in self.scales:
            if value >= scale:
                return [*self._words(value // scale), word, *self._words(value % scale)]
        return [self.small[value]] if value else []
