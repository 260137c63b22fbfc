"""Count a corpus batch by batch, under several policies at once.

Every count and every alignment comes by one route: `align(prepare(pairs, policy), unit)`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import Unit
from arabicwer.corpus import Corpus
from arabicwer.policy import Policy
from arabicwer.scoring.alignment import Alignment
from arabicwer.scoring.batches import over_batches
from arabicwer.scoring.multi_reference import counts_by_reference
from arabicwer.scoring.pairs import Prepared, pairs_of, prepare
from arabicwer.sequences import Indices

Progress = Callable[[int], object]
"""Told how many more pairs are done."""
Terms = tuple[NDArray[Any], NDArray[Any]]
"""What each pair adds to a rate's numerator, and to its denominator."""


SILENT, INCOMPLETE = 0, -1


class Job(NamedTuple):
    """What to count. Without `split`, the errors need only distances, which are much cheaper than alignments."""

    policy: Policy
    unit: Unit = "word"
    split: bool = True


class Counts(NamedTuple):
    """The result of a job, with a column for each pair.

    Attributes:
        rows: N, S, D and I; or, if the job was not split, N and the errors. They have the narrowest type that holds
            them, as they are all that grows with the corpus.
        by_reference: With several references, `rows` are those of MR-WER, and these are the rows against each alone.
        references: With several references, how many each utterance has: `SILENT` if none has any speech, and
            `INCOMPLETE` if it lacks one before its last.
    """

    rows: Indices
    by_reference: tuple[Indices, ...] = ()
    references: Indices | None = None

    @property
    def shared_references(self) -> int:
        """How many references every utterance has, if they all have as many; else 0."""
        if self.references is None:
            return 0
        numbers = set(np.unique(self.references).tolist()) - {SILENT}
        return max(numbers.pop(), 0) if len(numbers) == 1 else 0

    def select(self, pairs: Indices) -> "Counts":
        """The counts of some of the pairs."""
        references = None if self.references is None else self.references[pairs]
        return Counts(self.rows[:, pairs], tuple(each[:, pairs] for each in self.by_reference), references)


def align(prepared: Prepared, unit: Unit = "word") -> Alignment:
    """Align prepared pairs, with the best alternatives of each reference.

    >>> from arabicwer.policy import load_policy
    >>> from arabicwer.scoring.pairs import Pairs, prepare
    >>> alignment = align(prepare(Pairs(["a { b / c d } e"], ["a c d"], alternatives=True), load_policy("raw")))
    >>> alignment.written()[0], alignment.paths
    (['a c d e'], ['===D'])
    """
    if prepared.items:
        from arabicwer.scoring.alternatives import with_best_alternatives  # most references have none

        prepared = with_best_alternatives(prepared, unit)
    return Alignment(prepared, unit)


def count(batches: Iterable[Corpus], jobs: Sequence[Job], progress: Progress | None = None) -> list[Counts]:
    """The counts of each job, over the batches of one system."""
    parts: list[list[Counts]] = [[] for _ in jobs]
    for counted in over_batches(lambda batch: _count_batch(batch, jobs), batches):
        for part, counts in zip(parts, counted, strict=True):
            part.append(counts)
        if progress:
            progress(counted[0].rows.shape[1])
    return [concatenated(parts.pop(0)) for _ in jobs]


def rates(
    batches: Iterable[Corpus], policies: Sequence[Policy], unit: Unit, progress: Progress | None = None
) -> list[float | None]:
    """The rate alone under each policy, in flat memory."""
    jobs = [Job(policy, unit, split=False) for policy in policies]
    totals = np.zeros((len(policies), 2))
    for counted in over_batches(lambda batch: _count_batch(batch, jobs), batches):
        for total, policy, counts in zip(totals, policies, counted, strict=True):
            total += [column.sum() for column in terms(policy, *counts.rows)]
        if progress:
            progress(counted[0].rows.shape[1])
    return [ratio(errors, units) for errors, units in totals.tolist()]


def concatenated(parts: Sequence[Counts]) -> Counts:
    """The counts of consecutive batches as one."""
    if len(parts) < 2:
        return parts[0] if parts else Counts(np.zeros((4, 0), np.int8))
    rows, widest = np.hstack([part.rows for part in parts]), max(len(part.by_reference) for part in parts)
    if not widest:
        return Counts(rows)
    # A silent utterance counts the same against every reference, so the merged rows can stand in for any that it lacks.
    padded = [[*part.by_reference, *[part.rows] * (widest - len(part.by_reference))] for part in parts]
    references = [np.int8(part.rows[0] > 0) if part.references is None else part.references for part in parts]
    return Counts(rows, tuple(map(np.hstack, zip(*padded, strict=True))), np.hstack(references))


def with_closest(corpus: Corpus, policy: Policy) -> Corpus:
    """A corpus with one reference for each utterance: of several, the one that leaves the fewest word errors."""
    if len(corpus.references) == 1:
        return corpus

    def closest(batch: Corpus) -> list[str]:
        columns = pairs_of(batch)
        best = np.argmin([align(prepare(pairs, policy)).errors()[1] for pairs in columns], axis=0)
        return [columns[column].references[row] for row, column in enumerate(best.tolist())]

    return replace(corpus, references=(list(chain.from_iterable(over_batches(closest, corpus.batches()))),))


def _count_batch(batch: Corpus, jobs: Sequence[Job]) -> list[Counts]:
    columns, results = pairs_of(batch), []
    references = _reference_numbers(batch) if len(columns) > 1 else None
    for policy, its_jobs in groupby(jobs, attrgetter("policy")):
        prepared = [prepare(pairs, policy) for pairs in columns]
        for _, unit, split in its_jobs:
            alignments = [align(each, unit) for each in prepared]
            if references is None:
                counts = [alignments[0].counts() if split else alignments[0].errors()]
            else:
                counts = [rows if split else _unsplit(rows) for rows in counts_by_reference(alignments, unit)]
            merged, *alone = map(_narrowed, counts)
            results.append(Counts(merged, tuple(alone), references))
    return results


def _reference_numbers(batch: Corpus) -> Indices:
    """As `Counts.references`."""
    written = batch.written_references()
    has_gap = (written[1:] > written[:-1]).any(axis=0)
    return np.where(has_gap, INCOMPLETE, written.sum(axis=0)).astype(np.int8)


def _unsplit(rows: Indices) -> Indices:
    return np.array((rows[0], rows[1:].sum(axis=0)))


def _narrowed(rows: Indices) -> Indices:
    return rows.astype(np.min_scalar_type(-1 - int(rows.max())))


def ratio(numerator: float, denominator: float) -> float | None:
    """A rate, which has no value where there is nothing to be wrong about."""
    return float(numerator / denominator) if denominator else None


def terms(policy: Policy, units: NDArray[Any], errors: NDArray[Any]) -> Terms:
    """The terms of a rate, under the policy's average."""
    return (errors, units) if policy.settings["average"] == "pooled" else mean_terms(units, errors)


def mean_terms(units: NDArray[Any], errors: NDArray[Any]) -> Terms:
    """The terms of the mean of the pair rates, which skips empty references."""
    return np.divide(errors, units, out=np.zeros(len(units)), where=units > 0), units > 0
