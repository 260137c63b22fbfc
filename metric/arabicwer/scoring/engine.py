"""One batch of pairs, from texts to counts and alignments."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from arabicwer import limits
from arabicwer.align.batch import Aligner
from arabicwer.align.edges import Edges
from arabicwer.align.graph.aligner import GraphAligner
from arabicwer.align.graph.lattice import Lattice
from arabicwer.align.graph.model import CHOSEN, Graphs
from arabicwer.align.path import Rules, Unit, path_counts
from arabicwer.align.references import merge
from arabicwer.align.syntax import Items, Place, first_with_alternatives
from arabicwer.errors import InputError
from arabicwer.policy import Policy
from arabicwer.scoring import few
from arabicwer.scoring.characters import forgiven
from arabicwer.scoring.expansions import Expansions, reads_across_words
from arabicwer.scoring.marked import Marked
from arabicwer.scoring.normalizing import check_sizes, counted_spaces, has_edges, normalized_sides, policy_edges
from arabicwer.sequences import Indices, Sequences
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.table import Batch
from arabicwer.text.words import Flags, Words
from arabicwer.wording import Message, Text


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
    """

    paths: list[str]
    words: Words
    references: list[str]
    hypotheses: list[str]
    rules: list[str]
    spaces: Flags | None = None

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
    marked: tuple[Marked, Lattice] | None = None
    aligner: GraphAligner | None = None
    chosen: dict[Unit, "Pairing"] = field(default_factory=dict)
    texts: dict[Unit, "_Texts"] = field(default_factory=dict)
    alignments: dict[Unit, Alignment] = field(default_factory=dict)


