"""Unicode 18.0.0, whatever version the interpreter has: sets of characters, white space and normal forms."""

import itertools
import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from arabicwer.errors import PolicyError

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]
_TABLE = json.loads(Path(__file__).with_name("unicode-18.json").read_bytes())
_INTERPRETER_IS_NEWER = int(unicodedata.unidata_version.partition(".")[0]) > 18
_RANGE = re.compile(r"U\+([0-9A-F]{4,6})(?:-U\+([0-9A-F]{4,6}))?", re.IGNORECASE)
PROPERTIES = sorted({*_TABLE["properties"], *"CLMNPSZ", "Any"})
LOWERCASE: dict[str, str] = dict(zip(*_TABLE["lowercase"], strict=True))


@dataclass(frozen=True)
class CharSet:
    """The code points from `edges[0]` up to `edges[1]`, from `edges[2]` up to `edges[3]`, and so on."""

    edges: tuple[int, ...] = ()

    @classmethod
    def between(cls, first: int, last: int) -> "CharSet":
        return cls((first, last + 1))

    @classmethod
    def of(cls, characters: Iterable[str]) -> "CharSet":
        return cls.union(cls.between(point, point) for point in map(ord, characters))

    @classmethod
    def union(cls, sets: Iterable["CharSet"]) -> "CharSet":
        filled = [members for members in sets if members.edges]
        if len(filled) == 1:
            return filled[0]
        edges: list[int] = []
        for start, stop in sorted(span for members in filled for span in members.spans):
            if edges and start <= edges[-1]:
                edges[-1] = max(edges[-1], stop)
            else:
                edges += (start, stop)
        return cls(tuple(edges))

    @property
    def spans(self) -> list[tuple[int, int]]:
        return list(zip(self.edges[::2], self.edges[1::2], strict=True))

    @cached_property
    def pattern(self) -> str:
        """The set as a character class of the `re` module, which is slow to compile one that lists most characters."""
        is_negated = 0 in self.edges and 0x110000 in self.edges and len(self.edges) > 2
        spans = (~self if is_negated else self).spans
        ranges = "".join(f"{re.escape(chr(start))}-{re.escape(chr(stop - 1))}" for start, stop in spans)
        return f"[{'^' * is_negated}{ranges}]" if ranges else "(?!)"

    def __contains__(self, char: str) -> bool:
        return bisect_right(self.edges, ord(char)) % 2 == 1

    def __invert__(self) -> "CharSet":
        return CharSet(tuple(sorted(set(self.edges) ^ {0, 0x110000})))

    def __or__(self, other: "CharSet") -> "CharSet":
        return CharSet.union((self, other))

    def __sub__(self, other: "CharSet") -> "CharSet":
        return ~(~self | other) if other.edges else self


EVERYTHING = ~CharSet()


COMBINING_CLASS = {
    chr(point): int(value)
    for value, edges in _TABLE["combining_classes"].items()
    for span in CharSet(edges).spans
    for point in range(*span)
}


@cache
def characters(notation: str) -> CharSet:
    """Read a set as policy files write it: `U+0640 U+064B-U+0652 {P} ة`. Raises ValueError on anything else."""
    return CharSet.union(map(_item, notation.split()))


def _item(item: str) -> CharSet:
    if len(item) == 1:
        return CharSet.of(item)
    match = _RANGE.fullmatch(item)
    if match:
        first, last = int(match[1], 16), int(match[2] or match[1], 16)
        if first <= last <= 0x10FFFF:
            return CharSet.between(first, last)
    name = item[1:-1]
    if item == "{Any}":
        return EVERYTHING
    if item == f"{{{name}}}" and name in PROPERTIES:
        table = _TABLE["properties"]
        names = [name] if name in table else [other for other in table if len(other) == 2 and other[0] == name]
        return CharSet.union(CharSet(tuple(table[other])) for other in names)
    raise PolicyError(
        f"{item!r} is not one character, a code point (U+0640), a range (U+064B-U+0652) or a property in braces "
        f"({', '.join(PROPERTIES)})."
    )


WHITE_SPACE = characters("{White_Space}")
MARKS = characters("{M}")
_WORD = re.compile((~WHITE_SPACE).pattern + "+")


def digit_value(char: str) -> int:
    """The value of a character of category Nd. Unicode lays those out in runs from zero to nine."""
    edges = characters("{Nd}").edges
    return (ord(char) - edges[bisect_right(edges, ord(char)) - 1]) % 10


def split(text: str) -> list[str]:
    """Split at White_Space. `str.split` would also split at U+001C to U+001F."""
    odd = "\x1c" in text or "\x1d" in text or "\x1e" in text or "\x1f" in text
    return _WORD.findall(text) if odd else text.split()


def normalize(form: Form, text: str) -> str:
    """Put text in a normalisation form, in linear time."""
    if len(text) > 500:
        text = _long_runs_of_marks().sub(lambda run: _in_canonical_order(form, run[0]), text)
    # Unicode never changes how an assigned character normalises, so the interpreter is right about those it knows.
    if not _INTERPRETER_IS_NEWER and (text.isprintable() or "Cn" not in map(unicodedata.category, set(text))):
        return unicodedata.normalize(form, text)
    import pyunormalize

    return str(pyunormalize.normalize(form, text))


@cache
def _long_runs_of_marks() -> re.Pattern[str]:
    # The two half-width sound marks decompose into combining marks. Taking all other planes keeps the class fast.
    return re.compile((MARKS | characters("U+FF9E-U+FF9F U+10000-U+10FFFF")).pattern + "{32,}")


def _in_canonical_order(form: Form, run: str) -> str:
    """Both libraries sort marks in quadratic time, so long runs reach them already sorted."""
    decomposed = "".join(normalize("NFKD" if "K" in form else "NFD", char) for char in run)
    pieces = itertools.groupby(decomposed, COMBINING_CLASS.__contains__)
    return "".join("".join(sorted(piece, key=lambda char: COMBINING_CLASS.get(char, 0))) for _, piece in pieces)
