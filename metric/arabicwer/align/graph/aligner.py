"""Errors, counts or paths for a batch of graphs. Pairs that are plain text go to the plain aligners."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from arabicwer.align.buckets import buckets, size_class
from arabicwer.align.graph import single
from arabicwer.align.graph.lanes import GraphLanes
from arabicwer.align.graph.matrix import Matrix
from arabicwer.align.graph.model import SILENT, Graphs, Walks
from arabicwer.align.path import (
    DELETE,
    EDGE,
    INSERT,
    JOINED_HYPOTHESIS,
    JOINED_REFERENCE,
    PASSED,
    RULED,
    Rules,
    Steps,
    among,
)
from arabicwer.align.plain import PlainAligner, path_array
from arabicwer.sequences import Flags, Indices, Sequences, ranges

MIN_LANES = 6
"""Fewer pairs are quicker to align one by one."""
_MAX_LANE_CELLS = 8_000_000
_SHORT_PAIR_WORDS = 1_000


class GraphAligner:
    """Aligns a batch of graphs, with the least work that makes each answer exact.

    Args:
        graphs: The batch.
        rules: The costs and the tie-break.
        only: The pairs that `walks` and `taken` are wanted for, if not all.
    """

    def __init__(self, graphs: Graphs, rules: Rules, only: Flags | bool = True) -> None:
        self.graphs, self.rules = graphs, rules
        self.references, self.hypotheses = graphs.sequences.sides()
        unusual = ((graphs.gaps != ord(DELETE)) & (graphs.gaps != ord(INSERT))).nonzero()[0]
        special = self._holding(unusual)
        special[graphs.edges.pair] = True
        self.special, self.plain = (special & only).nonzero()[0], (~special).nonzero()[0]
        self._unusual = unusual
        self._walks: Walks | None = None

    def _holding(self, places: Indices) -> Flags:
        """Which pairs hold one of these values, which are in rising order."""
        sequences = self.graphs.sequences
        held = np.zeros(len(sequences), bool)
        held[sequences.starts.searchsorted(places, side="right") - 1] = True
        result: Flags = np.logical_or(*held.reshape(2, -1))
        return result

    def _plainly(self, task: Callable[[PlainAligner], np.ndarray], result: np.ndarray) -> np.ndarray:
        """Fill in the columns of the plain pairs. If nearly all are, it is quicker not to pick them out."""
        sequences = self.graphs.sequences
        if len(self.special) < len(self.plain) // 8 and sequences.lengths.max() <= _SHORT_PAIR_WORDS:
            result[..., self.plain] = task(PlainAligner(sequences, self.rules))[..., self.plain]
        elif len(self.plain):
            both = np.append(self.plain, self.plain + len(self.references))
            result[..., self.plain] = task(PlainAligner(sequences[both], self.rules))
        return result

    def errors(self) -> Indices:
        """Two rows: N, and S + D + I. Where N is fixed and all edits cost the same, no walk back is needed."""
        errors = np.empty((2, len(self.references)), np.int32)
        needs_walk = self._holding(self._unusual[self.graphs.gaps[self._unusual] != ord(PASSED)])
        needs_walk |= not self.rules.equal_costs or self.rules.sclite or bool(self.graphs.branches)
        errors[0, self.special] = self.references.lengths[self.special]
        walks = []
        for pairs, in_lanes in self._groups():
            if in_lanes and not needs_walk[pairs].any():
                errors[1, pairs] = GraphLanes(self.graphs, self.rules, pairs).costs() // self.rules.deletion
            else:
                needs_walk[pairs] = True
                walks += self._walk(pairs, in_lanes)
        if walks:
            walked = self.special[needs_walk[self.special]]
            counts = self._steps(_joined(walks)).counts()[:, walked]
            errors[:, walked] = counts[0], counts[1:].sum(axis=0)
        return self._plainly(PlainAligner.errors, errors)

    def counts(self) -> Indices:
        """Four rows: N, S, D and I."""
        return self._plainly(PlainAligner.counts, self._steps(self.walks).counts())

    def paths(self) -> list[str]:
        """A path for each pair, over the words of the alternatives that were chosen."""
        steps = self._steps(self.walks)
        lengths = np.bincount(steps.pair, minlength=steps.pairs)
        paths = np.array(Sequences(steps.letters, lengths.cumsum() - lengths, lengths).strings(), object)
        result: list[str] = self._plainly(path_array, paths).tolist()
        return result

    def steps(self) -> Steps:
        """The steps of `paths`, but that a pair of plain texts is given as deleted and inserted whole."""
        sizes = np.column_stack((self.references.lengths[self.plain], self.hypotheses.lengths[self.plain]))
        letters = np.tile(np.array([ord(DELETE), ord(INSERT)], np.uint8), len(sizes)).repeat(sizes.ravel())
        whole = Walks(self.plain.repeat(sizes.sum(axis=1)), letters, np.zeros(len(letters), np.intp))
        return self._steps(_joined([self.walks, whole]))

    def rule_names(self) -> list[str]:
        """The rule of each step of the paths that has one."""
        edges, ruled = self.graphs.edges, among(RULED).take(self.walks.letters)
        items, is_edge = self.walks.items[ruled], self.walks.letters[ruled] == ord(EDGE)
        rules = np.empty(len(items), np.intp)
        rules[is_edge], rules[~is_edge] = edges.rule[items[is_edge]], edges.optional[items[~is_edge]]
        return list(map(edges.names.__getitem__, rules.tolist()))

    def taken(self, letter: str) -> Indices:
        """The items of all the steps with one letter: the edges taken, or the ends of the alternatives chosen."""
        return self.walks.items[self.walks.letters == ord(letter)]

    @property
    def walks(self) -> Walks:
        """The steps of the pairs that are not plain text, in the order of the pairs."""
        if self._walks is None:
            self._walks = _joined([walk for group in self._groups() for walk in self._walk(*group)])
        return self._walks

    def _walk(self, pairs: Indices, in_lanes: bool) -> list[Walks]:
        if in_lanes:
            return [GraphLanes(self.graphs, self.rules, pairs).walks()]
        owners = self.graphs.edges.pair
        return [
            single.walks(Matrix(self.graphs, self.rules, pair, (owners == pair).nonzero()[0]))
            for pair in pairs.tolist()
        ]

    def _steps(self, walks: Walks) -> Steps:
        """The steps as paths have them: none that is silent, and a letter for each further word of an edge."""
        letters, edges = walks.letters, self.graphs.edges
        repeats = (~among(SILENT).take(letters)).astype(np.intp)
        crossing = (letters == ord(EDGE)).nonzero()[0]
        taken = walks.items[crossing]
        more_refs, more_hyps = self._words_of(taken) - 1, edges.end_j[taken] - edges.j[taken] - 1
        repeats[crossing] += more_refs + more_hyps
        letters, after = letters.repeat(repeats), repeats.cumsum()[crossing]
        letters[ranges(after - more_hyps - more_refs, more_refs)] = ord(JOINED_REFERENCE)
        letters[ranges(after - more_hyps, more_hyps)] = ord(JOINED_HYPOTHESIS)
        return Steps(letters, walks.pair.repeat(repeats), len(self.references))

    def _words_of(self, taken: Indices) -> Indices:
        """How many reference words each of these edges has."""
        edges, branches, bypassed = self.graphs.edges[taken], self.graphs.branches, self.graphs.bypassed
        if not branches:
            return edges.end_i - edges.i
        after = self.references.starts[edges.pair] + edges.end_i
        return branches.bypassed(after, edges.end_i - edges.i + 1) - (0 if bypassed is None else bypassed[taken])

    def _groups(self) -> Iterator[tuple[Indices, bool]]:
        """Share the pairs out: yield those that go together, and whether in lanes or one by one."""
        heights, widths = self.references.lengths[self.special] + 1, self.hypotheses.lengths[self.special] + 1
        for bucket in buckets(size_class(np.maximum(heights, widths), 12, ratio=1.5)):
            lanes = min(_MAX_LANE_CELLS // (int(heights[bucket].max()) * int(widths[bucket].max())), len(bucket))
            if lanes < MIN_LANES:
                yield self.special[bucket], False
            else:
                for group in np.array_split(self.special[bucket], math.ceil(len(bucket) / lanes)):
                    yield group, True


def _joined(walks: list[Walks]) -> Walks:
    """The steps of all, in the order of the pairs."""
    none = Walks(np.zeros(0, np.intp), np.zeros(0, np.uint8), np.zeros(0, np.intp))
    pair, letters, items = map(np.concatenate, zip(none, *walks, strict=True))
    order = pair.astype(np.min_scalar_type(pair.max(initial=0))).argsort(kind="stable")
    return Walks(pair[order], letters[order], items[order])
