"""A figure with its uncertainty: the stratified jackknife, 95% intervals and the paired test."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arabicwer.analysis import student
from arabicwer.analysis.sampling import Strata
from arabicwer.render.tables import Interval
from arabicwer.scoring.counting import Terms

Values = NDArray[np.float64]

ROUNDING = 1e-12
"""Rates this close differ only by rounding."""
_FREEDOM_FOR_FULL_WIDENING = 10
_FREEDOM_FOR_NO_WIDENING = 20


@dataclass(frozen=True)
class Jackknife:
    """How a figure depends on each unit.

    Attributes:
        deviations: For each unit, how the figure moves without it, scaled so that the squares add up to the variance.
        weights: For each stratum, the sum of the squares of its units' shares in the figure.
        freedoms: For each stratum, Kish's effective number of units, less one.
    """

    deviations: Values
    weights: Values
    freedoms: Values

    @classmethod
    def of_rate(cls, terms: Terms, strata: Strata) -> Self:
        """Leave out each unit in turn, and let the rest of its stratum weigh more in its place."""
        errors, words = (np.asarray(term, np.float64) for term in terms)
        total = words.sum()
        if not total:
            return cls(np.zeros(len(words)), np.zeros(len(strata.sizes)), np.ones(len(strata.sizes)))
        inflation = (strata.sizes / (strata.sizes - 1))[strata.members]

        def lost(values: Values) -> Values:
            means = strata.sums(values) / strata.sizes
            return inflation * (values - means[strata.members])

        residuals = errors - words * (errors.sum() / total)
        # A unit that holds all the words leaves no rate behind.
        moves = np.divide(-lost(residuals), total - lost(words), out=np.zeros(len(words)), where=words < total)

        shares = words / total
        weights = strata.sums(shares**2)
        effective = np.divide(strata.sums(shares) ** 2, weights, out=np.zeros(len(weights)), where=weights > 0)
        return cls(moves / np.sqrt(inflation), weights, np.maximum(effective - 1, 1))

    @classmethod
    def of_sum(cls, parts: Sequence["Jackknife"], factor: float) -> Self:
        """That of a sum of figures that share no unit, times a factor."""
        return cls(
            np.concatenate([part.deviations for part in parts]) * factor,
            np.concatenate([part.weights for part in parts]) * factor**2,
            np.concatenate([part.freedoms for part in parts]),
        )

    def __sub__(self, other: "Jackknife") -> "Jackknife":
        """That of the difference between two figures of the same units."""
        freedoms = np.minimum(self.freedoms, other.freedoms)
        return Jackknife(self.deviations - other.deviations, self.weights + other.weights, freedoms)

    def standard_error(self, at_least: float) -> tuple[float, float]:
        """The standard error, and its degrees of freedom.

        These are the lower of two counts, each by Satterthwaite's approximation. One is low where a few units hold
        most of the words, even if they happen to agree. The other is low where a few make most of the variance, as
        looping hypotheses do.
        """
        squares = self.deviations**2
        variance = max(float(squares.sum()), at_least**2)
        freedom = float(self.weights.sum() ** 2 / (self.weights**2 / self.freedoms).sum())
        variance_of_variance = len(squares) * float(squares.var())
        if variance_of_variance:
            freedom = min(freedom, 2 * variance**2 / variance_of_variance)
        return variance**0.5, freedom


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
