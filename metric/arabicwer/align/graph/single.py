"""Align one pair of any length, in bounded memory.

Nodes are filled in blocks, each within a window of columns. A cell is *alive* if its cost, plus a lower bound on the
cost from there to the target, is within a known bound on the whole (Ukkonen, 1985). The invariant is that every cell of
every cheapest path is inside its block's window and exact; other cells may be too dear, which does no harm.

Only the last blocks are kept, and some *fronts*: the rows at the end of a block that later nodes need. When the walk
back arrives at a part that is gone, that part is solved again from its front. The cost of its target is then known, so
its windows are narrow.
"""

from collections import deque
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from arabicwer.align.graph.matrix import Cell, Matrix, Rows, sums
from arabicwer.align.graph.model import NO_WORD, Costs, Walks
from arabicwer.align.path import DELETE, INSERT
from arabicwer.align.plain import distances
from arabicwer.sequences import Indices, as_string

MAX_WHOLE_CELLS = 200_000
"""A matrix up to this size is filled whole."""
BLOCK_NODES, BLOCK_CELLS = 128, 2_000_000
MAX_KEPT_BYTES = 40_000_000
"""For blocks, and again for fronts."""
_ROUNDING = 1
"""More than rounding can take off the cost of a path."""


def walks(matrix: Matrix) -> Walks:
    """Fill a pair's matrix, and walk back from its last cell."""
    end = Cell(matrix.height - 1, matrix.width - 1, 0)
    if matrix.height * matrix.width <= MAX_WHOLE_CELLS or not end.node:
        start = matrix.walk(matrix.fill(matrix.first_row, end.node, matrix.width), end)
    else:
        search = _Search(matrix)
        start = search.solve(matrix.first_row, end._replace(cost=search.bound() - matrix.shifted[-1]))
    return matrix.walks(start.column)


class _Search:
    """Chooses the windows of one matrix, and which of its parts to keep."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix

    def bound(self) -> float:
        """No less than the cheapest cost: that of the first alternatives, by plain edits that are all the dearest."""
        matrix = self.matrix
        labels, branches = matrix.graphs.sequences.values[matrix.ref], matrix.graphs.branches
        if branches:
            labels = labels[branches.leading[matrix.ref] & (labels != NO_WORD)]
        edits = distances([as_string(labels)], [as_string(matrix.words)], np.array([len(labels)]))
        tolls_and_empty_words = matrix.height / 100 if matrix.weights.floats else matrix.seen[-1]
        return int(edits[0]) * matrix.weights.dearest + tolls_and_empty_words

    def solve(self, front: Rows, target: Cell) -> Cell:
        """Walk back from the target to a node that is not after the front's, and return the cell there."""
        fronts, stride = [front], 1
        blocks: deque[Rows] = deque()
        fronts_size = blocks_size = 0
        for count, (block, front) in enumerate(self._blocks(fronts[0], target), 1):
            blocks.append(block)
            blocks_size += block.size
            while blocks_size > MAX_KEPT_BYTES and len(blocks) > 1:
                blocks_size -= blocks.popleft().size
            if count % stride == 0:
                fronts.append(front)
                fronts_size += front.size
                if fronts_size > MAX_KEPT_BYTES and len(fronts) > 4:
                    fronts, stride = fronts[::2], 2 * stride
                    fronts_size = sum(kept.size for kept in fronts)
        del block, front
        while blocks:
            target = self.matrix.walk(blocks.pop(), target)
        while fronts:
            front = fronts.pop()
            if front.start < target.node:
                target = self.solve(front, target)
        return target

    def _blocks(self, front: Rows, target: Cell) -> Iterator[tuple[Rows, Rows]]:
        """Fill up to the target. Yield each block, and the rows of it that later nodes need."""
        while front.start < target.node:
            front = self._trimmed(front, target)
            width = len(next(iter(front.rows.values())))
            stop = min(front.start + min(BLOCK_NODES, BLOCK_CELLS // width + 1), target.node)
            arriving = slice(self.matrix.arriving[front.start + 1], self.matrix.arriving[stop + 1])
            border = int((self.matrix.edges.end_j[arriving] - self.matrix.edges.j[arriving]).max(initial=1))
            margin = 2 * (stop - front.start + border)
            while True:
                high = min(front.low + width + margin, target.column + 1)
                block = self.matrix.fill(front, stop, high)
                # A path can leave the window only from its last columns, so it is wide enough if none is alive there.
                nodes = range(front.start + 1, stop + 1)
                outermost = np.array([block.rows[node][-border:] for node in nodes])
                if high > target.column or not self._alive(np.array(nodes), high - border, outermost, target).any():
                    break
                margin *= 4
            needed = {node: row for node, row in block.rows.items() if self._last_use[node] > stop}
            front = Rows(stop, block.low, needed)
            yield block, front

    def _trimmed(self, front: Rows, target: Cell) -> Rows:
        """The front, from its first living column to its last."""
        rows = np.array([row[: target.column + 1 - front.low] for row in front.rows.values()])
        alive = np.flatnonzero(self._alive(np.array(list(front.rows)), front.low, rows, target).any(axis=0))
        first, stop = int(alive[0]), int(alive[-1]) + 1
        return Rows(front.start, front.low + first, dict(zip(front.rows, rows[:, first:stop], strict=True)))

    def _alive(self, nodes: Indices, low: int, rows: Costs, target: Cell) -> np.ndarray:
        """Which cells might be on a cheapest path, given the gaps that the lengths still to come would force."""
        columns = slice(low, low + rows.shape[1])
        most, fewest, required = self._lengths
        surplus = (required[target.column] - required[columns]) - (most[target.node] - most[nodes])[:, None]
        lack = (fewest[target.node] - fewest[nodes])[:, None] - (target.column - np.arange(columns.start, columns.stop))
        weights, shifted = self.matrix.weights, self.matrix.shifted
        forced = np.maximum(np.maximum(surplus * weights.insertion, lack * weights.deletion), 0)
        allowed = target.cost + shifted[target.column] + (_ROUNDING if weights.floats else 0)
        alive: np.ndarray = rows + forced <= allowed - shifted[columns]
        return alive

    @cached_property
    def _lengths(self) -> tuple[Costs, Costs, Costs]:
        """Running totals that bound what a stretch of the pair can match without a gap that costs in full.

        By node, the most hypothesis words that could be matched, and the fewest. By column, the words that need it.
        """
        graphs, edges = self.matrix.graphs, self.matrix.edges
        growth = (edges.end_j - edges.j).astype(np.int64) - (edges.end_i - edges.i)
        longer, shorter = np.zeros((2, self.matrix.height), np.int64)
        np.maximum.at(shorter, edges.end_i, -growth)
        np.maximum.at(longer, edges.end_i, edges.end_j - edges.j.astype(np.int64) - 1)
        must = graphs.gaps[self.matrix.ref] == ord(DELETE)
        if graphs.branches:
            must &= graphs.branches.certain[self.matrix.ref]
        is_word = graphs.sequences.values[self.matrix.ref] != NO_WORD
        return sums(is_word + longer[1:]), sums(must - shorter[1:]), sums(self.matrix.passes == ord(INSERT))

    @cached_property
    def _last_use(self) -> list[int]:
        """For each node, the last node whose row is made from its row."""
        nodes = np.arange(self.matrix.height)
        last = nodes + 1
        for distance in (self.matrix.back, self.matrix.earlier):
            np.maximum.at(last, nodes[1:] - distance[1:], nodes[1:])
        np.maximum.at(last, self.matrix.edges.i, self.matrix.edges.end_i.astype(last.dtype))
        result: list[int] = last.tolist()
        return result
