"""Spot a recogniser that got stuck repeating itself."""

import re

import numpy as np

from arabicwer.scoring.word_table import WordTable
from arabicwer.sequences import Indices

_REPEATS, _LONGEST_PHRASE, _LONG_WORD = 4, 12, 20
_PHRASE_LOOP = re.compile(rf" ((?:[^ ]++ ){{1,{_LONGEST_PHRASE}}}?)\1{{{_REPEATS - 1},}}")
_LETTER_LOOP = re.compile(r"([^ ]{1,8}?)\1{9,}")


def looping(table: WordTable) -> list[int]:
    """The utterances whose hypotheses loop."""
    rows, found = table.rows, []
    suspects = _suspects(table)
    bounds = (rows.utterance.searchsorted(suspects, side=side).tolist() for side in ("left", "right"))
    for utterance, start, stop in zip(suspects.tolist(), *bounds, strict=True):
        said, heard = (list(filter(None, table.texts(side[start:stop]))) for side in (rows.reference, rows.hypothesis))
        found += [utterance] * loops(said, heard)
    return found


def _suspects(table: WordTable) -> Indices:
    """The utterances with a long word, or with three words running that each return at the same short distance."""
    heard = table.rows.hypothesis > 0
    words, owners = table.rows.hypothesis[heard], table.rows.utterance[heard]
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
    said = f" {' '.join(reference)} "
    runs = {run[0]: run[1] for run in _PHRASE_LOOP.finditer(f" {' '.join(hypothesis)} ")}
    if any(len(run) // len(phrase) > 2 * said.count(phrase) for run, phrase in runs.items()):
        return True
    long_words = (word for word in set(hypothesis).difference(reference) if len(word) >= _LONG_WORD)
    return any(map(_LETTER_LOOP.search, long_words))
