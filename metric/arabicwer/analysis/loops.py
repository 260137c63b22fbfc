"""Spot a recogniser that got stuck repeating itself."""

import re

_REPEATS = 4
_PHRASE_LOOP = re.compile(rf" ((?:[^ ]++ ){{1,12}}?)\1{{{_REPEATS - 1},}}")
_LETTER_LOOP = re.compile(r"([^ ]{1,8}?)\1{9,}")
_LONG_WORD = 20


def loops(reference: list[str], hypothesis: list[str]) -> bool:
    """Whether a phrase comes four times running (a syllable, ten) and over twice as often as the reference has it."""
    if len(hypothesis) - len(set(hypothesis)) >= _REPEATS - 1:
        said = f" {' '.join(reference)} "
        for run in {run[0]: run for run in _PHRASE_LOOP.finditer(f" {' '.join(hypothesis)} ")}.values():
            if len(run[0]) // len(run[1]) > 2 * said.count(run[1]):
                return True
    return any(
        _LETTER_LOOP.search(word) and word not in reference for word in set(hypothesis) if len(word) >= _LONG_WORD
    )
