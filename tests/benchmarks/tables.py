"""The tables of ratios. Each cell is the peer's time over ours, so more is faster."""

import shutil
import statistics
import tempfile
from functools import lru_cache

from arabicwer.languages import language_of
from tests.benchmarks import cold, races, sclite
from tests.benchmarks.corpora import KINDS, corpus
from tests.benchmarks.timing import duration, header, row, run

FORGIVING_PAIRS = 3_000
"""The slowest peers get only this many pairs of a real set."""

_corpus = lru_cache(4)(corpus)


def _rated(ratio, target, digits=1):
    return f"{ratio:.{digits}f}×" + " (missed)" * (round(ratio, digits) < target)


def _by_set(sets, columns):
    """A row for each set. A column has a target, and a function from the texts to the times."""
    header("Set", "Pairs", *columns)
    row("Target", "", *(f"{target}×" for target, _ in columns.values()))
    ratios = []
    for name, texts in sets.items():
        ratios.append([measure(texts).ratio for _, measure in columns.values()])
        row(name, f"{len(texts[0]):,}", *map(_rated, ratios[-1], (target for target, _ in columns.values())))
    row("Geometric mean", "", *(f"**{statistics.geometric_mean(each):.1f}×**" for each in zip(*ratios, strict=True)))


def cold_start(sets):
    """New processes, on the first real set and on ten copies of it."""
    name, texts = next(iter(sets.items()))
    header(f"New process, on {name}", "Pairs", "Peer's time", "Ours", "Ratio", "Target")
    with tempfile.TemporaryDirectory() as folder:
        for size, copies in enumerate((1, 10)):
            cold.write(folder, texts, copies)
            for work, (ours, peer, ratios) in cold.WORK.items():
                times, target = cold.race(folder, ours, peer), ratios[size]
                rated = _rated(times.ratio, target, digits=2), f"{target}×"
                row(work, f"{copies * len(texts[0]):,}", duration(times.peer), duration(times.ours), *rated)


def rates(sets):
    """The everyday calls, on each real set. They name no policy, unless the language needs one."""

    def usual(race):
        return lambda texts: run(races.by_default(race) if language_of(texts[0]).assumed else race, texts)

    columns = {
        "WER": (5, usual(races.WER)),
        "With S/D/I": (4, usual(races.COUNTS)),
        "CER": (4, usual(races.CER)),
        "Substitutions": (3, usual(races.CONFUSIONS)),
        "`raw`": (1, lambda texts: run(races.RAW, texts)),
    }
    _by_set(sets, columns)


def features(sets):
    """The printed table, `explain` and the forgiving policies, on each real set."""

    def forgiving(policy):
        return lambda texts: run(races.forgiving(policy), [side[:FORGIVING_PAIRS] for side in texts])

    columns = {
        "Six-policy table": (0.7, lambda texts: run(races.TABLE, texts)),
        "`explain`": (1.5, lambda texts: run(races.EXPLAIN, texts)),
        "`spoken-ar`": (3, forgiving("spoken-ar")),
        "`dialect-ar`": (3, forgiving("dialect-ar")),
    }
    _by_set(sets, columns)


def targets(only):
    """Every piece of work that has a target, on synthetic text."""
    header("Work", "Pairs", "Peer", "Peer's time", "Ours", "Ratio", "Target")

    def show(work, pairs, peer, times, target, note=""):
        ours = duration(times.ours) + note
        row(work, f"{pairs:,}", peer, duration(times.peer), ours, _rated(times.ratio, target), f"{target}×")

    for work, peer, target, race, pairs, kind, words in races.TARGETS:
        if only in work:
            show(work, pairs, peer, run(race, _corpus(kind, pairs, 1, words)), target)
    for work, (pairs, words) in sclite.SHAPES.items():
        if only in work and shutil.which("sctk"):
            times, megabytes = sclite.race(pairs, words)
            show(work, pairs, "sclite", times, 3, f", {megabytes:.0f} MB")


def kinds(only):
    """WER, WER with S/D/I, CER and then WER under `raw`, on each kind of synthetic text."""
    header("Text", "One pair a call", "500 pairs", "10,000 pairs")
    batches = races.WER, races.COUNTS, races.CER, races.RAW
    for kind in KINDS:
        if only in kind:
            cells = (races.ONE_PAIR, 200), (batches, 500), (batches, 10_000)
            ratios = [[run(race, _corpus(kind, pairs, 1)).ratio for race in each] for each, pairs in cells]
            row(kind, *(" / ".join(f"{ratio:.1f}" for ratio in cell) for cell in ratios))
