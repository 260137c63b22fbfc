"""Bootstrap resamples, of utterances or of whole speakers or recordings, stratified by group."""

import operator
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer import limits
from arabicwer.analysis.intervals import Estimate, Jackknife, Values
from arabicwer.analysis.sampling import Clusters, Strata
from arabicwer.errors import InputError
from arabicwer.messages import Message, Voice
from arabicwer.scoring.batches import ordered_map
from arabicwer.scoring.counting import Terms
from arabicwer.scoring.score import Score
from arabicwer.sequences import Indices

MIN_CLUSTERS = 5
"""With fewer, an interval is so wide and so unsteady that it says nothing."""
DRAWS_PER_BLOCK = 1 << 21
_LISTED_GROUPS = 12


class Resampling(NamedTuple):
    """What an interval rests on.

    Attributes:
        resamples: How many were asked for. Zero asks for no intervals.
        seed: Of `random.Random`.
        by: What the user calls the clusters, or None if utterances were resampled.
        units: How many clusters or utterances there are.
        strata: How many sets of units were each resampled to their own size.
        merged: How many units would have been alone in a stratum, and were put with those of other groups.
    """

    resamples: int = 0
    seed: int = 0
    by: str | None = None
    units: int = 0
    strata: int = 1
    merged: int = 0

    @property
    def too_few(self) -> bool:
        return self.units < (MIN_CLUSTERS if self.by else 2)

    @property
    def unit_name(self) -> str:
        return self.by or "utterance"

    @property
    def size(self) -> Message:
        """How many units there are, in a few words."""
        size = Message("{units:,} utterances", units=self.units)
        if self.by:
            size = Message("{units:,} by {by}", units=self.units, by=self.by)
        return Message("{size} (too few)", size=size) if self.too_few else size

    @property
    def statement(self) -> Message:
        """What was resampled and how many, or why there is no interval."""
        if self.too_few and self.by:
            return Message(
                "No interval: by {by}, the clusters number {units:,}, and it takes {fewest}. "
                "{option:cluster_by=none} resamples utterances instead, which says nothing of other speakers "
                "or recordings.",
                by=self.by,
                units=self.units,
                fewest=MIN_CLUSTERS,
            )
        if self.too_few:
            return Message("No interval: it takes two utterances or more.")
        drawn = Message(
            "95% intervals from {resamples:,} resamples of the {units:,} utterances, seed {seed}, widened "
            "where few units carry the result.",
            **self._asdict(),
        )
        if self.by:
            drawn = Message(
                "95% intervals from {resamples:,} resamples of {units:,} clusters by {by}, seed {seed}, "
                "widened where few units carry the result.",
                **self._asdict(),
            )
        if self.strata == 1:
            return (
                Message("{drawn} The pool is not stratified, since a stratum takes two units or more.", drawn=drawn)
                if self.merged
                else drawn
            )
        if self.merged:
            return Message(
                "{drawn} The pool is partly stratified by group ({strata:,} strata). Units that would be alone"
                " in a stratum are drawn with others, so that their groups vary in size: {merged:,}.",
                drawn=drawn,
                strata=self.strata,
                merged=self.merged,
            )
        return Message("{drawn} The pool is stratified by group ({strata:,} strata).", drawn=drawn, strata=self.strata)

    def method(self, voice: Voice, groups: Mapping[str, "Resampling"]) -> list[str]:
        """Sentences on what the intervals of all the pairs rest on, and those of each group."""
        if not self.resamples:
            return []
        if not groups:
            return [voice(self.statement)]
        sizes = [f"{name}, {voice(group.size)}" for name, group in islice(groups.items(), _LISTED_GROUPS)]
        if len(groups) > _LISTED_GROUPS:
            sizes.append("...")
        return [
            voice(self.statement),
            voice(Message("For its own interval, each group is resampled alone: {groups}.", groups="; ".join(sizes))),
        ]

    def to_dict(self) -> dict[str, object]:
        """Its fields in a JSON report."""
        return {
            "resamples": self.resamples,
            "seed": self.seed,
            "resampled_by": self.unit_name,
            "units": self.units,
            "clusters": self.units if self.by else None,
            "too_few": self.too_few,
            "strata": self.strata,
            "merged_units": self.merged,
        }


def asked(resamples: int, seed: int) -> Resampling:
    """Check the caller's arguments."""
    for name, value in (("bootstrap", resamples), ("seed", seed)):
        if isinstance(value, bool) or not isinstance(value, int | np.integer):
            raise InputError(f"{name} must be a whole number, not {value!r}.")
    if not 0 <= resamples <= limits.MAX_RESAMPLES:
        raise InputError(f"bootstrap must be from 0 to {limits.MAX_RESAMPLES:,} resamples, not {resamples:,}.")
    return Resampling(int(resamples), int(seed))


