"""What the graph aligners are given, what each step costs, and what they give back.

A reference is a list of nodes, numbered from 1 after a start node 0. A node is a word or the end of an alternative, and
follows one earlier node. In plain text that is the node just before it. `a { b c / d } e` is:

    node      1  2  3  4    5  6    7
    label     a  b  c  end  d  end  e
    follows   0  1  2  3    1  5    6
    or else                    4

Cell (node, j) holds the least cost of turning a path from the start to that node into the first j hypothesis words.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.edges import REQUIRED, Edges
from arabicwer.align.path import (
    DELETE,
    EDGE,
    HIT,
    INSERT,
    OMITTED,
    PASSED,
    UNCOUNTED,
    UNSAID,
    Rules,
)
from arabicwer.sequences import Flags, Indices, Sequences

Letters = NDArray[np.uint8]
Costs = NDArray[Any]

# Steps that take no word, and so never show in a path.
CHOSEN = "}"
"""From the end of an alternative into its words."""
EARLIER = "/"
"""From the end of an alternative to the end of the one before it."""
NOTHING = "@"
"""Over sclite's empty word."""
SILENT = CHOSEN + EARLIER + NOTHING

NO_WORD = 0
"""The label of a node that is not a word. No word has it."""

_SCLITE_OPTIONAL, _SCLITE_NOTHING = 2 / 3, 0.001
"""What sclite charges for leaving out an optional word, as a share of the usual cost, and for its empty word."""


@dataclass(frozen=True)
class Branches:
    """How references branch. Each array has an entry for each value of `Graphs.sequences`.

    Attributes:
        back: How many nodes back the node that this one follows is.
        earlier: For the end of an alternative, how many nodes back the end of the one before it is; otherwise 0.
        certain: Whether every path goes through the node.
        leading: Whether the node is on the path that takes the first alternative everywhere.
        seen: How many words there are up to this node, counted through all the references.
    """

    back: Indices
    earlier: Indices
    certain: Flags
    leading: Flags
    seen: Indices

    def bypassed(self, nodes: Indices, distance: Indices) -> Indices:
        """The words between each node and the one `distance` before it. Nodes are indices into the arrays."""
        seen = self.seen
        return np.where(distance > 1, seen[nodes - 1] - np.where(nodes >= distance, seen[nodes - distance], 0), 0)


@dataclass(frozen=True)
class Graphs:
    """A batch of pairs.

    Attributes:
        sequences: The labels of each reference's nodes, and then of each hypothesis's words, end to end.
        gaps: For each of those values, the letter of the step that passes it without a partner.
        edges: Each leads from cell (i, j) to cell (end_i, end_j).
        branches: None if every reference is plain text.
        bypassed: With branches, how many words between the nodes of each edge are not on it.
    """

    sequences: Sequences
    gaps: Letters
    edges: Edges
    branches: Branches | None = None
    bypassed: Indices | None = None

    @classmethod
    def linear(cls, sequences: Sequences, edges: Edges) -> "Graphs":
        """Plain texts, which must fill their array in order, with their edges and optional words."""
        gaps = np.full(len(sequences.values), ord(INSERT), np.uint8)
        ref_words = sequences.lengths[: len(sequences) // 2].sum()
        gaps[:ref_words] = ord(DELETE)
        optional = (edges.optional != REQUIRED).nonzero()[0]
        gaps[optional] = np.where(optional < ref_words, ord(UNCOUNTED), ord(PASSED))
        return cls(sequences, gaps, edges)


class Weights:
    """The cost of each step, and the order in which steps are tried when walking back.

    Costs are integers, scaled so that each word that a path bypasses can add a toll of 1 without ever outweighing an
    edit. Of the cheapest paths, the one with the longest reference therefore wins. Each cell is kept less the cost of
    inserting its whole column, which makes insertions free and their recurrence a running minimum.

    Under sclite's conventions there is no toll. Costs are instead 32-bit floats, added in sclite's order, because the
    rounding of its small cost for an empty word decides some ties.

    Args:
        rules: The costs of the edits.
        most_bypassed: No path bypasses more words.
        longest: No reference has more nodes, and no hypothesis more words. None asks for the widest integers.
    """

    def __init__(self, rules: Rules, most_bypassed: int, longest: int | None = None) -> None:
        self.floats = rules.sclite
        self.toll = 0 if self.floats else 1
        scale = 1 + most_bypassed * self.toll
        dearest = max(rules.substitution, rules.deletion, rules.insertion) * scale
        self.dtype = np.dtype(
            np.float32 if self.floats else _integers(None if longest is None else dearest * (longest + 4))
        )
        self.substitution = self.dtype.type(rules.substitution * scale)
        self.deletion, self.insertion, self.dearest = rules.deletion * scale, rules.insertion * scale, dearest
        self.never = self.dtype.type(2 * dearest)
        """For a substitution at a node that is not a word: more than an insertion there."""
        self.gap: Costs = np.zeros(128, self.dtype)
        """By letter."""
        self.gap[[ord(DELETE), ord(INSERT)]] = self.deletion, self.insertion
        if self.floats:
            optional = self.deletion * _SCLITE_OPTIONAL, self.insertion * _SCLITE_OPTIONAL
            self.gap[[ord(OMITTED), ord(UNSAID), ord(NOTHING)]] = *optional, _SCLITE_NOTHING
        self.shift: Costs = self.gap * (not self.floats)
        """By the letter of a hypothesis word, what is taken off each cell from its column on."""
        self.order = HIT + EDGE + UNCOUNTED + PASSED + rules.tie_break
        """Here `x` and `y` are tried only at optional words, and `D` and `I` stand for any gap."""


def _integers(largest: int | None) -> type[np.signedinteger]:
    """The narrowest type that holds numbers up to `largest`, which is a cell and the dearest step from it."""
    fitting = (kind for kind in (np.int16, np.int32) if largest is not None and largest < np.iinfo(kind).max)
    return next(fitting, np.int64)


class Walks(NamedTuple):
    """The steps of some pairs. Those of one pair are in order, and an edge is one step.

    Attributes:
        pair: The pair of each step.
        letters: Its letter, which may be one of `SILENT`.
        items: For an edge, its index. For a gap, the index of what it passes in `Graphs.sequences.values`.
    """

    pair: Indices
    letters: Letters
    items: Indices
