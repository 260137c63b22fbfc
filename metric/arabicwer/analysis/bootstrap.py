"""Bootstrap resampling, with exactly the draws of `random.Random(seed).randrange(n)`, made in bulk."""

import operator
import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arabicwer import limits
from arabicwer.errors import InputError
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.threads import ordered_map

Interval = tuple[float, float]
Terms = tuple[NDArray[Any], NDArray[Any]]
"""What each unit of resampling adds to a rate's numerator, and to its denominator."""

_BLOCK_DRAWS = 1 << 21


def check(resamples: int, seed: int) -> None:
    for name, value in (("bootstrap", resamples), ("seed", seed)):
        if isinstance(value, bool) or not isinstance(value, int | np.integer):
            raise InputError(f"{name} must be a whole number, not {value!r}")
    if not 0 <= resamples <= limits.RESAMPLES:
        raise InputError(f"bootstrap must be from 0 to {limits.RESAMPLES:,} resamples, not {resamples:,}")


def resampled_rates(
    rates: Sequence[Terms], resamples: int, seed: int, progress: Progress | None = None
) -> NDArray[np.float64]:
    """A row for each resample and a column for each rate; NaN where a resample has no reference words."""
    columns = np.array([column for terms in rates for column in terms], np.float64).T
    size = len(columns)

    def sums(draws: NDArray[np.uint32]) -> NDArray[np.float64]:
        weights = np.empty(draws.shape)
        for row, drawn in zip(weights, draws, strict=True):
            row[:] = np.bincount(drawn, minlength=size)
        if progress:
            progress(len(draws))
        return weights @ columns

    totals = np.concatenate(list(ordered_map(sums, _draws(size, resamples, seed))))
    above, below = totals[:, ::2], totals[:, 1::2]
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)


def _draws(size: int, resamples: int, seed: int) -> Iterator[NDArray[np.uint32]]:
    """`randrange` keeps the top bits of each 32-bit output of the Mersenne Twister, and drops what is too large."""
    *key, position = random.Random(operator.index(seed)).getstate()[1]
    twister = np.random.MT19937()
    twister.state = {"bit_generator": "MT19937", "state": {"key": np.array(key, np.uint32), "pos": position}}
    rows = max(_BLOCK_DRAWS // max(size, 1), 1)
    spare = np.empty(0, np.uint32)
    for start in range(0, resamples, rows):
        count = min(rows, resamples - start)
        parts, missing = [spare], count * size - len(spare)
        while missing > 0:
            raw = twister.random_raw(1 << 16).astype(np.uint32) >> 32 - size.bit_length()
            parts.append(raw.compress(raw < size))
            missing -= len(parts[-1])
        draws, spare = np.split(np.concatenate(parts), [count * size])
        yield draws.reshape(count, size)


def interval(values: NDArray[np.float64]) -> Interval | None:
    """The central 95% of the values that are defined."""
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        return None
    last = len(ordered) - 1
    return float(ordered[round(0.025 * last)]), float(ordered[round(0.975 * last)])
