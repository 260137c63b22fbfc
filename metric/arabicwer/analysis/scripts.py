"""The script that a word is written in, and the error rates that go by script."""

from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import COUNTED, INSERT
from arabicwer.scoring.counting import ratio
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices, code_points
from arabicwer.text.engine.character_map import Lookup
from arabicwer.text.unicode import characters

_LETTERS = {"arabic": "{Arabic}", "latin": "{Latin}", "devanagari": "U+0900-U+097F U+A8E0-U+A8FF"}
SCRIPTS = (*_LETTERS, "other")
ARABIC, LATIN, DEVANAGARI, OTHER = range(len(SCRIPTS))
_IGNORED = len(SCRIPTS) + 1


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


def _code(char: str) -> int:
    """One more than a letter's index in `SCRIPTS`, where a line feed counts as a letter of no script."""
    scripts = (number for number, letters in enumerate(_LETTERS.values()) if char in characters(letters))
    if char in characters("{L}"):
        script = next(scripts, None)
        if script is not None:
            return script + 1
    return OTHER + 1 if char == "\n" else _IGNORED


_CODES = Lookup(_code)


def scripts_of(words: Iterable[str]) -> NDArray[np.uint8]:
    """Each word's index in `SCRIPTS`: that of its last letter, so a Latin word stays Latin behind an Arabic article.

    >>> [SCRIPTS[number] for number in scripts_of(["الـvideo", "نعم", "हाँ", "25"])]
    ['latin', 'arabic', 'devanagari', 'other']
    """
    codes = _CODES(code_points("\n".join(["", *words, ""])))
    scripts = (codes[codes != _IGNORED] - 1).astype(np.uint8)
    last: NDArray[np.uint8] = scripts[:-1][scripts[1:] == OTHER]
    return last


def scripts_of_vocabulary(table: WordTable, wanted: Indices | None = None) -> NDArray[np.uint8]:
    """The scripts of a table's vocabulary, worked out only for the wanted words: by default, the normalised ones."""
    used = np.zeros(len(table.vocabulary), bool)
    for column in (table.rows.reference, table.rows.hypothesis) if wanted is None else (wanted,):
        used[column] = True
    scripts = np.full(len(used), OTHER, np.uint8)
    scripts[used] = scripts_of(compress(table.vocabulary, used.tolist()))
    return scripts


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
