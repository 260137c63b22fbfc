"""Digits said one by one or in groups, as in telephone numbers."""

from collections.abc import Iterator
from typing import NamedTuple

from arabicwer.numbers.calendar import written_date
from arabicwer.numbers.line import YEARS, Amount, Line, Reading
from arabicwer.numbers.tokens import is_digits

MAX_DIGITS = 24
"""In one sequence: an IBAN's."""
MAX_GROUPS = 48
"""Numbers in a row. A longer row is counting or a recogniser's loop, and only its numbers are read."""

_TELEPHONE_DIGITS = 7
_LARGEST_SPOKEN_GROUP = 9999
_BETWEEN_GROUPS = frozenset(["-", "\N{HYPHEN}", "\N{NON-BREAKING HYPHEN}", " (", ") ", ")"])


class _Group(NamedTuple):
    digits: str
    start: int
    end: int
    is_written: bool


def sequences(line: Line, cardinals: list[list[Amount]]) -> Iterator[Reading]:
    """Each numeral as its digits, and each stretch of numbers that is plainly one sequence."""
    for row in _rows(line, cardinals):
        if len(row) > MAX_GROUPS:
            continue
        for first, group in enumerate(row):
            has_plus = group.start and line.tokens[group.start - 1].stem in line.lexicon.vocabulary["plus"]
            digits = ""
            for last in range(first, len(row)):
                digits += row[last].digits
                if len(digits) > MAX_DIGITS:
                    break
                groups = row[first : last + 1]
                if len(digits) > 1 and _is_one_sequence(line, groups, digits):
                    sure = all(each.is_written for each in groups) and (last == first or _is_telephone(digits))
                    kind = "numbers" if group.is_written and last == first else "digit_sequences"
                    yield Reading(group.start, row[last].end, ("digits", digits), kind, sure)
                    if has_plus:
                        yield Reading(group.start - 1, row[last].end, ("digits", "+" + digits), kind, sure)


def _rows(line: Line, cardinals: list[list[Amount]]) -> Iterator[list[_Group]]:
    """Each row of numbers. They are the longest ones, so that "four hundred" cannot give the digits 4100."""
    row: list[_Group] = []
    at = 0
    while at < len(line):
        group = _group(line, cardinals, at)
        if row and (line.tokens[at].prefix or not (group or line.bare(at) in _BETWEEN_GROUPS)):
            yield row
            row = []
        if group:
            row.append(group)
        at = group.end if group else at + 1
    yield row


def _group(line: Line, cardinals: list[list[Amount]], at: int) -> _Group | None:
    stem = line.tokens[at].stem
    if is_digits(stem):
        return _Group(stem, at, at + 1, is_written=True)
    times = line.values(at, "repeat")  # "double five"
    digit_at = at + bool(times)
    for digit in line.values(digit_at, "foreign") + [amount.value for amount in cardinals[digit_at][:1] if times]:
        if digit in range(10):
            return _Group(
                str(digit) * int(min(times[0], MAX_DIGITS) if times else 1), at, digit_at + 1, is_written=False
            )
    for value, end, kind, _ in cardinals[at][-1:]:
        if kind == "numbers" and value <= _LARGEST_SPOKEN_GROUP:
            return _Group(str(value), at, end, is_written=False)
    return None


def _is_telephone(digits: str) -> bool:
    return digits[0] == "0" or len(digits) >= _TELEPHONE_DIGITS


def _is_one_sequence(line: Line, groups: list[_Group], digits: str) -> bool:
    """Two numbers side by side are two numbers, unless they have the shape of a telephone number."""
    first = groups[0]
    repeats = any(line.values(group.start, "repeat") for group in groups[:2])
    if len(groups) == 1 or repeats:
        return first.is_written or repeats
    if len(groups) > 2:
        date = written_date(line, first.start)
        return not (date and date.end == groups[-1].end and any(len(group.digits) == 4 for group in groups))
    is_range = first.end < groups[1].start and len(first.digits) == len(groups[1].digits)
    are_amounts = any(group.digits.endswith("00") for group in groups)
    are_years = all(int(group.digits) in YEARS for group in groups)
    return digits[0] == "0" or (_is_telephone(digits) and not (is_range or are_amounts or are_years))
