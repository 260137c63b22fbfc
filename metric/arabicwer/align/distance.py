"""Edit distances, from RapidFuzz. They give a rate outright, and tell the aligners how wide a band to search."""

from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from arabicwer.sequences import Indices

_LONG = 2_000

distance: Callable[[str, str], int] = Levenshtein.distance
"""Only ever of strings: RapidFuzz would compare the items of a list by their hashes."""
most_hits: Callable[[str, str], int] = LCSseq.similarity


def distances(references: list[str], hypotheses: list[str], lengths: Indices) -> Indices:
    """`lengths` are the references'. With a hint, RapidFuzz tries a narrow band first, which pays on long pairs."""
    longest = int(lengths.max(initial=0))
    hint = longest // 4 if longest > _LONG else None
    result: Indices = cpdist(references, hypotheses, scorer=Levenshtein.distance, score_hint=hint, dtype=np.int32)
    return result
