"""Which utterances went wrong: the worst ones, the rate by length, and hypotheses that loop."""

import re
from typing import NamedTuple

import numpy as np

from arabicwer.corpus import Corpus
from arabicwer.scoring.counting import ratio
from arabicwer.scoring.word_table import WordTable
from arabicwer.sequences import Indices

_SHORTEST = (0, 1, 3, 6, 11, 21, 41, 81)
"""Reference words at which each band of lengths starts."""

_REPEATS, _LONGEST_PHRASE, _LONG_WORD = 4, 12, 20
_PHRASE_LOOP = re.compile(rf" ((?:[^ ]++ ){{1,{_LONGEST_PHRASE}}}?)\1{{{_REPEATS - 1},}}")
_LETTER_LOOP = re.compile(r"([^ ]{1,8}?)\1{9,}")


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


def looping(table: WordTable) -> list[int]:
    """The utterances whose hypotheses loop."""
    rows, found = table.rows, []
    suspects = _suspects(table)
    bounds = (rows.utterance.searchsorted(suspects, side=side).tolist() for side in ("left", "right"))
    for utterance, start, stop in zip(suspects.tolist(), *bounds, strict=True):
        ref, hyp = (list(filter(None, table.texts(side[start:stop]))) for side in (rows.reference, rows.hypothesis))
        if loops(ref, hyp):
            found.append(utterance)
    return found


def _suspects(table: WordTable) -> Indices:
    """The utterances with a long word, or with three words running that each return at the same short distance."""
    has_word = table.rows.hypothesis > 0
    words, owners = table.rows.hypothesis[has_word], table.rows.utterance[has_word]
    suspect = (np.fromiter(map(len, table.vocabulary), np.intp) >= _LONG_WORD)[words]
    for distance in range(1, min(_LONGEST_PHRASE + 1, len(words) - 2)):
        returns = words[distance:] == words[:-distance]
        suspect[: -distance - 2] |= returns[:-2] & returns[1:-1] & returns[2:]
    return np.flatnonzero(np.bincount(owners[suspect]))


def loops(reference: list[str], hypothesis: list[str]) -> bool:
    """Whether a phrase comes four times running (a syllable, ten) and over twice as often as the reference has it.

    >>> loops(["thanks"], ["thanks"] * 5), loops(["no"] * 4, ["no"] * 5)
    (True, False)
    """
    spaced = f" {' '.join(reference)} "
    runs = {run[0]: run[1] for run in _PHRASE_LOOP.finditer(f" {' '.join(hypothesis)} ")}
    if any(len(run) // len(phrase) > 2 * spaced.count(phrase) for run, phrase in runs.items()):
        return True
    long_words = (word for word in set(hypothesis).difference(reference) if len(word) >= _LONG_WORD)
    return any(map(_LETTER_LOOP.search, long_words))
