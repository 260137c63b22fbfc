"""Share a batch's pairs out between the aligners. The plan changes the time taken, never the result."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices

# Rough costs in nanoseconds.
_ANTIDIAGONAL, _CELL, _LANE_STEP = 9_000, 0.25, 5
_BITWISE_STEP, _BITWISE_CELL = 450, 0.3
_WORTH_PLANNING = 600_000


def groups(sizes: Indices, reaches: Indices, *, bitwise: bool) -> Iterator[tuple[Indices, bool]]:
    """Yield pairs that go together, and whether they go in lanes or one by one. A size is both lengths added."""
    alone: NDArray[Any] = sizes * (reaches * _BITWISE_CELL + (_BITWISE_STEP if bitwise else np.inf))
    pending: list[Indices] = [np.arange(len(sizes))] if len(sizes) else []
    while pending:
        rows = pending.pop()
        together, apart = _in_lanes(sizes[rows].max(), reaches[rows].max(), len(rows)), alone[rows].sum()
        best, halves = min(together, apart) * 0.9, []
        for key in (sizes, reaches) if len(rows) > 1 and best > _WORTH_PLANNING else ():
            order = rows[key[rows].argsort()]
            costs = _running_cost(order, sizes, reaches, alone)[:-1]
            costs += _running_cost(order[::-1], sizes, reaches, alone)[-2::-1]
            if costs[cut := costs.argmin()] < best:
                best, halves = costs[cut], [order[: cut + 1], order[cut + 1 :]]
        pending += halves
        if not halves:
            yield np.sort(rows), bool(together < apart)


def _in_lanes(size: Indices, reach: Indices, lanes: Indices | int) -> NDArray[np.floating]:
    return size * (_ANTIDIAGONAL + lanes * (_LANE_STEP + _CELL * reach))


def _running_cost(
    order: Indices, sizes: Indices, reaches: Indices, alone: NDArray[np.floating]
) -> NDArray[np.floating]:
    """The cost of each prefix of `order` as one group."""
    size, reach = np.maximum.accumulate(sizes[order]), np.maximum.accumulate(reaches[order])
    return np.minimum(_in_lanes(size, reach, np.arange(1, len(order) + 1)), alone[order].cumsum())
