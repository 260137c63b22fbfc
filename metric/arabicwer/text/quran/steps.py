"""The engine's steps for Quranic text, with the words whose standard spelling no rule gives."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz.distance import Postfix, Prefix

from arabicwer.text.quran.encoding import INVISIBLES, NARROW_SPACES, canonical
from arabicwer.text.quran.signs import DAGGER, MARK, SEATLESS, SHADDA, SILENT, SUKUN, VOWELS
from arabicwer.text.quran.spelling import PARTICLES, respelled
from arabicwer.text.steps import ContextStep, TextStep
from arabicwer.text.unicode import characters

_MORE = "-"
_ALIKE = {char: f"[{chars}]" for chars in ("يى", f"ء{SEATLESS}") for char in chars} | {SILENT: f"[{SILENT}{SUKUN}]"}
"""What editions write in place of a character."""

MAX_WORD_LENGTH = 100
"""A longer run of letters and marks is no word of the Quran, whose longest has under 40, and is left as it is."""
_REMEMBERED_WORDS = 1 << 16
"""Enough for every distinct word of the Quran in two spellings."""
_MARKS = characters("U+064B-U+065F U+0670 U+06D6-U+06DC U+06DF-U+06E8 U+06EA-U+06ED U+08D3-U+08E1 U+08F0-U+08F3")
_VOWELLED = f"{(_MARKS - characters('U+0653-U+0655')).pattern}|(?<!ا)\N{ARABIC MADDAH ABOVE}|ٱ"
"""A mark, other than one that a decomposed أ or آ has in bare text too."""
_LETTERS = characters("U+0621-U+064A U+0671 U+06A9 U+06CC")
_WORD = (
    f"{_LETTERS.pattern}(?:{(_LETTERS | _MARKS).pattern}++|[{INVISIBLES}\N{ZERO WIDTH JOINER}]"
    f"|[{NARROW_SPACES}](?=[\N{ARABIC LETTER SUPERSCRIPT ALEF}\N{ARABIC HAMZA ABOVE}]))*"
)


class Exceptions:
    """Respells listed words, which may have particles before them. A hyphen at either end of a row allows any letters.

    Only the part in which the two spellings differ is replaced, so the word keeps its other marks.
    """

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        longest_first = sorted(rows, key=lambda row: -len(row[0]))
        starting = [_row(*row) for row in longest_first if not row[0].startswith(_MORE)]
        inner = [_row(*row) for row in longest_first if row[0].startswith(_MORE)]
        self.rows = starting + inner
        either = ["|".join(pattern for pattern, _ in group) or "(?!)" for group in (starting, inner)]
        self.pattern = re.compile(f"{PARTICLES}(?:{either[0]})|.*?(?:{either[1]})")

    def __call__(self, word: str) -> str:
        found = self.pattern.match(word)
        if not found or not found.lastindex:
            return word
        start, end = found.span(found.lastindex)
        return word[:start] + self.rows[found.lastindex - 1][1] + word[end:]


def _row(uthmani: str, standard: str) -> tuple[str, str]:
    """A pattern whose one group is the part that differs, and what takes its place."""
    old, new = canonical(uthmani.strip(_MORE)), " ".join(map(canonical, standard.strip(_MORE).split()))
    head = old[: Prefix.similarity(old, new)]
    old, new = old[len(head) :], new[len(head) :]
    tail = old[len(old) - Postfix.similarity(old, new) :]
    old, new = old.removesuffix(tail), new.removesuffix(tail)

    # Vowels may be left out only where another sign shows that the word is not a standard one.
    optional = VOWELS + SHADDA if DAGGER in uthmani or SILENT in uthmani else SUKUN
    head, old, tail = (
        "".join(_ALIKE.get(char, re.escape(char)) + "?" * (char in optional) for char in part)
        for part in (head, old, tail)
    )
    head = re.sub(r"^(\[.*?]|.)", rf"\1{SHADDA}?", head)  # the word before can double the first letter
    return f"{head}({old}){tail}{'' if uthmani.endswith(_MORE) else f'{MARK}*$'}", new


class Uthmani(ContextStep):
    """Convert words from Uthmani to standard spelling. The marks say how, so a word without any is left alone."""

    triggers = _MARKS | characters("U+0671")

    def __init__(self, exceptions: Iterable[Sequence[str]]) -> None:
        self.exceptions = Exceptions(exceptions)
        self.word, self.is_vowelled = re.compile(_WORD), re.compile(_VOWELLED).search
        self._remembered = lru_cache(_REMEMBERED_WORDS)(self._convert)

    def apply(self, text: str) -> str:
        return self.word.sub(
            lambda word: self._remembered(word[0]) if len(word[0]) <= MAX_WORD_LENGTH else word[0], text
        )

    def _convert(self, word: str) -> str:
        return respelled(self.exceptions(canonical(word))) if self.is_vowelled(word) else word


class DeleteVerseNumbers(TextStep):
    """Delete numbers in brackets or after a verse mark, and in a vowelled text every number.

    >>> DeleteVerseNumbers()("طه (1) 7").split()
    ['طه', '7']
    """

    signs = (*(chr(ord(zero) + digit) for zero in "0٠۰" for digit in range(10)), "\N{NO-BREAK SPACE}")

    def __init__(self) -> None:
        number = "[0-9٠-٩۰-۹]++"
        brackets = "\N{ORNATE LEFT PARENTHESIS}\N{ORNATE RIGHT PARENTHESIS}"
        marked = rf"[(\[{{{brackets}]\s*+{number}\s*+[)\]}}{brackets}]|\N{{ARABIC END OF AYAH}}\s*+{number}"
        # The King Fahd Complex's fonts draw the number of verse n for the n-th of these ligatures.
        glyph = rf"\N{{NO-BREAK SPACE}}{characters('U+FC00-U+FD1D').pattern}(?!\S)"
        self.marked, self.any = re.compile(marked), re.compile(f"{number}|{glyph}")
        self.is_vowelled = re.compile(_VOWELLED).search

    def apply(self, text: str) -> str:
        return self.any.sub(" ", text) if self.is_vowelled(text) else self.marked.sub(" ", text)
