"""Run a policy's rules over a batch."""

from collections.abc import Sequence

import numpy as np

from arabicwer.align.edges import REQUIRED, Edges
from arabicwer.equivalences.gaps import GapFinder
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.rule import Rule
from arabicwer.sequences import Indices
from arabicwer.text.words import Words


class Equivalences:
    """The rules of one policy. False if it has none.

    Args:
        rules: Those that are on, in the policy's order.
        gap_finders: For references and for hypotheses.
    """

    def __init__(self, rules: Sequence[Rule], gap_finders: tuple[GapFinder, GapFinder]) -> None:
        self.rules, self._gap_finders = rules, gap_finders

    def __bool__(self) -> bool:
        return bool(self.rules)

    def find(self, words: Words, written: Sequence[str]) -> Edges:
        """Find the edges and the optional words of a batch. Where two rules offer the same, the earlier is named.

        Args:
            words: The normalised references, then the hypotheses.
            written: The same texts before they were normalised.

        Raises:
            LimitError: If there are too many edges.
        """
        pairs = Pairs(*words.distinct(), words.counts, written, self._gap_finders)
        names: dict[str, int] = {}
        optional = np.full(len(pairs.numbers), REQUIRED, np.int16)
        for rule in reversed(self.rules):
            if len(positions := rule.optional(pairs)):
                optional[positions] = names.setdefault(rule.name, len(names))

        rows, pairs = pairs.differing()
        blocks = [np.zeros((5, 0), np.int32)]
        for rule in self.rules if len(rows) else ():
            for name, *places in rule.matches(pairs):
                blocks.append(
                    np.array([*places, np.full(len(places[0]), names.setdefault(name, len(names)))], np.int32)
                )
        starts, stops, their_starts, their_stops, named = _once_each(np.concatenate(blocks, axis=1))
        row = pairs.text_of[starts]
        ours, theirs = pairs.firsts.astype(np.int32).reshape(2, -1)[:, row]
        edges = starts - ours, their_starts - theirs, stops - ours, their_stops - theirs
        return Edges(rows[row], *edges, named, optional, tuple(names))


def _once_each(edges: Indices) -> Indices:
    """Sort the columns by their first four rows, and keep the first of those that agree in them."""
    edges = edges[:, np.lexsort(edges[3::-1])]
    return edges[:, np.diff(edges[:4], prepend=-1).any(axis=0)]
