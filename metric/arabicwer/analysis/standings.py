"""Rank systems on the same pairs, and test their differences in pairs."""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import Literal, NamedTuple

from arabicwer.analysis.bootstrap import Resampling
from arabicwer.analysis.estimate import ROUNDING, Estimate, Interval, paired_test
from arabicwer.analysis.student import LEVEL
from arabicwer.scoring.result import Score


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
    """A system's rate with its uncertainty, and its score unless the rate is a mean over groups."""

    estimate: Estimate
    score: Score | None = None


def rank(entries: Mapping[str, Entry], resampling: Resampling) -> Standing:
    """Order the systems, test each two of them, and mark the best."""
    rates = {name: each.estimate.value for name, each in entries.items() if each.estimate.value is not None}
    order = sorted(entries, key=lambda name: round(rates.get(name, math.inf), 12))
    differences = []
    for better, worse in combinations(filter(rates.__contains__, order), 2):
        gap = rates[worse] - rates[better]
        difference = Difference(better, worse, gap if gap > ROUNDING else 0.0)
        of_better, of_worse = entries[better].estimate.jackknife, entries[worse].estimate.jackknife
        if of_better and of_worse:
            ci95, p_value = paired_test(difference.difference, of_worse - of_better)
            difference = difference._replace(ci95=ci95, p_value=p_value)
        differences.append(difference)
    differences = _holm(differences)

    verdicts = {each.worse: each.verdict for each in differences if each.better == order[0]}
    cells = {}
    for name in order:
        verdict, entry = verdicts.get(name, "tie" if name in rates else "untested"), entries[name]
        mark: Literal["best", "close", ""] = "best" if verdict == "tie" else "close" if verdict == "chance" else ""
        cells[name] = Cell(entry.estimate.value, entry.estimate.interval, mark, entry.score)
    return Standing(cells, differences, resampling)


def _holm(differences: list[Difference]) -> list[Difference]:
    adjusted, floor = list(differences), 0.0
    tested = sorted((each.p_value, at) for at, each in enumerate(differences) if each.p_value is not None)
    for done, (p_value, at) in enumerate(tested):
        floor = max(floor, min(1.0, p_value * (len(tested) - done)))
        adjusted[at] = differences[at]._replace(p_holm=floor)
    return adjusted
