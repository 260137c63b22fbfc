"""A batch in sclite's syntax under one policy. The syntax is read first, and the pieces between it are normalised."""

from dataclasses import dataclass

import numpy as np

from arabicwer.align.edges import Edges
from arabicwer.align.fragments import FRAGMENT, completions
from arabicwer.align.graph.aligner import GraphAligner
from arabicwer.align.graph.lattice import Lattice
from arabicwer.align.graph.model import CHOSEN, NO_WORD
from arabicwer.align.path import Rules
from arabicwer.align.syntax import Items, Mark
from arabicwer.errors import Place
from arabicwer.lazy import lazy
from arabicwer.policy import Policy
from arabicwer.scoring.normalizing import counted_spaces, normalized_sides
from arabicwer.sequences import Flags, Indices, code_points, ranges
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.engine.table import Batch
from arabicwer.text.words import Words, selected


@dataclass(frozen=True)
class Marked:
    """Some items, and their pieces as a policy normalises them."""

    items: Items
    policy: Policy
    pieces: Words

    @classmethod
    def of(cls, items: Items, policy: Policy, alphabet: Alphabet, place: Place) -> "Marked":
        """Normalise the pieces. `place` names one of the items' texts."""
        owner = items.owner[items.is_piece]
        batch, references = Batch(items.pieces()), int(owner.searchsorted(items.references))
        return cls(
            items, policy, normalized_sides(policy, batch, references, alphabet, lambda at: place(int(owner[at])))
        )

    @property
    def owner(self) -> Indices:
        """The text of each piece."""
        return self.items.owner[self.items.is_piece]

    def words(self, chosen: Flags | None = None) -> Words:
        """The words of each text: those of the `chosen` pieces, or of all where no reference branches."""
        counts = self.pieces.counts if chosen is None else self.pieces.counts * chosen
        bounds = np.append(0, counts.cumsum())[self.owner.searchsorted(np.arange(self.items.texts + 1))]
        return selected(self.pieces, ranges(self.pieces.firsts, counts), np.diff(bounds))

    @lazy
    def word_lattice(self) -> Lattice:
        """A node for each word."""
        numbers, vocabulary = self.pieces.distinct()
        labels = numbers.astype(np.uint32) + (NO_WORD + 1)
        # A fragment in a hypothesis matches by its edges alone, so that `-a` is not taken for `a-`.
        fragments = np.concatenate(self._fragments())
        labels[fragments[fragments >= self.pieces.counts[self.owner < self.items.references].sum()]] += len(vocabulary)
        return Lattice(self.items, labels, self.pieces.counts, sclite=self.policy.alignment.sclite)

    def word_aligner(self, edges: Edges, lengths: Indices | None = None) -> GraphAligner:
        """Align the words, with their fragments and with further edges, as `Lattice.graphs` takes them."""
        lattice = self.word_lattice
        fragments = self._fragment_edges(lattice)
        if lengths is not None:
            lengths = np.append(lengths, np.ones(len(fragments), lengths.dtype))
        return GraphAligner(lattice.graphs(edges + fragments, lengths), self.policy.alignment)

    def chosen_by(self, aligner: GraphAligner) -> Flags:
        """The pieces that the paths of a word aligner go through."""
        return self.word_lattice.chosen(aligner.taken(CHOSEN))

    def character_lattice(self, texts: list[str]) -> Lattice:
        """A node for each character of the pieces, as `spelled` gives them."""
        labels = code_points("".join(texts)) + (NO_WORD + 1)
        labels = labels.astype(np.min_scalar_type(labels.max(initial=0)))
        return Lattice(self.items, labels, np.fromiter(map(len, texts), np.intp, len(texts)), sclite=False)

    def character_aligner(self, lattice: Lattice, only: Flags | bool = True) -> GraphAligner:
        """Align the characters of all the pairs, or `only` of some."""
        return GraphAligner(lattice.graphs(Edges.none()), Rules(self.policy.alignment.tie_break), only)

    def _fragments(self) -> tuple[Indices, Indices]:
        """The words that are the beginning of a longer one, and those that are its ending."""
        pieces = self.pieces
        marks = self.items.marks[self.items.is_piece] * (pieces.counts > 0)
        return (pieces.firsts + pieces.counts - 1)[marks & Mark.BEGINNING > 0], pieces.firsts[marks & Mark.ENDING > 0]

    def _fragment_edges(self, lattice: Lattice) -> Edges:
        """An edge from each fragment to each word of the other side that it may stand for."""
        beginnings, endings = self._fragments()
        if not len(beginnings) + len(endings):
            return Edges.none()
        numbers, vocabulary = self.pieces.distinct()
        text = self.owner.repeat(self.pieces.counts)
        is_hyp, pair = np.divmod(text, self.items.references)
        found = []
        for fragments, opposite, direction in ((beginnings, endings, 1), (endings, beginnings, -1)):
            spellings = [word[::direction] for word in vocabulary] if len(fragments) else []
            for side in (0, 1):
                # Only sclite reads fragments in a hypothesis, and it matches those with whole words alone.
                others = is_hyp != side
                others[opposite] = False
                others[fragments] &= not side
                own = fragments[is_hyp[fragments] == side]
                if len(own):
                    found.append(np.sort(completions(numbers, spellings, pair, own, others.nonzero()[0]), axis=0))
        ref, hyp = np.concatenate(found, axis=1)
        i, j = (lattice.units[side] - lattice.sequences.starts[text[side]] for side in (ref, hyp))
        return Edges.of(FRAGMENT, pair[ref], i, j, i + 1, j + 1)


def spelled(words: Words, policy: Policy) -> list[str]:
    """The characters that count in each text. Where spaces do, one follows every word, so that texts can be joined."""
    spaces = counted_spaces(words, policy)
    texts = words.texts(spaces)
    return [text and text + " " for text in texts] if spaces is None else texts
