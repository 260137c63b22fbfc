"""Errors, counts or paths for a batch of plain pairs: each at the least work that makes it exact.

Edit distances come from RapidFuzz. They give a rate outright, and tell the aligners how wide a band to search.
RapidFuzz is only ever given strings, as it would compare the items of a list by their hashes.
"""

from collections.abc import Callable, Iterator
from itertools import compress
from typing import TypeVar

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from arabicwer.align import bitparallel, lanes
from arabicwer.align.buckets import buckets, size_class
from arabicwer.align.path import HIT, Rules
from arabicwer.sequences import Indices, Sequences

Count = TypeVar("Count", int, Indices)
Result = TypeVar("Result")

MIN_LANES = 20
"""Fewer pairs are quicker to align one by one."""
ROOM_FOR_CHOICE = 2
"""Edits beyond those that the lengths force. Fewer cannot hold a deletion and an insertion, so are substitutions."""
_SURELY_A_CHOICE = 100
"""So many of those edits are hardly ever all substitutions, and it does not pay to ask."""

_LONG = 2_000
"""Past this length it pays to have RapidFuzz try a narrow band first."""


def edits(errors: Count, surplus: Count, substitutions: Count) -> tuple[Count, Count, Count]:
    """S, D and I. The reference's surplus of length is D - I, so S and the errors settle the rest.

    >>> edits(errors=5, surplus=1, substitutions=2)
    (2, 2, 1)
    """
    deletions = (errors - substitutions + surplus) // 2
    return substitutions, deletions, deletions - surplus


class PlainAligner:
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
        for rows, aligned in self._groups(self._undecided(substitutions)):
            if aligned:
                counts[1:, rows] = aligned.counts()
            else:
                found = np.array(self._one_by_one(bitparallel.substitutions, rows))
                counts[1:, rows] = edits(self.distances[rows], self.surplus[rows], found)
        return counts

    def paths(self) -> list[str]:
        """The path of each pair."""
        paths, equal = np.empty(len(self.references), object), self.distances == 0
        paths[equal] = [HIT * length for length in self.references.lengths[equal].tolist()]
        for rows, aligned in self._groups(self.distances.nonzero()[0]):
            paths[rows] = aligned.paths() if aligned else self._one_by_one(bitparallel.align, rows)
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

    def _groups(self, rows: Indices) -> Iterator[tuple[Indices, lanes.Lanes | None]]:
        """The rows in groups, each with its alignment in lanes, or with None if it is quicker one pair at a time."""
        sizes, reaches = (self.references.lengths + self.hypotheses.lengths)[rows], self._reaches()[rows]
        by_size, by_reach = size_class(sizes, 48, ratio=2), size_class(reaches, 32, ratio=4)
        for bucket in buckets(by_size * (by_reach.max(initial=0) + 1) + by_reach):
            chosen, reach = rows[bucket], int(reaches[bucket].max())
            if len(bucket) < MIN_LANES and self.rules.equal_costs:
                yield chosen, None
            else:
                yield chosen, lanes.Lanes(self.references[chosen], self.hypotheses[chosen], self.rules, reach)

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


def distances(references: list[str], hypotheses: list[str], lengths: Indices) -> Indices:
    """The edit distance of each pair. `lengths` are the references'."""
    longest = int(lengths.max(initial=0))
    hint = longest // 4 if longest > _LONG else None
    result: Indices = cpdist(references, hypotheses, scorer=Levenshtein.distance, score_hint=hint, dtype=np.int32)
    return result


def most_hits_of_each(references: list[str], hypotheses: list[str]) -> Indices:
    """The most hits that any alignment of each pair can have: the length of its longest common subsequence."""
    result: Indices = cpdist(references, hypotheses, scorer=LCSseq.similarity, dtype=np.int32)
    return result


def path_array(aligner: PlainAligner) -> np.ndarray:
    """The paths of plain pairs, in an array that can be indexed as their counts can."""
    return np.array(aligner.paths(), object)
