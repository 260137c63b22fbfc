"""What is resampled: utterances or whole clusters of them, in strata by group."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arabicwer.corpus import CLUSTER, RECORDING, SPEAKER, Corpus
from arabicwer.sequences import Indices, numbered


class Clusters(NamedTuple):
    """Utterances whose errors go together, such as one speaker's.

    Attributes:
        name: What the user calls them.
        members: Each utterance's cluster, numbered in order of appearance.
    """

    name: str
    members: Indices

    @property
    def size(self) -> int:
        return int(self.members.max(initial=-1)) + 1

    def among(self, rows: Indices) -> "Clusters":
        """The clusters of some utterances, numbered as if those stood alone."""
        return Clusters(self.name, numbered(self.members[rows].tolist())[0])


def clusters_of(corpus: Corpus) -> list[Clusters]:
    """The clusters that the user named, or else each kind that the input has. An unlabelled utterance stands alone."""
    kinds = [kind for kind in (SPEAKER, RECORDING) if kind in corpus.metadata]
    if CLUSTER in corpus.metadata:
        kinds = [CLUSTER]
    found = []
    for kind in kinds:
        labels = [row if label in (None, "") else label for row, label in enumerate(corpus.metadata[kind][:])]
        found.append(Clusters(corpus.provenance.names.get(kind, kind), numbered(labels)[0]))
    return found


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
        members, _ = numbered(labels.tolist())
        return cls(members, np.bincount(members), int(alone.sum()))

    def sums(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each stratum's sum of a value for each unit."""
        return np.bincount(self.members, values).astype(np.float64)
