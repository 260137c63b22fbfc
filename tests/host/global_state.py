"""A process that calls the API's functions, and prints what each changed of the state that it shares with its host."""

import csv
import decimal
import gc
import importlib
import json
import locale
import logging
import os
import pickle
import random
import signal
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

DEPENDENCIES = ["charset_normalizer", "jinja2", "jsonschema", "pyarrow.parquet", "rapidfuzz"]
"""What importing these changes is not our doing."""
LONG_CELL = "نعم " * 50_000
REFERENCES, HYPOTHESES = ["دفع عشرين ونصف دينارا", "ذَهَبَ الولد"] * 20, ["دفع 20.5 دينارا", "ذَهَب ولد"] * 20


def state():
    return {
        "csv": (csv.field_size_limit(), csv.list_dialects()),
        "warnings": (list(warnings.filters), warnings.showwarning),
        "decimal": repr(decimal.getcontext()),
        "random": (random.getstate(), pickle.dumps(np.random.get_state())),
        "numpy": (np.geterr(), np.get_printoptions()),
        "environment": (dict(os.environ), Path.cwd(), locale.setlocale(locale.LC_ALL)),
        "signals": [signal.getsignal(number) for number in signal.Signals],
        "interpreter": (sys.getrecursionlimit(), sys.getswitchinterval(), sys.get_int_max_str_digits(), list(sys.path)),
        "streams": (sys.stdout, sys.stdout.errors, sys.stderr, sys.excepthook),
        "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), gc.get_stats()[2]["collections"]),
        "logging": (logging.root.level, list(logging.root.handlers)),
        "threads": threading.enumerate(),
    }


def changes(name, function, *arguments, **options):
    before = state()
    function(*arguments, **options)
    return [f"{name}: {part}" for part, value in state().items() if value != before[part]]


def passing_changes(name, function, *arguments):
    """Also what is changed and then put back, which the host's other threads would meet."""

    def watch(*_):
        if csv.field_size_limit() != limit or warnings.filters is not filters:
            found.add(f"{name}: for a moment")

    found, limit, filters = set(), csv.field_size_limit(), warnings.filters
    sys.setprofile(watch)
    lasting = changes(name, function, *arguments)
    sys.setprofile(None)
    return [*found, *lasting]


def write_files(folder):
    rows = {"reference": REFERENCES, "hypothesis": HYPOTHESES}
    pd.DataFrame(rows).to_parquet(folder / "a.parquet")
    book = openpyxl.Workbook()
    for row in (list(rows), *zip(*rows.values(), strict=True)):
        book.active.append(row)
    book.save(folder / "a.xlsx")
    (folder / "a.csv").write_text(f'reference,hypothesis\n"{LONG_CELL}","لا, لا"\n', "utf-8")
    (folder / "recogs.txt").write_text("u1:\tref=['نعم', 'كلا']\nu1:\thyp=['نعم']\n", "utf-8")
    (folder / "words.tsv").write_text(f"variant\tcanonical\tnote\nايوه\tنعم\t{LONG_CELL}\n", "utf-8")
    step = {"rule": "words", "type": "lexicon", "file": "words.tsv"}
    (folder / "mine.json").write_text(
        json.dumps({"spec": "arabicwer-steps-1", "policy_id": "me/mine", "extends": "lenient", "steps": [step]})
    )


def main(folder):
    write_files(folder)
    for name in DEPENDENCIES:
        importlib.import_module(name)
    csv.field_size_limit(5)
    gc.disable()
    found = changes("import", importlib.import_module, "arabicwer")
    import arabicwer

    found += passing_changes("lexicon", arabicwer.load_policy, folder / "mine.json")
    for name in ("a.csv", "a.xlsx", "a.parquet", "recogs.txt"):
        found += passing_changes(name, arabicwer.read_pairs, folder / name)
    for name in ("wer", "cer", "score", "sweep", "explain", "ablate"):
        found += changes(name, getattr(arabicwer, name), REFERENCES, HYPOTHESES, "spoken-ar")
    found += changes("normalize", arabicwer.normalize, REFERENCES, "spoken-1/spoken-ar")
    found += changes("der", arabicwer.der, REFERENCES, HYPOTHESES)
    found += changes("key_terms", arabicwer.key_terms, REFERENCES, HYPOTHESES, ["الولد"])
    found += changes("compare", arabicwer.compare, REFERENCES, [HYPOTHESES, REFERENCES], bootstrap=100)
    large = ["نعم"] * 60_000
    found += changes("to_html", lambda: arabicwer.sweep(large, large, "raw").to_html(pairs=1, analyses=False))
    print(json.dumps(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
