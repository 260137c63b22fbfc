"""Rank systems on the same pairs, and test their differences with a paired bootstrap."""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from arabicwer.analysis.bootstrap import Interval, Resampling, Values, interval
from arabicwer.scoring.result import Score

LEVEL = 0.05
_EQUAL = 1e-12
"""Rates this close differ only by rounding."""


class Difference(NamedTuple):
    """Two systems' rates, the lower first.

    Attributes:
        better: The system with the lower rate; in a tie, the one that was given first.
        worse: The other.
        difference: Zero in a tie.
        ci95: Its 95% interval.
        p_value: Two-sided.
        p_holm: Adjusted for the number of differences in this standing; with two systems it is `p_value`.
    """

    better: str
    worse: str
    difference: float
    ci95: Interval | None = None
    p_value: float | None = None
    p_holm: float | None = None

    @property
    def significant(self) -> bool:
        return self.p_holm is not None and self.p_holm < LEVEL

    @property
    def verdict(self) -> Literal["tie", "untested", "significant", "chance"]:
        if not self.difference or self.p_value is None:
            return "untested" if self.difference else "tie"
        return "significant" if self.significant else "chance"


class Cell(NamedTuple):
    """One system's place in a standing.

    Attributes:
        rate: None if the references are empty.
        ci95: Its 95% interval.
        mark: "best" for each system with the lowest rate; "close" for one that a test finds no worse.
        score: None for a mean over groups.
    """

    rate: float | None
    ci95: Interval | None
    mark: Literal["best", "close", ""]
    score: Score | None


class Standing(NamedTuple):
    """The systems on one set of pairs, the best first."""

    cells: dict[str, Cell]
    differences: list[Difference]
    resampling: Resampling


class Entry(NamedTuple):
    """A system's rate, and its values in the resamples: those for its own interval, and those for tests."""

    rate: float | None
    plausible: Values
    stretched: Values
    score: Score | None = None


def rank(entries: Mapping[str, Entry], resampling: Resampling) -> Standing:
    """Order the systems, test each two of them, and mark the best."""
    rates = {name: entry.rate for name, entry in entries.items() if entry.rate is not None}
    order = sorted(entries, key=lambda name: round(rates.get(name, math.inf), 12))
    differences = []
    for better, worse in combinations(filter(rates.__contains__, order), 2):
        gap = rates[worse] - rates[better]
        difference = Difference(better, worse, gap if gap > _EQUAL else 0.0)
        values = entries[worse].stretched - entries[better].stretched
        if len(values := values[~np.isnan(values)]):
            difference = difference._replace(ci95=interval(values), p_value=_p_value(gap, values, resampling.units))
        differences.append(difference)
    differences = _holm(differences)

    verdicts = {each.worse: each.verdict for each in differences if each.better == order[0]}
    cells = {}
    for name in order:
        verdict, entry = verdicts.get(name, "tie" if name in rates else "untested"), entries[name]
        mark: Literal["best", "close", ""] = "best" if verdict == "tie" else "close" if verdict == "chance" else ""
        cells[name] = Cell(entry.rate, interval(entry.plausible), mark, entry.score)
    return Standing(cells, differences, resampling)


def _p_value(gap: float, values: Values, units: int) -> float:
    """Twice the share of resampled differences that lie on the far side of zero."""
    beyond = int(min((values <= _EQUAL).sum(), (values >= -_EQUAL).sum()))
    counted = min(1.0, 2 * (beyond + 1) / (len(values) + 1))
    if np.ptp(values) < _EQUAL:  # every unit differs alike, which a few can do by chance: use the sign test
        return max(0.5 ** (units - 1), counted if beyond else 0)
    # With none beyond, counting only bounds p, and among many systems that bound could never survive Holm's factor.
    return counted if beyond else min(counted, _student_tail(gap / float(values.std()), units - 1))


def _student_tail(t: float, freedom: int) -> float:
    """The chance that Student's t is this far from zero, which is an integral of a power of the cosine.

    >>> round(_student_tail(2.228, 10), 3)
    0.05
    """
    freedom = min(freedom, 200)  # more changes little, and errs towards caution

    def area(start: float) -> float:
        width, slices = math.pi / 2 - start, 1000
        return width * float((np.cos(start + width * (np.arange(slices) + 0.5) / slices) ** (freedom - 1)).mean())

    return area(math.atan(t / math.sqrt(freedom))) / area(0)


def _holm(differences: list[Difference]) -> list[Difference]:
    adjusted, floor = list(differences), 0.0
    tested = sorted((each.p_value, at) for at, each in enumerate(differences) if each.p_value is not None)
    for done, (p_value, at) in enumerate(tested):
        floor = max(floor, min(1.0, p_value * (len(tested) - done)))
        adjusted[at] = differences[at]._replace(p_holm=floor)
    return adjusted
