"""Lay the items of sclite's syntax out as graphs, and read from an alignment which alternatives it chose."""

from dataclasses import replace

import numpy as np

from arabicwer.align.edges import REQUIRED, Edges
from arabicwer.align.graph.model import CHOSEN, NO_WORD, NOTHING, Branches, Graphs
from arabicwer.align.path import DELETE, INSERT, OMITTED, PASSED, UNCOUNTED, UNSAID
from arabicwer.align.syntax import Items, Kind, Mark
from arabicwer.sequences import Flags, Indices, Sequences, Symbols, ranges

OPTIONAL_WORD = "optional"
"""The rule that lets a word in brackets be left out."""


class Lattice:
    """The nodes of a batch: its units (words or characters), the ends of its alternatives, and sclite's empty words.

    Args:
        items: The references and their hypotheses.
        labels: The units of all the pieces, end to end. None is `NO_WORD`.
        sizes: How many units each piece has.
        sclite: Whether `@` is a node.

    Attributes:
        sequences: The nodes of each text.
        units: The node of each unit. Here a node is an index into `sequences.values`.
        ends: The node that ends each alternative.
    """

    def __init__(self, items: Items, labels: Symbols, sizes: Indices, *, sclite: bool) -> None:
        self.items = items
        is_piece, self._is_end = items.is_piece, (items.kind == Kind.BAR) | (items.kind == Kind.CLOSE)
        is_nothing = (items.kind == Kind.NOTHING) & sclite
        counts = (self._is_end | is_nothing).astype(np.intp)
        counts[is_piece] = sizes
        bounds = np.append(0, counts.cumsum())
        self._firsts, self._counts = bounds[:-1], counts
        self.ends = self._firsts[self._is_end]
        self.units = ranges(self._firsts[is_piece], sizes)

        values = np.full(bounds[-1], NO_WORD, labels.dtype)
        values[self.units] = labels
        texts = bounds[items.owner.searchsorted(np.arange(items.texts + 1))]
        self.sequences = Sequences(values, texts[:-1], np.diff(texts))

        is_reference, is_optional = items.owner < items.references, items.marks & Mark.OPTIONAL > 0
        gaps = np.where(is_reference, ord(DELETE), ord(INSERT)).astype(np.uint8)
        gaps[is_optional] = np.where(is_reference[is_optional], ord(OMITTED), ord(UNSAID))
        gaps[self._is_end], gaps[is_nothing] = ord(CHOSEN), ord(NOTHING)
        self._gaps = gaps.repeat(counts)
        self._branches = None
        if items.branching:
            self._nest()
            self._branches = self._link()

    def _nest(self) -> None:
        """Find the signs that belong together. Sorted by depth, the items of each group are side by side."""
        kind = self.items.kind
        opens, closes = kind == Kind.OPEN, kind == Kind.CLOSE
        self._depth = (opens.astype(np.int8) - closes).cumsum(dtype=np.int8) + closes
        order = self._depth.argsort(kind="stable")
        self._opening, self._previous, self._ending = np.empty((3, len(kind)), np.intp)
        """For each item of a group: its OPEN, the sign before its alternative, and the sign that ends that."""
        self._opening[order] = order[_latest(opens[order])]
        self._previous[order] = order[np.roll(_latest((opens | self._is_end)[order]), 1)]
        self._ending[order[::-1]] = order[::-1][_latest(self._is_end[order[::-1]])]

    def _link(self) -> Branches:
        kind, firsts, nodes = self.items.kind, self._firsts, len(self.sequences.values)
        # After an item we stand at its last node. If it has none we stand where we did, and after a BAR where we stood
        # at its OPEN. These pointers are followed by doubling; -1 is the place before the first item.
        follow = np.append(np.arange(len(kind)) - (self._counts == 0), -1)
        follow[:-1][kind == Kind.BAR] = self._opening[kind == Kind.BAR]
        while not np.array_equal(further := follow[follow], follow):
            follow = further
        standing = np.append(firsts + self._counts - 1, -1)[follow]

        back, earlier = np.ones(nodes, np.int32), np.zeros(nodes, np.int32)
        filled = self._counts.nonzero()[0]
        back[firsts[filled]] = firsts[filled] - standing[filled - 1]
        ends = self._is_end.nonzero()[0]
        is_later = kind[self._previous[ends]] == Kind.BAR
        later, first = ends[is_later], ends[~is_later]
        earlier[firsts[later]] = firsts[later] - firsts[self._previous[later]]

        first_bars, last_closes = first[kind[first] == Kind.BAR], later[kind[later] == Kind.CLOSE]
        certain = self._outside(self._opening[first_bars], last_closes)
        return Branches(
            back, earlier, certain, self._outside(first_bars, last_closes), (self.sequences.values != NO_WORD).cumsum()
        )

    def _outside(self, starts: Indices, stops: Indices) -> Flags:
        """Which nodes are in none of the stretches of items from a start to a stop."""
        change = np.zeros(len(self._counts), np.int8)
        change[starts], change[stops] = 1, -1
        return np.logical_not(change.cumsum(dtype=np.int8)).repeat(self._counts)

    def graphs(self, edges: Edges, lengths: Indices | None = None) -> Graphs:
        """The batch, ready to align.

        Args:
            edges: Their `i` is the number of the node before their first word in the list of nodes, whichever node that
                word follows. Their `optional` has an entry for each node.
            lengths: How many reference words each edge has. Needed only where references branch.
        """
        gaps = self._gaps.copy()
        optional = edges.optional.copy() if len(edges.optional) else np.full(len(gaps), REQUIRED, np.int16)
        if len(edges.optional):
            for required, free in ((DELETE, UNCOUNTED), (INSERT, PASSED)):
                gaps[(optional != REQUIRED) & (gaps == ord(required))] = ord(free)
        optional[(gaps == ord(OMITTED)) | (gaps == ord(UNSAID))] = len(edges.names)
        edges = replace(edges, optional=optional, names=(*edges.names, OPTIONAL_WORD))
        branches = self._branches
        if not branches:
            return Graphs(self.sequences, gaps, edges)
        starts = self.sequences.starts[edges.pair]
        edges = replace(edges, i=edges.i + 1 - branches.back[starts + edges.i])
        spanned = branches.bypassed(starts + edges.end_i, edges.end_i - edges.i + 1)
        return Graphs(self.sequences, gaps, edges, branches, spanned - (1 if lengths is None else lengths))

    def chosen(self, ends: Indices) -> Flags:
        """Which pieces are on the paths that go into the alternatives with these ends."""
        taken = np.zeros(len(self.sequences.values) + 1, bool)
        taken[ends] = True
        chosen: Flags = (self._depth == 0) | taken[self._firsts[self._ending]]
        return chosen[self.items.is_piece]


def _latest(flags: Flags) -> Indices:
    """For each place, the last flagged place that is not after it, or 0."""
    return np.maximum.accumulate(flags * np.arange(len(flags)))
