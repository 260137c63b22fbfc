"""Read one number from a list of tokens.

Each method takes a position, and returns what it read there or None. A prefix on that first token is the caller's
business. Nothing is added up unless the grammar says so: "one two three" is three numbers.
"""

import decimal
from decimal import Decimal
from typing import NamedTuple

from arabicwer.numbers.tokens import Token, is_digits
from arabicwer.numbers.vocabulary import TENS, UNITS, Vocabulary

EXACT = decimal.Context(decimal.MAX_PREC, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX)
_NO_LIMIT = Decimal("Infinity")


class Number(NamedTuple):
    value: Decimal
    end: int


class Reader:
    """Reads the longest number at a position. Use it in the decimal context `EXACT`, or long numbers are rounded."""

    def __init__(self, vocabulary: Vocabulary, tokens: list[Token]) -> None:
        self.vocabulary, self.tokens = vocabulary, [*tokens, Token("", "")]

    def read(self, at: int) -> Number | None:
        """A number, unless it is a lone word that more often means something else."""
        number = self._signed(at)
        ordinary = "".join(self.tokens[at]) in self.vocabulary["ordinary"]
        return None if number and ordinary and number.end == at + 1 else number

    def _signed(self, at: int) -> Number | None:
        minus = self.tokens[at].stem in self.vocabulary["minus"]
        if not minus and self.tokens[at].stem not in self.vocabulary["plus"]:
            return self._decimal(at)
        number = self._decimal(at + 1) if self._bare(at + 1) else None
        return Number(-number.value, number.end) if number and minus else number

    def _bare(self, at: int) -> str:
        """The word there, unless it has a prefix."""
        prefix, stem = self.tokens[at]
        return "" if prefix else stem

    def _decimal(self, at: int) -> Number | None:
        whole = self._whole(at, _NO_LIMIT)
        if not whole or self._bare(whole.end) not in self.vocabulary["point"] or whole.value % 1:
            return whole
        digits, end = self._fraction(whole.end + 1)
        if not digits:
            return whole
        number = Number(whole.value + Decimal(f"0.{digits}"), end)
        while scale := self._scale_after(number):
            number = Number(number.value * scale, number.end + 1)
        return number

    def _fraction(self, at: int) -> tuple[str, int]:
        """Digits as written, or single digits one by one, or zeros and then a number, less a scale that ends it."""
        if is_digits(self._bare(at)):
            return self._bare(at), at + 1
        digits: list[str] = []
        while (word := self._bare(at)) and not is_digits(word):
            part = self._whole(at, Decimal(1000)) or (None if digits else self._whole(at, _NO_LIMIT))
            if not part or part.value % 1 or (part.value > 9 and "".join(digits).strip("0")):
                break
            digits.append(format(part.value.normalize(), "f"))
            at = part.end
            if part.value > 9:
                break
        return "".join(digits), at

    def _whole(self, at: int, limit: Decimal) -> Number | None:
        """A number whose scales are all below `limit`. Each larger scale multiplies all that came before it."""
        number = self._opening(at, limit)
        while number and (scale := self._scale_after(number)) and scale < limit:
            number = self._with_remainder(Number(number.value * scale, number.end + 1), scale)
        return number

    def _opening(self, at: int, limit: Decimal) -> Number | None:
        """Digits, a small number, or one word for hundreds or more with its remainder."""
        vocabulary, stem = self.vocabulary, self.tokens[at].stem
        if is_digits(stem):
            return Number(Decimal(stem), at + 1) if stem == "0" or stem[0] != "0" else None
        value = vocabulary.value(stem, "number", "bound", "scale")
        if value is None:
            return None
        number = Number(value, at + 1)
        scale = next((scale for scale in vocabulary.scales if scale <= value), None)
        if not scale:
            number = self._with_tens(number) if value in UNITS else number
        elif scale >= limit:
            return None
        elif vocabulary["and"] or stem not in vocabulary["scale"]:
            number = self._with_remainder(number, scale)
        return None if number.end == at + 1 and vocabulary.value(stem, "number", "scale") is None else number

    def _with_tens(self, unit: Number) -> Number:
        vocabulary, (prefix, stem) = self.vocabulary, self.tokens[unit.end]
        if prefix in vocabulary["and"]:
            tens = vocabulary["number"].get(stem)
            if tens in TENS:
                return Number(unit.value + tens, unit.end + 1)
        if not prefix and stem in vocabulary["teen"]:
            earlier, this = (vocabulary["number"].get(self.tokens[unit.end - back].stem) for back in (2, 1))
            counting = earlier == 8 and this == 9
            if not counting and this != 1:  # eleven has a bound word for its unit
                return Number(unit.value + 10, unit.end + 1)
        return unit

    def _scale_after(self, count: Number) -> Decimal | None:
        """The scale that follows, if `count` can multiply it."""
        scale = self.vocabulary.value(self._bare(count.end), "scale", "bound-scale")
        return scale if scale and 0 < count.value < (self.vocabulary.hundreds if scale == 100 else scale) else None

    def _with_remainder(self, head: Number, scale: Decimal) -> Number:
        """It follows an "and", where the language has one. Dialects leave that out before all parts but the last."""
        links, prefix = self.vocabulary["and"], self.tokens[head.end].prefix
        rest = None if head.value % scale or (prefix and prefix not in links) else self._whole(head.end, scale)
        if not rest or not 0 < rest.value < scale or self._scale_after(rest) == scale:
            return head
        return Number(head.value + rest.value, rest.end) if self._is_linked(head, rest) else head

    def _is_linked(self, head: Number, rest: Number) -> bool:
        return not self.vocabulary["and"] or any(token.prefix for token in self.tokens[head.end : rest.end])
