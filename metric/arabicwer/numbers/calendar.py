"""Times of day, dates and years.

Spoken ones equal a written one, such as 3:30 or 5/5/2020, and not each other. Two names of a month stay two words.
"""

from collections.abc import Iterator

from arabicwer.numbers.amounts import Fractions, ordinal_words
from arabicwer.numbers.lexicon import Value
from arabicwer.numbers.line import YEARS, Amount, Line, Reading
from arabicwer.numbers.numerals import POINT
from arabicwer.numbers.tokens import is_digits

_HOUR, _NOON, _DAY = 60, 12 * 60, 24 * 60
_AFTERNOON = 2
"""The value of a word for the period after noon."""

_DAYS, _MONTHS = range(1, 32), range(1, 13)
_CENTURIES = (19, 20)
"""Of the years that are said in two halves."""
_SEPARATORS = frozenset("/-.")


class Clock:
    """The times of a line, given its cardinals. A time is a number of minutes."""

    def __init__(self, line: Line, cardinals: list[list[Amount]], fractions: Fractions) -> None:
        self.line, self.cardinals, self.fractions = line, cardinals, fractions

    def readings(self, at: int) -> Iterator[Reading]:
        """All that start at a token."""
        line = self.line
        in_digits = is_digits(line.tokens[at].stem)
        times = [(*time, False) for time in self._spoken(at)]
        written = self._written(at)
        if written is not None:
            yield Reading(at, at + 3, ("clock face", written), "times")
            if line.bare(at + 1) == ":" or self._is_announced(at, at + 3):  # or else 3.30 may be a decimal
                times.append((written, at + 3, True))
        for minutes, last, is_written in times:
            for end in {last, line.past(last, "oclock")}:
                found = [(end, minutes, "", is_written and end == last)]
                for role in ("period", "period-symbol"):
                    for stop, period in line.terms(end, role):
                        found.append((stop, minutes, str(period), role == "period-symbol" and in_digits))
                        if period == _AFTERNOON and _HOUR <= minutes < _NOON:
                            found += [(end, minutes + _NOON, "", False), (stop, minutes + _NOON, "", False)]
                for stop, time, period_name, sure in found:
                    yield Reading(at, stop, ("time", time, period_name), "times", sure, keeps_article=False)

    def _written(self, at: int) -> int | None:
        """The time that three tokens show, as in 3:30 or 3.30."""
        hours, mark, minutes = self.line.tokens[at].stem, self.line.bare(at + 1), self.line.digits(at + 2)
        if not (is_digits(hours) and len(hours) <= 2 and mark in (":", POINT) and len(minutes) == 2):
            return None
        time = int(hours) * _HOUR + int(minutes)
        return time if int(minutes) < _HOUR and time <= _DAY else None

    def _is_announced(self, start: int, end: int) -> bool:
        follows = self.line.past(end, "oclock", "period") > end
        return follows or bool(self.line.values(start - 1, "hour"))

    def _spoken(self, at: int) -> Iterator[tuple[Value, int]]:
        line = self.line
        hours = [amount for amount in self.cardinals[at] if amount.kind in ("numbers", "fractions")]
        hours += ordinal_words(line, self.cardinals, at) if line.has_article(at) else []
        hours += [part for part in self.fractions.parts(at) if line.terms(part.end, "oclock")]
        as_one_number = {amount.end for amount in self.cardinals[at]}
        for hour, end, _, _ in hours:
            if not 0 <= hour * _HOUR <= _DAY or hour * _HOUR % 1:
                continue
            yield _on_the_dial(hour * _HOUR, hour), end
            if not hour % 1:
                for minutes, stop in self._offsets(end):
                    if stop not in as_one_number or self._is_announced(at, stop):  # "five and twenty" is mostly 25
                        yield _on_the_dial(hour * _HOUR + minutes, hour), stop

    def _offsets(self, at: int) -> Iterator[tuple[Value, int]]:
        """The minutes past or to the hour: وربع, إلا خمسة, ونص وخمسة, بج کر دس منٹ."""
        for part in self.fractions.with_part(0, _HOUR, at):
            if not part.value % 1:
                yield part.value, part.end
                if 2 * part.value == _HOUR:
                    for minutes, end in self._minutes(part.end):
                        yield part.value + minutes, end
        yield from self._minutes(at)

    def _minutes(self, at: int) -> Iterator[tuple[Value, int]]:
        line = self.line
        starts = [(1, at)] if line.is_linked(at) else []
        for role, sign in (("past", 1), ("less", -1), ("before", -1)):
            starts += [(sign, end) for end, _ in line.terms(at, role)]
        for sign, start in starts:
            counts = [amount[:2] for amount in self.cardinals[start] if amount.kind == "numbers"]
            for end, measure in line.measures(start):  # "a minute", "two minutes"
                if measure.identity == "minute":
                    counts.append((2 if measure.form == "dual" else 1, end))
            for count, end in counts:
                if 0 < count < _HOUR:
                    yield from ((sign * count, stop) for stop in {end, line.past(end, "minute")})


def _on_the_dial(minutes: Value, hour: Value) -> Value:
    """A quarter to one is 12:45."""
    return minutes + _NOON if minutes < _HOUR and 0 < hour <= 1 else minutes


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
        written = written_date(self.line, at)
        if written:
            yield written
        yield from self._spoken(at)
        for year, end in self._unusual_years(at, announced=bool(self.line.terms(at - 1, "year"))):
            yield Reading(at, end, ("numeral", year), "dates", sure=False)
        if is_digits(self.line.tokens[at].stem):
            for year, end, _, _ in self.cardinals[at][:1]:
                if year in YEARS:
                    for stop, _ in self.line.terms(end, "era"):  # 2020ء is said without its sign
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
            if named:
                for end in {day.end, after_of if day in ordinals else day.end}:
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
        if is_digits(line.tokens[at].stem):
            return
        for low in self.cardinals[at][-1:]:
            for middle in self.cardinals[low.end]:
                is_half = middle.value in range(10, 100) and (announced or not 0 <= middle.value - low.value <= 10)
                if low.value in _CENTURIES and line.bare(low.end).isalpha() and is_half:
                    yield 100 * low.value + middle.value, middle.end
                if low.value < 100 and middle.value in range(100, 1000, 100) and line.is_linked(low.end):
                    for high in self.cardinals[middle.end][:1]:
                        if high.value == 1000 and line.is_linked(middle.end):
                            yield low.value + middle.value + high.value, high.end
