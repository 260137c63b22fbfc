"""Align many pairs at once, under any costs: each pair is a lane of the same NumPy operations.

The matrix holds savings: what a path costs less than deleting and inserting everything. It is filled an antidiagonal
at a time, within `reach` of the main diagonal. Neighbouring cells differ little, so only differences are kept (Suzuki
and Kasahara, 2018), and they fit a byte however long the pairs are. A saving is shifted left to make room for the
rank of its step, so one `maximum` picks the best saving and breaks the tie, and the walk back just reads the rank.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from arabicwer.align.path import DELETE, HIT, INSERT, SUBSTITUTE, Rules, hypothesis_length, reference_length
from arabicwer.sequences import Indices, Sequences, Symbols

Cells = NDArray[np.integer]

_RANK_BITS, _RANK = 4, 15
_STOP, _END, _HIT = 0, 13, 15
_SEGMENT_BYTES, _SHORTEST_SEGMENT = 48_000_000, 256


def _ranks(tie_break: str) -> dict[str, int]:
    """The ranks of deleting and inserting add up to `_RANK`, which saves the recurrence an operation."""
    first, second = (step for step in tie_break if step != SUBSTITUTE)
    return {HIT: _HIT, first: 10, second: 5, SUBSTITUTE: (12, 8, 2)[tie_break.index(SUBSTITUTE)]}


def align(references: Sequences, hypotheses: Sequences, rules: Rules, reach: int) -> list[str]:
    matrix = _Matrix(references, hypotheses, rules, reach)
    # A matrix too large to keep is filled in segments, each of them again when the walk arrives.
    span = max(_SEGMENT_BYTES // (matrix.width * len(references) * matrix.state.itemsize), _SHORTEST_SEGMENT)
    starts = range(2, max(matrix.rows + matrix.columns, 2) + 1, span)
    saved = []
    for start in starts[:-1]:
        saved.append(matrix.state.copy())
        matrix.fill(start, span)
    walk = _Walk(matrix, references.lengths, hypotheses.lengths)
    for start in reversed(starts):
        walk.through(*matrix.fill(start, span))
        if saved:
            matrix.state[:] = saved.pop()
    return walk.paths()


def _padded(sequences: Sequences, size: int) -> Symbols:
    """A row for each position and a column for each lane. What lies past a sequence's end is never used."""
    values = np.concatenate((sequences.values, np.zeros(size, sequences.values.dtype)))
    return np.ascontiguousarray(sliding_window_view(values, size)[sequences.starts].T)


class _Matrix:
    """Cell (i, j) has the address `(i + j) * width + i`, so each kind of step is a fixed distance."""

    def __init__(self, references: Sequences, hypotheses: Sequences, rules: Rules, reach: int):
        self.rows, self.columns = int(references.lengths.max()), int(hypotheses.lengths.max())
        self.reach, self.lanes = reach, len(references)
        self.width = min(reach, self.rows, self.columns) + 3
        self.references = _padded(references, self.rows)
        self.hypotheses = _padded(hypotheses, self.columns)[::-1].copy()
        self.rules, self.ranks = rules, _ranks(rules.tie_break)
        # Two turns of each row's last difference and of each column's.
        sizes = np.cumsum([self.rows, self.rows, self.columns, self.columns])
        self.state: Cells = np.zeros((sizes[-1], self.lanes), np.uint8)
        self.state[: sizes[1]] = self.ranks[INSERT]
        self.state[sizes[1] : sizes[3]] = self.ranks[DELETE]
        self.differences = np.split(self.state, sizes[:-1])

    def band(self, antidiagonal: int) -> tuple[int, int]:
        """The rows of an antidiagonal that get filled."""
        low = max(1, antidiagonal - self.columns, (antidiagonal - self.reach + 1) // 2)
        return low, min(self.rows, antidiagonal - 1, (antidiagonal + self.reach) // 2) + 1

    def fill(self, start: int, span: int) -> tuple[Cells, int]:
        """Fill `span` antidiagonals. Return their cells, with zeros all around, and the address of the first."""
        stop = min(start + span, self.rows + self.columns + 1)
        origin = start * self.width + self.band(start)[0] - 2
        cells = np.zeros((max(stop * self.width + self.band(stop)[1] - origin, 1), self.lanes), self.state.dtype)
        same = np.empty((self.width, self.lanes), bool)
        raised = np.empty((self.width, self.lanes), cells.dtype)
        both = self.rules.deletion + self.rules.insertion
        miss = (both - self.rules.substitution << _RANK_BITS) + self.ranks[SUBSTITUTE]
        bonus, base, rank = (np.array(n, cells.dtype) for n in ((both << _RANK_BITS) + _HIT - miss, miss, _RANK))
        for t in range(start, stop):
            low, high = self.band(t)
            if high <= low:
                continue
            rows, columns = slice(low - 1, high - 1), slice(self.columns - t + low, self.columns - t + high)
            inserting, deleting = self.differences[t & 1][rows], self.differences[2 + (t & 1)][columns]
            at = t * self.width - origin
            best = cells[at + low : at + high]
            equal = np.equal(self.references[rows], self.hypotheses[columns], out=same[: high - low])
            np.multiply(equal.view(np.uint8), bonus, out=best)
            best += base
            np.maximum(best, inserting, out=best)
            np.maximum(best, deleting, out=best)
            saving = np.bitwise_or(best, rank, out=raised[: high - low])
            np.subtract(saving, deleting, out=self.differences[~t & 1][rows])
            np.subtract(saving, inserting, out=self.differences[2 + (~t & 1)][columns])
        return cells, origin


class _Walk:
    """Every lane's way back from its last cell, until it meets an edge of the matrix."""

    def __init__(self, matrix: _Matrix, rows: Indices, columns: Indices) -> None:
        self.matrix, self.rows, self.columns = matrix, rows, columns
        self.places = self._place(rows, columns, np.arange(matrix.lanes))
        self.strides = np.zeros(_RANK + 1, np.intp)
        self.letters = bytearray(256)
        self.letters[_END] = ord("\n")
        for step, (i, j) in {HIT: (1, 1), SUBSTITUTE: (1, 1), DELETE: (1, 0), INSERT: (0, 1)}.items():
            self.strides[matrix.ranks[step]] = self._place(i, j, 0)
            self.letters[matrix.ranks[step]] = ord(step)
        self.steps: list[Cells] = [np.full(matrix.lanes, _END, np.uint8)]

    def _place(self, i: Indices | int, j: Indices | int, lane: Indices | int) -> Indices:
        return np.asarray(((i + j) * self.matrix.width + i) * self.matrix.lanes + lane, np.intp)

    def through(self, cells: Cells, origin: int) -> None:
        flat, offset = cells.ravel(), origin * self.matrix.lanes
        places = self.places - offset
        while (ranks := flat.take(places, mode="clip").astype(np.uint8, copy=False) & _RANK).any():
            self.steps.append(ranks)
            places -= self.strides.take(ranks)
        self.places = places + offset

    def paths(self) -> list[str]:
        letters = np.array(self.steps[::-1], np.uint8).T.tobytes().translate(self.letters, bytes([_STOP]))
        paths = letters.decode().split("\n")[:-1]
        # A walk that stopped on an edge has only insertions left, or only deletions.
        addresses = self.places // self.matrix.lanes
        for lane in addresses.nonzero()[0].tolist():
            path = paths[lane]
            deletions, insertions = (
                self.rows[lane] - reference_length(path),
                self.columns[lane] - hypothesis_length(path),
            )
            paths[lane] = DELETE * deletions + INSERT * insertions + path
        return paths
