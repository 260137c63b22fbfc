"""The Score type: counts for each pair, and every measure that derives from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import AlignmentChunk, chunks
from arabicwer.errors import InputError, PolicyError
from arabicwer.policy import Policy
from arabicwer.scoring import inputs
from arabicwer.scoring.engine import Pairing, Unit, tokens

Shard = tuple[Any, Any]
"""References and hypotheses that can be read again."""


def ratio(numerator: float, denominator: float) -> float | None:
    return float(numerator / denominator) if denominator else None


def percent(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:.2%}"


def terms(policy: Policy, units: NDArray[Any], errors: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """What each pair adds to a rate's numerator and to its denominator, under the policy's average."""
    return (errors, units) if policy.settings["average"] == "pooled" else _mean_terms(units, errors)


def _mean_terms(units: NDArray[Any], errors: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    return np.divide(errors, units, out=np.zeros(len(units)), where=units > 0), units > 0


@dataclass(frozen=True, eq=False, repr=False)
class Score:
    """The errors of some pairs under one policy. Scores of shards add up."""

    policy: Policy
    unit: Unit
    packed: NDArray[np.integer]
    """`counts` in the narrowest type that holds them: they are all that grows with the corpus."""
    several_references: bool = False
    by_reference: tuple["Score", ...] = ()
    """The score against each reference alone, when every utterance has the same number of them."""
    shards: tuple[Shard, ...] | None = None
    """The texts, from which alignments are built on demand."""

    @property
    def policy_id(self) -> str:
        return self.policy.id

    @property
    def policy_sha256(self) -> str:
        return self.policy.sha256

    @property
    def counts(self) -> NDArray[np.int64]:
        """A row each for N, S, D and I, and a column for each pair."""
        return self.packed.astype(np.int64)

    @cached_property
    def _totals(self) -> list[int]:
        return (self.packed.ravel() if self.packed.size == 4 else self.packed.sum(axis=1, dtype=np.int64)).tolist()

    @property
    def pairs(self) -> int:
        return int(self.packed.shape[1])

    @property
    def reference_units(self) -> int:
        return self._totals[0]

    @property
    def substitutions(self) -> int:
        return self._totals[1]

    @property
    def deletions(self) -> int:
        return self._totals[2]

    @property
    def insertions(self) -> int:
        return self._totals[3]

    @property
    def hits(self) -> int:
        return self.reference_units - self.substitutions - self.deletions

    @property
    def errors(self) -> int:
        return sum(self._totals[1:])

    @property
    def pair_errors(self) -> NDArray[np.int64]:
        errors: NDArray[np.int64] = self.packed[1:].sum(axis=0, dtype=np.int64)
        return errors

    @property
    def terms(self) -> tuple[NDArray[Any], NDArray[Any]]:
        return terms(self.policy, self.packed[0], self.pair_errors)

    @property
    def rate(self) -> float | None:
        """(S + D + I) / N, or the mean of pair rates if the policy says so. None if the references are empty."""
        pooled = self.policy.settings["average"] == "pooled"
        return ratio(self.errors, self.reference_units) if pooled else self.mean_pair_rate

    @property
    def pair_rates(self) -> list[float | None]:
        return list(map(ratio, self.pair_errors.tolist(), self.packed[0].tolist()))

    @property
    def mean_pair_rate(self) -> float | None:
        """Pairs with an empty reference are skipped."""
        return ratio(*(column.sum() for column in _mean_terms(self.packed[0], self.pair_errors)))

    @property
    def average_rate(self) -> float | None:
        """AV-WER: the mean of the rates against each reference alone."""
        rates = [score.rate for score in self.by_reference if score.rate is not None]
        return ratio(sum(rates), len(rates))

    @property
    def mer(self) -> float | None:
        return ratio(self.errors, self.errors + self.hits)

    @property
    def wip(self) -> float | None:
        heard = self.hits + self.substitutions + self.insertions
        return ratio(self.hits**2, self.reference_units * max(heard, 1))

    @property
    def wil(self) -> float | None:
        return None if self.wip is None else 1 - self.wip

    @property
    def wer(self) -> float | None:
        return self._rate_of("word")

    @property
    def cer(self) -> float | None:
        return self._rate_of("char")

    def _rate_of(self, unit: Unit) -> float | None:
        if unit != self.unit:
            raise AttributeError(f"this is a {self.measure} score; ask for the other with unit={unit!r}")
        return self.rate

    @property
    def measure(self) -> str:
        return ("MR-" if self.several_references else "") + ("WER" if self.unit == "word" else "CER")

    @cached_property
    def alignments(self) -> list[list[AlignmentChunk]]:
        """For each pair, chunks that index into `references` and `hypotheses`."""
        return [chunks(path) for pairing in self.pairings() for path in pairing.aligner(self.policy, self.unit).paths()]

    @property
    def references(self) -> list[list[str]]:
        """The normalised words or characters of each reference."""
        return self._tokens[0]

    @property
    def hypotheses(self) -> list[list[str]]:
        return self._tokens[1]

    @cached_property
    def _tokens(self) -> tuple[list[list[str]], list[list[str]]]:
        sides: tuple[list[list[str]], list[list[str]]] = [], []
        for pairing in self.pairings():
            for side, texts in zip(sides, pairing.texts(self.policy, self.unit), strict=True):
                side += [tokens(text, self.unit) for text in texts]
        return sides

    def pairings(self) -> Iterator[Pairing]:
        if self.several_references:
            raise InputError("several references have no single alignment; use `by_reference[k]` for the k-th one's")
        if self.shards is None:
            raise InputError("this score was kept without its texts, so it has no alignments")
        for shard in self.shards:
            for chunk in inputs.chunks(*shard):
                yield Pairing(chunk.references[0], chunk.hypotheses, chunk.offset)

    def without_texts(self) -> "Score":
        """Only the counts: small to send between machines."""
        return replace(self, shards=None, by_reference=tuple(score.without_texts() for score in self.by_reference))

    def select(self, rows: NDArray[np.integer]) -> "Score":
        """The counts of some of the pairs."""
        each = tuple(score.select(rows) for score in self.by_reference)
        return replace(self, packed=self.packed[:, rows], by_reference=each, shards=None)

    def __add__(self, other: "Score") -> "Score":
        return total([self, other]) if isinstance(other, Score) else NotImplemented

    def __radd__(self, zero: int) -> "Score":
        return self if zero == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, Score) and (self.policy, self.measure) == (other.policy, other.measure)
        return same and np.array_equal(self.packed, other.packed)  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((self.policy, self.measure, *self._totals))

    def __str__(self) -> str:
        average = f", AV-{self.measure[-3:]} {percent(self.average_rate)}" if self.by_reference else ""
        return f"{self.measure} {percent(self.rate)}{average} ({self.policy_id})"

    def __repr__(self) -> str:
        return f"<Score {self}: N={self.reference_units} S={self.substitutions} D={self.deletions} I={self.insertions}>"


def total(scores: Sequence[Score]) -> Score:
    """Add up the scores of shards, in order."""
    for score in scores[1:]:
        if score.policy != scores[0].policy:
            raise PolicyError(f"scores under {scores[0].policy!r} and {score.policy!r} cannot be added")
    scores = [score for score in scores if score.pairs] or scores[:1]
    if len(measures := {score.measure for score in scores}) > 1:
        raise InputError(f"scores of {' and '.join(sorted(measures))} cannot be added")
    if len(scores) == 1:
        return scores[0]
    even = len({len(score.by_reference) for score in scores}) == 1
    shards = [score.shards for score in scores if score.shards is not None]
    return replace(
        scores[0],
        packed=np.concatenate([score.packed for score in scores], axis=1),
        by_reference=tuple(map(total, zip(*(score.by_reference for score in scores), strict=True))) if even else (),
        shards=tuple(shard for some in shards for shard in some) if len(shards) == len(scores) else None,
    )
