"""Amounts with a currency, a unit or a percent sign, and ranges of amounts."""

from collections.abc import Container, Hashable, Iterator
from fractions import Fraction

from arabicwer.numbers.amounts import Fractions
from arabicwer.numbers.lexicon import Measure, Value, simplified
from arabicwer.numbers.line import Amount, Line, Reading
from arabicwer.numbers.numerals import MINUS
from arabicwer.numbers.tokens import is_digits

DASHES = frozenset("-\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}\N{EN DASH}\N{EM DASH}")


class Measures:
    """The measures and ranges of a line, given its amounts and the kinds that are on."""

    def __init__(self, line: Line, amounts: list[list[Amount]], fractions: Fractions, on: Container[str]) -> None:
        self.line, self.amounts, self.fractions, self.on = line, amounts, fractions, on

    def readings(self, at: int) -> Iterator[Reading]:
        """All that start at a token."""
        line = self.line
        for amount in self.amounts[at]:
            if line.bare(amount.end):
                for end, measure, own in self._measures(amount.end):
                    if measure.form != "dual":
                        yield from self._counted(at, amount, end, measure, own=own)
        for high, value, sure in self._ranges(at):
            yield Reading(at, high, ("range", value), "ranges", sure)
            if line.bare(high):
                for end, measure, own in self._measures(high):
                    if measure.form != "dual" and measure.kind != "counted":
                        yield from _readings(at, end, ("range", value), measure, own=own, sure=sure)
        for end, measure, own in self._measures(at):
            yield from self._leading(at, end, measure, own=own)

    def _measures(self, at: int) -> Iterator[tuple[int, Measure, bool]]:
        """The end of each word or symbol for a measure, the measure, and whether that is the word's own meaning."""
        last = 0
        for end, measure in self.line.measures(at):
            if _kind(measure) in self.on:
                yield end, measure, end != last
            last = end

    def _counted(self, at: int, amount: Amount, end: int, measure: Measure, *, own: bool) -> Iterator[Reading]:
        """An amount and then its measure."""
        if measure.kind != "counted":
            yield from _readings(at, end, amount.value, measure, own=own, sure=amount.sure)
            yield from _readings(amount.end, end, None, measure, own=own)  # a wrong amount is then only one error
        else:  # five days is not "five day", but a numeral has no other way to write a dual or an hour and a half
            in_digits = is_digits(self.line.tokens[amount.end - 1].stem) and (amount.value == 2 or amount.value % 1)
            sure = measure.form == "symbol" or bool(in_digits)
            yield from _readings(at, end, amount.value, measure, own=own, sure=sure)
        if not amount.value % 1:
            for value, stop in self._remainders(amount.value, self.fractions.scale_before(amount.end), end, measure):
                yield from _readings(at, stop, value, measure, own=own, sure=False)

    def _leading(self, at: int, end: int, measure: Measure, *, own: bool) -> Iterator[Reading]:
        """A measure that comes first: $20, "a dollar, one", "an hour and a half", or a dual."""
        following = self.amounts[end + (self.line.bare(end).strip() == ".")] if self.line.bare(end) else []
        if measure.form == "symbol":
            if measure.kind in ("currencies", "percent"):
                for amount in following:
                    yield from _readings(at, amount.end, amount.value, measure, own=own)
            return
        count = 2 if measure.form == "dual" else 1
        counts = [(amount.value, amount.end) for amount in following[:1] if amount.value == count]
        if measure.form == "dual":
            counts.append((count, end))
        for value, stop in (*counts, *self._remainders(count, 1, end, measure)):
            yield from _readings(at, stop, value, measure, own=own, sure=False)

    def _remainders(self, whole: Value, scale: int, at: int, measure: Measure) -> Iterator[tuple[Value, int]]:
        """The totals, with a fraction or with the cents that follow the measure."""
        if "fractions" in self.on:
            yield from (amount[:2] for amount in self.fractions.with_part(whole, scale, at))
        if measure.kind == "currencies" and (self.line.is_linked(at) or self.line.bare(at)):
            for cents in self.amounts[at]:
                for end, in_one in self.line.terms(cents.end, "subunit"):
                    if 0 < cents.value < in_one:
                        yield simplified(whole + Fraction(cents.value) / in_one), end

    def _ranges(self, at: int) -> Iterator[tuple[int, tuple[Value, Value], bool]]:
        """The end and the bounds of each range, and whether it is numerals and a dash, which is said "to"."""
        line = self.line
        if "ranges" not in self.on:
            return
        for low in self.amounts[at]:
            has_dash = line.bare(low.end).strip() in DASHES | {MINUS}
            start = low.end + 1 if has_dash else line.past(low.end, "to")
            sure = has_dash and is_digits(line.tokens[at].stem) and bool(line.digits(start))
            is_between = line.is_linked(start) and line.terms(at - 1, "between")
            goes_on = line.bare(start) if start > low.end else is_between
            if goes_on:
                yield from ((high.end, (low.value, high.value), sure) for high in self.amounts[start])


def _kind(measure: Measure) -> str:
    return "units" if measure.kind == "counted" else measure.kind


def _readings(
    start: int, end: int, quantity: Hashable, measure: Measure, *, own: bool, sure: bool = True
) -> Iterator[Reading]:
    """A name equals the other forms of that name, and any symbol that can stand for it.

    So كيلو equals both kg and km, which stay apart from each other.
    """
    is_symbol = measure.form == "symbol"
    yield Reading(start, end, ("symbol", quantity, measure.identity), _kind(measure), sure and is_symbol)
    if own and not is_symbol:
        yield Reading(start, end, ("name", quantity, measure.identity), _kind(measure), sure)
