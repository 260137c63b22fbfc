"""The script that a word is written in, and the error rates that go by script."""

from collections.abc import Iterable
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import COUNTED, INSERT
from arabicwer.scoring.counting import ratio
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices
from arabicwer.text.steps import Translation
from arabicwer.text.unicode import characters

_LETTERS = {"arabic": "{Arabic}", "latin": "{Latin}", "devanagari": "U+0900-U+097F U+A8E0-U+A8FF"}
SCRIPTS = (*_LETTERS, "other")
ARABIC, LATIN, DEVANAGARI, OTHER = range(len(SCRIPTS))


class ScriptScore(NamedTuple):
    """The words of one script. An error belongs to the script of its reference word, or of the inserted word."""

    script: str
    reference_words: int
    errors: int
    wer: float | None


class SwitchScore(NamedTuple):
    """The errors at the Latin words of utterances that also have Arabic-script ones. `pier` is their rate."""

    switched_words: int
    errors: int
    pier: float


def _code(char: str) -> str:
    """A letter's script as a digit. Line feeds stay, and all else goes."""
    scripts = (str(number) for number, letters in enumerate(_LETTERS.values()) if char in characters(letters))
    return next(scripts, "") if char in characters("{L}") else char * (char == "\n")


def scripts_of(words: Iterable[str]) -> NDArray[np.uint8]:
    """Each word's index in `SCRIPTS`: that of its last letter, so a Latin word stays Latin behind an Arabic article.

    >>> [SCRIPTS[number] for number in scripts_of(["الـvideo", "نعم", "हाँ", "25"])]
    ['latin', 'arabic', 'devanagari', 'other']
    """
    codes = np.frombuffer("\n".join(["", *words, ""]).translate(_codes()).encode(), np.uint8)
    last = codes[np.flatnonzero(codes == ord("\n"))[1:] - 1]
    return np.where(last == ord("\n"), OTHER, last - ord("0")).astype(np.uint8)


def of_words(table: WordTable, wanted: Indices | None = None) -> NDArray[np.uint8]:
    """The scripts of a table's vocabulary, worked out only for the wanted words: by default, the normalised ones."""
    used = np.zeros(len(table.vocabulary), bool)
    for column in (table.rows.reference, table.rows.hypothesis) if wanted is None else (wanted,):
        used[column] = True
    scripts = np.full(len(used), OTHER, np.uint8)
    scripts[used] = scripts_of(compress(table.vocabulary, used.tolist()))
    return scripts


@cache
def _codes() -> Translation:
    return Translation(_code)


def by_script(table: WordTable, scripts: NDArray[np.uint8]) -> list[ScriptScore]:
    """The WER of each script that occurs. `scripts` are those of the table's vocabulary."""
    rows, wrong = table.rows, table.steps.among(ERRORS)
    words = np.bincount(scripts[rows.reference[table.steps.among(COUNTED)]], minlength=len(SCRIPTS)).tolist()
    blamed = np.where(rows.reference[wrong], rows.reference[wrong], rows.hypothesis[wrong])
    errors = np.bincount(scripts[blamed], minlength=len(SCRIPTS)).tolist()
    return [ScriptScore(name, n, e, ratio(e, n)) for name, n, e in zip(SCRIPTS, words, errors, strict=True) if n or e]


def at_switches(table: WordTable, scripts: NDArray[np.uint8]) -> SwitchScore | None:
    """PIER (Ugan et al., 2025). An insertion belongs to the reference word after it, or else to the last one."""
    steps = table.steps
    words = np.flatnonzero(steps.among(COUNTED))
    script, owner = scripts[table.rows.reference[words]], steps.pair[words]
    has_arabic = np.zeros(steps.pairs, bool)
    has_arabic[owner[script == ARABIC]] = True
    switched = (script == LATIN) & has_arabic[owner]
    if not switched.any():
        return None
    inserted = np.flatnonzero(steps.among(INSERT) & has_arabic[steps.pair])
    following = np.minimum(words.searchsorted(inserted), owner.searchsorted(steps.pair[inserted], side="right") - 1)
    errors = int(steps.among(ERRORS)[words[switched]].sum() + switched[following].sum())
    return SwitchScore(int(switched.sum()), errors, errors / int(switched.sum()))
