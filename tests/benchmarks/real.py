"""Real pairs, from a folder that the caller names. None of them is part of the project.

Each `NAME.tsv` with the columns `reference` and `hypothesis` is a set, as is each subfolder that holds such files.
So is a subfolder with a `ref.txt`, whose hypotheses are the other `.txt` files with as many lines, and one with the
Kaldi files of github.com/qcri/multiRefWER.
"""

import csv
import random
from pathlib import Path

FEWEST_PAIRS = 500


def sets(folder):
    """Each set's references and hypotheses by its name, and a shuffled mixture of them all."""
    found = {path.stem: rows for path in sorted(Path(folder).iterdir()) if len(rows := _pairs(path)) >= FEWEST_PAIRS}
    if not found:
        raise SystemExit(f"{folder} has no set of {FEWEST_PAIRS} pairs or more.\n\n{__doc__}")
    if len(found) > 1:
        rows = [row for rows in found.values() for row in rows]
        found["mixture"] = random.Random(0).sample(rows, len(rows))
    return {name: tuple(map(list, zip(*rows, strict=True))) for name, rows in found.items()}


def _pairs(path):
    if not path.is_dir():
        return _table(path) if path.suffix == ".tsv" else []
    return [row for table in sorted(path.glob("*.tsv")) for row in _table(table)] + _parallel(path) + _mgb3(path)


def _lines(path):
    return path.read_text("utf-8").removesuffix("\n").split("\n")


def _table(path):
    rows = csv.DictReader(_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)
    if not {"reference", "hypothesis"} <= set(rows.fieldnames or ()):
        return []
    return [(row["reference"], row["hypothesis"]) for row in rows]


def _parallel(folder):
    if not (folder / "ref.txt").exists():
        return []
    references = _lines(folder / "ref.txt")
    systems = [_lines(path) for path in sorted(folder.glob("*.txt")) if path.name != "ref.txt"]
    return [row for lines in systems if len(lines) == len(references) for row in zip(references, lines, strict=True)]


def _mgb3(folder):
    """The first transcriber against the recogniser, in Arabic script."""
    from arabicwer.readers.buckwalter import to_arabic

    files = [path for pattern in ("text_noverlap.*", "hyp_*") for path in sorted(folder.glob(pattern))[:1]]
    if len(files) < 2:
        return []
    references, hypotheses = (dict(line.partition(" ")[::2] for line in _lines(path)) for path in files)
    return [(to_arabic(text), to_arabic(hypotheses[name])) for name, text in references.items() if name in hypotheses]
