"""Time ours against a peer on fresh text, and check that both get the same number."""

import math
import pickle
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tests.benchmarks.corpora import corpus


@dataclass
class Race:
    ours: Callable
    peer: Callable
    check: Callable | None = None
    """Ours again, under the peer's own rules, where the timed call does more than the peer."""


def seconds(function, texts):
    """The strings are copied first: some libraries leave a cached encoding on them."""
    fresh = pickle.loads(pickle.dumps(texts))
    start = time.perf_counter()
    result = function(*fresh)
    return time.perf_counter() - start, result


def one_by_one(function):
    return lambda references, hypotheses: list(map(function, references, hypotheses))


def run(race, kind, pairs, words=20, rounds=3):
    """The median times of ours and of the peer."""
    for function in (race.ours, race.peer):
        function(*corpus(kind, min(pairs, 200), 0, min(words, 20)))
    times = []
    for seed in range(1, 1 + rounds):
        texts = corpus(kind, pairs, seed, words)
        (ours, result), (theirs, expected) = seconds(race.ours, texts), seconds(race.peer, texts)
        result = race.check(*texts) if race.check else result
        assert all(map(math.isclose, np.ravel(result), np.ravel(expected))), (kind, result, expected)
        times.append((ours, theirs))
    return tuple(map(statistics.median, zip(*times, strict=True)))


def duration(value):
    scale, unit = next(pair for pair in ((1, "s"), (1e3, "ms"), (1e6, "µs")) if value * pair[0] >= 1 or pair[1] == "µs")
    return f"{value * scale:.3g} {unit}"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))
