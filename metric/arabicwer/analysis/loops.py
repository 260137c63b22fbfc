"""Hypotheses that repeat themselves, as a decoder does that has lost its place."""

import re
from functools import cache

import numpy as np

from arabicwer.scoring.word_table import WordTable
from arabicwer.sequences import Flags, Indices
from arabicwer.text.identity import Keys
from arabicwer.text.words import Words

_REPEATS, _LONGEST_PHRASE, _LONG_WORD = 4, 12, 20
_PHRASE_LOOP = re.compile(rf" ((?:[^ ]++ ){{1,{_LONGEST_PHRASE}}}?)\1{{{_REPEATS - 1},}}")
_LETTER_LOOP = re.compile(r"([^ ]{1,8}?)\1{9,}")


def looping_steps(table: WordTable) -> Flags:
    """Whether the hypothesis word of each step is part of a loop."""
    rows, flags = table.rows, np.zeros(len(table), bool)
    suspects = _suspects(table)
    bounds = (rows.utterance.searchsorted(suspects, side=side).tolist() for side in ("left", "right"))
    for start, stop in zip(*bounds, strict=True):
        steps = start + np.flatnonzero(rows.hypothesis[start:stop])
        reference = list(filter(None, table.texts(rows.reference[start:stop])))
        flags[steps[looping_words(reference, table.texts(rows.hypothesis[steps]))]] = True
    return flags


def looping_rows(table: WordTable) -> Indices:
    """The utterances whose hypotheses loop."""
    return np.flatnonzero(np.bincount(table.rows.utterance[looping_steps(table)]))


def _suspects(table: WordTable) -> Indices:
    has_word = table.rows.hypothesis > 0
    words, owners = table.rows.hypothesis[has_word], table.rows.utterance[has_word]
    return _screened(words, np.fromiter(map(len, table.vocabulary), np.intp)[words], owners)


def may_loop(hypotheses: Words) -> Indices:
    """The texts that pass the screen for loops, which needs no alignment."""
    return _screened(hypotheses.keys(), hypotheses.lengths, np.arange(len(hypotheses.counts)).repeat(hypotheses.counts))


def _screened(words: Indices | Keys, lengths: Indices, owners: Indices) -> Indices:
    """The utterances with a long word, or with three words running that each return at the same short distance."""
    suspect = lengths >= _LONG_WORD
    for distance in range(1, min(_LONGEST_PHRASE + 1, len(words) - 2)):
        returns = words[distance:] == words[:-distance]
        starts = np.flatnonzero(returns[:-2] & returns[1:-1] & returns[2:])
        suspect[starts[owners[starts] == owners[starts + distance + 2]]] = True
    return np.flatnonzero(np.bincount(owners[suspect]))


def looping_words(reference: list[str], hypothesis: list[str]) -> list[int]:
    """The words of each phrase that comes four times running, and over twice as often as the reference has it.

    A long word that repeats a syllable ten times is a loop too.

    >>> looping_words(["thanks"], ["so"] + ["thanks"] * 4), looping_words(["no"] * 4, ["no"] * 5)
    ([1, 2, 3, 4], [])
    """
    spaced, text, known = f" {' '.join(reference)} ", f" {' '.join(hypothesis)} ", set(reference)
    found = [
        at
        for at, word in enumerate(hypothesis)
        if len(word) >= _LONG_WORD and word not in known and _LETTER_LOOP.search(word)
    ]
    occurrences = cache(spaced.count)
    position = first = 0
    for run in _PHRASE_LOOP.finditer(text):
        position, first = run.start(), first + text.count(" ", position, run.start())
        if len(run[0]) // len(run[1]) > 2 * occurrences(run[1]):
            found += range(first, first + run[0].count(" ") - 1)
    return found


def shortened(text: str) -> str:
    """A text with each looping phrase written once.

    >>> shortened("so no no no no no then")
    'so no [x5] then'
    """

    def once(run: re.Match[str]) -> str:
        return f" {run[1]}[x{len(run[0]) // len(run[1])}] "

    return _PHRASE_LOOP.sub(once, f" {' '.join(text.split())} ").strip()
