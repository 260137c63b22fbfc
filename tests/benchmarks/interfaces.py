"""The time of each interface and feature at several sizes, and the memory of the largest jobs."""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import datasets
import numpy as np
import transformers

import arabicwer
from arabicwer.pages import calculator, form
from tests.benchmarks import races
from tests.benchmarks.corpora import corpus
from tests.benchmarks.timing import duration, header, row, seconds

SIZES = (1, 500, 100_000, 1_000_000)
PEAK = """
import atexit, sys
atexit.register(lambda: print(next(s for s in open("/proc/self/status") if "VmHWM" in s).split()[1], file=sys.stderr))
"""


def process(code, *arguments):
    """The seconds and the peak megabytes of a new interpreter."""
    command = [sys.executable, "-c", f"{PEAK}{code}", *map(str, arguments)]
    time, done = seconds(lambda: subprocess.run(command, check=True, capture_output=True), ())
    return time, int(done.stderr.split()[-1]) / 1024


def command_line(path, *flags):
    return process("from arabicwer.cli import run; run()", "score", path, *flags)


def trainer_hook(references, hypotheses):
    """A CTC model's output: two frames for each character."""
    path = Path(tempfile.mkdtemp()) / "vocab.json"
    letters = sorted({"|", "<unk>", "<pad>", *"".join(references[:2000]).replace(" ", "")})
    path.write_text(json.dumps({letter: at for at, letter in enumerate(letters)}))
    tokenizer = transformers.Wav2Vec2CTCTokenizer(path)
    ids = tokenizer.get_vocab() | {" ": letters.index("|")}
    labels, heard = np.full((2, len(references), max(map(len, references + hypotheses))), -100, np.int16)
    for array, texts in ((labels, references), (heard, hypotheses)):
        for cells, text in zip(array, texts, strict=True):
            cells[: len(text)] = [ids.get(char, ids["<unk>"]) for char in text]
    frames = np.stack((heard, np.where(heard < 0, heard, tokenizer.pad_token_id)), axis=-1).reshape(len(heard), -1)
    hook = arabicwer.make_compute_metrics(tokenizer)
    return seconds(lambda: hook((frames, labels)), ())[0]


def dataset_map(references, hypotheses):
    dataset = datasets.Dataset.from_dict({"text": references, "heard": hypotheses})
    return seconds(lambda: dataset.map(arabicwer.make_map_function("text", "heard"), batched=True), ())[0]


def timed(function):
    return lambda *texts: seconds(function, texts)[0]


def typical(measure, texts):
    return statistics.median(measure(*texts) for _ in range(5 if len(texts[0]) < 1000 else 1))


def page(references, hypotheses):
    assert "aw-cards" in calculator.score(
        {"references": "\n".join(references), "hypotheses": "\n".join(hypotheses)}, "en"
    )


def report():
    datasets.disable_progress_bars()
    texts = {size: corpus("arabic", size, size) for size in SIZES}
    header("Interface", *(f"{size:,} pair{'s' * (size > 1)}" for size in SIZES))
    for name, most, measure in [
        ("`wer`", SIZES[-1], timed(arabicwer.wer)),
        ("`score`", SIZES[-1], timed(arabicwer.score)),
        ("`metric.compute`", SIZES[-1], timed(lambda *pair: races.compute(*pair, None))),
        ("`datasets.map`", SIZES[-1], dataset_map),
        ("Trainer hook, CTC, with decoding", SIZES[-2], trainer_hook),
        ("`sweep`", SIZES[-1], timed(arabicwer.sweep)),
        ("`sweep`, 1,000 resamples", SIZES[-2], timed(lambda *pair: arabicwer.sweep(*pair, bootstrap=1000))),
        ("`ablate`", SIZES[-1], timed(arabicwer.ablate)),
        ("`explain`", SIZES[-2], timed(arabicwer.explain)),
        ("`compare`, two systems", SIZES[-2], timed(lambda said, heard: arabicwer.compare(said, [heard, said]))),
        ("The calculator's answer", form.PAIRS, timed(page)),
    ]:
        measure(*corpus("arabic", 100, 0))
        row(name, *(duration(typical(measure, texts[size])) if size <= most else "" for size in SIZES))

    with tempfile.TemporaryDirectory() as folder:
        paths = {size: Path(folder, f"{size}.tsv") for size in SIZES}
        for size, path in paths.items():
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter="\t").writerows(zip(range(size), *texts[size], strict=True))
        for kind, most in (("text", SIZES[-1]), ("csv", SIZES[-2]), ("json", SIZES[-2]), ("html", SIZES[-2])):
            runs = [command_line(paths[size], "--out", Path(folder, f"out.{kind}")) for size in SIZES if size <= most]
            cells = [f"{duration(time)}, {peak:.0f} MB" for time, peak in runs]
            row(f"`arabicwer score` to {kind}", *cells, *[""] * (len(SIZES) - len(cells)))
        small, numpy = (
            min(run()[0] for _ in range(9)) for run in (lambda: command_line(paths[1]), lambda: process("import numpy"))
        )
    print(f"\nA small file takes {small / numpy:.1f} times as long as `import numpy` ({duration(numpy)}).")

    header("Job", "Memory beyond the input")
    for name, make, call in [
        (
            "`score`, 1,000,000 pairs",
            "[text for seed in range(100) for text in corpus('arabic', 10_000, seed)[k]]",
            "score(*texts)",
        ),
        (
            "Word and character S/D/I, one pair of 30,000 words",
            "corpus('arabic', 1, 0, 30_000)[k]",
            "sweep(*texts, 'lenient')",
        ),
    ]:
        script = f"import arabicwer\nfrom tests.benchmarks.corpora import corpus\ntexts = [{make} for k in (0, 1)]\n"
        row(name, f"{process(f'{script}arabicwer.{call}')[1] - process(script)[1]:.0f} MB")