class Pairing:
    """A batch of hypotheses, each with one reference. It is for one thread.

    Each method takes the cheapest route that is exact. Policies share the joined texts, the alphabet and the syntax,
    and a pair of plain texts that the last policy left the same is not aligned again.

    Args:
        references: The written references.
        hypotheses: As many hypotheses.
        offset: The row of the whole corpus at which the batch starts.
        alternatives: Whether the references are in sclite's syntax.
        place: Names the reference in a row of the whole corpus, for errors. Without it, rows go by their index.

    Raises:
        InputError: If a text holds alternatives that would be scored as words.

    >>> from arabicwer.policy import load_policy
    >>> alignment = Pairing(["a { b / c d } e"], ["a c d"], alternatives=True).alignment(load_policy("raw"))
    >>> alignment.references, alignment.paths
    (['a c d e'], ['===D'])
    """

    def __init__(
        self,
        references: list[str],
        hypotheses: list[str],
        offset: int = 0,
        alternatives: bool = False,
        place: Place | None = None,
    ) -> None:
        self.references, self.hypotheses, self.offset = references, hypotheses, offset
        self.alternatives, self._locate = alternatives, place
        self._place: Place = self._place_in_corpus
        """Names a text, counting the references and then the hypotheses."""
        self._batch: tuple[Batch, Alphabet] | None = None
        self._syntax: dict[bool, Items | None] = {}
        self._last: _Work | None = None
        self._earlier: dict[tuple[object, ...], tuple[_Texts, np.ndarray]] = {}
        if (row := first_with_alternatives(hypotheses if alternatives else references)) is not None:
            key = "syntax.hypothesis" if alternatives else "syntax.unexpected"
            raise InputError(Message(key), self._place(row + alternatives * len(references)), Message(f"{key}.remedy"))

    def errors(self, policy: Policy, unit: Unit) -> Indices:
        """Two rows, with a column for each pair: N, and S + D + I."""
        if (errors := self._few(policy, unit, split=False)) is not None:
            return errors
        if (chosen := self._chosen(policy, unit)) is not self:
            return chosen.errors(policy, unit)
        if self._is_graph(policy, unit):
            return self._graph_aligner(policy).errors()
        return self._texts(policy, unit).aligner().errors()

    def counts(self, policy: Policy, unit: Unit) -> Indices:
        """Four rows, with a column for each pair: N, S, D and I."""
        if alignment := self._work(policy).alignments.get(unit):
            return alignment.counts
        if (counts := self._few(policy, unit, split=True)) is not None:
            return counts
        if (chosen := self._chosen(policy, unit)) is not self:
            return chosen.counts(policy, unit)
        if self._is_graph(policy, unit):
            return self._graph_aligner(policy).counts()
        return self._reusing(self._texts(policy, unit), Aligner.counts)

    def alignment(self, policy: Policy, unit: Unit = "word") -> Alignment:
        """The paths that `counts` counts."""
        if (chosen := self._chosen(policy, unit)) is not self:
            return chosen.alignment(policy, unit)
        work = self._work(policy)
        if unit not in work.alignments:
            if self._is_graph(policy, unit):
                aligner, words, spaces = self._graph_aligner(policy), self.words(policy), None
                paths, rules = aligner.paths(), aligner.rule_names()
            else:
                texts = self._texts(policy, unit)
                paths, rules, words, spaces = self._reusing(texts, _paths).tolist(), [], texts.words, texts.spaces
            written = self._written(policy)
            work.alignments[unit] = Alignment(paths, words, written[: len(paths)], written[len(paths) :], rules, spaces)
        return work.alignments[unit]

    def words(self, policy: Policy) -> Words:
        """The normalised references, with the alternatives that the word alignment chooses, then the hypotheses."""
        if (chosen := self._chosen(policy, "word")) is not self:
            return chosen.words(policy)
        work = self._work(policy)
        if work.words is None and (items := self._items(policy)):
            work.words = self._marked(policy, items)[0].words(self._chosen_pieces(policy, items))
        elif work.words is None:
            batch, alphabet = self._batch = self._batch or (Batch(self.references + self.hypotheses), Alphabet())
            work.words = normalized_sides(policy, batch, len(self.references), alphabet, self._place)
        return work.words

    def _work(self, policy: Policy) -> _Work:
        if not self._last or self._last.policy is not policy:
            self._last = _Work(policy)
        return self._last

    def _place_in_corpus(self, text: int) -> Text:
        side, index = divmod(text, len(self.references))
        if not self._locate:
            return f"{('references', 'hypotheses')[side]}[{self.offset + index}]"
        place = self._locate(self.offset + index)
        return Message("place.hypothesis", reference=place) if side else place

    # Plain text.

    def _few(self, policy: Policy, unit: Unit, *, split: bool) -> Indices | None:
        return None if self._items(policy) else few.counts(policy, unit, self.references, self.hypotheses, split)

    def _texts(self, policy: Policy, unit: Unit) -> "_Texts":
        """What the plain aligners are given. Costs are for words; characters take only the tie-break."""
        work = self._work(policy)
        if unit not in work.texts:
            words = self.words(policy)
            if unit == "word":
                work.texts[unit] = _Texts(words, unit, policy.alignment, None)
            else:
                if policy.equivalences or self._items(policy):
                    words = forgiven(words, self._graph_aligner(policy).steps())
                work.texts[unit] = _Texts(words, unit, Rules(policy.alignment.tie_break), counted_spaces(words, policy))
        return work.texts[unit]

    def _reusing(self, texts: "_Texts", task: Callable[[Aligner], np.ndarray]) -> np.ndarray:
        """Do a task that gives a column for each pair, on the pairs that have changed since it was last done."""
        key = texts.unit, texts.rules, task
        if (earlier := self._earlier.get(key)) and earlier[0].words.alphabet is texts.words.alphabet:
            result, changed = earlier[1].copy(), texts.changed_pairs(earlier[0])
            if changed.any():
                result[..., changed] = task(texts.aligner(changed))
        else:
            result = task(texts.aligner())
        self._earlier[key] = texts, result
        return result

    # Edges and syntax.

    def _items(self, policy: Policy) -> Items | None:
        """The syntax of the batch, as the policy's conventions read it. None if there is none."""
        if not self.alternatives:
            return None
        if (sclite := policy.alignment.sclite) not in self._syntax:
            check_sizes(
                np.array(list(map(len, self.references + self.hypotheses))), self._place, limits.TEXT_CHARACTERS
            )
            items = Items.read(self.references, self.hypotheses, self._place, sclite=sclite)
            self._syntax[sclite] = items if items.branching or items.marks.any() else None
        return self._syntax[sclite]

    def _is_graph(self, policy: Policy, unit: Unit) -> bool:
        return unit == "word" and (has_edges(policy) or bool(self._items(policy)))

    def _marked(self, policy: Policy, items: Items) -> tuple[Marked, Lattice]:
        work = self._work(policy)
        if not work.marked:
            marked = Marked.of(items, policy, self._place)
            work.marked = marked, marked.word_lattice()
        return work.marked

    def _graph_aligner(self, policy: Policy) -> GraphAligner:
        work = self._work(policy)
        if not work.aligner:
            edges = (
                policy_edges(policy, self.words(policy), self._written(policy)) if has_edges(policy) else Edges.none()
            )
            if items := self._items(policy):
                marked, lattice = self._marked(policy, items)
                work.aligner = marked.word_aligner(lattice, edges)
            else:
                work.aligner = GraphAligner(Graphs.linear(self.words(policy).identities(), edges), policy.alignment)
        return work.aligner

    def _chosen_pieces(self, policy: Policy, items: Items) -> Flags | None:
        """The pieces that the word alignment goes through, or None if there is no choice."""
        if not items.branching:
            return None
        return self._marked(policy, items)[1].chosen(self._graph_aligner(policy).taken(CHOSEN))

    def _written(self, policy: Policy) -> list[str]:
        if not (items := self._items(policy)):
            return self.references + self.hypotheses
        work = self._work(policy)
        work.written = work.written or items.written(self._chosen_pieces(policy, items), marks=False)
        return work.written

    # Choosing alternatives first, where the graph of words cannot give the result outright.

    def _chosen(self, policy: Policy, unit: Unit) -> "Pairing":
        """The batch that is scored: this one, or one that has the best expansion of each reference."""
        unit = "word" if policy.alignment.sclite else unit
        items = self._items(policy)
        if not items or not items.branching or (unit == "word" and not reads_across_words(policy)):
            return self
        work = self._work(policy)
        if unit not in work.chosen:
            choose = self._best_for_characters if unit == "char" else self._best
            work.chosen[unit] = self._part(range(len(self.references)), choose(policy, unit, items))
        return work.chosen[unit]

    def _part(self, rows: range | list[int], references: list[str], hypotheses: list[str] | None = None) -> "Pairing":
        """Some rows, with other texts."""
        part = Pairing(references, hypotheses or [self.hypotheses[row] for row in rows], alternatives=True)
        place, pairs = self._place, len(self.references)
        part._place = lambda text: place(rows[text % len(rows)] + pairs * (text >= len(rows)))
        return part

    def _best(self, policy: Policy, unit: Unit, items: Items) -> list[str]:
        """The expansion of each reference that is on the cheapest path through its graph."""
        if reads_across_words(policy):
            rows = np.bincount(items.owner[~items.is_piece]).nonzero()[0].tolist()
            part = self._part(rows, [self.references[row] for row in rows])
            chosen = Expansions(part.references, part.hypotheses, policy, unit, part._place).choose()
            best = dict(zip(rows, chosen, strict=True))
            return [best.get(row, reference) for row, reference in enumerate(self.references)]
        if unit == "word":
            return items.written(self._chosen_pieces(policy, items))[: len(self.references)]
        marked = self._marked(policy, items)[0]
        lattice = marked.character_lattice()
        return items.written(lattice.chosen(marked.character_aligner(lattice).taken(CHOSEN)))[: len(self.references)]

    def _best_for_characters(self, policy: Policy, unit: Unit, items: Items) -> list[str]:
        """The best of the graph of characters, and of two expansions that it cannot judge.

        It does not see what words are forgiven, so the expansion that is best for words is tried too. It charges an
        empty expansion for one space too many, so the shortest is tried wherever the empty one would be better.
        """
        every = range(len(self.references))
        best = self._best(policy, unit, items)
        scored = self._part(every, best.copy())
        sizes, errors = scored.errors(policy, unit)
        rivals = [(every, self._best(policy, "word", items))] if policy.equivalences or items.marks.any() else []
        heard = scored._texts(policy, unit).characters.sides()[1].lengths
        if rows := (errors > heard).nonzero()[0].tolist():
            silent = self._part(rows, [self.references[row] for row in rows], [""] * len(rows))
            if (syntax := silent._items(policy)) and syntax.branching:
                rivals.append((rows, silent._best(policy, unit, syntax)))
        for rival in rivals:
            if other := {row: text for row, text in zip(*rival, strict=True) if text != best[row]}:
                scores = self._part(list(other), list(other.values())).errors(policy, unit).T.tolist()
                for (row, text), (size, error) in zip(other.items(), scores, strict=True):
                    if (error, -size) < (errors[row], -sizes[row]):
                        best[row], sizes[row], errors[row] = text, size, error
        return best


