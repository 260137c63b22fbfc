"""Align many pairs at once, under any costs: each pair is a lane of the same NumPy operations.

The matrix holds savings: what a path costs less than deleting and inserting everything. It is filled an antidiagonal
at a time, within `reach` of the main diagonal. Neighbouring savings differ little, so only their differences are kept
(Suzuki and Kasahara, 2018), and those fit a byte however long the pairs are.

The high four bits of a cell hold what it gains over the cell diagonally before it. The low four hold the rank of its
step in the tie-break. So one `maximum` picks the best gain and breaks the tie, and the walk back just reads the ranks.
"""

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import DELETE, HIT, INSERT, SUBSTITUTE, Rules
from arabicwer.sequences import Indices, Sequences, Symbols

Cells = NDArray[np.uint8]

_RANK_BITS = 4
_RANK = (1 << _RANK_BITS) - 1
"""The mask of a cell's rank, and the rank of a hit, which is the highest."""
_STOP, _BETWEEN_PATHS = 0, 1
"""Two ranks that no step has. The cells around the filled ones hold `_STOP`."""
MAX_SEGMENT_BYTES, MIN_SEGMENT_ROWS = 48_000_000, 256


class Lanes:
    """The alignment of each pair.

    Args:
        references: One or more.
        hypotheses: As many.
        rules: The costs and the tie-break.
        reach: How far from the main diagonal any pair's cheapest paths can stray.
    """

    def __init__(self, references: Sequences, hypotheses: Sequences, rules: Rules, reach: int) -> None:
        self._lengths = references.lengths, hypotheses.lengths
        self._ranks = _ranks(rules.tie_break)
        self._taken = _walk(_Matrix(references, hypotheses, rules, reach), *self._lengths)

    def counts(self) -> tuple[Indices, Indices, Indices]:
        """The substitutions, deletions and insertions of each pair."""
        substitutions = self._count(SUBSTITUTE)
        paired = self._count(HIT) + substitutions
        return substitutions, self._lengths[0] - paired, self._lengths[1] - paired

    def paths(self) -> list[str]:
        """The path of each pair."""
        letters = bytes.maketrans(bytes([*self._ranks.values(), _BETWEEN_PATHS]), "".join([*self._ranks, " "]).encode())
        forwards = np.vstack((self._taken[::-1], np.full(self._taken.shape[1], _BETWEEN_PATHS, np.uint8)))
        paths = forwards.T.tobytes().translate(letters, delete=bytes([_STOP])).decode().split(" ")[:-1]
        # A walk stops at the edge of the matrix, where only deletions or only insertions are left.
        for step, total in zip((DELETE, INSERT), self.counts()[1:], strict=True):
            left = total - self._count(step)
            lanes = left.nonzero()[0]
            for lane, times in zip(lanes.tolist(), left[lanes].tolist(), strict=True):
                paths[lane] = step * times + paths[lane]
        return paths

    def _count(self, step: str) -> Indices:
        counts: Indices = (self._taken == self._ranks[step]).sum(axis=0, dtype=np.int32)
        return counts


def _ranks(tie_break: str) -> dict[str, int]:
    """The rank of each step. Those of deleting and inserting add up to `_RANK`, which `_Matrix.fill` relies on."""
    first, second = (step for step in tie_break if step != SUBSTITUTE)
    return {HIT: _RANK, first: 10, second: 5, SUBSTITUTE: (12, 8, 2)[tie_break.index(SUBSTITUTE)]}


def _by_position(sequences: Sequences, positions: Indices) -> Symbols:
    """A row for each position and a column for each lane. What lies past a sequence's end is never used."""
    return sequences.values.take(positions[:, None] + sequences.starts, mode="clip")


