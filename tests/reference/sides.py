"""One side of a pair as the second-generation policies see it, and the tables that they share with the package."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from pathlib import Path

import regex

LEXICONS = Path(__file__).parents[2] / "policies" / "lexicons"
ZERO_WIDTH = "\u200b\u200c"

Normalize = Callable[[str], list[str]]
Edge = tuple[int, int, int, int]
"""Where the reference run and the hypothesis run start, and then where they end."""


@cache
def rows(name: str) -> list[list[str]]:
    lines = (LEXICONS / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("# ")][1:]


@dataclass
class Side:
    written: str
    speech: str  # the same, without annotation
    normalize: Normalize

    @cached_property
    def words(self) -> list[str]:
        return self.normalize(self.written)

    @cached_property
    def gaps(self) -> list[str]:
        """What stood before each word and after the last. A run of marks is a gap if the text can be cut there."""
        gaps = [" " if 0 < at < len(self.words) else "" for at in range(len(self.words) + 1)]
        marks = {mark for mark in regex.findall(r"[\p{P}\p{S}]", self.speech) if not self.normalize(mark)}
        marks |= {mark for mark in ZERO_WIDTH if len(self.normalize(f"ب{mark}ب")) == 2}
        found = {}
        for run in regex.finditer(rf"[\s{regex.escape(''.join(marks))}]+", self.speech):
            before, after = self.normalize(self.speech[: run.start()]), self.normalize(self.speech[run.end() :])
            if run[0].strip() and before + after == self.words:
                found[len(before)] = found.get(len(before), "") + run[0]
        return [found.get(at, gap) for at, gap in enumerate(gaps)]

    def runs(self, longest: int) -> list[tuple[int, int]]:
        size = len(self.words)
        return [(start, stop) for start in range(size) for stop in range(start + 1, min(start + longest, size) + 1)]


def is_punctuated(gap: str) -> bool:
    if regex.fullmatch(rf"[\s\[\]{ZERO_WIDTH}]*", gap):
        return False
    return not regex.fullmatch(rf"[\[\]()'\"«»“”‘’\-\u2010\u2011{ZERO_WIDTH}]*", gap)


def shared(ref: Side, hyp: Side, readings: Callable[[Side], set]) -> set[Edge]:
    """Every pair of runs that share a reading, where a reading is (start, stop, key)."""
    pairs = product(readings(ref), readings(hyp))
    return {(i, j, end_i, end_j) for (i, end_i, ours), (j, end_j, theirs) in pairs if ours == theirs}