def _paths(aligner: Aligner) -> np.ndarray:
    return np.array(aligner.paths(), object)


class _Texts:
    """Plain texts as one policy left them, to align and to compare with what the next policy makes of them."""

    def __init__(self, words: Words, unit: Unit, rules: Rules, spaces: Flags | None) -> None:
        self.words, self.unit, self.rules, self.spaces = words, unit, rules, spaces
        self._characters: Sequences | None = None
        self._strings: list[str] | None = None

    @property
    def characters(self) -> Sequences:
        if self._characters is None:
            self._characters = self.words.characters(self.spaces)
        return self._characters

    @property
    def strings(self) -> list[str]:
        if self._strings is None:
            self._strings = self.characters.strings()
        return self._strings

    def aligner(self, pairs: Flags | None = None) -> Aligner:
        """An aligner for all the pairs, or for some."""
        sequences = self.words.identities() if self.unit == "word" else self.characters
        if pairs is not None:
            return Aligner(sequences[np.tile(pairs, 2).nonzero()[0]], self.rules)
        return Aligner(sequences, self.rules, strings=self.strings if self.unit == "char" else None)

    def changed_pairs(self, earlier: "_Texts") -> Flags:
        changed = np.fromiter(map(operator.ne, self.strings, earlier.strings), bool, len(self.strings))
        result: Flags = np.logical_or(*changed.reshape(2, -1))
        return result


def counts_by_reference(columns: list[Pairing], policy: Policy, unit: Unit) -> list[Indices]:
    """N, S, D and I against all the references together (MR-WER), and then against each."""
    alignments = [pairing.alignment(policy, unit) for pairing in columns]
    return [merge([each.paths for each in alignments]), *(each.counts for each in alignments)]
