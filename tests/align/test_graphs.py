"""Edges and optional words: the graph aligners take the path that the full matrix gives."""

import itertools
import random

import numpy as np
import pytest

from arabicwer.align.edges import REQUIRED, Edges
from arabicwer.align.graph.aligner import GraphAligner
from arabicwer.align.graph.model import Graphs
from arabicwer.align.path import Rules, runs
from arabicwer.sequences import Sequences
from tests.reference import alignment as reference

TIE_BREAKS = list(itertools.permutations(["insertion", "deletion", "substitution"]))


def random_case(rng, sizes, optional):
    said, heard = ([rng.randint(1, 5) for _ in range(rng.choice(sizes))] for _ in range(2))
    edges = []
    for _ in range(rng.choice([0, 1, 3, len(said)]) if said and heard else 0):
        i, j = rng.randrange(len(said)), rng.randrange(len(heard))
        edges.append(
            (i, j, min(i + rng.choice([1, 1, 2, 7]), len(said)), min(j + rng.choice([1, 1, 2, 7]), len(heard)))
        )
    return said, heard, edges, *({at for at in range(len(side)) if rng.random() < optional} for side in (said, heard))


def graphs_of(cases):
    texts = [(case[side], case[side + 3]) for side in (0, 1) for case in cases]
    lengths = np.array([len(words) for words, _ in texts])
    values = np.array([word for words, _ in texts for word in words], np.uint32)
    optional = np.array([2 if at in free else REQUIRED for words, free in texts for at in range(len(words))], int)
    rows = [(pair, *edge, at % 2) for pair, case in enumerate(cases) for at, edge in enumerate(case[2])]
    edges = Edges(*np.array(rows, np.int32).reshape(-1, 6).T, optional, ("even", "odd", "filler"))
    return Graphs.linear(Sequences(values, lengths.cumsum() - lengths, lengths), edges)


def assert_aligned(cases, tie_break, costs):
    graphs, rules = graphs_of(cases), Rules("".join(step[0].upper() for step in tie_break), *costs)
    walked = [reference.align(said, heard, tie_break, costs, "strict", *more) for said, heard, *more in cases]
    counts = list(map(reference.counts, walked))
    aligner = GraphAligner(graphs, rules)
    assert list(map(runs, aligner.paths())) == list(map(reference.merge_runs, walked))
    assert list(map(tuple, aligner.counts().T.tolist())) == counts
    assert GraphAligner(graphs, rules).errors().T.tolist() == [[size, sum(edits)] for size, *edits in counts]
    assert aligner.rule_names() == [
        "filler" if kind == "optional" else ("even", "odd")[case[2].index((i, j, end_i, end_j)) % 2]
        for case, steps in zip(cases, walked, strict=True)
        for kind, i, end_i, j, end_j in steps
        if kind in ("optional", "edge")
    ]


@pytest.mark.parametrize("costs", [(1, 1, 1), (2, 2, 2), (4, 3, 3), (1, 3, 2), (14, 7, 7)])
@pytest.mark.parametrize("optional", [0, 0.15])
def test_any_edges_costs_and_ties(graph_route, costs, optional):
    rng = random.Random(str((costs, optional)))
    for tie_break in TIE_BREAKS:
        assert_aligned([random_case(rng, [0, 1, 2, 3, 5, 8, 21], optional) for _ in range(12)], tie_break, costs)


def test_pairs_of_very_different_sizes_as_planned():
    rng = random.Random(0)
    cases = [random_case(rng, sizes, 0.02) for sizes in [[3, 6]] * 300 + [[30, 40]] * 20 + [[460], [2, 900]]]
    rng.shuffle(cases)
    assert_aligned(cases, TIE_BREAKS[0], (1, 1, 1))


def test_a_long_run_of_optional_words_is_crossed_for_nothing(graph_route):
    said, heard = [1, 2, 3] * 10, [1, 2, 3] * 5 + [4] * 60 + [1, 2, 3] * 5
    for case in (said, heard, [], set(), set(range(15, 75))), (heard, said, [], set(range(15, 75)), set()):
        assert GraphAligner(graphs_of([case]), Rules()).counts().T.tolist() == [[30, 0, 0, 0]]
