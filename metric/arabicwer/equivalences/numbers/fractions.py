"""Fractions: alone, of a scale, and after a whole number."""

from collections.abc import Iterator
from fractions import Fraction

from arabicwer.equivalences.numbers.lexicon import simplified
from arabicwer.equivalences.numbers.line import Line
from arabicwer.equivalences.numbers.meanings import Amount, Reading, Value
from arabicwer.text.numbers.tokens import is_digits

_SLASHES = ("/", "\N{FRACTION SLASH}")
_HALF = Fraction(1, 2)
"""No more is taken away, so in إلا ثلثا the word is a third and not two thirds."""
_DECIMAL_DENOMINATORS = (10, 100, 1000)
_SMALLEST_SHARED_SCALE = 1000
"""A thousand and a half is 1,500, but a hundred and a half is 100.5."""


class Fractions:
    """The fractions of a line, given its cardinals. With `signs`, they may be negative."""

    def __init__(self, line: Line, cardinals: list[list[Amount]], *, signs: bool) -> None:
        self.line, self.cardinals, self.signs = line, cardinals, signs
        roles = [line.lexicon.terms[role] for role in ("fraction", "denominator", "over", "of")]
        self.are_present = any(stem in words for _, stem in line.tokens for words in (*roles, _SLASHES))

    def amounts(self, at: int) -> Iterator[Amount]:
        """Every amount with a fraction that starts at a token."""
        if self.signs and self.line.tokens[at].stem in self.line.lexicon.vocabulary["minus"] and self.line.bare(at + 1):
            yield from (amount._replace(value=-amount.value) for amount in self._unsigned(at + 1))
        yield from self._unsigned(at)

    def _unsigned(self, at: int) -> Iterator[Amount]:
        for part in self.parts(at):
            yield part
            yield from self._scaled(part)
        for whole in self._counts(at):
            for mixed in self.with_part(whole.value, self.scale_before(whole.end), whole.end):
                yield mixed
                yield from self._scaled(mixed)

    def parts(self, at: int) -> Iterator[Amount]:
        """Plain fractions. A word such as نص has other meanings, so alone it is not sure."""
        line = self.line
        for value in line.values(at, "fraction"):
            sure = line.is_linked(at) or bool(line.measures(at + 1)) or not line.tokens[at].stem.isalpha()
            yield Amount(value, at + 1, "fractions", sure)
        for count in self._counts(at):
            for denominator in line.values(count.end, "denominator") if line.bare(count.end) else ():
                if count.value < denominator:
                    yield Amount(Fraction(count.value, denominator), count.end + 1, "fractions")
            for below, joint in self._denominators(count.end):
                value = Fraction(count.value, below.value)
                is_plain = below.value in _DECIMAL_DENOMINATORS if joint == "of" else value.denominator == below.value
                if value < 1 and is_plain:
                    yield Amount(value, below.end, "fractions", sure=joint == "slash")

    def ratios(self, at: int) -> Iterator[Reading]:
        """3/4 and "three over four", whatever the numbers. Unreduced, as 5/10 may be a date or a mark."""
        for count in self._counts(at):
            for below, joint in self._denominators(count.end):
                yield Reading(at, below.end, ("ratio", count.value, below.value), "fractions", sure=joint == "slash")

    def with_part(self, whole: Value, scale: int, at: int) -> Iterator[Amount]:
        """A whole number with the "and a half" or "less a quarter" that starts at a token, as a share of `scale`."""
        line = self.line
        if not self.are_present:
            return
        after_less = line.past(at, "less")
        sign, start = (-1, after_less) if after_less > at else (1, at)
        for part in self.parts(start):
            in_digits = part.sure and not line.tokens[start].prefix and is_digits(line.tokens[at - 1].stem)
            if not (
                line.is_linked(start) or in_digits if sign > 0 else self._has_no_clitic(start) and part.value <= _HALF
            ):
                continue
            named = self._scale_at(part.end)
            if named and named <= scale:  # "three million and a half million"
                yield Amount(simplified(whole + sign * part.value * named), part.end + 1, "fractions")
            yield Amount(simplified(whole + sign * part.value * scale), part.end, "fractions")

    def scale_before(self, end: int) -> int:
        """What a fraction is a share of, after the number that ends at a token."""
        vocabulary = self.line.lexicon.vocabulary
        last = vocabulary.value(self.line.tokens[end - 1].stem, "number", "scale", "bound-scale") or 0
        return next((int(scale) for scale in vocabulary.scales if _SMALLEST_SHARED_SCALE <= scale <= last), 1)

    def _counts(self, at: int) -> Iterator[Amount]:
        return (count for count in self.cardinals[at] if count.kind == "numbers" and count.value)

    def _denominators(self, at: int) -> Iterator[tuple[Amount, str]]:
        """The number after a slash or a word for one, and which of these it was."""
        line = self.line
        joints = [(at + 1, "slash")] if line.bare(at) in _SLASHES else []
        joints += [(end, role) for role in ("over", "of") for end, _ in line.terms(at, role)]
        for end, joint in joints:
            yield from ((below, joint) for below in self._counts(end) if self._has_no_clitic(end))

    def _scaled(self, amount: Amount) -> Iterator[Amount]:
        scale = self._scale_at(amount.end)
        if scale and amount.value < scale:
            yield Amount(simplified(amount.value * scale), amount.end + 1, "fractions")

    def _scale_at(self, at: int) -> int:
        scale = self.line.lexicon.vocabulary.value(self.line.tokens[at].stem, "scale", "bound-scale")
        return int(scale) if scale and self._has_no_clitic(at) else 0

    def _has_no_clitic(self, at: int) -> bool:
        return self.line.tokens[at].prefix in ("", "ال")
