"""Errors, counts or paths for a batch of pairs: each at the least work that makes it exact."""

from itertools import repeat
from typing import TypeVar

import numpy as np

from arabicwer.align import bitwise, lanes, plan
from arabicwer.align.distance import distances
from arabicwer.align.path import DELETE, INSERT, SUBSTITUTE, Rules
from arabicwer.sequences import Indices, Sequences

Count = TypeVar("Count", int, Indices)

ROOM_FOR_CHOICE = 2
"""Edits beyond those that the lengths force. Fewer cannot hold a deletion and an insertion, so are substitutions."""


def edits(errors: Count, surplus: Count, substitutions: Count) -> tuple[Count, Count, Count]:
    """S, D and I. The reference's surplus of length is D - I, so S and the errors settle the rest."""
    deletions = (errors - substitutions + surplus) // 2
    return substitutions, deletions, deletions - surplus


class Aligner:
    def __init__(self, sequences: Sequences, rules: Rules, strings: list[str] | None = None) -> None:
        """`sequences` are the references, then as many hypotheses."""
        self.rules = rules
        self.references, self.hypotheses = sequences.sides()
        strings = strings or sequences.strings()
        self.strings = strings[: len(self.references)], strings[len(self.references) :]
        self.surplus = self.references.lengths - self.hypotheses.lengths
        self.distances = distances(*self.strings, self.references.lengths)
        self._plain = (self.distances == 0) | rules.equal_costs
        """The pairs whose errors are their edit distance."""

    def errors(self) -> Indices:
        """Two rows: N, and S + D + I."""
        errors = self.distances.copy()
        if len(rows := (~self._plain).nonzero()[0]):
            errors[rows] = tally(self.paths(rows)).sum(axis=0)
        return np.array((self.references.lengths, errors), np.int32)

    def counts(self) -> Indices:
        """Four rows: N, S, D and I."""
        substitutions = self.distances - abs(self.surplus)
        rows = ((substitutions >= ROOM_FOR_CHOICE) & self._plain).nonzero()[0]
        (substitutions[rows],) = tally(self.paths(rows), SUBSTITUTE)
        counts = np.array((self.references.lengths, *edits(self.distances, self.surplus, substitutions)), np.int32)
        if len(rows := (~self._plain).nonzero()[0]):
            counts[1:, rows] = tally(self.paths(rows))
        return counts

    def paths(self, rows: Indices | None = None) -> list[str]:
        rows = np.arange(len(self.references)) if rows is None else rows
        paths = np.empty(len(self.references), object)
        sizes, reaches = self.references.lengths + self.hypotheses.lengths, self._reaches()
        for plain in (True, False):
            kind = rows[self._plain[rows] == plain]
            for group, in_lanes in plan.groups(sizes[kind], reaches[kind], bitwise=plain):
                chosen = kind[group]
                paths[chosen] = self._together(chosen, reaches) if in_lanes else self._one_by_one(chosen)
        result: list[str] = paths[rows].tolist()
        return result

    def _reaches(self) -> Indices:
        """How far from the main diagonal a cheapest path can stray: each diagonal crossed takes a step."""
        rules = self.rules
        dearest = max(rules.substitution, rules.deletion, rules.insertion)
        steps = self.distances * dearest // min(rules.deletion, rules.insertion) + abs(self.surplus)
        return np.minimum(steps // 2, np.maximum(self.references.lengths, self.hypotheses.lengths)).clip(1)

    def _together(self, rows: Indices, reaches: Indices) -> list[str]:
        return lanes.align(self.references[rows], self.hypotheses[rows], self.rules, int(reaches[rows].max()))

    def _one_by_one(self, rows: Indices) -> list[str]:
        references, hypotheses = self.strings
        return [
            bitwise.align(references[row], hypotheses[row], self.rules.tie_break, distance)
            for row, distance in zip(rows.tolist(), self.distances[rows].tolist(), strict=True)
        ]


def tally(paths: list[str], steps: str = SUBSTITUTE + DELETE + INSERT) -> Indices:
    """A row for each kind of step: how many of them each path has."""
    return np.array([np.fromiter(map(str.count, paths, repeat(step)), np.int32, len(paths)) for step in steps])
