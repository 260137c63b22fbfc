"""Choose among many alternatives under a policy that reads across words.

Such a policy may make one number of `{ 20 / 30 } five`, or join `{ a / b } c` to match `ac`, so the pieces between the
signs cannot be taken one at a time. Its steps and rules know only plain text, so they are shown plain expansions of
the reference: enough of them to hold every combination of neighbouring alternatives.

1. Where an expansion normalises to anything but its parts in a row, those parts are merged into one group.
2. The edges that are found in the expansions are laid into the graph, and the graph is aligned as any other.

The graph then holds the edges of every expansion, so none can cost less than its cheapest path. But that path may take
an edge which only another expansion has, so the caller must check that the chosen expansion costs no more.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from typing import TypeVar

import numpy as np
from rapidfuzz.distance import Levenshtein

from arabicwer import limits
from arabicwer.align.edges import REQUIRED, Edges
from arabicwer.align.expansions import Expansion, Group, as_items, covering, joined, merged
from arabicwer.align.graph.lattice import Lattice
from arabicwer.align.graph.model import CHOSEN
from arabicwer.align.path import EDGE, Unit
from arabicwer.align.syntax import Items, parse_hypothesis
from arabicwer.corpus import Corpus
from arabicwer.errors import Place
from arabicwer.messages import Text
from arabicwer.policy import Policy
from arabicwer.scoring.graphs import policy_edges
from arabicwer.scoring.marked import Marked, spelled
from arabicwer.sequences import Indices, first_of_each, ranges
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.steps import Step

_Row = TypeVar("_Row", tuple[int, str], tuple[int, str, Expansion])


def reads_across_words(policy: Policy) -> bool:
    """Whether what a policy makes of a reference word can depend on the words around it."""
    return policy.has_edges or _normalizes_across_words(policy)


def _normalizes_across_words(policy: Policy) -> bool:
    steps = [step for _, step in policy.steps("reference")]
    return any(not isinstance(step, Step) or step.crosses_spaces or step.image(" ") != " " for step in steps)


def max_expansions(groups: list[Group], hypothesis: str) -> int:
    """How many expansions of a reference may be written out."""
    longest = sum(max(map(len, group)) + 1 for group in groups) - 1
    return limits.MAX_EXPANDED_CHARACTERS // max(longest, len(hypothesis), 1)


def expanded_characters(corpus: Corpus) -> int:
    """A bound on the characters that are written out in choosing alternatives, for one system under one policy."""
    sizes = np.max(
        [[len(text or "") for text in column[:]] for column in (*corpus.references, *corpus.systems.values())], axis=0
    )
    total = 0
    for column in corpus.references:
        for text, size in zip(column[:], sizes.tolist(), strict=True):
            signs = (text or "").count("/") + (text or "").count("(")
            total += min(size << min(signs, 30), limits.MAX_EXPANDED_CHARACTERS)
    return total


def batched(expansions: Iterable[_Row], hypotheses: list[str]) -> Iterator[list[_Row]]:
    """Cut expansions, each of which starts with its row and its text, into batches.

    These are smaller than usual, as a long reference that is alone in its batch may have millions of edges.
    """
    batch: list[_Row] = []
    size = 0
    for expansion in expansions:
        batch.append(expansion)
        size += max(len(expansion[1]), len(hypotheses[expansion[0]]))
        if size >= limits.BATCH_CHARACTERS // 8 or len(batch) == limits.BATCH_PAIRS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class ExpansionGraph:
    """Some references as rows of groups, and their hypotheses. `place` names a reference, and then a hypothesis."""

    def __init__(
        self, references: list[list[Group]], hypotheses: list[str], policy: Policy, unit: Unit, place: Place
    ) -> None:
        self.references, self.hypotheses, self.policy, self.unit = references, hypotheses, policy, unit
        self.place = place
        unsettled = list(range(len(references)))
        while unsettled and (unit == "char" or _normalizes_across_words(policy)):
            unsettled = self._merge(unsettled)

    def _marked(self, texts: list[str], rows: list[int], hyp_rows: list[int]) -> Marked:
        """Normalise texts that come from the references `rows`, and then the hypotheses `hyp_rows`."""
        owners = [*rows, *(len(self.references) + row for row in hyp_rows)]

        def place(text: int) -> Text:
            return self.place(owners[text])

        hypotheses = list(map(self.hypotheses.__getitem__, hyp_rows))
        items = Items.read(texts, hypotheses, place, sclite=self.policy.alignment.sclite)
        return Marked.of(items, self.policy, Alphabet(), place)

    def _spelled(self, texts: list[str], rows: list[int]) -> list[str]:
        words = self._marked(texts, rows, []).words()
        return spelled(words, self.policy) if self.unit == "char" else [text and text + " " for text in words.texts()]

    def _expansions(self, rows: Iterable[int]) -> Iterator[tuple[list[int], list[Expansion], list[str]]]:
        """Batches of the expansions of some references: the row of each, its choices, and its text."""
        found = (
            (row, joined(map(list.__getitem__, self.references[row], expansion)), expansion)
            for row in rows
            for expansion in covering(
                self.references[row], max_expansions(self.references[row], self.hypotheses[row]), row
            )
        )
        for batch in batched(found, self.hypotheses):
            yield [row for row, _, _ in batch], [choices for _, _, choices in batch], [text for _, text, _ in batch]

    def _merge(self, rows: list[int]) -> list[int]:
        """Merge the groups that the policy reads together, and return the references that have changed."""
        rows = [row for row in rows if len(self.references[row]) > 1]
        owners = {option: row for row in rows for group in self.references[row] for option in group}
        alone = dict(zip(owners, self._spelled(list(owners), list(owners.values())), strict=True))
        bridges: dict[int, set[int]] = {}
        for batch, expansions, texts in self._expansions(rows):
            for row, expansion, whole in zip(batch, expansions, self._spelled(texts, batch), strict=True):
                parts = [alone[group[choice]] for group, choice in zip(self.references[row], expansion, strict=True)]
                if "".join(parts) != whole:
                    bridges.setdefault(row, set()).update(_read_together(parts, whole))
        for row, bridged in bridges.items():
            groups = self.references[row]
            cuts = [at for at in range(len(groups) + 1) if at not in bridged]
            self.references[row] = [merged(groups[start:stop], row) for start, stop in pairwise(cuts)]
        return list(bridges)

    def choose(self) -> tuple[list[str], Indices]:
        """The expansion on the cheapest path through each reference, and the N, S, D and I of that path."""
        groups = list(chain.from_iterable(self.references))
        options, sizes = list(chain.from_iterable(groups)), np.array(list(map(len, groups)), np.intp)
        counts, sclite = np.array(list(map(len, self.references)), np.intp), self.policy.alignment.sclite
        by_text = [as_items(reference, sclite=sclite) for reference in self.references]
        by_text += [parse_hypothesis(hypothesis, sclite=sclite) for hypothesis in self.hypotheses]
        marked = Marked.of(Items(by_text, len(counts)), self.policy, Alphabet(), self.place)

        taken = np.zeros(len(options), bool)
        if self.unit == "char":
            lattice = marked.character_lattice(spelled(marked.pieces, self.policy))
            aligner = marked.character_aligner(lattice)
        else:
            lattice = marked.word_lattice
            found = _EdgesInExpansions(lattice, sizes.cumsum() - sizes, counts)
            rows_with_edges = range(len(counts)) if self.policy.has_edges else ()
            for batch, expansions, texts in self._expansions(rows_with_edges):
                plain = self._marked(texts, batch, batch)
                found.add(policy_edges(self.policy, plain.words(), plain.items.written(marks=False)), batch, expansions)
            aligner = marked.word_aligner(found.edges, found.lengths)
            taken[found.crossed(aligner.taken(EDGE))] = True
        taken[lattice.ends.searchsorted(aligner.taken(CHOSEN))] = True
        chosen = iter(map(options.__getitem__, taken.nonzero()[0].tolist()))
        return [joined(next(chosen) for _ in reference) for reference in self.references], aligner.counts()


def _read_together(parts: list[str], whole: str) -> Iterator[int]:
    """The boundaries between parts that are nearest to where the parts differ from the whole.

    >>> list(_read_together(["a ", "20 ", "", "5 ", "b "], "a 25 b "))
    [2, 3]
    """
    starts = [0, *accumulate(map(len, parts))]
    for change in Levenshtein.opcodes("".join(parts), whole, score_hint=32):
        if change.tag != "equal":
            first = max(bisect_right(starts, change.src_start - 1) - 1, 0)
            last = min(bisect_right(starts, change.src_end) - 1, len(parts) - 1)
            if first == last:  # within one part, so its nearer neighbour is to blame
                nearer_start = change.src_start - starts[first] < starts[first + 1] - change.src_end
                goes_back = first == len(parts) - 1 or (first > 0 and nearer_start)
                first, last = first - goes_back, last + (not goes_back)
            yield from range(first + 1, last + 1)


class _EdgesInExpansions:
    """The edges and the optional words of expansions, as edges and optional nodes of their graphs.

    Args:
        lattice: References whose every word is in one of their groups, none of which is nested.
        options: The number of the first alternative of each group, counted through all the references.
        counts: How many groups each reference has.
    """

    def __init__(self, lattice: Lattice, options: Indices, counts: Indices) -> None:
        self.lattice, self._options, self._counts = lattice, options, counts
        self.edges = Edges.none()
        self.lengths: Indices = np.zeros(0, np.int32)
        """How many reference words each edge has."""
        self._picks: list[Indices] = [np.zeros(0, np.intp)]
        """The alternatives of all the expansions, end to end."""
        self._crossings: Indices = np.zeros((2, 0), np.int32)
        """For each edge, the range of the picks whose ends it crosses."""

    def add(self, edges: Edges, rows: list[int], expansions: list[Expansion]) -> None:
        """Take in what was found in some expansions of the references `rows`."""
        ends, sequences, pair = self.lattice.ends, self.lattice.sequences, np.array(rows)
        groups = self._counts[pair]
        picks = self._options[ranges((self._counts.cumsum() - self._counts)[pair], groups)]
        picks += np.fromiter(chain.from_iterable(expansions), np.intp, len(picks))
        starts = np.append(-1, ends)[picks] + 1
        sizes = ends[picks] - starts
        nodes = ranges(starts, sizes)
        pick_of = np.arange(len(picks)).repeat(sizes) + sum(map(len, self._picks))
        self._picks.append(picks)

        optional = self.edges.optional
        if len(edges.optional):
            optional = optional if len(optional) else np.full(len(sequences.values), REQUIRED, np.int16)
            hyps = sequences.sides()[1][pair]
            optional[np.append(nodes, ranges(hyps.starts, hyps.lengths))[edges.optional != REQUIRED]] = 0

        offsets = np.append(0, sizes.cumsum())[groups.cumsum() - groups][edges.pair]
        first, last = offsets + edges.i, offsets + edges.end_i - 1
        base = sequences.starts[pair[edges.pair]]
        columns = pair[edges.pair], nodes[first] - base, edges.j, nodes[last] + 1 - base, edges.end_j
        more = Edges.of("", *np.array(columns, np.int32))
        self._keep(
            replace(self.edges + more, optional=optional),
            np.append(self.lengths, (last + 1 - first).astype(np.int32)),
            np.hstack((self._crossings, np.array((pick_of[first], pick_of[last]), np.int32))),
        )

    def _keep(self, edges: Edges, lengths: Indices, crossings: Indices) -> None:
        """Keep one of the edges that several expansions share."""
        keys = lengths, edges.end_j, edges.j, edges.end_i, edges.i, edges.pair
        order = np.lexsort(keys)
        kept = np.sort(order[np.any([first_of_each(key[order]) for key in keys], axis=0)])
        self.edges, self.lengths, self._crossings = edges[kept], lengths[kept], crossings[:, kept]

    def crossed(self, taken: Indices) -> Indices:
        """The alternatives that some edges go through the ends of. Later indices are those of fragments."""
        first, stop = self._crossings[:, taken[taken < len(self.edges)]]
        return np.concatenate(self._picks)[ranges(first, stop - first)]
