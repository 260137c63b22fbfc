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


def table(folder, said, heard, name="pairs.tsv"):
    rows = (f"u{row}\t{texts[0]}\t{texts[1]}" for row, texts in enumerate(zip(said, heard, strict=True)))
    return write(folder / name, ["id\treference\thypothesis", *rows])


def report(extension, command="score"):
    return lambda folder, *texts: [command, table(folder, *texts), "--out", folder / f"out.{extension}"]


def shuffled(folder, said, heard):
    rows = random.Random(0).sample(range(len(said)), len(said))
    ref = write(folder / "ref.txt", (f"utt_{row} {text}" for row, text in enumerate(said)))
    hyp = write(folder / "hyp.txt", (f"utt_{row} {heard[row]}" for row in rows))
    return ["score", "--ref", ref, "--hyp", hyp, "--policy", "lenient"]


def manifest(folder, said, heard):
    rows = (
        {"audio_filepath": f"{row}.wav", "text": texts[0], "pred_text": texts[1], "speaker": f"s{row // 20}"}
        for row, texts in enumerate(zip(said, heard, strict=True))
    )
    return ["score", write(folder / "manifest.jsonl.gz", map(json.dumps, rows)), "--policy", "lenient"]


def folders(folder, said, heard):
    if len(said) > MAX_FILES:
        return None
    for side, texts in (("ref", said), ("hyp", heard)):
        (folder / side).mkdir()
        for row, text in enumerate(texts):
            write(folder / side / f"clip{row}.txt", [text])
    return ["score", "--ref", folder / "ref", "--hyp", folder / "hyp", "--policy", "lenient"]


def alternatives(folder, *texts):
    ref, hyp = sclite.write_trn(folder, *texts)
    return ["score", "--ref", ref, "--hyp", hyp]


def timed(folder, said, heard):
    """Recordings of a hundred segments, each ten seconds long."""
    segments, words = [], []
    for row, (reference, hypothesis) in enumerate(zip(said, heard, strict=True)):
        recording, start = f"rec{row // 100:05} 1", row % 100 * 10
        segments.append(f"{recording} s{row // 20} {start} {start + 10} {basic_ar(reference)}")
        words += [f"{recording} {start + at / 5:.2f} 0.1 {word}" for at, word in enumerate(hypothesis.split())]
    ref, hyp = write(folder / "ref.stm", segments), write(folder / "hyp.ctm", words)
    return ["score", "--ref", ref, "--hyp", hyp, "--policy", "sclite"]


def systems(folder, said, heard):
    columns = {"first": heard, "second": said, "third": [text[:-5] for text in heard]}
    rows = (
        f"u{row}\t{name}\td{row % 5}\t{said[row]}\t{text}"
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
