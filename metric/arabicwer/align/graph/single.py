"""Align one pair of any length, in bounded memory.

The recurrence is that of `lanes`, with a row of one pair as the vector. Nodes are filled in blocks, each within a
window of columns. A cell is *alive* if its cost, plus a lower bound on the cost from there to the target, is within a
known bound on the whole (Ukkonen, 1985). The invariant is that every cell of every cheapest path is inside its block's
window and exact; other cells may be too dear, which does no harm.

Only the last blocks are kept, and some *fronts*: the rows at the end of a block that later nodes need. When the walk
back arrives at a part that is gone, that part is solved again from its front. The cost of its target is then known, so
its windows are narrow.
"""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arabicwer.align.distance import distances
from arabicwer.align.graph.model import CHOSEN, EARLIER, NO_WORD, Costs, Graphs, Walks, Weights
from arabicwer.align.path import DELETE, EDGE, HIT, INSERT, PASSED, SUBSTITUTE, UNCOUNTED, Rules
from arabicwer.sequences import Indices, as_string

_WHOLE_CELLS = 200_000
"""A matrix up to this size is filled whole."""
_BLOCK_NODES, _BLOCK_CELLS = 128, 2_000_000
_KEPT_BYTES = 40_000_000
"""For blocks, and again for fronts."""
_UNREACHED = 2**60


_Step = tuple[str, int, int, int]
"""A step into a cell: its letter and its item, and the node and the column that it comes from."""


class _Cell(NamedTuple):
    node: int
    column: int
    cost: float
    """As the matrix holds it, or a bound on that."""


class _Rows(NamedTuple):
    """Rows by node, all from column `low`. Those of the nodes up to `start` come from earlier blocks."""

    start: int
    low: int
    rows: dict[int, Costs]

    @property
    def size(self) -> int:
        return len(self.rows) * next(iter(self.rows.values())).nbytes


