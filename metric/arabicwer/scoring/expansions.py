"""Choose among alternatives under a policy that reads across words.

Such a policy may make one number of `{ 20 / 30 } five`, or join `{ a / b } c` to match `ac`, so the pieces between the
signs cannot be taken one at a time. Its steps and rules know only plain text, so they are shown plain expansions of
the reference: enough of them to hold every combination of neighbouring alternatives.

1. Where an expansion normalises to anything but its parts in a row, those parts are merged into one group.
2. The edges that are found in the expansions are laid into the graph, and the graph is aligned as any other.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, pairwise, product
from math import prod

import numpy as np
from rapidfuzz.distance import Levenshtein

from arabicwer import limits
from arabicwer.align.edges import REQUIRED, Edges
from arabicwer.align.graph.lattice import Lattice
from arabicwer.align.graph.model import CHOSEN
from arabicwer.align.path import EDGE, Unit
from arabicwer.align.syntax import Items, Kind, Place
from arabicwer.errors import LimitError
from arabicwer.policy import Policy
from arabicwer.scoring.marked import Marked, spelled
from arabicwer.scoring.normalizing import has_edges, policy_edges
from arabicwer.sequences import Indices, first_of_each, ranges
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.steps import Step
from arabicwer.wording import Message

MOST_WAYS = 4_096
"""The ways to read one group of alternatives, with any that it has been merged with."""
COMBINATIONS, LONG_COMBINATIONS = 64, 8
"""How many combinations of neighbouring alternatives are shown to the policy, and how many in a long reference."""
LONG_GROUPS = 200
"""A long reference has more groups, counting each run of plain words as one."""
_FAR_WORDS = 12
"""Groups with this many plain words between them are not neighbours."""

Group = list[str]
"""The alternatives of one stretch of a reference, with nested ones written out. Plain words are a group of one."""
Expansion = list[int]
"""The alternative that is taken from each group."""


def reads_across_words(policy: Policy) -> bool:
    """Whether what a policy makes of a reference word can depend on the words around it."""
    return has_edges(policy) or _normalizes_across_words(policy)


def _normalizes_across_words(policy: Policy) -> bool:
    steps = [step for _, step in policy.steps("reference")]
    return any(not isinstance(step, Step) or step.crosses_spaces or step.image(" ") != " " for step in steps)


class Expansions:
    """Some references as rows of groups, and their hypotheses. `place` names a reference, and then a hypothesis."""

    def __init__(self, references: list[str], hypotheses: list[str], policy: Policy, unit: Unit, place: Place) -> None:
        items = Items.read(references, [], place, sclite=policy.alignment.sclite)
        self.hypotheses, self.policy, self.unit, self.place = hypotheses, policy, unit, place
        self.references = [self._groups(iter(signs), row) for row, signs in enumerate(items.by_reference())]
        unsettled = list(range(len(self.references)))
        while unsettled and (unit == "char" or _normalizes_across_words(policy)):
            unsettled = self._merge(unsettled)

    def _groups(self, items: Iterator[tuple[int, str]], row: int) -> list[Group]:
        """The groups up to the end of the reference, or of the alternative that is being read."""
        groups: list[Group] = []
        self._last_sign = Kind.CLOSE
        for kind, written in items:
            if kind == Kind.WORDS:
                groups.append([written])
            elif kind == Kind.OPEN:
                group: Group = []
                while not group or self._last_sign == Kind.BAR:
                    group += self._product(self._groups(items, row), row)
                    self._check(len(group), row)
                groups.append(list(dict.fromkeys(group)))
            elif kind != Kind.NOTHING:
                self._last_sign = Kind(kind)
                break
        return groups

    def _product(self, groups: list[Group], row: int) -> Group:
        self._check(prod(map(len, groups)), row)
        return list(dict.fromkeys(map(_joined, product(*groups))))

    def _check(self, ways: int, row: int) -> None:
        if ways > MOST_WAYS:
            raise LimitError(Message("syntax.ways", limit=MOST_WAYS), self.place(row), Message("syntax.ways.remedy"))

    def _marked(self, texts: list[str], rows: list[int], heard: list[int]) -> Marked:
        """Normalise texts that come from the references `rows`, and then the hypotheses `heard`."""
        owners = [*rows, *(len(self.references) + row for row in heard)]

        def place(text: int) -> Message | str:
            return self.place(owners[text])

        hypotheses = list(map(self.hypotheses.__getitem__, heard))
        items = Items.read(texts, hypotheses, place, sclite=self.policy.alignment.sclite)
        return Marked.of(items, self.policy, Alphabet(), place)

    def _spelled(self, texts: list[str], rows: list[int]) -> list[str]:
        words = self._marked(texts, rows, []).words()
        return spelled(words, self.policy) if self.unit == "char" else [text and text + " " for text in words.texts()]

    def _expansions(self, rows: list[int]) -> Iterator[tuple[list[int], list[Expansion], list[str]]]:
        """Batches of the expansions of some references: the row of each, its choices, and its text."""
        batch: list[tuple[int, Expansion, str]] = []
        size = 0
        for row in rows:
            groups = self.references[row]
            for expansion in covering(groups):
                batch.append((row, expansion, text := _joined(map(list.__getitem__, groups, expansion))))
                size += len(text) + len(self.hypotheses[row]) + 1
                if size > limits.CHUNK_CHARACTERS // 2:
                    yield tuple(map(list, zip(*batch, strict=True)))  # type: ignore[misc]
                    batch, size = [], 0
        if batch:
            yield tuple(map(list, zip(*batch, strict=True)))  # type: ignore[misc]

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
            self.references[row] = [self._product(groups[start:stop], row) for start, stop in pairwise(cuts)]
        return list(bridges)

    def choose(self) -> list[str]:
        """The expansion of each reference that suits its hypothesis best."""
        groups = list(chain.from_iterable(self.references))
        options, sizes = list(chain.from_iterable(groups)), np.array(list(map(len, groups)), np.intp)
        counts = np.array(list(map(len, self.references)), np.intp)
        rows = np.arange(len(counts)).repeat(counts).repeat(sizes)
        marked = self._marked(options, rows.tolist(), list(range(len(counts))))
        marked = replace(marked, items=marked.items.grouped(sizes, counts))
        taken = np.zeros(len(options), bool)
        if self.unit == "char":
            aligner = marked.character_aligner(lattice := marked.character_lattice(spelled(marked.pieces, self.policy)))
        else:
            lattice = marked.word_lattice()
            found = _Found(lattice, sizes.cumsum() - sizes, counts)
            for batch, expansions, texts in self._expansions(list(range(len(counts))) * has_edges(self.policy)):
                plain = self._marked(texts, batch, batch)
                found.add(policy_edges(self.policy, plain.words(), plain.items.written(marks=False)), batch, expansions)
            aligner = marked.word_aligner(lattice, found.edges, found.lengths)
            taken[found.crossed(aligner.taken(EDGE))] = True
        taken[lattice.ends.searchsorted(aligner.taken(CHOSEN))] = True
        chosen = iter(map(options.__getitem__, taken.nonzero()[0].tolist()))
        return [_joined(next(chosen) for _ in reference) for reference in self.references]


def _joined(parts: Iterator[str] | tuple[str, ...]) -> str:
    return " ".join(filter(None, parts))


def covering(groups: list[Group]) -> Iterator[Expansion]:
    """Expansions that between them hold every combination of each run of neighbouring groups.

    The groups take their choices from the digits of one counter, in turn, so any run of as many groups as the counter
    has digits goes through all its combinations. It has as many digits as the limit on combinations allows.

    >>> list(covering([["a", "b"], ["c"], ["d", ""]]))
    [[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1]]
    """
    ranks, rank = {}, 0
    for at, group in enumerate(groups):
        if len(group) > 1:
            ranks[at], rank = rank, rank + 1
        elif group[0].count(" ") >= _FAR_WORDS - 1:
            rank = 0
    most = COMBINATIONS if len(groups) <= LONG_GROUPS else LONG_COMBINATIONS
    for digits in range(max(min(len(ranks), most.bit_length() - 1), 1), 0, -1):
        bases = [1] * digits
        for at, rank in ranks.items():
            bases[rank % digits] = max(bases[rank % digits], len(groups[at]))
        if prod(bases) <= most:
            break
    sources = [(ranks.get(at, 0) % digits, len(group)) for at, group in enumerate(groups)]
    for counter in product(*map(range, bases)):
        yield [counter[digit] % size for digit, size in sources]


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


class _Found:
    """The edges and the optional words of expansions, as edges and optional nodes of their graphs.

    Args:
        lattice: References whose every word is in one of their groups, none of which is nested.
        options: The number of the first alternative of each group, counted through all the references.
        counts: How many groups each reference has.
    """

    def __init__(self, lattice: Lattice, options: Indices, counts: Indices) -> None:
        self.lattice, self._options, self._counts = lattice, options, counts
        self.edges = Edges.none()
        self.lengths: Indices = np.zeros(0, np.intp)
        """How many reference words each edge has."""
        self._picks: list[Indices] = [np.zeros(0, np.intp)]
        """The alternatives of all the expansions, end to end."""
        self._crossings: Indices = np.zeros((2, 0), np.intp)
        """For each edge, the range of the picks whose ends it crosses."""

    def add(self, edges: Edges, rows: list[int], expansions: list[Expansion]) -> None:
        """Take in what was found in some expansions of the references `rows`."""
        ends, sequences, pair = self.lattice.ends, self.lattice.sequences, np.array(rows)
        groups = self._counts[pair]
        picks = self._options[ranges((self._counts.cumsum() - self._counts)[pair], groups)]
        picks += np.fromiter(chain.from_iterable(expansions), np.intp, len(picks))
        starts = np.append(-1, ends)[picks] + 1
        nodes = ranges(starts, sizes := ends[picks] - starts)
        pick_of = np.arange(len(picks)).repeat(sizes) + sum(map(len, self._picks))
        self._picks.append(picks)

        optional = self.edges.optional
        if len(edges.optional):
            optional = optional if len(optional) else np.full(len(sequences.values), REQUIRED, np.int16)
            heard = sequences.sides()[1][pair]
            optional[np.append(nodes, ranges(heard.starts, heard.lengths))[edges.optional != REQUIRED]] = 0

        offsets = np.append(0, sizes.cumsum())[groups.cumsum() - groups][edges.pair]
        first, last = offsets + edges.i, offsets + edges.end_i - 1
        base = sequences.starts[pair[edges.pair]]
        more = Edges.of("", pair[edges.pair], nodes[first] - base, edges.j, nodes[last] + 1 - base, edges.end_j)
        self._keep(
            replace(self.edges + more, optional=optional),
            np.append(self.lengths, last + 1 - first),
            np.hstack((self._crossings, [pick_of[first], pick_of[last]])),
        )

    def _keep(self, edges: Edges, lengths: Indices, crossings: Indices) -> None:
        """Keep one of the edges that several expansions share."""
        keys = np.array([lengths, edges.end_j, edges.j, edges.end_i, edges.i, edges.pair])
        order = np.lexsort(keys)
        kept = np.sort(order[np.any([first_of_each(key) for key in keys[:, order]], axis=0)])
        self.edges, self.lengths, self._crossings = edges[kept], lengths[kept], crossings[:, kept]

    def crossed(self, taken: Indices) -> Indices:
        """The alternatives that some edges go through the ends of. Later indices are those of fragments."""
        first, stop = self._crossings[:, taken[taken < len(self.edges)]]
        return np.concatenate(self._picks)[ranges(first, stop - first)]
