"""Time ours against a peer on fresh strings, and check that both get the same number."""

import gc
import math
import os
import pickle
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).parents[2]
CPU_TIME = "ARABICWER_BENCHMARK_CPU"
"""If this variable is set, the clock is processor time, which means more than wall time on a busy machine."""
MAX_ROUNDS, ENOUGH_SECONDS = 15, 0.6

_PEAK = """
import atexit, sys
atexit.register(lambda: print(next(s for s in open("/proc/self/status") if "VmHWM" in s).split()[1], file=sys.stderr))
"""


@dataclass
class Race:
    ours: Callable
    peer: Callable
    check: Callable | None = None
    """Ours again, under the peer's own rules, where the timed call does more than the peer."""
    once: bool = False
    """Whether to time one round only, because our side remembers words and would find a second round easier."""


class Times(NamedTuple):
    ours: float
    peer: float

    @property
    def ratio(self):
        return self.peer / self.ours


class Finished(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def clock():
    if CPU_TIME not in os.environ:
        return time.perf_counter()
    import resource

    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def seconds(function, texts=()):
    """The time and the result of one call. The strings are copied first, as some libraries cache on them."""
    fresh = pickle.loads(pickle.dumps(texts))
    gc.freeze()  # or one side would pay for a collection of all that the benchmark holds
    try:
        start = clock()
        result = function(*fresh)
        return clock() - start, result
    finally:
        gc.unfreeze()


def rounds(measure):
    """Measure repeatedly, until that has taken long enough, and give the median of each figure."""
    start, figures = clock(), []
    while not figures or (len(figures) < MAX_ROUNDS and clock() - start < ENOUGH_SECONDS):
        figures.append(measure())
    return list(map(statistics.median, zip(*figures, strict=True)))


def agreed(race, texts, ours, theirs):
    """Fail unless both sides get the same number. `ours` and `theirs` are the results of the timed calls."""
    ours = race.check(*texts) if race.check else ours
    assert all(map(math.isclose, np.ravel(ours), np.ravel(theirs))), (ours, theirs)


def run(race, texts):
    """The median times of both sides, once each has loaded what it needs on a few other words."""
    for function in (race.ours, race.peer):
        function(*([" ".join(text.split()[:20])[::-1] + " ب" for text in side[:100]] for side in texts))
    results = []

    def both():
        times, results[:] = zip(seconds(race.ours, texts), seconds(race.peer, texts), strict=True)
        return times

    times = Times(*(both() if race.once else rounds(both)))
    agreed(race, texts, *results)
    return times


def python(code, *arguments, stdin=b""):
    """Run code in a new interpreter."""
    command = [sys.executable, "-c", _PEAK + code, *map(str, arguments)]
    took, done = seconds(lambda: subprocess.run(command, input=stdin, capture_output=True, cwd=ROOT, check=False))
    assert not done.returncode, done.stderr.decode()
    return Finished(took, int(done.stderr.split()[-1]) / 1024, done.stdout.decode())


def command_line(*arguments):
    return python("from arabicwer.cli import run; run()", *arguments)


def duration(value):
    scale, unit = next(pair for pair in ((1, "s"), (1e3, "ms"), (1e6, "µs")) if value * pair[0] >= 1 or pair[1] == "µs")
    return f"{value * scale:.3g} {unit}"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))
