"""Every reading of a run of words."""

from collections.abc import Container, Hashable, Iterator, Sequence
from typing import NamedTuple

from arabicwer.numbers.amounts import Fractions, cardinals, ordinals
from arabicwer.numbers.calendar import Clock, Dates
from arabicwer.numbers.digit_sequences import sequences
from arabicwer.numbers.glued import Cutter
from arabicwer.numbers.lexicon import Lexicon
from arabicwer.numbers.line import Amount, Line, Reading, without_article
from arabicwer.numbers.measures import DASHES, Measures
from arabicwer.numbers.numerals import MINUS, POINT
from arabicwer.numbers.tokens import is_digits


class Placed(NamedTuple):
    """A `Reading` of the words from `start` up to `stop`, which also hold the letters `lead` and `tail`."""

    start: int
    stop: int
    lead: str
    tail: str
    meaning: Hashable
    kind: str
    sure: bool


def read(words: Sequence[str], gaps: Sequence[str], lexicon: Lexicon, cut: Cutter, on: Container[str]) -> list[Placed]:
    """The readings of a run, by the kinds that are `on`. Each reader looks a bounded way ahead: work is linear."""
    line = Line(words, gaps, lexicon, cut)
    placed = []
    for reading in _readings(line, on):
        place = line.place(reading.start, reading.end)
        if place:
            lead = place.lead if reading.keeps_article else without_article(place.lead)
            placed.append(Placed(place.start, place.stop, lead, place.tail, *reading[2:5]))
    return list(dict.fromkeys(placed))


def _readings(line: Line, on: Container[str]) -> Iterator[Reading]:
    counts = cardinals(line, on)
    fractions = Fractions(line, counts, signs="signs" in on)
    amounts = [*counts]
    if "fractions" in on and fractions.are_present:
        for at in range(len(line)):
            amounts[at] = [*counts[at], *fractions.amounts(at)]
            yield from fractions.ratios(at)
    measures, clock, dates = Measures(line, amounts, fractions, on), Clock(line, counts, fractions), Dates(line, counts)
    for at in range(len(line)):
        yield from _values(line, at, amounts[at])
        if amounts[at] or line.measures(at):
            yield from measures.readings(at)
        if not (amounts[at] or line.values(at, "ordinal") or is_digits(line.tokens[at].stem)):
            continue
        if "ordinals" in on:
            yield from ordinals(line, counts, at)
        if "times" in on:
            yield from clock.readings(at)
        if "dates" in on:
            yield from dates.readings(at)
    if "digit_sequences" in on:
        yield from sequences(line, counts)


def _values(line: Line, at: int, amounts: list[Amount]) -> Iterator[Reading]:
    for amount in amounts:
        yield from _amount(line, at, amount)
    for value in line.values(at, "foreign"):  # "two" is written 2, but is not a spelling of دو
        yield Reading(at, at + 1, ("numeral", value), "numbers", sure=False)


def _amount(line: Line, at: int, amount: Amount) -> Iterator[Reading]:
    value, end, kind, sure = amount
    stem = line.tokens[at].stem
    sure = sure and not (end == at + 1 and line.values(at, "doubtful"))
    has_plus = stem in line.lexicon.vocabulary["plus"]
    if has_plus:
        yield Reading(at, end, ("plus", value), kind)
    if not has_plus or stem == "+":  # the sign need not be said, but the word must be written
        yield Reading(at, end, ("value", value), kind, sure, keeps_article=not line.values(at, "fraction"))
    if is_digits(stem) and end == at + 1:
        yield Reading(at, end, ("numeral", value), kind)
    if end == at + 3 and line.text(at + 1, end) == f"{POINT}000" and value < 1000:  # 150.000 is no decimal
        yield Reading(at, end, ("value", value * 1000), kind)
    # Only a space tells a minus sign from a dash, and writers are careless with it: 5 -10, or - 5.
    if stem == MINUS and is_digits(line.tokens[at - 1].stem):
        yield Reading(at, end, ("value", -value), kind)
    if stem == MINUS or (is_digits(stem) and line.bare(at - 1).strip() in DASHES):
        yield Reading(at, end, ("dashed", abs(value)), kind)
