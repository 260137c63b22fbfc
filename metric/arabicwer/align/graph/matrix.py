"""The recurrence of `lanes` for one pair, with a row as the vector: fill some rows in a window, and walk back."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arabicwer.align.graph.model import CHOSEN, EARLIER, NO_WORD, Costs, Graphs, Walks, Weights
from arabicwer.align.path import DELETE, EDGE, HIT, INSERT, PASSED, SUBSTITUTE, UNCOUNTED, Rules
from arabicwer.sequences import Indices

_UNREACHED = 2**60

_Step = tuple[str, int, int, int]
"""A step into a cell: its letter and its item, and the node and the column that it comes from."""


class Cell(NamedTuple):
    node: int
    column: int
    cost: float
    """As the matrix holds it, or a bound on that."""


class Rows(NamedTuple):
    """Rows by node, all from column `low`. Those of the nodes up to `start` come from earlier blocks."""

    start: int
    low: int
    rows: dict[int, Costs]

    @property
    def size(self) -> int:
        return len(self.rows) * next(iter(self.rows.values())).nbytes


class Matrix:
    """One pair of a batch, with the indices of its edges. Lists and arrays by node start with node 0."""

    def __init__(self, graphs: Graphs, rules: Rules, pair: int, edges: Indices) -> None:
        self.graphs, self.pair = graphs, pair
        sequences, branches = graphs.sequences, graphs.branches
        self.ref, self.hyp = (
            slice(int(sequences.starts[text]), int(sequences.starts[text] + sequences.lengths[text]))
            for text in (pair, pair + len(sequences) // 2)
        )
        self.height, self.width = (side.stop - side.start + 1 for side in (self.ref, self.hyp))
        self.weights = weights = Weights(rules, self.height * bool(branches))
        self.unreached = np.inf if weights.floats else _UNREACHED

        self.labels = [NO_WORD, *sequences.values[self.ref].tolist()]
        self.skips = " " + graphs.gaps[self.ref].tobytes().decode()
        self.deleting = {letter: weights.gap[ord(letter)] for letter in set(self.skips)}
        self.words, self.passes = sequences.values[self.hyp], graphs.gaps[self.hyp]
        self.hit = -weights.shift.take(self.passes)
        self.miss, self.inserting = self.hit + weights.substitution, self.hit + weights.gap.take(self.passes)
        self.shifted, self.inserted = sums(-self.hit), sums(self.inserting)
        self.back, self.earlier = [1] * self.height, [0] * self.height
        self.seen = [0] * self.height
        """The words up to each node, where bypassing them takes a toll."""
        if branches:
            self.back[1:], self.earlier[1:] = branches.back[self.ref].tolist(), branches.earlier[self.ref].tolist()
            if weights.toll:
                self.seen = sums(sequences.values[self.ref] != NO_WORD).tolist()

        targets = graphs.edges.end_i[edges].astype(np.int64) * self.width + graphs.edges.end_j[edges]
        order = targets.argsort(kind="stable")
        self.listed, self.targets = edges[order], targets[order]
        self.edges = graphs.edges[self.listed]
        self.edge_costs = (self.shifted[self.edges.j] - self.shifted[self.edges.end_j]).astype(weights.dtype)
        if graphs.bypassed is not None and weights.toll:
            self.edge_costs += graphs.bypassed[self.listed]
        self.arriving = self.targets.searchsorted(np.arange(self.height + 1, dtype=np.int64) * self.width).tolist()
        self.steps: list[tuple[str, int]] = []
        """The letter and the item of each step that has been walked, the last first."""

    @property
    def first_row(self) -> Rows:
        """The row of the start node."""
        return Rows(0, 0, {0: self.inserted.astype(self.weights.dtype)})

    def walks(self, column: int) -> Walks:
        """The steps, once the walk back has come to the start node at this column."""
        steps = self.steps + [(chr(self.passes[j]), self.hyp.start + j) for j in reversed(range(column))]
        letters = np.frombuffer("".join([letter for letter, _ in steps]).encode(), np.uint8)
        items = np.array([item for _, item in steps], np.intp)
        return Walks(np.full(len(items), self.pair), letters[::-1], items[::-1])

    def fill(self, front: Rows, stop: int, high: int) -> Rows:
        """The rows of the nodes after the front's, up to node `stop`, in the columns before `high`."""
        low, seen = front.low, self.seen
        widened = np.full((len(front.rows), high - low), self.unreached, self.weights.dtype)
        for wide, row in zip(widened, front.rows.values(), strict=True):
            wide[: len(row)] = row
        rows = dict(zip(front.rows, widened, strict=True))
        words, hit, miss = (column[low : high - 1] for column in (self.words, self.hit, self.miss))
        diagonal, arriving = np.empty_like(miss), self._edges_within(front.start, stop, low, high)
        for node in range(front.start + 1, stop + 1):
            source = node - self.back[node]
            before = rows[source]
            toll = seen[node - 1] - seen[source]
            if toll:
                before = before + toll
            if self.skips[node] == CHOSEN:
                earlier = self.earlier[node]
                if earlier:
                    before = np.minimum(before, rows[node - earlier] + (seen[node - 1] - seen[node - earlier]))
                rows[node] = before
                continue
            row = rows[node] = before + self.deleting[self.skips[node]]
            label = self.labels[node]
            if label != NO_WORD:
                np.add(before[:-1], miss, out=diagonal)
                np.add(before[:-1], hit, out=diagonal, where=words == label)
                np.minimum(row[1:], diagonal, out=row[1:])
            for source, starts, ends, costs in arriving.get(node, ()):
                np.minimum.at(row, ends, rows[source].take(starts) + costs)
            if self.weights.floats:
                _insert_rounding(row, self.inserting[low : high - 1], self.inserted[low:high])
            else:
                np.minimum.accumulate(row, out=row)
        return Rows(front.start, low, rows)

    def _edges_within(
        self, start: int, stop: int, low: int, high: int
    ) -> dict[int, list[tuple[int, Indices, Indices, Costs]]]:
        """By the node that they lead to, a block's edges from each node: their places in the window, and costs."""
        first, last = self.arriving[start + 1], self.arriving[stop + 1]
        found: dict[int, list[tuple[int, Indices, Indices, Costs]]] = {}
        if first == last:
            return found
        edges = self.edges
        inside = first + ((edges.j[first:last] >= low) & (edges.end_j[first:last] < high)).nonzero()[0]
        inside = inside[np.lexsort((edges.i[inside], edges.end_i[inside]))]
        sources, nodes, costs = edges.i[inside], edges.end_i[inside], self.edge_costs[inside]
        starts, ends = (column[inside].astype(np.intp) - low for column in (edges.j, edges.end_j))
        firsts = (np.diff(sources, prepend=-1) | np.diff(nodes, prepend=-1)).nonzero()[0]
        runs = pairwise([*firsts.tolist(), len(inside)])
        for node, source, (a, b) in zip(nodes[firsts].tolist(), sources[firsts].tolist(), runs, strict=True):
            found.setdefault(node, []).append((source, starts[a:b], ends[a:b], costs[a:b]))
        return found

    def walk(self, block: Rows, cell: Cell) -> Cell:
        """Walk back from a cell until it is no longer in the block."""
        node, column, cost = cell
        while node > block.start:
            letter, item, node, column = self._step(block, node, column)
            self.steps.append((letter, item))
            cost = block.rows[node][column - block.low]
        return Cell(node, column, cost)

    def _step(self, block: Rows, node: int, column: int) -> _Step:
        """The first step, in the order of the weights, that accounts for a cell's cost."""
        here = block.rows[node][column - block.low]
        if self.skips[node] == CHOSEN:
            item, other = self.ref.start + node - 1, node - self.earlier[node]
            if other < node and self._reached(block, other, node, column) == here:
                return EARLIER, item, other, column
            return CHOSEN, item, node - self.back[node], column
        for letter in self.weights.order:
            step = _TRIES[letter](self, letter, block, node, column, here)
            if step:
                return step
        raise AssertionError("no step accounts for the cost of a cell")

    def _reached(self, block: Rows, source: int, node: int, column: int) -> float:
        """The cost of a cell of `source`, with the toll for going from there to `node`."""
        cost: float = block.rows[source][column - block.low]
        toll = self.seen[node - 1] - self.seen[source]
        return cost + toll if toll else cost

    def _try_pairing(self, letter: str, block: Rows, node: int, column: int, here: float) -> _Step | None:
        label, source, word = self.labels[node], node - self.back[node], column - 1
        if column == block.low or label == NO_WORD or (letter == HIT and label != self.words[word]):
            return None
        cost = self._reached(block, source, node, word) + (self.hit if letter == HIT else self.miss)[word]
        return (letter, self.ref.start + node - 1, source, word) if cost == here else None

    def _try_deleting(self, letter: str, block: Rows, node: int, column: int, here: float) -> _Step | None:
        skip, source = self.skips[node], node - self.back[node]
        if letter in (DELETE, skip) and self._reached(block, source, node, column) + self.deleting[skip] == here:
            return skip, self.ref.start + node - 1, source, column
        return None

    def _try_inserting(self, letter: str, block: Rows, node: int, column: int, here: float) -> _Step | None:
        word = column - 1
        if column == block.low:
            return None
        passed = chr(self.passes[word])
        if letter not in (INSERT, passed):
            return None
        cost = block.rows[node][word - block.low] + self.inserting[word]
        return (passed, self.hyp.start + word, node, word) if cost == here else None

    def _try_edges(self, letter: str, block: Rows, node: int, column: int, here: float) -> _Step | None:
        if self.arriving[node] == self.arriving[node + 1]:
            return None
        target = node * self.width + column
        for edge in range(*self.targets.searchsorted((target, target + 1))):
            i, j = int(self.edges.i[edge]), int(self.edges.j[edge])
            if j >= block.low and block.rows[i][j - block.low] + self.edge_costs[edge] == here:
                return letter, int(self.listed[edge]), i, j
        return None


