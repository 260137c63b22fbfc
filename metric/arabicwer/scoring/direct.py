"""Score a batch by aligning it once: as plain texts where it can be, and otherwise as graphs."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from arabicwer import limits
from arabicwer.align.batch import Aligner
from arabicwer.align.edges import Edges
from arabicwer.align.graph.aligner import GraphAligner, path_array
from arabicwer.align.graph.lattice import Lattice
from arabicwer.align.graph.model import CHOSEN, Graphs
from arabicwer.align.path import Rules, Unit, path_counts
from arabicwer.align.syntax import Items, Place
from arabicwer.policy import Policy
from arabicwer.scoring import few
from arabicwer.scoring.characters import forgiven
from arabicwer.scoring.marked import Marked
from arabicwer.scoring.normalizing import check_sizes, counted_spaces, has_edges, normalized_sides, policy_edges
from arabicwer.scoring.plain import Memory, PlainTexts
from arabicwer.sequences import Flags, Indices
from arabicwer.text.table import Batch
from arabicwer.text.words import Words


@dataclass(frozen=True)
class Alignment:
    """How each pair of a batch was aligned.

    Attributes:
        paths: A string of steps for each pair, over words or over characters. `align.path` lists the letters.
        words: The normalised references, with only the chosen alternatives, and then the hypotheses. For characters,
            what the word alignment forgave is written the same on both sides.
        references: The written references, with only the chosen alternatives and no syntax.
        hypotheses: The written hypotheses, without the marks that sclite's conventions read in them.
        rules: The rule that allowed each step of all the paths that has one, in order.
        spaces: For characters, the words whose following space counts. None if all do.
        word_paths: For characters, the word alignments that forgave something, if any could.
    """

    paths: list[str]
    words: Words
    references: list[str]
    hypotheses: list[str]
    rules: list[str]
    spaces: Flags | None = None
    word_paths: Callable[[], list[str]] | None = None

    @property
    def counts(self) -> Indices:
        """Four rows: N, S, D and I."""
        return path_counts(self.paths)

    def texts(self) -> tuple[list[str], list[str]]:
        """The normalised references and hypotheses; for characters, with only the spaces that count."""
        texts = self.words.texts(self.spaces)
        return texts[: len(self.paths)], texts[len(self.paths) :]


@dataclass
class _Work:
    """What has been done for one policy. Each part is filled in when it is first needed."""

    policy: Policy
    words: Words | None = None
    written: list[str] | None = None
    marked: Marked | None = None
    lattice: Lattice | None = None
    aligner: GraphAligner | None = None
    texts: dict[Unit, PlainTexts] = field(default_factory=dict)
    alignments: dict[Unit, Alignment] = field(default_factory=dict)


class Direct:
    """A batch of pairs, with the methods that `Pairing` describes.

    References may branch only if the policy takes them word by word, and their alternatives are chosen by words. For
    anything else, `choosing` first makes a batch that does not branch.

    Args:
        references: The written references.
        hypotheses: As many hypotheses.
        alternatives: Whether the references are in sclite's syntax.
        place: Names a text, counting the references and then the hypotheses.
        memory: Of another batch for the same utterances, to share results with.
    """

    def __init__(
        self,
        references: list[str],
        hypotheses: list[str],
        alternatives: bool,
        place: Place,
        memory: Memory | None = None,
    ) -> None:
        self.references, self.hypotheses, self.alternatives, self.place = references, hypotheses, alternatives, place
        self.memory = memory or Memory()
        self._batch: Batch | None = None
        self._items: dict[bool, Items | None] = {}
        self._last: _Work | None = None

    def errors(self, policy: Policy, unit: Unit) -> Indices:
        if (errors := self._few(policy, unit, split=False)) is not None:
            return errors
        if self._is_graph(policy, unit):
            return self._graph_aligner(policy).errors()
        return self.memory.do(Aligner.errors, self.texts(policy, unit))

    def counts(self, policy: Policy, unit: Unit) -> Indices:
        if alignment := self._work(policy).alignments.get(unit):
            return alignment.counts
        if (counts := self._few(policy, unit, split=True)) is not None:
            return counts
        if self._is_graph(policy, unit):
            return self._graph_aligner(policy).counts()
        return self.memory.do(Aligner.counts, self.texts(policy, unit))

    def alignment(self, policy: Policy, unit: Unit) -> Alignment:
        work = self._work(policy)
        if unit not in work.alignments:
            if self._is_graph(policy, unit):
                aligner, words, spaces = self._graph_aligner(policy), self.words(policy), None
                paths, rules = aligner.paths(), aligner.rule_names()
            else:
                texts = self.texts(policy, unit)
                paths, rules, words, spaces = self.memory.do(path_array, texts).tolist(), [], texts.words, texts.spaces
            written = self._written(policy)
            sides = written[: len(paths)], written[len(paths) :]
            word_paths = self._graph_aligner(policy).paths if unit == "char" and self._forgives(policy) else None
            work.alignments[unit] = Alignment(paths, words, *sides, rules, spaces, word_paths)
        return work.alignments[unit]

    def words(self, policy: Policy) -> Words:
        work = self._work(policy)
        if work.words is None and (marked := self.marked(policy)):
            work.words = marked.words(self.chosen_pieces(policy))
        elif work.words is None:
            self._batch = self._batch or Batch(self.references + self.hypotheses)
            work.words = normalized_sides(policy, self._batch, len(self.references), self.memory.alphabet, self.place)
        return work.words

    def texts(self, policy: Policy, unit: Unit) -> PlainTexts:
        """What the plain aligners are given. Costs are for words; characters take only the tie-break."""
        work = self._work(policy)
        if unit not in work.texts:
            words, rules, spaces = self.words(policy), policy.alignment, None
            if unit == "char":
                if self._forgives(policy):
                    words = forgiven(words, self._graph_aligner(policy).steps())
                rules, spaces = Rules(rules.tie_break), counted_spaces(words, policy)
            work.texts[unit] = PlainTexts(words, unit, rules, spaces)
        return work.texts[unit]

    def items(self, policy: Policy) -> Items | None:
        """The syntax of the batch, as the policy's conventions read it. None if there is none."""
        if not self.alternatives:
            return None
        if (sclite := policy.alignment.sclite) not in self._items:
            check_sizes(np.array(list(map(len, self.references + self.hypotheses))), self.place, limits.TEXT_CHARACTERS)
            items = Items.read(self.references, self.hypotheses, self.place, sclite=sclite)
            self._items[sclite] = items if items.branching or items.marks.any() else None
        return self._items[sclite]

    def marked(self, policy: Policy) -> Marked | None:
        """The normalised pieces between the syntax. None if there is no syntax."""
        work = self._work(policy)
        if not work.marked and (items := self.items(policy)):
            work.marked = Marked.of(items, policy, self.memory.alphabet, self.place)
        return work.marked

    def chosen_pieces(self, policy: Policy) -> Flags | None:
        """The pieces that the word alignment goes through. None if there is no choice."""
        if not (items := self.items(policy)) or not items.branching:
            return None
        ends, lattice = self._graph_aligner(policy).taken(CHOSEN), self._work(policy).lattice
        return lattice.chosen(ends) if lattice else None

    def _work(self, policy: Policy) -> _Work:
        if not self._last or self._last.policy is not policy:
            self._last = _Work(policy)
        return self._last

    def _few(self, policy: Policy, unit: Unit, *, split: bool) -> Indices | None:
        return None if self.items(policy) else few.counts(policy, unit, self.references, self.hypotheses, split)

    def _forgives(self, policy: Policy) -> bool:
        return bool(policy.equivalences or self.items(policy))

    def _is_graph(self, policy: Policy, unit: Unit) -> bool:
        return unit == "word" and (has_edges(policy) or bool(self.items(policy)))

    def _graph_aligner(self, policy: Policy) -> GraphAligner:
        work = self._work(policy)
        if not work.aligner:
            edges = Edges.none()
            if has_edges(policy):
                edges = policy_edges(policy, self.words(policy), self._written(policy))
            if marked := self.marked(policy):
                work.lattice = marked.word_lattice()
                work.aligner = marked.word_aligner(work.lattice, edges)
            else:
                work.aligner = GraphAligner(Graphs.linear(self.words(policy).identities(), edges), policy.alignment)
        return work.aligner

    def _written(self, policy: Policy) -> list[str]:
        if not (items := self.items(policy)):
            return self.references + self.hypotheses
        work = self._work(policy)
        work.written = work.written or items.written(self.chosen_pieces(policy), marks=False)
        return work.written
