"""An alignment is a path: a string with a letter for each step from the start of both sequences to their end."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

HIT, SUBSTITUTE, DELETE, INSERT = "=", "S", "D", "I"
JOINED_REFERENCE, JOINED_HYPOTHESIS = "r", "h"
"""Further words that belong to the hit before them, when two runs of words differ only in spacing."""

_CHUNK = re.compile("=[rh]+|=+(?![rh])|S+|D+|I+")
_GAP = re.compile("[DIrh]")
_TYPES = {HIT: "equal", SUBSTITUTE: "substitute", DELETE: "delete", INSERT: "insert"}


@dataclass(frozen=True)
class Rules:
    """How an alignment is chosen. Walking back from the end, a hit comes first, then the order of `tie_break`."""

    tie_break: str = INSERT + DELETE + SUBSTITUTE
    substitution: int = 1
    deletion: int = 1
    insertion: int = 1
    spacing: Literal["strict", "compounds", "any"] = "strict"

    @property
    def equal_costs(self) -> bool:
        return self.substitution == self.deletion == self.insertion


class AlignmentChunk(NamedTuple):
    """A run of steps of one type, under jiwer's field names."""

    type: str
    ref_start_idx: int
    ref_end_idx: int
    hyp_start_idx: int
    hyp_end_idx: int


def joined(reference_words: int, hypothesis_words: int) -> str:
    return HIT + JOINED_REFERENCE * (reference_words - 1) + JOINED_HYPOTHESIS * (hypothesis_words - 1)


def chunks(path: str) -> list[AlignmentChunk]:
    return list(map(AlignmentChunk._make, runs(path)))


def runs(path: str) -> list[list[str | int]]:
    """The chunks as plain lists."""
    result: list[list[str | int]] = []
    i = j = 0
    for kind, said, heard in map(_extent, _CHUNK.findall(path)):
        result.append([kind, i, i + said, j, j + heard])
        i += said
        j += heard
    return result


@lru_cache(maxsize=1024)
def _extent(run: str) -> tuple[str, int, int]:
    return _TYPES[run[0]], reference_length(run), hypothesis_length(run)


def reference_length(path: str) -> int:
    return len(path) - path.count(INSERT) - path.count(JOINED_HYPOTHESIS)


def hypothesis_length(path: str) -> int:
    return len(path) - path.count(DELETE) - path.count(JOINED_REFERENCE)


def columns(path: str, references: list[str], hypotheses: list[str]) -> tuple[list[str], list[str]]:
    """A word of each side for each step, or "" where the step takes none."""
    said, heard = references.copy(), hypotheses.copy()
    for gap in _GAP.finditer(path):
        (said if gap[0] in (INSERT, JOINED_HYPOTHESIS) else heard).insert(gap.start(), "")
    return said, heard
