"""Count a whole corpus, chunk by chunk."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from arabicwer.policy import Policy
from arabicwer.scoring import few
from arabicwer.scoring.engine import Pairing, Unit, counts_by_reference, pairings
from arabicwer.scoring.inputs import Chunk, blocks
from arabicwer.scoring.result import Score, Shard, ratio, terms, total
from arabicwer.scoring.threads import ordered_map
from arabicwer.sequences import Indices

RATE_CHUNK, COUNT_CHUNK = 2048, 8192
"""Pairs in a chunk. Distances are fastest on arrays that fit the cache, and alignments on many lanes."""

Job = tuple[Policy, Unit]
Progress = Callable[[int], object]
"""Told how many more pairs are done."""


def count(chunks: Iterable[Chunk], jobs: Sequence[Job], progress: Progress | None = None) -> list[Score]:
    """A score for each job, without texts."""
    parts: list[list[Score]] = [[] for _ in jobs]
    for scores in ordered_map(lambda chunk: _count_chunk(chunk, jobs), chunks):
        for part, score in zip(parts, scores, strict=True):
            part.append(score)
        if progress:
            progress(scores[0].pairs)
    return [total(parts.pop(0) or [Score(*job, np.zeros((4, 0), np.uint8))]) for job in jobs]


def _count_chunk(chunk: Chunk, jobs: Sequence[Job]) -> list[Score]:
    columns = pairings(chunk)
    if not chunk.several:
        return [Score(*job, _counts(columns[0], *job)) for job in jobs]
    scores = []
    for job in jobs:
        merged, *each = map(_compact, counts_by_reference(columns, *job))
        scores.append(Score(*job, merged, True, tuple(Score(*job, counts) for counts in each if chunk.even)))
    return scores


def _counts(pairing: Pairing, policy: Policy, unit: Unit) -> Indices:
    if len(pairing.references) <= few.MOST_PAIRS and (
        rows := few.counts(policy, unit, pairing.references, pairing.hypotheses)
    ):
        return np.array(rows, np.int32).T
    return _compact(pairing.counts(policy, unit))


def _compact(counts: Indices) -> Indices:
    """Counts are all that grows with the corpus."""
    return counts.astype(np.int16) if counts.max() < 2**13 else counts


def rate(chunks: Iterable[Chunk], policy: Policy, unit: Unit) -> float | None:
    """The rate alone, which mostly needs distances and no alignment."""

    def sums(chunk: Chunk) -> list[float]:
        if chunk.several:
            columns = _count_chunk(chunk, [(policy, unit)])[0].terms
        else:
            columns = terms(policy, *pair_errors(pairings(chunk)[0], policy, unit))
        return [column.sum().item() for column in columns]

    return ratio(*map(sum, zip((0, 0), *ordered_map(sums, chunks), strict=True)))


def pair_errors(pairing: Pairing, policy: Policy, unit: Unit) -> Indices:
    """Two rows: N, and the errors of each pair."""
    if len(pairing.references) <= few.MOST_PAIRS:
        both = zip(pairing.references, pairing.hypotheses, strict=True)
        pairs = [pair for texts in both if (pair := few.sequences(policy, unit, *texts))]
        if len(pairs) == len(pairing.references):
            return np.array([(len(pair[0]), few.distance(*pair)) for pair in pairs]).T
    return pairing.aligner(policy, unit).errors()


def with_texts(score: Score, shard: Shard) -> Score:
    references, hypotheses = shard
    each = (
        replace(
            alone,
            shards=(([row[k] for rows in blocks(references, "references", COUNT_CHUNK) for row in rows], hypotheses),),
        )
        for k, alone in enumerate(score.by_reference)
    )
    return Score(score.policy, score.unit, score.counts, score.several_references, tuple(each), (shard,))
