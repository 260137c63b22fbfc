"""Which utterances went wrong: the worst ones, and the rate by length."""

from typing import NamedTuple

import numpy as np

from arabicwer.corpus import Corpus
from arabicwer.scoring.counting import ratio
from arabicwer.sequences import Indices

_SHORTEST = (0, 1, 3, 6, 11, 21, 41, 81)
"""Reference words at which each band of lengths starts."""


class Utterance(NamedTuple):
    """A pair as it was written, with its counts."""

    id: str
    errors: int
    reference_words: int
    wer: float | None
    reference: str
    hypothesis: str


class Band(NamedTuple):
    """The utterances of some lengths. The last band has no `longest`."""

    shortest: int
    longest: int | None
    pairs: int
    reference_words: int
    errors: int
    wer: float | None


def worst_first(words: Indices, errors: Indices) -> Indices:
    """The rows by error rate, then by errors. Words over silence count as the highest rate.

    >>> worst_first(words=np.array([4, 0, 2, 1]), errors=np.array([2, 1, 1, 0])).tolist()
    [1, 0, 2, 3]
    """
    return np.lexsort((-errors, -np.divide(errors, words, out=np.where(errors, np.inf, 0.0), where=words > 0)))


def listed(corpus: Corpus, words: Indices, errors: Indices, rows: Indices) -> list[Utterance]:
    """Those of some rows that have errors."""
    found = []
    for row in rows[errors[rows] > 0].tolist():
        pair, wrong, size = corpus[row : row + 1], int(errors[row]), int(words[row])
        found.append(
            Utterance(pair.names()[0], wrong, size, ratio(wrong, size), pair.references[0][0], pair.hypotheses[0])
        )
    return found


def by_length(words: Indices, errors: Indices) -> list[Band]:
    """The pooled WER of each band of lengths that occurs."""
    band = np.searchsorted(_SHORTEST, words, side="right") - 1
    totals = (np.bincount(band, weights, len(_SHORTEST)).astype(int).tolist() for weights in (None, words, errors))
    longest = [*(start - 1 for start in _SHORTEST[1:]), None]
    rows = zip(_SHORTEST, longest, *totals, strict=True)
    return [Band(low, high, pairs, size, wrong, ratio(wrong, size)) for low, high, pairs, size, wrong in rows if pairs]
