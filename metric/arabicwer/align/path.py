"""An alignment is a path: a string with a letter for each step from the start of both sequences to their end."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

HIT, SUBSTITUTE, DELETE, INSERT = "=", "S", "D", "I"
JOINED_REFERENCE, JOINED_HYPOTHESIS = "r", "h"
"""Further words that belong to the hit before them, when two runs of words differ only in spacing."""

_CHUNK = re.compile("=[rh]+|=+(?![rh])|S+|D+|I+")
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
    result = []
    i = j = 0
    for run in _CHUNK.findall(path):
        next_i = i if run[0] == INSERT else i + len(run) - run.count(JOINED_HYPOTHESIS)
        next_j = j if run[0] == DELETE else j + len(run) - run.count(JOINED_REFERENCE)
        result.append(AlignmentChunk(_TYPES[run[0]], i, next_i, j, next_j))
        i, j = next_i, next_j
    return result