class _Matrix:
    """The savings of every lane. Cell (i, j) has the address `(i + j) * width + i`, so each step is a fixed distance.

    Attributes:
        state: What inserting would gain in each row, and deleting in each column, with that step's rank. There are two
            copies of each: an antidiagonal reads one and writes the other.
    """

    def __init__(self, references: Sequences, hypotheses: Sequences, rules: Rules, reach: int) -> None:
        self.rows, self.columns = int(references.lengths.max()), int(hypotheses.lengths.max())
        self.reach, self.lanes = reach, len(references)
        self.width = min(reach, self.rows, self.columns) + 3
        self.references = _by_position(references, np.arange(self.rows))
        self.hypotheses = _by_position(hypotheses, np.arange(self.columns)[::-1])  # as an antidiagonal meets them
        self.ranks = _ranks(rules.tie_break)
        gap = rules.deletion + rules.insertion
        self.hit = (gap << _RANK_BITS) + self.ranks[HIT]
        self.miss = ((gap - rules.substitution) << _RANK_BITS) + self.ranks[SUBSTITUTE]
        self.state: Cells = np.full((2, self.rows + self.columns, self.lanes), self.ranks[DELETE], np.uint8)
        self.state[:, : self.rows] = self.ranks[INSERT]

    def place(self, i: Indices | int, j: Indices | int, lane: Indices | int = 0) -> Indices:
        """Where a lane's cell lies among all the cells of all the lanes."""
        return np.asarray(((i + j) * self.width + i) * self.lanes + lane, np.intp)

    def fill(self, start: int, span: int) -> tuple[Cells, int]:
        """Fill `span` antidiagonals. Return their cells, with `_STOP` all around, and the address of the first."""
        stop = max(min(start + span, self.rows + self.columns + 1), start)
        sums = np.arange(start, stop + 1)  # i + j, for each antidiagonal and for one more
        lows = np.maximum(np.maximum(sums - self.columns, (sums - self.reach + 1) // 2), 1).tolist()
        highs = (np.minimum(np.minimum(sums - 1, (sums + self.reach) // 2), self.rows) + 1).tolist()
        origin = start * self.width + lows[0] - 2
        cells = np.zeros((max(stop * self.width + highs[-1] - origin, 1), self.lanes), np.uint8)
        bonus, miss, rank = (np.array(value, np.uint8) for value in (self.hit - self.miss, self.miss, _RANK))
        by_row, by_column = list(self.state[:, : self.rows]), list(self.state[:, self.rows :])
        for t, low, high in zip(range(start, stop), lows, highs, strict=False):
            if high <= low:
                continue
            rows, columns = slice(low - 1, high - 1), slice(self.columns - t + low, self.columns - t + high)
            inserting, deleting = by_row[t % 2][rows], by_column[t % 2][columns]
            best = cells[t * self.width - origin + low : t * self.width - origin + high]
            np.equal(self.references[rows], self.hypotheses[columns], best.view(bool))
            best *= bonus
            best += miss
            np.maximum(best, inserting, out=best)
            np.maximum(best, deleting, out=best)
            # With every bit of the rank set, taking away one step's difference leaves the other step's rank.
            gain = best | rank
            np.subtract(gain, deleting, by_row[1 - t % 2][rows])
            np.subtract(gain, inserting, by_column[1 - t % 2][columns])
        return cells, origin


def _walk(matrix: _Matrix, rows: Indices, columns: Indices) -> Cells:
    """The rank of each step back from each lane's last cell, in a row for each step. A lane that waits has `_STOP`.

    A matrix too large to keep is filled in segments, and each is filled again when the walk arrives at it.
    """
    span = max(MAX_SEGMENT_BYTES // (matrix.width * matrix.lanes), MIN_SEGMENT_ROWS)
    starts = range(2, max(matrix.rows + matrix.columns, 2) + 1, span)
    saved = []
    for start in starts[:-1]:
        saved.append(matrix.state.copy())
        matrix.fill(start, span)

    strides = np.zeros(_RANK + 1, np.intp)
    for step, (i, j) in {HIT: (1, 1), SUBSTITUTE: (1, 1), DELETE: (1, 0), INSERT: (0, 1)}.items():
        strides[matrix.ranks[step]] = matrix.place(i, j)
    places, taken = matrix.place(rows, columns, np.arange(matrix.lanes)), []
    mask = np.array(_RANK, np.uint8)
    for start in reversed(starts):
        cells, origin = matrix.fill(start, span)
        places -= origin * matrix.lanes
        while np.count_nonzero(ranks := cells.take(places, mode="clip") & mask):
            taken.append(ranks)
            places -= strides.take(ranks)
        places += origin * matrix.lanes
        if saved:
            matrix.state = saved.pop()
    return np.array(taken, np.uint8).reshape(-1, matrix.lanes)
