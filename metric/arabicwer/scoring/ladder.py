"""Which rule made two differently written words equal."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from arabicwer.policy import Policy
from arabicwer.sequences import Indices, distinct_pairs
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.engine.normalizer import Normalizer
from arabicwer.text.engine.table import Batch

Ladder = Sequence[tuple[str, Normalizer]]
"""Named normalisers, each of which forgives more than the one before."""
_PAIRS_AT_ONCE = 50_000


@lru_cache(maxsize=16)
def rungs(policy: Policy) -> Ladder:
    """A policy's steps up to the end of each of its rules."""
    rules, steps = [rule for rule, _ in policy.steps("reference")], [step for _, step in policy.steps("reference")]
    return [(rule, Normalizer(steps[:end])) for end, rule in enumerate(rules, 1) if rules[end : end + 1] != [rule]]


def normalised(normalizer: Normalizer, texts: list[str]) -> list[str]:
    """Many texts through one normaliser."""
    return normalizer.encode(Batch(texts), Alphabet()).texts() if texts else []


def first_equal(ladder: Ladder, vocabulary: list[str], references: Indices, hypotheses: Indices) -> Indices:
    """For each pair of texts, the first rung on which they are equal, or `len(ladder)` if there is none."""
    references, hypotheses, which = distinct_pairs(references, hypotheses)
    found = np.empty(len(references), np.intp)
    for start in range(0, len(found), _PAIRS_AT_ONCE):
        block = slice(start, start + _PAIRS_AT_ONCE)
        texts = (list(map(vocabulary.__getitem__, side[block].tolist())) for side in (references, hypotheses))
        found[block] = _first_rungs(ladder, *texts)
    return found[which]


def _first_rungs(ladder: Ladder, references: list[str], hypotheses: list[str]) -> Indices:
    found, left = np.full(len(references), len(ladder)), np.arange(len(references))
    for rung, (_, normalizer) in enumerate(ladder):
        both = normalised(normalizer, references + hypotheses)
        differ = list(map(operator.ne, both, both[len(references) :]))
        still = np.array(differ, bool)
        found[left[~still]], left = rung, left[still]
        references, hypotheses = list(compress(references, differ)), list(compress(hypotheses, differ))
    return found
