"""References with alternatives, from files to the total: our command against NIST's sclite."""

import json
import random
import re
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.corpora import corpus
from tests.benchmarks.peers import basic_ar
from tests.benchmarks.timing import Times, command_line, seconds

SCLITE = ["sctk", "sclite", "-s", "-F", "-D", "-e", "utf-8", "-o", "rsum", "stdout", "-i", "spu_id"]
SHAPES = {"48,000 utterances with alternatives": (48_000, 17), "An hour as one pair, with alternatives": (1, 8_000)}


def with_alternatives(references, seed=0):
    """About one word in eight gets another spelling, may be two words, or may be left out."""
    rng = random.Random(seed)

    def written(word):
        if rng.random() >= 1 / 8:
            return word
        return "{ " + word + " / " + rng.choice([word + "ه", word + "ه", f"و {word}", "@"]) + " }"

    return [" ".join(map(written, text.split())) for text in references]


def write_trn(folder, references, hypotheses):
    """Write `ref.trn`, with alternatives, and `hyp.trn`. The texts lose the punctuation that sclite reads as syntax."""
    refs, hyps = ([basic_ar(text) for text in side] for side in (references, hypotheses))
    paths = Path(folder, "ref.trn"), Path(folder, "hyp.trn")
    for path, texts in zip(paths, (with_alternatives(refs), hyps), strict=True):
        path.write_text("".join(f"{text} (s{row // 500}-{row})\n" for row, text in enumerate(texts)), "utf-8")
    return paths


def our_counts(ref, hyp):
    """N, S, D and I by our command, and its run."""
    done = command_line("score", "--ref", ref, "--hyp", hyp, "--policy", "sclite", "--format", "json", "--summary")
    counts = json.loads(done.output)["policies"][0]["words"]
    return [counts[name] for name in ("reference_units", "substitutions", "deletions", "insertions")], done


def sclites_counts(ref, hyp):
    done = subprocess.run([*SCLITE, "-r", ref, "trn", "-h", hyp, "trn"], capture_output=True, text=True, check=True)
    _, units, _, *edits = map(int, re.findall(r"\d+", re.search(r"\| +Sum .*", done.stdout)[0])[:6])
    return [units, *edits]


def race(pairs, words):
    """The times of both commands, which must give the same counts, and the peak megabytes of ours."""
    with tempfile.TemporaryDirectory() as folder:
        files = write_trn(folder, *corpus("Arabic", pairs, 1, words))
        counts, done = our_counts(*files)
        took, expected = seconds(sclites_counts, files)
    assert counts == expected
    return Times(done.seconds, took), done.megabytes
