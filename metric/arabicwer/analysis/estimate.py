"""A figure with its uncertainty, from which its 95% interval and its test are read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from arabicwer.analysis import student
from arabicwer.analysis.jackknife import Jackknife, Values

Interval = tuple[float, float]

ROUNDING = 1e-12
"""Rates this close differ only by rounding."""
_FREEDOM_FOR_FULL_WIDENING = 10
_FREEDOM_FOR_NO_WIDENING = 20


@dataclass(frozen=True)
class Estimate:
    """A rate, a mean of rates or a swing.

    Attributes:
        value: None if the references are empty.
        resampled: Its value in each resample; NaN where one has no reference words.
        jackknife: None if nothing was resampled.
        plain: Whether utterances were resampled without strata, as the standard lays down.
    """

    value: float | None
    resampled: Values = field(default_factory=lambda: np.zeros(0))
    jackknife: Jackknife | None = None
    plain: bool = False

    @property
    def interval(self) -> Interval | None:
        """The central 95% of the resamples, stretched about the value until it is as wide as Student's interval.

        The bootstrap gives the skew, but is too sure of itself where the effective units are few or the strata small.
        A plain interval is stretched less as the degrees of freedom grow, and then not at all.
        """
        ordered = np.sort(self.resampled[~np.isnan(self.resampled)])
        if self.value is None or self.jackknife is None or not len(ordered):
            return None
        last = len(ordered) - 1
        low, high = float(ordered[round(0.025 * last)]), float(ordered[round(0.975 * last)])
        if high - low < ROUNDING:
            return low, high

        error, freedom = self.jackknife.standard_error(at_least=ROUNDING)
        widening = max(2 * student.critical_value(freedom) * error / (high - low) - 1, 0)
        if self.plain:
            widening *= float(np.interp(freedom, (_FREEDOM_FOR_FULL_WIDENING, _FREEDOM_FOR_NO_WIDENING), (1, 0)))
        low -= widening * max(self.value - low, 0)
        high += widening * max(high - self.value, 0)
        return max(low, 0.0), high


def paired_test(gap: float, jackknife: Jackknife) -> tuple[Interval, float]:
    """The 95% interval of a difference and its two-sided p-value, both by Student's t.

    A few units can differ alike by chance. So the standard error is at least what it would be if they all did, but
    for one that showed no difference.
    """
    units = len(jackknife.deviations)
    error, freedom = jackknife.standard_error(at_least=max(gap / (units - 1), ROUNDING))
    if error <= ROUNDING:
        return (gap, gap), 1.0
    margin = student.critical_value(freedom) * error
    return (gap - margin, gap + margin), student.tail(gap / error, freedom)


def mean_of(groups: Sequence[Estimate], independent: bool) -> Estimate:
    """The unweighted mean of the groups that have a rate. It has an interval if they all do, and are independent."""
    rated = [group for group in groups if group.value is not None]
    if not rated:
        return Estimate(None)
    value = sum(group.value or 0 for group in rated) / len(rated)
    if not (independent and all(group.jackknife for group in rated)):
        return Estimate(value)
    # Every group draws from the same seed, so each is shifted to meet resamples that are independent of its own.
    shifted = [np.roll(group.resampled, shift) for shift, group in enumerate(rated)]
    parts = [group.jackknife for group in groups if group.jackknife]
    return Estimate(value, np.mean(shifted, axis=0), Jackknife.of_sum(parts, 1 / len(rated)))
