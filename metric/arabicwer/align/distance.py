"""Edit distances, from RapidFuzz. They give a rate outright, and tell the aligners how wide a band to search.

RapidFuzz is only ever given strings, as it would compare the items of a list by their hashes.
"""

from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist

from arabicwer.sequences import Indices

_LONG = 2_000
"""Past this length it pays to have RapidFuzz try a narrow band first."""

distance: Callable[[str, str], int] = Levenshtein.distance
most_hits: Callable[[str, str], int] = LCSseq.similarity
"""The most hits that any alignment can have: the length of the longest common subsequence."""
common_start: Callable[[str, str], int] = Prefix.similarity
common_end: Callable[[str, str], int] = Postfix.similarity


def distances(references: list[str], hypotheses: list[str], lengths: Indices) -> Indices:
    """The `distance` of each pair. `lengths` are the references'."""
    longest = int(lengths.max(initial=0))
    hint = longest // 4 if longest > _LONG else None
    result: Indices = cpdist(references, hypotheses, scorer=Levenshtein.distance, score_hint=hint, dtype=np.int32)
    return result


def most_hits_of_each(references: list[str], hypotheses: list[str]) -> Indices:
    """The `most_hits` of each pair."""
    result: Indices = cpdist(references, hypotheses, scorer=LCSseq.similarity, dtype=np.int32)
    return result
