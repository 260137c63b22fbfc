"""Times of day. Spoken ones equal a written one such as 3:30, and not each other."""

from collections.abc import Iterator

from arabicwer.equivalences.numbers.fractions import Fractions
from arabicwer.equivalences.numbers.line import Line
from arabicwer.equivalences.numbers.meanings import Amount, Reading, Value
from arabicwer.equivalences.numbers.ordinals import ordinal_words
from arabicwer.text.numbers.signs import POINT
from arabicwer.text.numbers.tokens import is_digits

_HOUR, _NOON, _DAY = 60, 12 * 60, 24 * 60
_AFTERNOON = 2
"""The value of a word for the period after noon."""


class Clock:
    """The times of a line, given its cardinals. A time is a number of minutes."""

    def __init__(self, line: Line, cardinals: list[list[Amount]], fractions: Fractions) -> None:
        self.line, self.cardinals, self.fractions = line, cardinals, fractions

    def readings(self, at: int) -> Iterator[Reading]:
        """All that start at a token."""
        line = self.line
        in_digits = is_digits(line.tokens[at].stem)
        times = [(*time, False) for time in self._spoken(at)]
        if (written := self._written(at)) is not None:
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
            for minutes, stop in self._offsets(end) if not hour % 1 else ():
                if stop not in as_one_number or self._is_announced(at, stop):  # "five and twenty" is mostly 25
                    yield _on_the_dial(hour * _HOUR + minutes, hour), stop

    def _offsets(self, at: int) -> Iterator[tuple[Value, int]]:
        """The minutes past or to the hour: وربع, إلا خمسة, ونص وخمسة, بج کر دس منٹ."""
        for part in self.fractions.with_part(0, _HOUR, at):
            if not part.value % 1:
                yield part.value, part.end
                for minutes, end in self._minutes(part.end) if 2 * part.value == _HOUR else ():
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
