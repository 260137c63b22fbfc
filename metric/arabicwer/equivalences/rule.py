"""What every rule is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np

from arabicwer.equivalences.pairs import Pairs
from arabicwer.sequences import Indices


class Definition(NamedTuple):
    """One entry of a policy's `equivalences`.

    Attributes:
        name: The rule's name, which switches it and which its edges carry.
        parts: Those of its `parts`, further names that can be switched, that are on.
        tables: The rows of each of its tables, as written, in the columns that its type names.
        options: Its `options`, with defaults for those that it leaves out.
        normalize: The policy's steps, from a text to its words. Entries go through them, so any spelling serves.
    """

    name: str
    parts: tuple[str, ...]
    tables: Mapping[str, list[list[str]]]
    options: Mapping[str, Any]
    normalize: Callable[[str], list[str]]


class Matches(NamedTuple):
    """Under `rule`, the reference words from each `start` up to its `stop` may equal a run of their hypothesis.

    All four arrays hold positions in the `Pairs`. No run is empty.
    """

    rule: str
    starts: Indices
    stops: Indices
    hypothesis_starts: Indices
    hypothesis_stops: Indices

    @classmethod
    def of(cls, rule: str, rows: list[tuple[int, int, int, int]]) -> "Matches":
        """From a row of four positions for each match."""
        return cls(rule, *np.array(rows, np.intp).reshape(-1, 4).T)


class Rule:
    """A type of equivalence. What it finds in a pair must not depend on the other pairs of the batch.

    A subclass reads its definition in `__init__`, and raises ValueError if that is not valid.
    """

    columns: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """The columns of each table that it needs. A table called "entries" is given as `file` or `entries`."""
    options: ClassVar[Mapping[str, Any]] = {}
    """Its options, each with its default. A value that is given must be of the same type."""

    def __init__(self, definition: Definition) -> None:
        self.name = definition.name

    def matches(self, pairs: Pairs) -> Iterable[Matches]:
        """The runs that may count as equal. Most pairs whose two sides are the same have been left out."""
        return ()

    def optional(self, pairs: Pairs) -> Indices:
        """The positions, on either side, of words that may be passed over at no cost."""
        return np.zeros(0, np.intp)
