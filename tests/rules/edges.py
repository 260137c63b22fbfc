"""Helpers for the tests of one rule: its edges from the package and from the plain reference, and sample tables."""

from copy import copy
from functools import cache
from pathlib import Path

import arabicwer
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.engine.normalizer import Normalizer
from arabicwer.text.engine.table import Batch
from tests.reference.sides import Side


def samples(name):
    lines = (Path(__file__).parent / "samples" / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("# ")][1:]


def is_forgiven(references, hypotheses, policy):
    return [rate == 0 for rate in arabicwer.score(list(references), list(hypotheses), policy=policy).pair_rates]


def disagreements(references, hypotheses, policy, kind, reference):
    """The pairs where a type of rule and its plain reference give other edges, and how many edges were due."""
    policy = arabicwer.load_policy(policy)
    equivalences = copy(policy.equivalences)
    equivalences.rules = [rule for rule in equivalences.rules if isinstance(rule, kind)]
    written = [*references, *hypotheses]
    found = equivalences.find(Normalizer([]).encode(Batch(arabicwer.normalize(written, policy)), Alphabet()), written)
    edges = [set() for _ in references]
    for pair, *edge in zip(*(column.tolist() for column in found.columns[:5]), strict=True):
        edges[pair].add(tuple(edge))

    @cache
    def normalize(text):
        return arabicwer.normalize(text, policy).split()

    sides = [Side(text, text, normalize) for text in written]
    expected = [reference(ref, hyp) for ref, hyp in zip(sides, sides[len(references) :], strict=False)]
    rows = [
        row
        for row, (ref, hyp) in enumerate(zip(references, hypotheses, strict=True))
        if normalize(ref) != normalize(hyp)
    ]
    wrong = [
        (references[row], hypotheses[row], edges[row] ^ expected[row]) for row in rows if edges[row] != expected[row]
    ]
    return wrong, sum(map(len, expected))
