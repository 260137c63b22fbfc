"""Count a corpus batch by batch, under several policies at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import Unit
from arabicwer.corpus import Corpus, has_speech
from arabicwer.errors import InputError
from arabicwer.policy import Policy
from arabicwer.scoring.engine import Pairing, counts_by_reference
from arabicwer.scoring.splitting import in_parts
from arabicwer.scoring.threads import ordered_map
from arabicwer.sequences import Indices
from arabicwer.wording import Message

Progress = Callable[[int], object]
"""Told how many more pairs are done."""
Terms = tuple[NDArray[Any], NDArray[Any]]
"""What each pair adds to a rate's numerator, and to its denominator."""

Result = TypeVar("Result")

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


def over_batches(work: Callable[[Corpus], Result], batches: Iterable[Corpus]) -> Iterator[Result]:
    """The result of some work on each batch, or on each part of one that had to be split."""
    return chain.from_iterable(ordered_map(partial(in_parts, work), batches))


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
    return [ratio(above, below) for above, below in totals.tolist()]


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


def pairings(batch: Corpus) -> list[Pairing]:
    """The engine's view of a batch: its hypotheses with each column of references."""
    hypotheses = list(batch.hypotheses)
    if not all(hypotheses) and None in hypotheses:
        (system,), name = batch.systems, batch.names()[hypotheses.index(None)]
        raise InputError(Message("score.absent", system=system, id=name), remedy=Message("score.absent_remedy"))
    columns = reference_columns(batch)
    return [Pairing(column, hypotheses, batch.offset, batch.alternatives, batch.locate) for column in columns]


def with_closest(corpus: Corpus, policy: Policy) -> Corpus:
    """A corpus with one reference for each utterance: of several, the one that leaves the fewest word errors."""
    if len(corpus.references) == 1:
        return corpus

    def closest(batch: Corpus) -> list[str]:
        columns = pairings(batch)
        best = np.argmin([pairing.errors(policy, "word")[1] for pairing in columns], axis=0)
        return [columns[column].references[row] for row, column in enumerate(best.tolist())]

    return replace(corpus, references=(list(chain.from_iterable(over_batches(closest, corpus.batches()))),))


def reference_columns(batch: Corpus) -> list[list[str]]:
    """A batch's references, with another of the utterance's in place of each missing one, which changes no count.

    A blank reference beside a written one is missing too. As a transcript of silence it would erase every deletion.
    """
    if len(batch.references) == 1:
        return [list(batch.references[0])]
    rows = list(zip(*batch.references, strict=True))
    for at, row in enumerate(rows):
        if not all(map(has_speech, row)):
            stand_in = max((text for text in row if text and text.strip()), key=has_speech, default="")
            rows[at] = tuple(text if has_speech(text) else stand_in for text in row)
    return list(map(list, zip(*rows, strict=True)))


def _count_batch(batch: Corpus, jobs: Sequence[Job]) -> list[Counts]:
    first, *others = columns = pairings(batch)
    if not others:
        return [
            Counts(_narrowed((first.counts if split else first.errors)(policy, unit))) for policy, unit, split in jobs
        ]
    written = batch.written_references()
    references = np.where((written[1:] > written[:-1]).any(axis=0), INCOMPLETE, written.sum(axis=0)).astype(np.int8)
    results = []
    for policy, unit, split in jobs:
        counts = counts_by_reference(columns, policy, unit)
        merged, *alone = (each if split else np.array((each[0], each[1:].sum(axis=0))) for each in counts)
        results.append(Counts(_narrowed(merged), tuple(map(_narrowed, alone)), references))
    return results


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
