"""Merge a hypothesis's alignments with several references, as MR-WER does (Ali et al., 2015)."""

import numpy as np

from arabicwer.align.path import DELETE, INSERT, JOINED_REFERENCE, SUBSTITUTE
from arabicwer.sequences import Indices


def merge(paths_by_reference: list[list[str]]) -> Indices:
    """Four rows: N, S, D and I, where N is the correct words and S and D together."""
    pairs = len(paths_by_reference[0])
    verdicts, deletions = [], []
    for paths in paths_by_reference:
        steps = np.frombuffer("".join(paths).encode(), np.uint8)
        pair = np.arange(pairs).repeat(list(map(len, paths)))
        deleted = steps == ord(DELETE)
        heard = ~deleted & (steps != ord(JOINED_REFERENCE))
        verdicts.append((steps[heard] == ord(SUBSTITUTE)) + 2 * (steps[heard] == ord(INSERT)))
        # A deletion is known by its pair, its rank there, and the hypothesis words before it.
        owner = pair[deleted].astype(np.int64)
        rank = np.arange(len(owner), dtype=np.int64) - owner.searchsorted(owner)
        deletions.append(owner << 44 | rank << 24 | heard.cumsum()[deleted])
    best = np.min(verdicts, axis=0)
    correct, substituted, inserted = (np.bincount(pair[heard][best == v], minlength=pairs) for v in range(3))
    keys, votes = np.unique(np.concatenate(deletions), return_counts=True)
    agreed = np.bincount((keys[votes == len(paths_by_reference)] >> 44).astype(np.intp), minlength=pairs)
    return np.array((correct + substituted + agreed, substituted, agreed, inserted), np.int32)
