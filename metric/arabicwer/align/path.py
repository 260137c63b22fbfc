"""An alignment is a path: a string with a letter for each step from the start of both sequences to their end.

=======  ==========================================================  =========  ==========  ====
Letter   Step                                                        Reference  Hypothesis  In N
=======  ==========================================================  =========  ==========  ====
=        a hit                                                       1          1           yes
S        a substitution                                              1          1           yes
D        a deletion                                                  1                      yes
I        an insertion                                                           1
~        a hit that an edge allowed                                  1          1           yes
r        a further reference word of that edge                       1                      yes
h        a further hypothesis word of that edge                                 1
o        an optional reference word, left out, that counts as a hit  1                      yes
x        an optional reference word, left out, that does not count   1
y        an optional hypothesis word that is passed over                        1
u        the same, counted as a hit, as only sclite does                        1           yes
=======  ==========================================================  =========  ==========  ====
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices

Unit = Literal["word", "char"]

HIT, SUBSTITUTE, DELETE, INSERT = "=", "S", "D", "I"
EDGE, JOINED_REFERENCE, JOINED_HYPOTHESIS = "~", "r", "h"
OMITTED, UNCOUNTED, PASSED, UNSAID = "o", "x", "y", "u"

REFERENCE_ONLY = DELETE + JOINED_REFERENCE + OMITTED + UNCOUNTED
"""The steps that take no hypothesis word."""
HYPOTHESIS_ONLY = INSERT + JOINED_HYPOTHESIS + PASSED + UNSAID
"""The steps that take no reference word."""
RULED = EDGE + OMITTED + UNCOUNTED + PASSED + UNSAID
"""The steps that a named rule allowed."""
COUNTED = HIT + SUBSTITUTE + DELETE + EDGE + JOINED_REFERENCE + OMITTED + UNSAID
"""The steps that make up N."""

_KINDS_OF_STEP = 5
_KIND = np.zeros(128, np.uint8)
"""By letter, for counting: 0 for a step that counts as nothing, 1 for a hit, and then S, D and I."""
_KIND[list(COUNTED.encode())] = 1
_KIND[[ord(SUBSTITUTE), ord(DELETE), ord(INSERT)]] = 2, 3, 4

_CHUNK = re.compile("~[rh]*|=+|S+|D+|I+|o+|x+|[yu]+")
_TYPES = {SUBSTITUTE: "substitute", DELETE: "delete", INSERT: "insert"}


@dataclass(frozen=True)
class Rules:
    """How an alignment is chosen. Walking back from the end, a hit comes first, then the order of `tie_break`."""

    tie_break: str = INSERT + DELETE + SUBSTITUTE
    substitution: int = 1
    deletion: int = 1
    insertion: int = 1
    spacing: Literal["strict", "compounds", "any"] = "strict"
    sclite: bool = False
    """Whether alternatives, optional words and fragments follow sclite's conventions in place of our own."""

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


@cache
def among(letters: str) -> NDArray[np.bool_]:
    """A table that says, for the code of each letter, whether it is one of these."""
    wanted = np.zeros(128, bool)
    wanted[list(letters.encode())] = True
    return wanted


@dataclass(frozen=True)
class Steps:
    """The steps of many paths, end to end.

    >>> steps = Steps.of(["=D", "", "I~r"])
    >>> steps.pair.tolist(), steps.among(REFERENCE_ONLY).tolist()
    ([0, 0, 2, 2, 2], [False, True, False, False, True])
    """

    letters: NDArray[np.uint8]
    pair: Indices
    """The path that each step belongs to."""
    pairs: int

    @classmethod
    def of(cls, paths: list[str]) -> "Steps":
        lengths = np.fromiter(map(len, paths), np.intp, len(paths))
        return cls(np.frombuffer("".join(paths).encode(), np.uint8), np.arange(len(paths)).repeat(lengths), len(paths))

    def among(self, letters: str) -> NDArray[np.bool_]:
        """For each step, whether it is one of these."""
        return among(letters).take(self.letters)

    def count(self, letters: str) -> Indices:
        """For each path, how many of its steps are one of these."""
        return np.bincount(self.pair[self.among(letters)], minlength=self.pairs)

    def counts(self) -> Indices:
        """Four rows, with a column for each path: N, S, D and I."""
        kinds = np.bincount(
            self.pair * _KINDS_OF_STEP + _KIND.take(self.letters), minlength=self.pairs * _KINDS_OF_STEP
        )
        _, hits, substitutions, deletions, insertions = kinds.reshape(self.pairs, _KINDS_OF_STEP).T
        return np.array((hits + substitutions + deletions, substitutions, deletions, insertions), np.int32)


def path_counts(paths: list[str]) -> Indices:
    """Four rows, with a column for each path: N, S, D and I.

    >>> path_counts(["=SDI", "~rhoxy"]).tolist()
    [[3, 3], [1, 0], [1, 0], [1, 0]]
    """
    return Steps.of(paths).counts()


def chunks(path: str) -> list[AlignmentChunk]:
    """The runs of a path. All that costs nothing is "equal", and each edge is a chunk of its own."""
    return list(map(AlignmentChunk._make, runs(path)))


def runs(path: str) -> list[list[str | int]]:
    """The chunks as plain lists.

    >>> runs("==~rD")
    [['equal', 0, 2, 0, 2], ['equal', 2, 4, 2, 3], ['delete', 4, 5, 3, 3]]
    """
    result: list[list[str | int]] = []
    i = j = 0
    for kind, ref_words, hyp_words in map(_extent, _CHUNK.findall(path)):
        result.append([kind, i, i + ref_words, j, j + hyp_words])
        i += ref_words
        j += hyp_words
    return result


@lru_cache(maxsize=1024)
def _extent(run: str) -> tuple[str, int, int]:
    return _TYPES.get(run[0], "equal"), reference_length(run), hypothesis_length(run)


def reference_length(path: str) -> int:
    """How many reference words a path takes."""
    return len(path) - sum(map(path.count, HYPOTHESIS_ONLY))


def hypothesis_length(path: str) -> int:
    """How many hypothesis words a path takes."""
    return len(path) - sum(map(path.count, REFERENCE_ONLY))
