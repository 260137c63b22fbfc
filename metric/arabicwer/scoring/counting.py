"""Count a corpus batch by batch, under several policies at once."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import Unit
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.policy import Policy
from arabicwer.scoring.engine import Pairing, counts_by_reference
from arabicwer.scoring.threads import ordered_map
from arabicwer.sequences import Indices
from arabicwer.wording import Message

Progress = Callable[[int], object]
"""Told how many more pairs are done."""
Terms = tuple[NDArray[Any], NDArray[Any]]
"""What each pair adds to a rate's numerator, and to its denominator."""

_has_speech = re.compile(r"\w").search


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
        several_references: Whether they are those of MR-WER.
        by_reference: The rows against each reference alone, if every utterance has all of them.
    """

    rows: Indices
    several_references: bool = False
    by_reference: tuple[Indices, ...] = ()


def count(batches: Iterable[Corpus], jobs: Sequence[Job], progress: Progress | None = None) -> list[Counts]:
    """The counts of each job, over the batches of one system."""
    parts: list[list[Counts]] = [[] for _ in jobs]
    for counted in ordered_map(lambda batch: _count_batch(batch, jobs), batches):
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
    for counted in ordered_map(lambda batch: _count_batch(batch, jobs), batches):
        for total, policy, counts in zip(totals, policies, counted, strict=True):
            total += [column.sum() for column in terms(policy, *counts.rows)]
        if progress:
            progress(counted[0].rows.shape[1])
    return [ratio(above, below) for above, below in totals.tolist()]


def concatenated(parts: Sequence[Counts]) -> Counts:
    """The counts of consecutive batches as one."""
    if len(parts) < 2:
        return parts[0] if parts else Counts(np.zeros((4, 0), np.int8))
    even = len({len(part.by_reference) for part in parts}) == 1
    alone = zip(*(part.by_reference for part in parts), strict=True) if even else ()
    several = any(part.several_references for part in parts)
    return Counts(np.hstack([part.rows for part in parts]), several, tuple(map(np.hstack, alone)))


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
    references: list[str] = []
    for columns in map(pairings, corpus.batches()):
        best = np.argmin([pairing.errors(policy, "word")[1] for pairing in columns], axis=0)
        references += [columns[column].references[row] for row, column in enumerate(best.tolist())]
    return replace(corpus, references=(references,))


def reference_columns(batch: Corpus) -> list[list[str]]:
    """A batch's references, with another of the utterance's in place of each missing one, which changes no count.

    A blank reference beside a written one is missing too. As a transcript of silence it would erase every deletion.
    """
    if len(batch.references) == 1:
        return [list(batch.references[0])]
    rows = list(zip(*batch.references, strict=True))
    for at, row in enumerate(rows):
        if not all(map(_is_written, row)):
            stand_in = next(filter(_is_written, row), row[0])
            rows[at] = tuple(text if _is_written(text) else stand_in for text in row)
    return list(map(list, zip(*rows, strict=True)))


def _is_written(reference: str | None) -> bool:
    return bool(reference and _has_speech(reference))


def _count_batch(batch: Corpus, jobs: Sequence[Job]) -> list[Counts]:
    first, *others = columns = pairings(batch)
    if not others:
        return [
            Counts(_narrowed((first.counts if split else first.errors)(policy, unit))) for policy, unit, split in jobs
        ]
    complete = all(pairing.references == list(given) for pairing, given in zip(columns, batch.references, strict=True))
    results = []
    for policy, unit, split in jobs:
        merged, *alone = counts_by_reference(columns, policy, unit)
        rows = [each if split else np.array((each[0], each[1:].sum(axis=0))) for each in (merged, *alone * complete)]
        results.append(Counts(_narrowed(rows[0]), True, tuple(map(_narrowed, rows[1:]))))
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
