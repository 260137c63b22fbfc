"""Errors, counts or paths for a batch of pairs: each at the least work that makes it exact."""

from collections.abc import Callable, Iterator
from itertools import compress
from typing import TypeVar

import numpy as np

from arabicwer.align import bitwise, lanes, plan
from arabicwer.align.distance import distances, most_hits_of_each
from arabicwer.align.path import HIT, Rules
from arabicwer.sequences import Indices, Sequences

Count = TypeVar("Count", int, Indices)
Result = TypeVar("Result")

ROOM_FOR_CHOICE = 2
"""Edits beyond those that the lengths force. Fewer cannot hold a deletion and an insertion, so are substitutions."""
_SURELY_A_CHOICE = 100
"""So many of those edits are hardly ever all substitutions, and it does not pay to ask."""


def edits(errors: Count, surplus: Count, substitutions: Count) -> tuple[Count, Count, Count]:
    """S, D and I. The reference's surplus of length is D - I, so S and the errors settle the rest.

    >>> edits(errors=5, surplus=1, substitutions=2)
    (2, 2, 1)
    """
    deletions = (errors - substitutions + surplus) // 2
    return substitutions, deletions, deletions - surplus


class Aligner:
    """The pairs of a batch.

    Args:
        sequences: The references, and then as many hypotheses.
        rules: The costs and the tie-break.
        strings: The same sequences as strings, if the caller has them already.
    """

    def __init__(self, sequences: Sequences, rules: Rules, strings: list[str] | None = None) -> None:
        self.rules = rules
        self.references, self.hypotheses = sequences.sides()
        strings = strings or sequences.strings()
        self.strings = strings[: len(self.references)], strings[len(self.references) :]
        self.surplus = self.references.lengths - self.hypotheses.lengths
        self.distances = distances(*self.strings, self.references.lengths)

    def errors(self) -> Indices:
        """Two rows: N, and S + D + I."""
        errors = self.distances if self.rules.equal_costs else self.counts()[1:].sum(axis=0)
        return np.array((self.references.lengths, errors), np.int32)

    def counts(self) -> Indices:
        """Four rows: N, S, D and I."""
        substitutions = self.distances - abs(self.surplus)
        counts = np.array((self.references.lengths, *edits(self.distances, self.surplus, substitutions)), np.int32)
        for rows, steps in self._groups(self._undecided(substitutions)):
            if steps:
                counts[1:, rows] = steps.counts()
            else:
                found = np.array(self._one_by_one(bitwise.substitutions, rows))
                counts[1:, rows] = edits(self.distances[rows], self.surplus[rows], found)
        return counts

    def paths(self) -> list[str]:
        """The path of each pair."""
        paths, equal = np.empty(len(self.references), object), self.distances == 0
        paths[equal] = [HIT * length for length in self.references.lengths[equal].tolist()]
        for rows, steps in self._groups(self.distances.nonzero()[0]):
            paths[rows] = steps.paths() if steps else self._one_by_one(bitwise.align, rows)
        result: list[str] = paths.tolist()
        return result

    def _undecided(self, unforced: Indices) -> Indices:
        """The pairs whose `unforced` edits, those beyond their difference in length, might not all be substitutions.

        A path that has both a deletion and an insertion can be cheapest only if it gains a hit by them. In most real
        pairs no path has a hit to gain, and the longest common subsequence shows that at a fraction of the cost.
        """
        if self.rules.substitution >= self.rules.deletion + self.rules.insertion:
            return unforced.nonzero()[0]
        undecided = unforced >= ROOM_FOR_CHOICE
        asked = undecided & (unforced < _SURELY_A_CHOICE)
        references, hypotheses = (list(compress(side, asked.tobytes())) for side in self.strings)
        hits = np.minimum(self.references.lengths, self.hypotheses.lengths) - unforced
        undecided[asked] = most_hits_of_each(references, hypotheses) > hits[asked]
        return undecided.nonzero()[0]

    def _groups(self, rows: Indices) -> Iterator[tuple[Indices, lanes.Steps | None]]:
        """The rows in groups, each with its alignment in lanes, or with None if it is quicker one pair at a time."""
        sizes, reaches = (self.references.lengths + self.hypotheses.lengths)[rows], self._reaches()[rows]
        for group, in_lanes in plan.groups(sizes, reaches, bitwise=self.rules.equal_costs):
            chosen, reach = rows[group], int(reaches[group].max())
            sides = self.references[chosen], self.hypotheses[chosen]
            yield chosen, lanes.Steps(*sides, self.rules, reach) if in_lanes else None

    def _reaches(self) -> Indices:
        """How far from the main diagonal a cheapest path can stray: each diagonal crossed takes a step."""
        rules = self.rules
        dearest = max(rules.substitution, rules.deletion, rules.insertion)
        steps = self.distances * dearest // min(rules.deletion, rules.insertion) + abs(self.surplus)
        longer = np.maximum(self.references.lengths, self.hypotheses.lengths)
        reaches: Indices = np.maximum(np.minimum(steps // 2, longer), 1)
        return reaches

    def _one_by_one(self, work: Callable[[str, str, str, int], Result], rows: Indices) -> list[Result]:
        references, hypotheses = self.strings
        return [
            work(references[row], hypotheses[row], self.rules.tie_break, distance)
            for row, distance in zip(rows.tolist(), self.distances[rows].tolist(), strict=True)
        ]
