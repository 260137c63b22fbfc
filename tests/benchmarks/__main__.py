"""Print the tables of docs/speed.md. All three take about a quarter of an hour."""

import argparse

from tests.benchmarks import interfaces, races
from tests.benchmarks.corpora import KINDS
from tests.benchmarks.timing import duration, header, row, run


def targets(only):
    header("Work", "Peer", "Peer's time", "Ours", "Ratio", "Target")
    for work, peer, target, race, shape in races.TARGETS:
        if only in work:
            ours, theirs = run(race, *shape)
            missed = " (missed)" * (theirs / ours < target)
            row(work, peer, duration(theirs), duration(ours), f"**{theirs / ours:.1f}×**", f"{target}×{missed}")


def texts(only):
    """WER, WER with S/D/I and CER, on each kind of text."""
    header("Text", "One pair a call", "500 pairs", "100,000 pairs")
    batch, single = (races.WER, races.COUNTS, races.CER), (races.ONE_WER, races.ONE_COUNTS, races.ONE_CER)
    for kind in filter(lambda kind: only in kind, KINDS):
        shapes = (single, 300, 5), (batch, 500, 7), (batch, 100_000, 1)
        times = [[run(race, kind, pairs, rounds=rounds) for race in three] for three, pairs, rounds in shapes]
        row(kind, *(" / ".join(f"{theirs / ours:.1f}" for ours, theirs in cell) for cell in times))


TABLES = {"targets": targets, "texts": texts, "interfaces": lambda _: interfaces.report()}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--table", action="append", choices=TABLES, help="repeatable; by default all")
parser.add_argument("--only", default="", help="only the rows whose name holds this")
arguments = parser.parse_args()
for table in arguments.table or TABLES:
    TABLES[table](arguments.only)