@dataclass(frozen=True)
class Spread:
    """Some rates in each of the same resamples.

    Attributes:
        resampling: How they were drawn.
        rates: The rates themselves.
        resampled: A row for each resample and a column for each rate; NaN where a resample has no reference words.
        terms: For each rate, each unit's errors and words.
        strata: None if nothing was resampled.
    """

    resampling: Resampling
    rates: list[float | None]
    resampled: Values
    terms: Sequence[Terms] = ()
    strata: Strata | None = None

    def estimate(self, column: int) -> Estimate:
        """One of the rates, with its uncertainty."""
        if self.strata is None:
            return Estimate(self.rates[column])
        jackknife = Jackknife.of_rate(self.terms[column], self.strata)
        plain = not self.resampling.by and self.resampling.strata == 1
        return Estimate(self.rates[column], self.resampled[:, column], jackknife, plain)


def resample(
    scores: Sequence[Score], kinds: Sequence[Clusters], request: Resampling, groups: Iterable[Indices] = ()
) -> Spread:
    """Resample scores of the same pairs, in strata by the rows of any groups.

    Of several kinds of cluster, take the coarsest of which there are enough.
    """
    pairs = scores[0].pairs if scores else 0
    clusters = min(kinds, key=lambda kind: (kind.size < MIN_CLUSTERS, kind.size), default=None)
    clusters = clusters if clusters and clusters.size < pairs else None
    resampling = request._replace(by=clusters and clusters.name, units=clusters.size if clusters else pairs)
    rates = [score.rate for score in scores]
    if resampling.too_few or not request.resamples:
        return Spread(resampling, rates, np.zeros((0, len(scores))))
    terms = [score.terms for score in scores]
    if clusters:
        terms = [
            (np.bincount(clusters.members, errors), np.bincount(clusters.members, words)) for errors, words in terms
        ]
        groups = [clusters.members[rows] for rows in groups]
    strata = Strata.of(resampling.units, groups)
    resampling = resampling._replace(strata=len(strata.sizes), merged=strata.merged)
    return Spread(resampling, rates, _resampled(terms, strata, resampling), terms, strata)


def _resampled(terms: Sequence[Terms], strata: Strata, resampling: Resampling) -> Values:
    by_stratum = strata.members.argsort(kind="stable")
    columns = np.array([column[by_stratum] for pair in terms for column in pair], np.float64).T

    def sums(draws: NDArray[np.uint32]) -> Values:
        weights = np.empty(draws.shape)
        for row, drawn in zip(weights, draws, strict=True):
            row[:] = np.bincount(drawn, minlength=resampling.units)
        return weights @ columns

    twister = _twister(resampling.seed)
    rows = max(DRAWS_PER_BLOCK // resampling.units, 1)
    blocks = [min(rows, resampling.resamples - start) for start in range(0, resampling.resamples, rows)]
    if resampling.strata == 1:
        draws = _draws(twister, resampling.units, blocks)
    else:
        draws = _stratified_draws(twister, strata.sizes, blocks)
    totals = np.concatenate(list(ordered_map(sums, draws)))
    errors, words = totals[:, ::2], totals[:, 1::2]
    return np.divide(errors, words, out=np.full(errors.shape, np.nan), where=words > 0)


def _twister(seed: int) -> "np.random.MT19937":
    """NumPy's Mersenne Twister in the state of `random.Random(seed)`."""
    *key, position = random.Random(operator.index(seed)).getstate()[1]
    twister = np.random.MT19937()
    twister.state = {"bit_generator": "MT19937", "state": {"key": np.array(key, np.uint32), "pos": position}}
    return twister


def _draws(twister: "np.random.MT19937", size: int, blocks: list[int]) -> Iterator[NDArray[np.uint32]]:
    """The numbers that `random.Random.randrange(size)` gives, in blocks of so many rows: a row for each resample.

    `randrange` keeps the top bits of each 32-bit output of the Mersenne Twister, and drops what is too large.
    """
    spare = np.empty(0, np.uint32)
    for count in blocks:
        parts, missing = [spare], count * size - len(spare)
        while missing > 0:
            raw = twister.random_raw(min(2 * missing + 16, 1 << 16)).astype(np.uint32) >> np.uint32(
                32 - size.bit_length()
            )
            parts.append(raw.compress(raw < size))
            missing -= len(parts[-1])
        draws, spare = np.split(np.concatenate(parts), [count * size])
        yield draws.reshape(count, size)


def _stratified_draws(twister: "np.random.MT19937", sizes: Indices, blocks: list[int]) -> Iterator[NDArray[np.uint32]]:
    """Likewise, what `random.Random.choices` takes from each stratum in turn, with the units ordered by stratum."""
    generator = np.random.Generator(twister)
    starts = (sizes.cumsum() - sizes).repeat(sizes).astype(np.uint32)
    lengths = sizes.repeat(sizes).astype(np.float64)
    for count in blocks:
        draws = np.empty((count, len(starts)), np.uint32)
        np.multiply(generator.random(draws.shape), lengths, out=draws, casting="unsafe")
        draws += starts
        yield draws
