"""The first step from a batch to its counts: `prepare` normalises it under a policy, and finds what may be equal."""

from typing import TYPE_CHECKING

import numpy as np

from arabicwer import limits
from arabicwer.align.edges import Edges
from arabicwer.align.path import Unit
from arabicwer.align.syntax import Items, first_with_alternatives
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError, Place
from arabicwer.lazy import lazy
from arabicwer.messages import Message
from arabicwer.policy.policy import Policy
from arabicwer.scoring.normalizing import check_sizes, normalized_sides
from arabicwer.scoring.reuse import Memory
from arabicwer.sequences import Flags
from arabicwer.text.engine.table import Batch
from arabicwer.text.words import Words

if TYPE_CHECKING:  # plain pairs need neither, so each is loaded at its first use
    from arabicwer.align.graph.aligner import GraphAligner
    from arabicwer.scoring.marked import Marked


class Pairs:
    """A batch of hypotheses, each with one reference, and the work that policies share on it. It is for one thread.

    Args:
        alternatives: Whether the references are in sclite's syntax.
        place: Names a text for an error, counting the references and then the hypotheses.
        memory: That of other pairs for the same utterances, to share results with.

    Attributes:
        character_choices: By tie-break, the pieces of these references as the last policy spelled them, and those
            that its characters chose.
    """

    def __init__(
        self,
        references: list[str],
        hypotheses: list[str],
        alternatives: bool = False,
        place: Place = str,
        memory: Memory | None = None,
    ) -> None:
        self.references, self.hypotheses, self.alternatives, self.place = references, hypotheses, alternatives, place
        self.memory = memory or Memory()
        self.character_choices: dict[str, tuple[list[str], Flags]] = {}
        self._items: dict[bool, Items | None] = {}

    @lazy
    def joined(self) -> Batch:
        """The references and then the hypotheses, as the normaliser reads them."""
        return Batch(self.references + self.hypotheses)

    def items(self, *, sclite: bool) -> Items | None:
        """The syntax, as sclite's conventions or ours read it. None if there is none."""
        if self.alternatives and sclite not in self._items:
            check_sizes(
                np.array(list(map(len, self.references + self.hypotheses))),
                self.place,
                limits.MAX_TRANSCRIPT_CHARACTERS,
            )
            items = Items.read(self.references, self.hypotheses, self.place, sclite=sclite)
            self._items[sclite] = items if items.branching or items.marks.any() else None
        return self._items.get(sclite)


class Prepared:
    """Some pairs under one policy. Each part is worked out when it is first needed, and words and characters share it.

    Attributes:
        items: The syntax, if there is any.
        expanded: For a unit, the same pairs with the best expansion of each reference, once those have been chosen.
    """

    def __init__(self, pairs: Pairs, policy: Policy) -> None:
        self.pairs, self.policy = pairs, policy
        self.items = pairs.items(sclite=policy.alignment.sclite)
        self.expanded: dict[Unit, Prepared] = {}

    @property
    def is_graph(self) -> bool:
        """Whether the words need the graph aligner."""
        return self.policy.has_edges or self.items is not None

    @lazy
    def marked(self) -> "Marked | None":
        """The normalised pieces between the syntax."""
        if not self.items:
            return None
        from arabicwer.scoring.marked import Marked

        return Marked.of(self.items, self.policy, self.pairs.memory.alphabet, self.pairs.place)

    @lazy
    def words(self) -> Words:
        """The normalised references, with the alternatives that the word alignment chooses, then the hypotheses."""
        if self.marked:
            return self.marked.words(self._chosen_pieces)
        pairs = self.pairs
        return normalized_sides(self.policy, pairs.joined, len(pairs.references), pairs.memory.alphabet, pairs.place)

    @lazy
    def written(self) -> list[str]:
        """The same texts before normalising, without any syntax."""
        if self.items:
            return self.items.written(self._chosen_pieces, marks=False)
        return self.pairs.references + self.pairs.hypotheses

    @lazy
    def graph_aligner(self) -> "GraphAligner":
        """The aligner of the words. References may branch only if the policy has no edges."""
        from arabicwer.scoring import graphs

        edges = graphs.policy_edges(self.policy, self.words, self.written) if self.policy.has_edges else Edges.none()
        return self.marked.word_aligner(edges) if self.marked else graphs.linear_aligner(self.policy, self.words, edges)

    @lazy
    def _chosen_pieces(self) -> Flags | None:
        """The pieces that the word alignment goes through. None if there is no choice."""
        if not self.marked or not self.marked.items.branching:
            return None
        return self.marked.chosen_by(self.graph_aligner)


def prepare(pairs: Pairs, policy: Policy) -> Prepared:
    """Some pairs under a policy, ready for `counting.align`."""
    return Prepared(pairs, policy)


def pairs_of(batch: Corpus) -> list[Pairs]:
    """A batch of one system: its hypotheses with each column of references.

    Raises:
        InputError: A hypothesis is missing, or a text holds alternatives that would be scored as words.
    """
    hypotheses = list(batch.hypotheses)
    if not all(hypotheses) and None in hypotheses:
        (system,), name = batch.systems, batch.names()[hypotheses.index(None)]
        raise InputError(
            Message(
                "The system {system} has no hypothesis for {id}, as it lacks that test set.", system=system, id=name
            ),
            remedy=Message("Give only the references of the test sets that it has."),
        )
    columns = [Pairs(each, hypotheses, batch.alternatives, batch.place) for each in batch.reference_columns()]
    for pairs in columns:
        _check_alternatives(pairs)
    return columns


def _check_alternatives(pairs: Pairs) -> None:
    row = first_with_alternatives(pairs.hypotheses if pairs.alternatives else pairs.references)
    if row is not None and pairs.alternatives:
        place = pairs.place(len(pairs.references) + row)
        raise InputError(
            Message("It holds alternatives, {{ a / b }}, which only references may have."),
            place,
            Message("Keep one alternative of each group, or check that the two sides are not swapped."),
        )
    if row is not None:
        raise InputError(
            Message(
                "It holds alternatives in sclite's syntax, {{ a / b }}, whose braces and slash would be scored as "
                "words."
            ),
            pairs.place(row),
            Message("Use {option:alternatives=True} to accept any of the alternatives."),
        )
