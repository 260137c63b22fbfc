"""What a policy tells the aligner beyond equal words: runs of words that may count as equal, and optional words."""

from dataclasses import dataclass, replace

import numpy as np

from arabicwer.sequences import Indices

REQUIRED = -1
"""In `Edges.optional`, a word that is not optional."""


@dataclass(frozen=True)
class Edges:
    """The edges and the optional words of a batch.

    Edge `k` says that words `i[k]` up to `end_i[k]` of reference `pair[k]` may equal words `j[k]` up to `end_j[k]` of
    its hypothesis, at no cost. Neither run is empty. Edges may come in any order. Of two that end at the same words and
    serve equally well, the one that is listed first is taken.

    Attributes:
        rule: For each edge, an index into `names`.
        optional: For each word of the batch (the references, then the hypotheses), `REQUIRED`, or the index in `names`
            of the rule that lets it be left out. Empty if no word is optional.
        names: The names of the rules.
    """

    pair: Indices
    i: Indices
    j: Indices
    end_i: Indices
    end_j: Indices
    rule: Indices
    optional: Indices
    names: tuple[str, ...]

    @classmethod
    def of(cls, name: str, pair: Indices, i: Indices, j: Indices, end_i: Indices, end_j: Indices) -> "Edges":
        """The edges of one rule."""
        return cls(pair, i, j, end_i, end_j, np.zeros(len(pair), np.int16), np.zeros(0, np.int16), (name,))

    @classmethod
    def none(cls) -> "Edges":
        """No edges and no optional words."""
        return replace(cls.of("", *np.zeros((5, 0), np.int32)), names=())

    def __len__(self) -> int:
        return len(self.pair)

    @property
    def columns(self) -> tuple[Indices, ...]:
        return self.pair, self.i, self.j, self.end_i, self.end_j, self.rule

    def __getitem__(self, chosen: Indices | slice) -> "Edges":
        """Some of the edges, with all the optional words."""
        pair, i, j, end_i, end_j, rule = (column[chosen] for column in self.columns)
        return Edges(pair, i, j, end_i, end_j, rule, self.optional, self.names)

    def __add__(self, other: "Edges") -> "Edges":
        """Both sets. Only the first may have optional words."""
        if not self.names:
            return other
        other = replace(other, rule=other.rule + len(self.names))
        pair, i, j, end_i, end_j, rule = map(np.concatenate, zip(self.columns, other.columns, strict=True))
        return Edges(pair, i, j, end_i, end_j, rule, self.optional, self.names + other.names)