class Single:
    """One pair of a batch, with the indices of its edges. Lists and arrays by node start with node 0."""

    def __init__(self, graphs: Graphs, rules: Rules, pair: int, edges: Indices) -> None:
        self.graphs, self.pair = graphs, pair
        sequences, branches = graphs.sequences, graphs.branches
        self.said, self.heard = (
            slice(int(sequences.starts[text]), int(sequences.starts[text] + sequences.lengths[text]))
            for text in (pair, pair + len(sequences) // 2)
        )
        self.height, self.width = (side.stop - side.start + 1 for side in (self.said, self.heard))
        self.weights = weights = Weights(rules, self.height * bool(branches))
        self.unreached = np.inf if weights.floats else _UNREACHED

        self.labels = [NO_WORD, *sequences.values[self.said].tolist()]
        self.skips = " " + graphs.gaps[self.said].tobytes().decode()
        self.deleting = {letter: weights.gap[ord(letter)] for letter in set(self.skips)}
        self.words, self.passes = sequences.values[self.heard], graphs.gaps[self.heard]
        self.hit = -weights.shift.take(self.passes)
        self.miss, self.inserting = self.hit + weights.substitution, self.hit + weights.gap.take(self.passes)
        self.shifted, self.inserted = _sums(-self.hit), _sums(self.inserting)
        self.back, self.earlier = [1] * self.height, [0] * self.height
        self.seen = [0] * self.height
        """The words up to each node, where bypassing them takes a toll."""
        if branches:
            self.back[1:], self.earlier[1:] = branches.back[self.said].tolist(), branches.earlier[self.said].tolist()
            if weights.toll:
                self.seen = _sums(sequences.values[self.said] != NO_WORD).tolist()

        targets = graphs.edges.end_i[edges].astype(np.int64) * self.width + graphs.edges.end_j[edges]
        order = targets.argsort(kind="stable")
        self.listed, self.targets = edges[order], targets[order]
        self.edges = graphs.edges[self.listed]
        self.edge_costs = (self.shifted[self.edges.j] - self.shifted[self.edges.end_j]).astype(weights.dtype)
        if graphs.bypassed is not None and weights.toll:
            self.edge_costs += graphs.bypassed[self.listed]
        self.arriving = self.targets.searchsorted(np.arange(self.height + 1, dtype=np.int64) * self.width).tolist()
        self.steps: list[tuple[str, int]] = []

    def walks(self) -> Walks:
        """Fill the matrix and walk back from its last cell."""
        front = _Rows(0, 0, {0: self.inserted.astype(self.weights.dtype)})
        end = _Cell(self.height - 1, self.width - 1, 0)
        if self.height * self.width <= _WHOLE_CELLS or not end.node:
            end = self._walk(self._fill(front, end.node, self.width), end)
        else:
            end = self._solve(front, end._replace(cost=self._bound() - self.shifted[-1]))
        self.steps += [(chr(self.passes[j]), self.heard.start + j) for j in reversed(range(end.column))]
        letters = np.frombuffer("".join([letter for letter, _ in self.steps]).encode(), np.uint8)
        items = np.array([item for _, item in self.steps], np.intp)
        return Walks(np.full(len(items), self.pair), letters[::-1], items[::-1])

    def _bound(self) -> float:
        """No less than the cheapest cost: that of the first alternatives, by plain edits that are all the dearest."""
        labels, branches = self.graphs.sequences.values[self.said], self.graphs.branches
        if branches:
            labels = labels[branches.leading[self.said] & (labels != NO_WORD)]
        edits = distances([as_string(labels)], [as_string(self.words)], np.array([len(labels)]))
        tolls_and_empty_words = self.height / 100 if self.weights.floats else self.seen[-1]
        return int(edits[0]) * self.weights.dearest + tolls_and_empty_words

    def _solve(self, front: _Rows, target: _Cell) -> _Cell:
        """Walk back from the target to a node that is not after the front's, and return the cell there."""
        fronts, stride = [front], 1
        blocks: deque[_Rows] = deque()
        fronts_size = blocks_size = 0
        for count, (block, front) in enumerate(self._blocks(fronts[0], target), 1):
            blocks.append(block)
            blocks_size += block.size
            while blocks_size > _KEPT_BYTES and len(blocks) > 1:
                blocks_size -= blocks.popleft().size
            if count % stride == 0:
                fronts.append(front)
                fronts_size += front.size
                if fronts_size > _KEPT_BYTES and len(fronts) > 4:
                    fronts, stride = fronts[::2], 2 * stride
                    fronts_size = sum(kept.size for kept in fronts)
        del block, front
        while blocks:
            target = self._walk(blocks.pop(), target)
        while fronts:
            if (front := fronts.pop()).start < target.node:
                target = self._solve(front, target)
        return target

    def _blocks(self, front: _Rows, target: _Cell) -> Iterator[tuple[_Rows, _Rows]]:
        """Fill up to the target. Yield each block, and the rows of it that later nodes need."""
        while front.start < target.node:
            front = self._trimmed(front, target)
            width = len(next(iter(front.rows.values())))
            stop = min(front.start + min(_BLOCK_NODES, _BLOCK_CELLS // width + 1), target.node)
            arriving = slice(self.arriving[front.start + 1], self.arriving[stop + 1])
            border = int((self.edges.end_j[arriving] - self.edges.j[arriving]).max(initial=1))
            margin = 2 * (stop - front.start + border)
            while True:
                high = min(front.low + width + margin, target.column + 1)
                block = self._fill(front, stop, high)
                # A path can leave the window only from its last columns, so it is wide enough if none is alive there.
                nodes = range(front.start + 1, stop + 1)
                outermost = np.array([block.rows[node][-border:] for node in nodes])
                if high > target.column or not self._alive(np.array(nodes), high - border, outermost, target).any():
                    break
                margin *= 4
            needed = {node: row for node, row in block.rows.items() if self._last_use[node] > stop}
            front = _Rows(stop, block.low, needed)
            yield block, front

    def _trimmed(self, front: _Rows, target: _Cell) -> _Rows:
        """The front, from its first living column to its last."""
        rows = np.array([row[: target.column + 1 - front.low] for row in front.rows.values()])
        alive = self._alive(np.array(list(front.rows)), front.low, rows, target).any(axis=0).nonzero()[0]
        first, stop = int(alive[0]), int(alive[-1]) + 1
        return _Rows(front.start, front.low + first, dict(zip(front.rows, rows[:, first:stop], strict=True)))

    def _alive(self, nodes: Indices, low: int, rows: Costs, target: _Cell) -> np.ndarray:
        """Which cells might be on a cheapest path, given the gaps that the lengths still to come would force."""
        columns = slice(low, low + rows.shape[1])
        most, fewest, required = self._lengths
        surplus = (required[target.column] - required[columns]) - (most[target.node] - most[nodes])[:, None]
        lack = (fewest[target.node] - fewest[nodes])[:, None] - (target.column - np.arange(columns.start, columns.stop))
        forced = np.maximum(np.maximum(surplus * self.weights.insertion, lack * self.weights.deletion), 0)
        allowed = target.cost + self.shifted[target.column] + self.weights.floats  # 1 more is ample for rounding
        alive: np.ndarray = rows + forced <= allowed - self.shifted[columns]
        return alive

    @cached_property
    def _lengths(self) -> tuple[Costs, Costs, Costs]:
        """Running totals that bound what a stretch of the pair can match without a gap that costs in full.

        By node, the most hypothesis words that could be matched, and the fewest. By column, the words that need it.
        """
        graphs, edges = self.graphs, self.edges
        growth = (edges.end_j - edges.j).astype(np.int64) - (edges.end_i - edges.i)
        longer, shorter = np.zeros((2, self.height), np.int64)
        np.maximum.at(shorter, edges.end_i, -growth)
        np.maximum.at(longer, edges.end_i, edges.end_j - edges.j.astype(np.int64) - 1)
        must = graphs.gaps[self.said] == ord(DELETE)
        if graphs.branches:
            must &= graphs.branches.certain[self.said]
        is_word = graphs.sequences.values[self.said] != NO_WORD
        return _sums(is_word + longer[1:]), _sums(must - shorter[1:]), _sums(self.passes == ord(INSERT))

    @cached_property
    def _last_use(self) -> list[int]:
        """For each node, the last node whose row is made from its row."""
        nodes = np.arange(self.height)
        last = nodes + 1
        for distance in (self.back, self.earlier):
            np.maximum.at(last, nodes[1:] - distance[1:], nodes[1:])
        np.maximum.at(last, self.edges.i, self.edges.end_i.astype(last.dtype))
        result: list[int] = last.tolist()
        return result

    def _fill(self, front: _Rows, stop: int, high: int) -> _Rows:
        """The rows of the nodes after the front's, up to node `stop`, in the columns before `high`."""
        low, seen = front.low, self.seen
        widened = np.full((len(front.rows), high - low), self.unreached, self.weights.dtype)
        for wide, row in zip(widened, front.rows.values(), strict=True):
            wide[: len(row)] = row
        rows = dict(zip(front.rows, widened, strict=True))
        words, hit, miss = (column[low : high - 1] for column in (self.words, self.hit, self.miss))
        diagonal, arriving = np.empty_like(miss), self._edges_within(front.start, stop, low, high)
        for node in range(front.start + 1, stop + 1):
            before = rows[source := node - self.back[node]]
            if toll := seen[node - 1] - seen[source]:
                before = before + toll
            if self.skips[node] == CHOSEN:
                if earlier := self.earlier[node]:
                    before = np.minimum(before, rows[node - earlier] + (seen[node - 1] - seen[node - earlier]))
                rows[node] = before
                continue
            row = rows[node] = before + self.deleting[self.skips[node]]
            if (label := self.labels[node]) != NO_WORD:
                np.add(before[:-1], miss, out=diagonal)
                np.add(before[:-1], hit, out=diagonal, where=words == label)
                np.minimum(row[1:], diagonal, out=row[1:])
            for source, starts, ends, costs in arriving.get(node, ()):
                np.minimum.at(row, ends, rows[source].take(starts) + costs)
            if self.weights.floats:
                _insert_rounding(row, self.inserting[low : high - 1], self.inserted[low:high])
            else:
                np.minimum.accumulate(row, out=row)
        return _Rows(front.start, low, rows)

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

    def _walk(self, block: _Rows, cell: _Cell) -> _Cell:
        """Walk back from a cell until it is no longer in the block."""
        node, column, cost = cell
        while node > block.start:
            letter, item, node, column = self._step(block, node, column)
            self.steps.append((letter, item))
            cost = block.rows[node][column - block.low]
        return _Cell(node, column, cost)

    def _step(self, block: _Rows, node: int, column: int) -> _Step:
        """The first step, in the order of the weights, that accounts for a cell's cost."""
        here = block.rows[node][column - block.low]
        if self.skips[node] == CHOSEN:
            item, other = self.said.start + node - 1, node - self.earlier[node]
            if other < node and self._reached(block, other, node, column) == here:
                return EARLIER, item, other, column
            return CHOSEN, item, node - self.back[node], column
        for letter in self.weights.order:
            if step := _TRIES[letter](self, letter, block, node, column, here):
                return step
        raise AssertionError("no step accounts for the cost of a cell")

    def _reached(self, block: _Rows, source: int, node: int, column: int) -> float:
        """The cost of a cell of `source`, with the toll for going from there to `node`."""
        cost: float = block.rows[source][column - block.low]
        toll = self.seen[node - 1] - self.seen[source]
        return cost + toll if toll else cost

    def _try_pairing(self, letter: str, block: _Rows, node: int, column: int, here: float) -> _Step | None:
        label, source, word = self.labels[node], node - self.back[node], column - 1
        if column == block.low or label == NO_WORD or (letter == HIT and label != self.words[word]):
            return None
        cost = self._reached(block, source, node, word) + (self.hit if letter == HIT else self.miss)[word]
        return (letter, self.said.start + node - 1, source, word) if cost == here else None

    def _try_deleting(self, letter: str, block: _Rows, node: int, column: int, here: float) -> _Step | None:
        skip, source = self.skips[node], node - self.back[node]
        if letter in (DELETE, skip) and self._reached(block, source, node, column) + self.deleting[skip] == here:
            return skip, self.said.start + node - 1, source, column
        return None

    def _try_inserting(self, letter: str, block: _Rows, node: int, column: int, here: float) -> _Step | None:
        word = column - 1
        if column == block.low or letter not in (INSERT, passed := chr(self.passes[word])):
            return None
        cost = block.rows[node][word - block.low] + self.inserting[word]
        return (passed, self.heard.start + word, node, word) if cost == here else None

    def _try_edges(self, letter: str, block: _Rows, node: int, column: int, here: float) -> _Step | None:
        if self.arriving[node] == self.arriving[node + 1]:
            return None
        target = node * self.width + column
        for edge in range(*self.targets.searchsorted((target, target + 1))):
            i, j = int(self.edges.i[edge]), int(self.edges.j[edge])
            if j >= block.low and block.rows[i][j - block.low] + self.edge_costs[edge] == here:
                return letter, int(self.listed[edge]), i, j
        return None


_TRIES = {
    HIT: Single._try_pairing,
    SUBSTITUTE: Single._try_pairing,
    EDGE: Single._try_edges,
    DELETE: Single._try_deleting,
    UNCOUNTED: Single._try_deleting,
    INSERT: Single._try_inserting,
    PASSED: Single._try_inserting,
}


def _sums(values: Costs) -> Costs:
    """The sum of the first 0, 1, 2... values."""
    return np.concatenate(([0], values.cumsum(dtype=np.float64 if values.dtype.kind == "f" else np.int64)))


def _insert_rounding(row: Costs, costs: Costs, sums: Costs) -> None:
    """Lower each cell to what insertions from its left would cost, rounding after each as a 32-bit float does.

    A running minimum in 64 bits rounds each run of insertions only once. That is nearly always the same, so it is
    checked against the recurrence, and begun again from the first cell where it is not.
    """
    while len(row) > 1:
        guess = (np.minimum.accumulate(row - sums) + sums).astype(np.float32)
        checked = np.minimum(row[1:], guess[:-1] + costs)
        wrong = checked != guess[1:]
        if not wrong[first := wrong.argmax()]:
            row[1:] = checked
            return
        row[1 : first + 2] = checked[: first + 1]
        row, costs, sums = row[first + 1 :], costs[first + 1 :], sums[first + 1 :]