_TRIES = {
    HIT: Matrix._try_pairing,
    SUBSTITUTE: Matrix._try_pairing,
    EDGE: Matrix._try_edges,
    DELETE: Matrix._try_deleting,
    UNCOUNTED: Matrix._try_deleting,
    INSERT: Matrix._try_inserting,
    PASSED: Matrix._try_inserting,
}


def sums(values: Costs) -> Costs:
    """The sum of the first 0, 1, 2... values."""
    return np.concatenate(([0], values.cumsum(dtype=np.float64 if values.dtype.kind == "f" else np.int64)))


def _insert_rounding(row: Costs, costs: Costs, totals: Costs) -> None:
    """Lower each cell to what insertions from its left would cost, rounding after each as a 32-bit float does.

    A running minimum in 64 bits rounds each run of insertions only once. That is nearly always the same, so it is
    checked against the recurrence, and begun again from the first cell where it is not.
    """
    while len(row) > 1:
        guess = (np.minimum.accumulate(row - totals) + totals).astype(np.float32)
        checked = np.minimum(row[1:], guess[:-1] + costs)
        wrong = checked != guess[1:]
        first = wrong.argmax()
        if not wrong[first]:
            row[1:] = checked
            return
        row[1 : first + 2] = checked[: first + 1]
        row, costs, totals = row[first + 1 :], costs[first + 1 :], totals[first + 1 :]
