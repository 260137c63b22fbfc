"""Bootstrap intervals, over utterances or over whole speakers or recordings."""

import operator
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer import limits
from arabicwer.analysis.selection import Clusters
from arabicwer.errors import InputError
from arabicwer.scoring.counting import Progress, Terms
from arabicwer.scoring.result import Score
from arabicwer.scoring.threads import ordered_map
from arabicwer.wording import Message

Interval = tuple[float, float]
Values = NDArray[np.float64]

FEWEST_CLUSTERS = 5
"""With fewer, an interval is so wide and so unsteady that it says nothing."""
_BLOCK_DRAWS = 1 << 21


class Resampling(NamedTuple):
    """What an interval rests on.

    Attributes:
        resamples: How many were asked for. Zero asks for no intervals.
        seed: Of `random.Random`.
        by: What the user calls the clusters, or None if utterances were resampled.
        units: How many clusters or utterances there are.
    """

    resamples: int = 0
    seed: int = 0
    by: str | None = None
    units: int = 0

    @property
    def too_few(self) -> bool:
        return self.units < (FEWEST_CLUSTERS if self.by else 2)

    @property
    def size(self) -> Message:
        """How many units there are, in a few words."""
        size = Message(f"resampling.size.{'clusters' if self.by else 'utterances'}", by=self.by, units=self.units)
        return Message("resampling.size.too_few", size=size) if self.too_few else size

    @property
    def statement(self) -> Message:
        """What was resampled and how many, or why there is no interval."""
        key = f"resampling.{'too_few_' * self.too_few}{'clusters' if self.by else 'utterances'}"
        return Message(key, **self._asdict(), fewest=FEWEST_CLUSTERS)


def asked(resamples: int, seed: int) -> Resampling:
    """Check the caller's arguments."""
    for name, value in (("bootstrap", resamples), ("seed", seed)):
        if isinstance(value, bool) or not isinstance(value, int | np.integer):
            raise InputError(f"{name} must be a whole number, not {value!r}")
    if not 0 <= resamples <= limits.RESAMPLES:
        raise InputError(f"bootstrap must be from 0 to {limits.RESAMPLES:,} resamples, not {resamples:,}")
    return Resampling(int(resamples), int(seed))


@dataclass(frozen=True)
class Spread:
    """Some rates in each of the same resamples.

    Attributes:
        resampling: How they were drawn.
        rates: The rates themselves, with NaN for none.
        resampled: A row for each resample and a column for each rate; NaN where a resample has no reference words.
        clusters: What was resampled, unless that was utterances.
    """

    resampling: Resampling
    rates: Values
    resampled: Values
    clusters: Clusters | None = None

    @property
    def stretched(self) -> Values:
        """The resampled rates, moved away from the rates to allow for how few the units are.

        The plain bootstrap is too sure of itself with few units, as a normal distribution is beside Student's t. Each
        resample is stretched by the factor that turns the one into the other, which tends to 1 as the units grow many.
        """
        if not len(self.resampled):
            return self.resampled
        resamples, seed, _, units = self.resampling
        return self.rates + (self.resampled - self.rates) * _stretch(units, resamples, seed)[:, None]

    @property
    def plausible(self) -> Values:
        """What intervals are read from: stretched for clusters, but as drawn for utterances, as is published."""
        return np.maximum(self.stretched, 0) if self.clusters else self.resampled


def resample(
    scores: Sequence[Score], kinds: Sequence[Clusters], request: Resampling, progress: Progress | None = None
) -> Spread:
    """Resample scores of the same pairs. Of several kinds of cluster, take the coarsest of which there are enough."""
    pairs = scores[0].pairs if scores else 0
    clusters = min(kinds, key=lambda kind: (kind.size < FEWEST_CLUSTERS, kind.size), default=None)
    clusters = clusters if clusters and clusters.size < pairs else None
    resampling = request._replace(by=clusters and clusters.name, units=clusters.size if clusters else pairs)
    rates = np.array([score.rate for score in scores], float)
    if resampling.too_few or not request.resamples:
        return Spread(resampling, rates, np.zeros((0, len(scores))), clusters)
    terms = [score.terms for score in scores]
    if clusters:
        terms = [(np.bincount(clusters.members, above), np.bincount(clusters.members, below)) for above, below in terms]
    return Spread(resampling, rates, _resampled(terms, resampling, progress), clusters)


def interval(values: Values) -> Interval | None:
    """The central 95% of the values that are defined.

    >>> interval(np.arange(101.0))
    (2.0, 98.0)
    """
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        return None
    last = len(ordered) - 1
    return float(ordered[round(0.025 * last)]), float(ordered[round(0.975 * last)])


def _resampled(terms: Sequence[Terms], resampling: Resampling, progress: Progress | None) -> Values:
    columns = np.array([column for pair in terms for column in pair], np.float64).T

    def sums(draws: NDArray[np.uint32]) -> Values:
        weights = np.empty(draws.shape)
        for row, drawn in zip(weights, draws, strict=True):
            row[:] = np.bincount(drawn, minlength=resampling.units)
        if progress:
            progress(len(draws))
        return weights @ columns

    totals = np.concatenate(list(ordered_map(sums, _draws(resampling.units, resampling.resamples, resampling.seed))))
    above, below = totals[:, ::2], totals[:, 1::2]
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)


def _draws(size: int, resamples: int, seed: int) -> Iterator[NDArray[np.uint32]]:
    """The numbers that `random.Random(seed).randrange(size)` gives, made in bulk: a row for each resample.

    `randrange` keeps the top bits of each 32-bit output of the Mersenne Twister, and drops what is too large.
    """
    *key, position = random.Random(operator.index(seed)).getstate()[1]
    twister = np.random.MT19937()
    twister.state = {"bit_generator": "MT19937", "state": {"key": np.array(key, np.uint32), "pos": position}}
    rows = max(_BLOCK_DRAWS // max(size, 1), 1)
    spare = np.empty(0, np.uint32)
    for start in range(0, resamples, rows):
        count = min(rows, resamples - start)
        parts, missing = [spare], count * size - len(spare)
        while missing > 0:
            raw = twister.random_raw(min(2 * missing + 16, 1 << 16)).astype(np.uint32) >> np.uint32(
                32 - size.bit_length()
            )
            parts.append(raw.compress(raw < size))
            missing -= len(parts[-1])
        draws, spare = np.split(np.concatenate(parts), [count * size])
        yield draws.reshape(count, size)


@lru_cache(maxsize=64)
def _stretch(units: int, resamples: int, seed: int) -> Values:
    """For each resample, the square root of `units` over a chi-squared draw with one degree of freedom fewer."""
    chance = random.Random(f"stretch {seed}")
    return np.sqrt([units / chance.gammavariate((units - 1) / 2, 2) for _ in range(resamples)])
