"""The commands that are timed. Each writes its files into a folder, and gives its arguments."""

import gzip
import json
import random

from tests.benchmarks import sclite
from tests.benchmarks.peers import basic_ar

MAX_FILES = 10_000


def write(path, lines):
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def table(folder, references, hypotheses, name="pairs.tsv"):
    rows = (f"u{row}\t{texts[0]}\t{texts[1]}" for row, texts in enumerate(zip(references, hypotheses, strict=True)))
    return write(folder / name, ["id\treference\thypothesis", *rows])


def report(extension, command="score"):
    return lambda folder, *texts: [command, table(folder, *texts), "--out", folder / f"out.{extension}"]


def shuffled(folder, references, hypotheses):
    rows = random.Random(0).sample(range(len(references)), len(references))
    ref = write(folder / "ref.txt", (f"utt_{row} {text}" for row, text in enumerate(references)))
    hyp = write(folder / "hyp.txt", (f"utt_{row} {hypotheses[row]}" for row in rows))
    return ["score", "--ref", ref, "--hyp", hyp, "--policy", "lenient"]


def manifest(folder, references, hypotheses):
    rows = (
        {"audio_filepath": f"{row}.wav", "text": texts[0], "pred_text": texts[1], "speaker": f"s{row // 20}"}
        for row, texts in enumerate(zip(references, hypotheses, strict=True))
    )
    return ["score", write(folder / "manifest.jsonl.gz", map(json.dumps, rows)), "--policy", "lenient"]


def folders(folder, references, hypotheses):
    if len(references) > MAX_FILES:
        return None
    for side, texts in (("ref", references), ("hyp", hypotheses)):
        (folder / side).mkdir()
        for row, text in enumerate(texts):
            write(folder / side / f"clip{row}.txt", [text])
    return ["score", "--ref", folder / "ref", "--hyp", folder / "hyp", "--policy", "lenient"]


def alternatives(folder, *texts):
    ref, hyp = sclite.write_trn(folder, *texts)
    return ["score", "--ref", ref, "--hyp", hyp]


def timed(folder, references, hypotheses):
    """Recordings of a hundred segments, each ten seconds long."""
    segments, words = [], []
    for row, (reference, hypothesis) in enumerate(zip(references, hypotheses, strict=True)):
        recording, start = f"rec{row // 100:05} 1", row % 100 * 10
        segments.append(f"{recording} s{row // 20} {start} {start + 10} {basic_ar(reference)}")
        words += [f"{recording} {start + at / 5:.2f} 0.1 {word}" for at, word in enumerate(hypothesis.split())]
    ref, hyp = write(folder / "ref.stm", segments), write(folder / "hyp.ctm", words)
    return ["score", "--ref", ref, "--hyp", hyp, "--policy", "sclite"]


def systems(folder, references, hypotheses):
    columns = {"first": hypotheses, "second": references, "third": [text[:-5] for text in hypotheses]}
    rows = (
        f"u{row}\t{name}\td{row % 5}\t{references[row]}\t{text}"
        for name, column in columns.items()
        for row, text in enumerate(column)
    )
    path = write(folder / "long.tsv", ["id\tsystem\tdialect\treference\thypothesis", *rows])
    return ["compare", path, "--system-column", "system", "--group-by", "dialect", "--format", "latex"]


WORK = {
    "`score`": report("txt"),
    "`score` to CSV": report("csv"),
    "`score` to JSON": report("json"),
    "`score` to HTML": report("html"),
    "`score`, alternatives": alternatives,
    "`score -p lenient`, two files in different orders": shuffled,
    "`score -p lenient`, gzipped JSON Lines": manifest,
    "`score -p lenient`, two folders": folders,
    "`score -p sclite`, STM and CTM": timed,
    "`explain`": report("txt", "explain"),
    "`compare`, three systems in five groups": systems,
}
