"""Dates and years. Spoken ones equal a written one such as 5/5/2020; two names of a month stay two words."""

from collections.abc import Iterator

from arabicwer.equivalences.numbers.line import Line
from arabicwer.equivalences.numbers.meanings import Amount, Reading, Value
from arabicwer.equivalences.numbers.ordinals import ordinal_words
from arabicwer.text.numbers.tokens import is_digits

YEARS = range(1000, 2101)
_DAYS, _MONTHS = range(1, 32), range(1, 13)
_CENTURIES = (19, 20)
"""Of the years that are said in two halves."""
_SEPARATORS = frozenset("/-.")


def written_date(line: Line, at: int) -> Reading | None:
    """Day, month and year, or the reverse. Only with a year, and where the day cannot, may the month come first."""
    first, mark, second = line.tokens[at].stem, line.bare(at + 1), line.digits(at + 2)
    if not (is_digits(first) and mark in _SEPARATORS and 0 < len(second) <= 2):
        return None
    third = line.digits(at + 4) if line.bare(at + 3) == mark else ""
    day, year = (third, first) if len(first) == 4 else (first, third)
    if not 0 < len(day) <= 2 or len(year) not in ((0, 2, 4) if mark == "/" else (2, 4)):
        return None
    orders = [(int(day), int(second)), (int(second), int(day))][: 2 if year and len(first) <= 2 else 1]
    dates = [(day, month, int(year) if year else None) for day, month in orders if day in _DAYS and month in _MONTHS]
    return Reading(at, at + (5 if third else 3), ("date", *dates[0]), "dates", keeps_article=False) if dates else None


class Dates:
    """The dates of a line, given its cardinals."""

    def __init__(self, line: Line, cardinals: list[list[Amount]]) -> None:
        self.line, self.cardinals = line, cardinals

    def readings(self, at: int) -> Iterator[Reading]:
        """All that start at a token."""
        if written := written_date(self.line, at):
            yield written
        yield from self._spoken(at)
        for year, end in self._unusual_years(at, announced=bool(self.line.terms(at - 1, "year"))):
            yield Reading(at, end, ("numeral", year), "dates", sure=False)
        for year, end, _, _ in self.cardinals[at][:1] if is_digits(self.line.tokens[at].stem) else ():
            for stop, _ in self.line.terms(end, "era") if year in YEARS else ():  # 2020ء is said without its sign
                yield Reading(at, stop, ("value", year), "dates")

    def _spoken(self, at: int) -> Iterator[Reading]:
        line, stem = self.line, self.line.tokens[at].stem
        in_digits = is_digits(stem) and len(stem) <= 2
        ordinals = ordinal_words(line, self.cardinals, at)
        counts = [Amount(int(stem), at + 1)] if in_digits else self.cardinals[at]
        for day in (*counts, *ordinals):
            if day.value not in _DAYS:
                continue
            after_of = line.past(day.end, "of")
            start = line.past(after_of, "month-word")
            named = line.terms(start, "month")
            for end in {day.end, after_of if day in ordinals else day.end} if named else ():
                yield Reading(at, end, ("day", day.value), "dates", sure=in_digits, keeps_article=False)
            numbered = [(end, month) for month, end, _, _ in self.cardinals[start] if line.bare(start)]
            for end, month in (*named, *numbered):
                years: list[tuple[Value | None, int]] = [*self._years(end)] if month in _MONTHS else []
                if named or start > after_of:
                    years.append((None, end))
                for year, stop in years:
                    yield Reading(at, stop, ("date", day.value, month, year), "dates", sure=False, keeps_article=False)

    def _years(self, at: int) -> Iterator[tuple[Value, int]]:
        """The year after a month."""
        line = self.line
        start = line.past(at + (line.bare(at).strip() in (",", "،")), "of", "year")
        if line.bare(start):
            counts = [amount[:2] for amount in self.cardinals[start] if amount.kind == "numbers"]
            yield from ((year, end) for year, end in counts if year in YEARS or (start > at and year < 100))
            yield from self._unusual_years(start, announced=True)

    def _unusual_years(self, at: int, *, announced: bool) -> Iterator[tuple[Value, int]]:
        """A year said in two halves, or in the classical way from the units up.

        Unless it is `announced` as a year, "twenty, twenty-five" is a rough count.
        """
        line = self.line
        for low in self.cardinals[at][-1:] if not is_digits(line.tokens[at].stem) else ():
            for middle in self.cardinals[low.end]:
                is_half = middle.value in range(10, 100) and (announced or not 0 <= middle.value - low.value <= 10)
                if low.value in _CENTURIES and line.bare(low.end).isalpha() and is_half:
                    yield 100 * low.value + middle.value, middle.end
                if low.value < 100 and middle.value in range(100, 1000, 100) and line.is_linked(low.end):
                    for high in self.cardinals[middle.end][:1]:
                        if high.value == 1000 and line.is_linked(middle.end):
                            yield low.value + middle.value + high.value, high.end
