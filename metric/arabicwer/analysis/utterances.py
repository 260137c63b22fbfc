"""Which utterances went wrong: the worst ones, and the rate by length."""

from typing import NamedTuple

import numpy as np

from arabicwer.analysis.loops import shortened
from arabicwer.corpus import Corpus
from arabicwer.scoring.counting import ratio
from arabicwer.sequences import Indices

_EXCERPT_CHARACTERS = 90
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

    def lengths(self, dash: str) -> str:
        """Its range of lengths, as a table writes it."""
        if self.longest is None:
            return f"{self.shortest}+"
        return str(self.longest) if self.longest == self.shortest else f"{self.shortest}{dash}{self.longest}"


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


def excerpt(text: str) -> str:
    """A text for one line of a table."""
    short = shortened(text[: 100 * _EXCERPT_CHARACTERS])
    return short if len(short) <= _EXCERPT_CHARACTERS else f"{short[:_EXCERPT_CHARACTERS]}..."
