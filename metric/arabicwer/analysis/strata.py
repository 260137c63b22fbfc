"""Strata: the sets of units, utterances or clusters, within which a pool of groups is resampled."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arabicwer.analysis.selection import renumbered
from arabicwer.sequences import Indices


class Strata(NamedTuple):
    """A partition of the units, in which no unit is alone unless it is the only one.

    Attributes:
        members: Each unit's stratum, numbered in order of appearance.
        sizes: How many units each stratum has.
        merged: How many units would have been alone, and were put with those of other groups.
    """

    members: Indices
    sizes: Indices
    merged: int

    @classmethod
    def of(cls, units: int, groups: Iterable[Indices]) -> Self:
        """Put together the units that occur in just the same groups, given the units of each group.

        One unit shows no variance. So those that would be alone share a stratum, and a single one joins the smallest.

        >>> Strata.of(6, [np.array([0, 1, 2, 3]), np.array([2, 3, 4]), np.array([5])]).members.tolist()
        [0, 0, 1, 1, 2, 2]
        """
        labels, unused = np.zeros(units, np.intp), 1
        for group in groups:
            so_far, which = np.unique(labels[group], return_inverse=True)
            labels[group] = unused + which
            unused += len(so_far)

        company = np.bincount(labels)[labels]
        alone = company == 1
        if alone.sum() == 1 and units > 1:
            labels[alone] = labels[~alone][company[~alone].argmin()]
        else:
            labels[alone] = unused
        members = renumbered(labels)
        return cls(members, np.bincount(members), int(alone.sum()))

    def sums(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each stratum's sum of a value for each unit."""
        return np.bincount(self.members, values).astype(np.float64)
