"""Read one number from a list of words.

Each reader takes a position and the prefix that the word there must carry, and returns what it read or None.
Nothing is added up unless the grammar says so: "one two three" is three numbers.
"""

import decimal
from decimal import Decimal
from typing import NamedTuple

from arabicwer.text.numbers.vocabulary import Vocabulary

_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)


class Number(NamedTuple):
    value: Decimal
    end: int


def is_digits(word: str) -> bool:
    return word.isascii() and word.isdigit()


class Reader:
    def __init__(self, vocabulary: Vocabulary, scales: list[Decimal], words: list[str]) -> None:
        self.vocabulary, self.scales, self.words = vocabulary, scales, words
        self.previous: Number | None = None

    def signed(self, at: int, prefix: str) -> Number | None:
        minus = self._value(at, prefix, "minus") is not None
        if not minus and self._value(at, prefix, "plus") is None:
            return self._decimal(at, prefix)
        number = self._decimal(at + 1, "")
        return Number(_EXACT.minus(number.value), number.end) if number and minus else number

    def _stem(self, at: int, prefix: str) -> str:
        word = self.words[at] if at < len(self.words) else ""
        return word[len(prefix) :] if word.startswith(prefix) else ""

    def _value(self, at: int, prefix: str, *roles: str) -> Decimal | None:
        stem = self._stem(at, prefix)
        return next((self.vocabulary[role][stem] for role in roles if stem in self.vocabulary[role]), None)

    def _decimal(self, at: int, prefix: str) -> Number | None:
        whole = self._scaled(at, prefix, 0)
        if not whole or self._value(whole.end, "", "point") is None:
            return whole
        digits, end = self._fraction(whole.end + 1)
        if not digits:
            return whole
        value = _EXACT.add(whole.value, Decimal(f"0.{digits}"))
        if scale := self._scale_at(end):
            return Number(_EXACT.multiply(value, scale), end + 1)
        return Number(value, end)

    def _fraction(self, at: int) -> tuple[str, int]:
        """Digits as written, or single digits one by one, or zeros and then a number below the second scale."""
        if is_digits(self._stem(at, "")):
            return self.words[at], at + 1
        digits: list[str] = []
        zeros_only = True
        while not is_digits(self._stem(at, "")) and (part := self._scaled(at, "", max(len(self.scales) - 1, 0))):
            if part.value % 1 or (part.value > 9 and not zeros_only):
                break
            digits.append(str(part.value))
            at, zeros_only = part.end, zeros_only and not part.value
            if part.value > 9:
                break
        return "".join(digits), at

    def _scaled(self, at: int, prefix: str, level: int) -> Number | None:
        """A number that uses no scale above `scales[level]`: so many of that scale, then a remainder."""
        if level == len(self.scales):
            return self._small(at, prefix)
        scale = self.scales[level]
        count = self._scaled(at, prefix, level + 1)
        if count:
            if not count.value or self._scale_at(count.end) != scale:
                return count
            head = Number(_EXACT.multiply(count.value, scale), count.end + 1)
        elif (value := self._value(at, prefix, "number", "scale", "bound-scale")) and value >= scale:
            if level and value >= self.scales[level - 1]:
                return None
            head = Number(value, at + 1)
        else:
            return None
        if rest := self._remainder(head.end, level):
            return Number(_EXACT.add(head.value, rest.value), rest.end)
        return head if count or self._value(at, prefix, "number", "scale") else None

    def _scale_at(self, at: int) -> Decimal | None:
        return self._value(at, "", "scale", "bound-scale")

    def _remainder(self, at: int, level: int) -> Number | None:
        """It follows an "and", where the language has one. Dialects leave that out before all parts but the last."""
        for prefix in (*self.vocabulary["and"], ""):
            rest = self._scaled(at, prefix, level + 1)
            if not rest or not 0 < rest.value < self.scales[level] or self._scale_at(rest.end) == self.scales[level]:
                continue
            later = self.words[at + 1 : rest.end]
            if prefix or not self.vocabulary["and"] or any(w.startswith(tuple(self.vocabulary["and"])) for w in later):
                return rest
        return None

    def _small(self, at: int, prefix: str) -> Number | None:
        """Digits, or words for a number below every scale."""
        if is_digits(stem := self._stem(at, prefix)):
            return Number(Decimal(stem), at + 1) if stem == "0" or stem[0] != "0" else None
        value = self._value(at, prefix, "number", "bound")
        if value is None or (self.scales and value >= self.scales[-1]):
            return None
        alone = stem in self.vocabulary["number"]
        if 0 < value < 10:
            counting = self.previous == Number(Decimal(8), at) and value == 9
            if self._value(at + 1, "", "teen") is not None and not counting and not (alone and value == 1):
                return Number(value + 10, at + 2)
            for link in self.vocabulary["and"]:
                if (tens := self._value(at + 1, link, "number")) and tens in range(20, 100, 10):
                    return Number(value + tens, at + 2)
        return Number(value, at + 1) if alone else None
