"""Words whose standard spelling no rule gives."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Postfix, Prefix

from arabicwer.text.uthmani.encoding import canonical
from arabicwer.text.uthmani.signs import DAGGER, MARK, SEATLESS, SHADDA, SILENT, SUKUN, VOWELS
from arabicwer.text.uthmani.spelling import PARTICLES

_MORE = "-"
_ALIKE = {char: f"[{chars}]" for chars in ("يى", f"ء{SEATLESS}") for char in chars} | {SILENT: f"[{SILENT}{SUKUN}]"}
"""What editions write in place of a character."""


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
