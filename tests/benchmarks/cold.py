"""What a user waits for: a new process, from two files to a printed result, against a script of their own."""

import subprocess
import sys
from pathlib import Path

from tests.benchmarks import peers
from tests.benchmarks.timing import Times, seconds

ROUNDS = 5
_READ = "refs, hyps = (open(name, encoding='utf-8').read().splitlines() for name in ('refs.txt', 'hyps.txt'))\n"
_NORMALISE = f"""
import re
steps = [(re.compile(pattern).sub, new) for pattern, new in {peers.BASIC_AR_PATTERNS!r}]
for substitute, new in steps:
    refs, hyps = [substitute(new, text) for text in refs], [substitute(new, text) for text in hyps]
refs, hyps = ([text.replace("ى", "ي").replace("ة", "ه") for text in side] for side in (refs, hyps))
"""


def _api(policy=None):
    return ["-c", f"{_READ}import arabicwer\nprint(arabicwer.wer(refs, hyps, {policy!r}))"]


def _command(name):
    return ["-m", "arabicwer", name, "--ref", "refs.txt", "--hyp", "hyps.txt"]


def _script(library, expression):
    return ["-c", f"{_READ}{_NORMALISE}import {library}\nprint({expression})"]


_KALDI = _script(
    "kaldialign",
    "sum(kaldialign.edit_distance(ref.split(), hyp.split(), merge_compounds=True)['total'] "
    "for ref, hyp in zip(refs, hyps))",
)
WORK = {
    "`wer`": (_api(), _script("jiwer", "jiwer.wer(refs, hyps)"), (0.9, 4)),
    "`arabicwer score`": (
        _command("score"),
        _script("jiwer", "jiwer.wer(refs, hyps), jiwer.cer(refs, hyps)"),
        (1.2, 8),
    ),
    "`spoken-ar`": (_api("spoken-ar"), _KALDI, (0.45, 1.5)),
    "`dialect-ar`": (_api("dialect-ar"), _KALDI, (0.35, 1)),
    "`arabicwer explain`": (
        _command("explain"),
        _script("jiwer", "jiwer.visualize_error_counts(jiwer.process_words(refs, hyps), top_k=20)"),
        (0.4, 1.5),
    ),
}
"""Our arguments to Python, the peer's, and the targets for a set of about 2,000 pairs and for ten times as many."""


def write(folder, texts, copies):
    """Each copy of a text starts one word later, so that no pair comes twice."""
    for name, side in zip(("refs.txt", "hyps.txt"), texts, strict=True):
        turned = (words[turn:] + words[:turn] for turn in range(copies) for words in map(str.split, side))
        Path(folder, name).write_text("".join(" ".join(words) + "\n" for words in turned), "utf-8")


def run(folder, arguments):
    """The time and the output of one process."""
    took, done = seconds(
        lambda: subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, check=True)
    )
    return took, done.stdout.decode()


def race(folder, ours, peer):
    """Each side's best time, as the first round also compiles the modules."""
    rounds = [(run(folder, ours)[0], run(folder, peer)[0]) for _ in range(ROUNDS)]
    return Times(*map(min, zip(*rounds, strict=True)))
