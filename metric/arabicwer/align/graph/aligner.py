"""Errors, counts or paths for a batch of graphs. Pairs that are plain text go to the plain aligners."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from arabicwer.align.batch import Aligner
from arabicwer.align.graph import single
from arabicwer.align.graph.lanes import Lanes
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
from arabicwer.sequences import Flags, Indices, Sequences, ranges

# Rough costs in nanoseconds. They change the time taken, never the result.
_LANES_NODE, _LANES_COLUMN, _LANES_CELL = 90_000, 1_500, 4
_SINGLE_PAIR, _SINGLE_NODE, _SINGLE_CELL = 120_000, 12_000, 2
_MOST_LANES_CELLS = 8_000_000
_SIZE_CLASSES = [round(8 * 1.29**step) for step in range(20)]
"""From 8 to about 1,000."""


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

    def _plainly(self, task: Callable[[Aligner], np.ndarray], result: np.ndarray) -> np.ndarray:
        """Fill in the columns of the plain pairs. If nearly all are, it is quicker not to pick them out."""
        sequences = self.graphs.sequences
        if len(self.special) < len(self.plain) // 8 and sequences.lengths.max() <= _SIZE_CLASSES[-1]:
            result[..., self.plain] = task(Aligner(sequences, self.rules))[..., self.plain]
        elif len(self.plain):
            both = np.append(self.plain, self.plain + len(self.references))
            result[..., self.plain] = task(Aligner(sequences[both], self.rules))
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
                errors[1, pairs] = Lanes(self.graphs, self.rules, pairs).costs() // self.rules.deletion
            else:
                needs_walk[pairs] = True
                walks += self._walk(pairs, in_lanes)
        if walks:
            walked = self.special[needs_walk[self.special]]
            counts = self._steps(_joined(walks)).counts()[:, walked]
            errors[:, walked] = counts[0], counts[1:].sum(axis=0)
        return self._plainly(Aligner.errors, errors)

    def counts(self) -> Indices:
        """Four rows: N, S, D and I."""
        return self._plainly(Aligner.counts, self._steps(self.walks).counts())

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
            return [Lanes(self.graphs, self.rules, pairs).walks()]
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
        said, heard = self._words_of(taken) - 1, edges.end_j[taken] - edges.j[taken] - 1
        repeats[crossing] += said + heard
        letters, after = letters.repeat(repeats), repeats.cumsum()[crossing]
        letters[ranges(after - heard - said, said)] = ord(JOINED_REFERENCE)
        letters[ranges(after - heard, heard)] = ord(JOINED_HYPOTHESIS)
        return Steps(letters, walks.pair.repeat(repeats), len(self.references))

    def _words_of(self, taken: Indices) -> Indices:
        """How many reference words each of these edges has."""
        edges, branches, bypassed = self.graphs.edges[taken], self.graphs.branches, self.graphs.bypassed
        if not branches:
            return edges.end_i - edges.i
        after = self.references.starts[edges.pair] + edges.end_i
        return branches.bypassed(after, edges.end_i - edges.i + 1) - (0 if bypassed is None else bypassed[taken])

    def _groups(self) -> Iterator[tuple[Indices, bool]]:
        """Share the pairs out: yield those that go together, and whether in lanes or one by one.

        Pairs are sorted into classes by size, and dynamic programming cuts the classes into the cheapest runs.
        """
        heights, widths = self.references.lengths[self.special] + 1, self.hypotheses.lengths[self.special] + 1
        order = np.maximum(heights, widths).argsort()
        pairs, heights, widths = self.special[order], heights[order], widths[order]
        *bounds, _ = cuts = sorted({0, *np.maximum(heights, widths).searchsorted(_SIZE_CLASSES).tolist(), len(pairs)})
        if not bounds:
            return
        tallest, widest = (np.maximum.reduceat(sizes, bounds).tolist() for sizes in (heights, widths))
        alone = np.add.reduceat(_SINGLE_PAIR + heights * (_SINGLE_NODE + widths * float(_SINGLE_CELL)), bounds).tolist()
        best: list[tuple[float, list[tuple[int, int, int]]]] = [(0, [])]
        """For the first k classes, the least cost and its runs: first pair, stop, and lanes at a time (0 if none)."""
        for last, (first_pair, stop) in enumerate(pairwise(cuts)):
            plans = [(best[last][0] + alone[last], [*best[last][1], (first_pair, stop, 0)])]
            for first in range(last + 1):
                height, width, count = max(tallest[first : last + 1]), max(widest[first : last + 1]), stop - cuts[first]
                if lanes := _MOST_LANES_CELLS // (height * width):
                    fixed = (_LANES_NODE + self.rules.sclite * width * _LANES_COLUMN) * -(-count // lanes)
                    cost = best[first][0] + height * (fixed + count * width * _LANES_CELL)
                    plans.append((cost, [*best[first][1], (cuts[first], stop, lanes)]))
            best.append(min(plans))
        for first, stop, lanes in best[-1][1]:
            for group in np.array_split(pairs[first:stop], -(-(stop - first) // lanes) if lanes else 1):
                yield group, bool(lanes)


def path_array(aligner: Aligner) -> np.ndarray:
    """The paths of plain pairs, in an array that can be indexed as their counts can."""
    return np.array(aligner.paths(), object)


def _joined(walks: list[Walks]) -> Walks:
    """The steps of all, in the order of the pairs."""
    none = Walks(np.zeros(0, np.intp), np.zeros(0, np.uint8), np.zeros(0, np.intp))
    pair, letters, items = map(np.concatenate, zip(none, *walks, strict=True))
    order = pair.astype(np.min_scalar_type(pair.max(initial=0))).argsort(kind="stable")
    return Walks(pair[order], letters[order], items[order])
