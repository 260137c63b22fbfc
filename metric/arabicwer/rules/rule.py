"""What every rule is given, what it gives back and what it declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from arabicwer.align.fragments import FRAGMENT
from arabicwer.align.graph.lattice import OPTIONAL_WORD
from arabicwer.align.spacing import SPACING
from arabicwer.errors import PolicyError
from arabicwer.messages import Message
from arabicwer.rules.word_pairs import WordPairs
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

    All four arrays hold positions in the `WordPairs`. No run is empty.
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


class Forgiveness(NamedTuple):
    """What a rule forgives: the cause that `explain` gives it, and its label for readers."""

    cause: str
    label: Message


ALIGNER_RULES = {
    SPACING: Forgiveness("spacing", Message("Spacing")),
    OPTIONAL_WORD: Forgiveness("annotation", Message("Optional word")),
    FRAGMENT: Forgiveness("annotation", Message("Part of a word")),
}
"""Those that the aligner applies by itself."""


class Rule:
    """A type of equivalence. What it finds in a pair must not depend on the other pairs of the batch.

    A subclass reads its definition in `__init__`, and raises PolicyError if that is not valid.
    """

    columns: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """The columns of each table that it needs. A table called "entries" is given as `file` or `entries`."""
    options: ClassVar[Mapping[str, Any]] = {}
    """Its options, each with its default. A value that is given must be of the same type."""

    cause = "spelling"
    """Of the raw errors that it forgives. `analysis.causes` lists the causes."""

    label = Message("Variant spelling")
    part_labels: ClassVar[Mapping[str, Message]] = {}
    """For the parts that the built-in policies give it."""

    def __init__(self, definition: Definition) -> None:
        self.name, self.parts = definition.name, definition.parts

    def forgiveness(self) -> dict[str, Forgiveness]:
        """What it forgives under each name that its edges can carry."""
        names = self.name, *self.parts
        return {name: Forgiveness(self.cause, self.part_labels.get(name, self.label)) for name in names}

    def matches(self, pairs: WordPairs) -> Iterable[Matches]:
        """The runs that may count as equal. Most pairs whose two sides are the same have been left out."""
        return ()

    def optional(self, pairs: WordPairs) -> Indices:
        """The positions, on either side, of words that may be passed over at no cost."""
        return np.zeros(0, np.intp)


def by_role(definition: Definition, table: str, roles: Sequence[str]) -> list[frozenset[str]]:
    """The normalised words of each role, from rows of a role and its words.

    Raises:
        PolicyError: If a row has another role.
    """
    cells: dict[str, list[str]] = {role: [] for role in roles}
    for role, words in definition.tables[table]:
        if role not in cells:
            raise PolicyError(f"The role {role!r} is not one of {', '.join(roles)}.", f"tables.{table}")
        cells[role].append(words)
    return [frozenset(definition.normalize(" ".join(cells[role]))) for role in roles]
