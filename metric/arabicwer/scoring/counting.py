"""Count a whole corpus, chunk by chunk."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from arabicwer.align.distance import distance
from arabicwer.policy import Policy
from arabicwer.scoring import few
from arabicwer.scoring.engine import Pairing, Unit, counts_by_reference, pairings
from arabicwer.scoring.inputs import Chunk, listed
from arabicwer.scoring.result import Score, Shard, ratio, terms, total
from arabicwer.scoring.threads import ordered_map
from arabicwer.sequences import Indices

Job = tuple[Policy, Unit]
Progress = Callable[[int], object]
"""Told how many more pairs are done."""


def count(chunks: Iterable[Chunk], jobs: Sequence[Job], progress: Progress | None = None) -> list[Score]:
    """A score for each job, without texts."""
    parts: list[list[Score]] = [[] for _ in jobs]
    for scores in ordered_map(lambda chunk: count_chunk(chunk, jobs), chunks):
        for part, score in zip(parts, scores, strict=True):
            part.append(score)
        if progress:
            progress(scores[0].pairs)
    return [total(parts.pop(0) or [Score(*job, np.zeros((4, 0), np.uint8))]) for job in jobs]


def count_chunk(chunk: Chunk, jobs: Sequence[Job]) -> list[Score]:
    columns = pairings(chunk)
    if not chunk.several:
        return [Score(*job, pair_counts(columns[0], *job)) for job in jobs]
    scores = []
    for job in jobs:
        merged, *each = map(_packed, counts_by_reference(columns, *job))
        scores.append(Score(*job, merged, True, tuple(Score(*job, counts) for counts in each if chunk.even)))
    return scores


def pair_counts(pairing: Pairing, policy: Policy, unit: Unit) -> Indices:
    if len(pairing.references) <= few.MOST_PAIRS:
        counts = few.counts(policy, unit, pairing.references, pairing.hypotheses)
        if counts is not None:
            return counts
    return _packed(pairing.counts(policy, unit))


def _packed(counts: Indices) -> Indices:
    return counts.astype(np.min_scalar_type(-1 - counts.max()))


def rates(
    chunks: Iterable[Chunk], policies: Sequence[Policy], unit: Unit, progress: Progress | None = None
) -> list[float | None]:
    """The rate alone under each policy, which mostly needs distances and no alignment."""

    def sums(chunk: Chunk) -> tuple[int, list[list[float]]]:
        errors = chunk_errors(chunk, policies, unit)
        columns = [terms(policy, *rows) for policy, rows in zip(policies, errors, strict=True)]
        return len(chunk.hypotheses), [[above.sum(), below.sum()] for above, below in columns]

    totals = np.zeros((len(policies), 2))
    for pairs, more in ordered_map(sums, chunks):
        totals += more
        if progress:
            progress(pairs)
    return [ratio(above, below) for above, below in totals.tolist()]


def chunk_errors(chunk: Chunk, policies: Sequence[Policy], unit: Unit) -> list[Indices]:
    """Under each policy, two rows: N, and the errors of each pair."""
    if chunk.several:
        scores = count_chunk(chunk, [(policy, unit) for policy in policies])
        return [np.array((score.packed[0], score.pair_errors)) for score in scores]
    (pairing,) = pairings(chunk)
    return [pair_errors(pairing, policy, unit) for policy in policies]


def pair_errors(pairing: Pairing, policy: Policy, unit: Unit) -> Indices:
    if len(pairing.references) <= few.MOST_PAIRS:
        both = zip(pairing.references, pairing.hypotheses, strict=True)
        pairs = [pair for texts in both if (pair := few.sequences(policy, unit, *texts))]
        if len(pairs) == len(pairing.references):
            return np.array([(len(pair[0]), distance(*pair)) for pair in pairs]).T
    return pairing.aligner(policy, unit).errors()


def with_texts(score: Score, shard: Shard) -> Score:
    """Let a score build its alignments."""
    references, hypotheses = shard
    rows = listed(references, "references") if score.by_reference else []
    each = [with_texts(alone, ([row[k] for row in rows], hypotheses)) for k, alone in enumerate(score.by_reference)]
    return Score(score.policy, score.unit, score.packed, score.several_references, tuple(each), (shard,))
