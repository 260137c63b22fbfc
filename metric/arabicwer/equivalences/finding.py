"""Run a policy's rules over a batch."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from arabicwer.equivalences.gaps import GapFinder
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.rule import Rule
from arabicwer.sequences import Indices
from arabicwer.text.words import Words

REQUIRED = -1
"""In `Found.optional`, a word that is not optional."""


class Found(NamedTuple):
    """What the rules found. Edge `k` says that words `i[k]` up to `end_i[k]` of reference `pair[k]` may equal words
    `j[k]` up to `end_j[k]` of its hypothesis. Edges are sorted by pair; none is empty, and none is listed twice.

    Attributes:
        rule: For each edge, an index into `names`. Where two rules offer one edge, the earlier is named.
        optional: For each word of the batch, `REQUIRED`, or the index in `names` of the rule that makes it optional.
        names: The names of the rules.
    """

    pair: Indices
    i: Indices
    j: Indices
    end_i: Indices
    end_j: Indices
    rule: Indices
    optional: Indices
    names: tuple[str, ...]


class Equivalences:
    """The rules of one policy. False if it has none.

    Args:
        rules: Those that are on, in the policy's order.
        normalizers: From a text to its words, for references and for hypotheses.
    """

    def __init__(self, rules: Sequence[Rule], normalizers: Sequence[Callable[[str], list[str]]]) -> None:
        self.rules = rules
        self._gap_finders = GapFinder(normalizers[0]), GapFinder(normalizers[1])

    def __bool__(self) -> bool:
        return bool(self.rules)

    def find(self, words: Words, written: Sequence[str]) -> Found:
        """Find the edges and the optional words of a batch.

        Args:
            words: The normalised references, then the hypotheses.
            written: The same texts before they were normalised.

        Raises:
            LimitError: If there are too many edges.
        """
        pairs = Pairs(*words.distinct(), words.counts, written, self._gap_finders)
        names: dict[str, int] = {}
        optional = np.full(len(pairs.numbers), REQUIRED, np.intp)
        for rule in reversed(self.rules):
            if len(positions := rule.optional(pairs)):
                optional[positions] = names.setdefault(rule.name, len(names))

        rows, pairs = pairs.differing()
        blocks = [np.zeros((5, 0), np.intp)]
        for rule in self.rules if len(rows) else ():
            for name, *places in rule.matches(pairs):
                blocks.append(np.array([*places, np.full(len(places[0]), names.setdefault(name, len(names)))], np.intp))
        starts, stops, their_starts, their_stops, named = _once_each(np.concatenate(blocks, axis=1))
        row = pairs.text_of[starts]
        ours, theirs = pairs.firsts[row], pairs.firsts[row + len(pairs)]
        edges = starts - ours, their_starts - theirs, stops - ours, their_stops - theirs
        return Found(rows[row], *edges, named, optional, tuple(names))


def _once_each(edges: Indices) -> Indices:
    """Sort the columns by their first four rows, and keep the first of those that agree in them."""
    edges = edges[:, np.lexsort(edges[3::-1])]
    return edges[:, np.diff(edges[:4], prepend=-1).any(axis=0)]
