"""Lay out the worst pairs' alignments for a page."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from arabicwer.analysis.corpus import Corpus
from arabicwer.analysis.scripts import script
from arabicwer.analysis.segments import Segment, align_written
from arabicwer.policy import Policy
from arabicwer.scoring import counting
from arabicwer.scoring.result import ratio

_MOST_WORDS = 40_000
"""Beyond the worst pair, no more words than a browser lays out in a moment."""


class Shown(NamedTuple):
    id: str
    rate: float | None
    counts: list[int]
    direction: str
    runs: list[tuple[str, list[Segment]]]
    """Neighbouring segments of one direction, so that a Latin phrase in an Arabic line keeps its order."""


def worst_pairs(corpus: Corpus, policy: Policy, limit: int) -> list[Shown]:
    """By error rate, then by errors. Words over silence count as the highest rate."""
    corpus = corpus.closest(policy)
    (score,) = counting.count(corpus.chunks(), [(policy, "word")])
    errors, words = score.pair_errors, score.packed[0]
    rows = np.lexsort((-errors, -errors / np.maximum(words, 1e-9)))[:limit]
    rows = rows[: max(np.count_nonzero((words + errors)[rows].cumsum() <= _MOST_WORDS), 1)].tolist()
    chosen = corpus.select(rows)
    return [
        Shown(
            chosen.id_of(pair.row), ratio(errors[row], words[row]), score.packed[:, row].tolist(), *_runs(pair.segments)
        )
        for row, pair in zip(rows, align_written(chosen, policy), strict=True)
    ]


def _runs(segments: list[Segment]) -> tuple[str, list[tuple[str, list[Segment]]]]:
    scripts = [script(segment.reference or segment.hypothesis) for segment in segments]
    base = current = "rtl" if "arabic" in scripts else "ltr"
    directions = [current := {"arabic": "rtl", "latin": "ltr"}.get(name, current) for name in scripts]
    runs = groupby(zip(directions, segments, strict=True), lambda pair: pair[0])
    return base, [(direction, [segment for _, segment in run]) for direction, run in runs]
