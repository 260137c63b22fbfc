"""Share a batch's pairs out between the aligners. The plan changes the time taken, never the result.

Lanes cost much to start and little for each pair, and every lane is as slow as the largest. So the pairs are cut in
two, by size or by reach, for as long as a model of the costs says that this saves time.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices
from arabicwer.text.identity import dense, identify_keys

Costs = NDArray[np.floating]

# Rough costs in nanoseconds. A step is one unit of either side.
_LANES_START, _ANTIDIAGONAL, _LANE_STEP, _LANE_CELL = 120_000, 8_000, 4, 0.15
_BITWISE_START, _BITWISE_STEP, _BITWISE_CELL = 4_000, 450, 0.3
_WORTH_PLANNING = 700_000
_WORTH_CUTTING = 0.9


class _Shapes(NamedTuple):
    """Pairs, with those that have the same size and reach taken together."""

    sizes: Indices
    reaches: Indices
    pairs: Indices
    alone: Costs
    """The cost of aligning those pairs one by one."""

    def costs(self, order: Indices) -> tuple[Costs, Costs]:
        """For each prefix of `order`, its cost as one group of lanes, and its cost one by one."""
        size, reach = np.maximum.accumulate(self.sizes[order]), np.maximum.accumulate(self.reaches[order])
        lanes = self.pairs[order].cumsum() * (_LANE_STEP + _LANE_CELL * reach)
        return _LANES_START + size * (_ANTIDIAGONAL + lanes), self.alone[order].cumsum()

    def best_cut(self, chosen: Indices, ceiling: float) -> list[Indices]:
        """The two parts that cost least, or none if they would not cost less than `ceiling`."""
        parts = []
        for key in (self.sizes, self.reaches):
            order = chosen[key[chosen].argsort()]
            costs = np.minimum(*self.costs(order))[:-1] + np.minimum(*self.costs(order[::-1]))[-2::-1]
            if costs[cut := costs.argmin()] < ceiling:
                ceiling, parts = costs[cut], [order[: cut + 1], order[cut + 1 :]]
        return parts


def groups(sizes: Indices, reaches: Indices, *, bitwise: bool) -> Iterator[tuple[Indices, bool]]:
    """Yield pairs that go together, and whether they go in lanes or one by one.

    Args:
        sizes: Each pair's two lengths, added.
        reaches: How far from the main diagonal each pair's path can stray.
        bitwise: Whether pairs may go one by one, which needs equal costs.
    """
    if not len(sizes):
        return
    shape_of, examples = dense(identify_keys((sizes.astype(np.int64) * (sizes.max() + 2) + reaches).view(np.uint64)))
    sizes, reaches, pairs = sizes[examples], reaches[examples], np.bincount(shape_of)
    alone = pairs * (_BITWISE_START + sizes * (_BITWISE_STEP + _BITWISE_CELL * reaches) + (0 if bitwise else np.inf))
    shapes = _Shapes(sizes, reaches, pairs, alone)
    pending: list[Indices] = [np.arange(len(sizes))]
    while pending:
        chosen = pending.pop()
        together, apart = (costs[-1] for costs in shapes.costs(chosen))
        cost = min(together, apart)
        if len(chosen) > 1 and cost > _WORTH_PLANNING and (parts := shapes.best_cut(chosen, cost * _WORTH_CUTTING)):
            pending += parts
        else:
            inside = np.zeros(len(sizes), bool)
            inside[chosen] = True
            yield inside.take(shape_of).nonzero()[0], bool(together < apart)
