"""The tables of times: how each interface grows with its input, and the memory of the largest jobs."""

import pickle
import tempfile
from functools import cache
from pathlib import Path

from tests.benchmarks import commands, interfaces
from tests.benchmarks.corpora import corpus
from tests.benchmarks.timing import command_line, duration, header, python, rounds, row, seconds

SIZES = (1, 500, 10_000, 100_000)
_COLUMNS = [f"{size:,} pair{'s' * (size > 1)}" for size in SIZES]


@cache
def _texts(pairs):
    return corpus("Arabic", pairs, 1)


def _growth(times):
    """The time of the most pairs over that of a tenth as many."""
    return f"{times[-1] / times[-2]:.1f}×" if times[-1] else ""


def library(only):
    """The time of each function."""

    def measure(prepare, texts):
        work = prepare(*pickle.loads(pickle.dumps(texts)))
        return work and rounds(lambda: seconds(work)[:1])[0]

    header("In Python", *_COLUMNS, "Growth")
    for name, prepare in interfaces.WORK.items():
        if only in name:
            prepare(*corpus("Arabic", 100, 0))()
            times = [measure(prepare, _texts(size)) for size in SIZES]
            row(name, *(duration(time) if time else "" for time in times), _growth(times))


def _command(prepare, texts):
    with tempfile.TemporaryDirectory() as folder:
        arguments = prepare(Path(folder), *texts)
        return arguments and rounds(lambda: command_line(*arguments)[:2])


def shell(only):
    """The time and the peak memory of each command, and the time to start."""
    header("On the command line", *_COLUMNS[1:], "Growth")
    for name, prepare in commands.WORK.items():
        if only in name:
            runs = [_command(prepare, _texts(size)) for size in SIZES[1:]]
            cells = (f"{duration(run[0])}, {run[1]:.0f} MB" if run else "" for run in runs)
            row(name, *cells, _growth([run and run[0] for run in runs]))

    header("Start", "Time", "Against `import numpy`")
    starts = {
        f"`{code}`": rounds(lambda code=code: python(code)[:1])[0] for code in ("import numpy", "import arabicwer")
    }
    starts["`arabicwer score`, ten pairs"] = _command(commands.WORK["`score`"], _texts(10))[0]
    for name, time in starts.items():
        row(name, duration(time), f"{time / starts['`import numpy`']:.1f}×")


def memory(only):
    """The largest jobs. In Python, the memory is what the call adds to that of its input."""
    header("Job", "Time", "Memory")
    references, hypotheses = _texts(SIZES[-1])
    million = [[f"{text} {copy}" for copy in range(10) for text in side] for side in (references, hypotheses)]
    calls = {
        "`score`, 1,000,000 pairs": ("arabicwer.score(*texts)", million),
        "Word and character S/D/I, one pair of 30,000 words": (
            "[arabicwer.score(*texts, unit=unit) for unit in ('word', 'char')]",
            corpus("Arabic", 1, 0, 30_000),
        ),
    }
    for name, (code, texts) in calls.items():
        if only in name:
            lines = "\n".join(texts[0] + texts[1]).encode()
            side = f"[next(sys.stdin.buffer).decode() for _ in range({len(texts[0])})]"
            load = f"import arabicwer\ntexts = {side}, {side}\n"
            whole, alone = python(load + code, stdin=lines), python(load, stdin=lines)
            row(name, duration(whole.seconds - alone.seconds), f"{whole.megabytes - alone.megabytes:.0f} MB")
    for name in ("`score`", "`score -p lenient`, two files in different orders"):
        if only in (job := f"`arabicwer {name[1:]}, 1,000,000 pairs"):
            time, megabytes = _command(commands.WORK[name], million)
            row(job, duration(time), f"{megabytes:.0f} MB")
