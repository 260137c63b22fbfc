"""Align many short pairs at once: each pair is a lane of the same NumPy operations.

This is the Wagner-Fischer recurrence over a graph, filled one node at a time. When a node's row is finished, each of
its cells holds the least cost of reaching it. The walk back then takes, in every lane, the first step in the order of
`Weights` that accounts for the cell's cost exactly.
"""

from math import isqrt

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.graph.model import CHOSEN, EARLIER, NO_WORD, Costs, Graphs, Letters, Walks, Weights
from arabicwer.align.path import DELETE, EDGE, HIT, HYPOTHESIS_ONLY, INSERT, PASSED, SUBSTITUTE, UNCOUNTED, Rules, among
from arabicwer.sequences import Flags, Indices

_TAKES_WORD = among(HIT + SUBSTITUTE + HYPOTHESIS_ONLY)
_KEEPS_NODE = among(HYPOTHESIS_ONLY)


class GraphLanes:
    """The filled matrices of some pairs of a batch. Tables have a row for each node or column, from 0, and cells are
    indexed by node, column and lane.
    """

    def __init__(self, graphs: Graphs, rules: Rules, pairs: Indices) -> None:
        self.pairs, self.branching = pairs, graphs.branches is not None
        ref, hyp = (side[pairs] for side in graphs.sequences.sides())
        self.ends = ref.lengths, hyp.lengths
        height, width = int(ref.lengths.max()) + 1, int(hyp.lengths.max()) + 1

        # Past either end of a sequence these repeat one of its values, and nothing that is read depends on them.
        self.nodes, self.words = (
            (side.starts + np.minimum(np.arange(size)[:, None], side.lengths) - 1).clip(0)
            for side, size in ((ref, height), (hyp, width))
        )
        inside = np.arange(height)[:, None] <= ref.lengths
        inside[0] = False
        uncertain = (inside & ~graphs.branches.certain.take(self.nodes)).sum(axis=0).max() if graphs.branches else 0
        self.weights = weights = Weights(rules, int(uncertain), max(height, width))
        values = graphs.sequences.values
        self.labels, self.hyp_labels = values.take(self.nodes), values.take(self.words)
        self.skips, self.passes = graphs.gaps.take(self.nodes), graphs.gaps.take(self.words)
        self.deleting, self.shifts = weights.gap.take(self.skips), weights.shift.take(self.passes)
        self.inserting = weights.gap.take(self.passes) - self.shifts
        self.substituting = np.where(self.labels == NO_WORD, weights.never, weights.substitution)
        branches = graphs.branches
        if branches:
            self.back = np.where(inside, branches.back.take(self.nodes), 1)
            self.earlier = np.where(inside, branches.earlier.take(self.nodes), 0)
            self.closing = inside & (self.skips == ord(CHOSEN))
            self.back_toll, self.earlier_toll = np.zeros((2, height, len(pairs)), weights.dtype)
            for tolls, distance in ((self.back_toll, self.back), (self.earlier_toll, self.earlier)):
                if weights.toll:
                    jumps = distance > 1
                    tolls[jumps] = branches.bypassed(self.nodes[jumps], distance[jumps])

        self.cells: Costs = np.empty((height, width, len(pairs)), weights.dtype)
        self._place_edges(graphs)
        self._fill()

    def _place_edges(self, graphs: Graphs) -> None:
        """List the edges of these pairs by the address of the cell that they lead to."""
        lane_of = np.full(len(graphs.sequences) // 2, -1, np.intp)
        lane_of[self.pairs] = np.arange(len(self.pairs))
        listed = (lane_of.take(graphs.edges.pair) >= 0).nonzero()[0]
        edges = graphs.edges[listed]
        lane = lane_of.take(edges.pair)
        sources = np.ravel_multi_index((edges.i, edges.j, lane), self.cells.shape)
        targets = np.ravel_multi_index((edges.end_i, edges.end_j, lane), self.cells.shape)
        shifted = self.shifts.cumsum(axis=0, dtype=self.weights.dtype)
        costs = shifted[edges.j, lane] - shifted[edges.end_j, lane]
        if graphs.bypassed is not None:
            costs += (graphs.bypassed[listed] * self.weights.toll).astype(costs.dtype)
        order = targets.argsort(kind="stable")
        self.edges, self.sources, self.targets, self.edge_costs = (c[order] for c in (listed, sources, targets, costs))

    def _fill(self) -> None:
        cells, flat = self.cells, self.cells.ravel()
        arriving = self.targets.searchsorted(np.arange(len(cells) + 1) * cells[0].size).tolist()
        labels, hit = self.hyp_labels[1:], -self.shifts[1:]
        differs, diagonal = np.empty(labels.shape, bool), np.empty(labels.shape, cells.dtype)
        cells[0, 0], cells[0, 1:] = 0, self.inserting[1:].cumsum(axis=0)
        for node in range(1, len(cells)):
            row, before = cells[node], self._before(node) if self.branching else cells[node - 1]
            np.add(before, self.deleting[node], out=row)
            np.not_equal(labels, self.labels[node], out=differs)
            np.multiply(differs.view(np.int8), self.substituting[node], out=diagonal)
            diagonal += hit
            diagonal += before[:-1]
            np.minimum(row[1:], diagonal, out=row[1:])
            first = arriving[node]
            stop = arriving[node + 1]
            if first < stop:
                offers = flat.take(self.sources[first:stop]) + self.edge_costs[first:stop]
                np.minimum.at(flat, self.targets[first:stop], offers)
            if self.branching:
                lanes = self.earlier[node].nonzero()[0]
                if len(lanes):
                    other = cells[node - self.earlier[node, lanes], :, lanes].T + self.earlier_toll[node, lanes]
                    row[:, lanes] = np.minimum(before[:, lanes], other)
            self._insert(row)

    def _before(self, node: int) -> Costs:
        """The row of the node that this one follows, in each lane."""
        before: Costs = self.cells[node - 1]
        lanes = (self.back[node] > 1).nonzero()[0]
        if len(lanes):
            before = before.copy()
            before[:, lanes] = self.cells[node - self.back[node, lanes], :, lanes].T + self.back_toll[node, lanes]
        return before

    def _insert(self, row: Costs) -> None:
        """Lower each cell to what insertions from its left would cost."""
        if self.weights.floats:
            for left, cell, cost in zip(row[:-1], row[1:], self.inserting[1:], strict=True):
                np.minimum(cell, left + cost, out=cell)
            return
        # A running minimum in two sweeps, within blocks and then across them, to make few calls and few passes.
        block = isqrt(len(row))
        for place in range(1, block):
            cells = row[place::block]
            np.minimum(cells, row[place - 1 : -1 : block], out=cells)
        for start in range(block, len(row), block):
            cells = row[start : start + block]
            np.minimum(cells, row[start - 1], out=cells)

    def costs(self) -> Indices:
        """What each pair's cheapest path costs, where costs are integers and no reference branches."""
        lanes = np.arange(len(self.pairs))
        shifted = self.shifts.cumsum(axis=0)
        costs: Indices = self.cells[*self.ends, lanes] + shifted[self.ends[1], lanes] - shifted[0]
        return costs

    def walks(self) -> Walks:
        """Walk back from each pair's last cell."""
        flat, count = self.cells.ravel(), len(self.pairs)
        useful = (flat.take(self.sources) + self.edge_costs == flat.take(self.targets)).nonzero()[0]
        self.edge_into = np.zeros(flat.size if len(useful) else 0, np.min_scalar_type(len(self.edges)))
        """For each cell, 1 more than the position of the first edge that accounts for its cost."""
        useful = useful[np.diff(self.targets[useful], prepend=-1) != 0]
        self.edge_into[self.targets[useful]] = useful + 1

        lane, (node, column) = np.arange(count), (end.astype(np.intp) for end in self.ends)
        taken = []
        while len(going := (node + column).nonzero()[0]):
            lane, node, column = lane[going], node[going], column[going]
            letters, items, node, column = self._step(lane, node, column)
            taken.append((lane, letters, items))
        if not taken:
            return Walks(np.zeros(0, np.intp), np.zeros(0, np.uint8), np.zeros(0, np.intp))
        lane, letters, items = map(np.concatenate, zip(*reversed(taken), strict=True))
        return Walks(self.pairs.take(lane), letters, items)

    def _step(
        self, lane: Indices, node: Indices, column: Indices
    ) -> tuple[NDArray[np.uint8], Indices, Indices, Indices]:
        """One step back in each lane: its letter and its item, and the node and the column that it comes from."""
        flat, count, stride = self.cells.ravel(), len(self.pairs), self.cells[0].size
        at_node, at_word = node * count + lane, column * count + lane
        cell = node * stride + at_word
        back = self.back.take(at_node) if self.branching else 1
        above = cell - back * stride
        here, up, diagonal = flat.take(cell), flat.take(above, mode="clip"), flat.take(above - count, mode="clip")
        if self.branching:
            toll = self.back_toll.take(at_node)
            up += toll
            diagonal += toll
        skip, passed = self.skips.take(at_node), self.passes.take(at_word)
        has_node, has_word = node > 0, column > 0
        same = self.labels.take(at_node) == self.hyp_labels.take(at_word)
        diagonal += ~same * self.substituting.take(at_node) - self.shifts.take(at_word)
        paired = (diagonal == here) & has_node & has_word
        deleted = (up + self.deleting.take(at_node) == here) & has_node
        inserted = (flat.take(cell - count) + self.inserting.take(at_word) == here) & has_word
        edge = self.edge_into.take(cell) if len(self.edge_into) else None
        offers: dict[str, tuple[Flags | None, Letters | int]] = {
            HIT: (paired & same, ord(HIT)),
            EDGE: (None if edge is None else edge > 0, ord(EDGE)),
            UNCOUNTED: (deleted & (skip == ord(UNCOUNTED)), skip),
            PASSED: (inserted & (passed == ord(PASSED)), passed),
            SUBSTITUTE: (paired, ord(SUBSTITUTE)),
            DELETE: (deleted, skip),
            INSERT: (inserted, passed),
        }
        letters = np.empty(len(lane), np.uint8)
        for step in reversed(self.weights.order):
            possible, letter = offers[step]
            if possible is not None:
                np.copyto(letters, letter, where=possible, casting="unsafe")
        if self.branching:
            ends = self.closing.take(at_node).nonzero()[0]
            if len(ends):
                earlier = self.earlier.take(at_node[ends])
                other = flat.take(cell[ends] - earlier * stride) + self.earlier_toll.take(at_node[ends])
                goes_on = (earlier > 0) & (other == here[ends])
                letters[ends] = np.where(goes_on, ord(EARLIER), ord(CHOSEN))
                back[ends[goes_on]] = earlier[goes_on]  # type: ignore[index]

        keeps_node = _KEEPS_NODE.take(letters)
        items = np.where(keeps_node, self.words.take(at_word), self.nodes.take(at_node))
        node, column = node - back * ~keeps_node, column - _TAKES_WORD.take(letters)
        if edge is not None:
            crossing = (letters == ord(EDGE)).nonzero()[0]
            if len(crossing):
                chosen = edge[crossing] - 1
                items[crossing] = self.edges[chosen]
                node[crossing], column[crossing] = np.divmod(self.sources[chosen] // count, self.cells.shape[1])
        return letters, items, node, column
