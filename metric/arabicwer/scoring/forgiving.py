"""Which rule made two differently written words equal."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from arabicwer.policy import Policy
from arabicwer.sequences import Indices, distinct_pairs
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.normalizer import Normalizer
from arabicwer.text.table import Batch

Ladder = Sequence[tuple[str, Normalizer]]
"""Named normalisers, each of which forgives more than the one before."""


@lru_cache(maxsize=16)
def rungs(policy: Policy) -> Ladder:
    """A policy's steps up to the end of each of its rules."""
    rules, steps = [rule for rule, _ in policy.steps("reference")], [step for _, step in policy.steps("reference")]
    return [(rule, Normalizer(steps[:end])) for end, rule in enumerate(rules, 1) if rules[end : end + 1] != [rule]]


def normalised(normalizer: Normalizer, texts: list[str]) -> list[str]:
    """Many texts through one normaliser."""
    return normalizer.encode(Batch(texts), Alphabet()).texts() if texts else []


def first_equal(ladder: Ladder, vocabulary: list[str], said: Indices, heard: Indices) -> Indices:
    """For each pair of texts, the first rung on which they are equal, or `len(ladder)` if there is none."""
    said, heard, which = distinct_pairs(said, heard)
    found, left = np.full(len(said), len(ladder)), np.arange(len(said))
    ours, theirs = (list(map(vocabulary.__getitem__, side.tolist())) for side in (said, heard))
    for rung, (_, normalizer) in enumerate(ladder):
        both = normalised(normalizer, ours + theirs)
        differ = list(map(operator.ne, both, both[len(ours) :]))
        still = np.array(differ, bool)
        found[left[~still]], left = rung, left[still]
        ours, theirs = list(compress(ours, differ)), list(compress(theirs, differ))
    return found[which]
