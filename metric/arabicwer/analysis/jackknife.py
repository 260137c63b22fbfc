"""Standard errors by the stratified jackknife, with degrees of freedom from the effective number of units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arabicwer.analysis.strata import Strata
from arabicwer.scoring.counting import Terms

Values = NDArray[np.float64]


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
