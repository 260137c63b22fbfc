"""Merge a hypothesis's alignments with several references, as MR-WER does (Ali et al., 2015)."""

import numpy as np

from arabicwer.align.path import (
    DELETE,
    EDGE,
    HIT,
    INSERT,
    JOINED_HYPOTHESIS,
    JOINED_REFERENCE,
    OMITTED,
    PASSED,
    REFERENCE_ONLY,
    SUBSTITUTE,
    UNSAID,
    Steps,
)
from arabicwer.sequences import Indices, ranges

# What a reference can say of a hypothesis word, the kindest first.
_CORRECT, _PASSED, _SUBSTITUTED, _INSERTED = range(4)
_VERDICTS = np.full(128, _CORRECT, np.uint8)
_VERDICTS[[ord(PASSED), ord(SUBSTITUTE), ord(INSERT)]] = _PASSED, _SUBSTITUTED, _INSERTED


def merge(paths_by_reference: list[list[str]]) -> Indices:
    """Four rows: N, S, D and I, where N is the correct words and S and D together.

    Each hypothesis word takes the kindest verdict that any reference gives it, and a deletion counts only if every
    reference has it. So does an optional word that is left out and counts as a hit. A correct word adds to N the
    reference words that it stands for, so a reference that is given twice scores as it does alone.

    >>> merge([["=SD"], ["S=D"]]).T.tolist()
    [[3, 0, 1, 0]]
    """
    pairs = len(paths_by_reference[0])
    verdicts, credits, deletions, omitted = [], [], [], []
    for paths in paths_by_reference:
        steps = Steps.of(paths)
        heard, deleted = ~steps.among(REFERENCE_ONLY), steps.among(DELETE)
        verdicts.append(_VERDICTS.take(steps.letters[heard]))
        credits.append(_credits(steps)[heard])
        omitted.append(steps.count(OMITTED))
        # Two references have the same deletion if it has the same rank in its pair, and follows the same words.
        owner = steps.pair[deleted]
        deletions.append((owner, np.arange(len(owner)) - owner.searchsorted(owner), heard.cumsum()[deleted]))
    best, owners = np.min(verdicts, axis=0), steps.pair[heard]
    correct = np.bincount(owners.repeat(np.max(credits, axis=0)), minlength=pairs)
    substituted, inserted = (np.bincount(owners[best == kind], minlength=pairs) for kind in (_SUBSTITUTED, _INSERTED))
    agreed = _agreed(deletions, pairs)
    return np.array((correct + np.min(omitted, axis=0) + substituted + agreed, substituted, agreed, inserted), np.int32)


def _credits(steps: Steps) -> Indices:
    """For each step that takes a correct hypothesis word, how many reference words that word stands for.

    The words of an edge are paired off from its start, and its first takes any reference words that are left over.
    """
    credits = steps.among(HIT + EDGE + UNSAID).astype(np.intp)
    starts = steps.among(EDGE).nonzero()[0]
    said, heard = (
        np.bincount(starts.searchsorted(steps.among(letter).nonzero()[0]) - 1, minlength=len(starts))
        for letter in (JOINED_REFERENCE, JOINED_HYPOTHESIS)
    )
    credits[starts] += np.maximum(said - heard, 0)
    credits[ranges(starts + 1 + said, np.minimum(said, heard))] = 1
    return credits


def _agreed(deletions: list[tuple[Indices, Indices, Indices]], pairs: int) -> Indices:
    """For each pair, the deletions that all references have. Each is given as its pair, its rank and its position."""
    fewest = np.min([np.bincount(owner, minlength=pairs) for owner, _, _ in deletions], axis=0)
    shared = [rank < fewest[owner] for owner, rank, _ in deletions]
    positions = np.array([position[kept] for (_, _, position), kept in zip(deletions, shared, strict=True)])
    return np.bincount(deletions[0][0][shared[0]][(positions == positions[0]).all(axis=0)], minlength=pairs)
