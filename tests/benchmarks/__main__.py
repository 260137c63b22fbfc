"""Print the tables of docs/speed.md as Markdown."""

import argparse
import os
from pathlib import Path

from tests.benchmarks import growth, real, tables, timing

ON_REAL_PAIRS = {"cold": tables.cold_start, "rates": tables.rates, "features": tables.features}
MAIN = {"targets": tables.targets, "kinds": tables.kinds}
FURTHER = {"library": growth.library, "shell": growth.shell, "memory": growth.memory}

parser = argparse.ArgumentParser(
    "python -m tests.benchmarks",
    description=__doc__,
    epilog=real.__doc__,
    formatter_class=argparse.RawDescriptionHelpFormatter,
)
parser.add_argument("folder", nargs="?", type=Path, help="real pairs, for the tables `cold`, `rates` and `features`")
parser.add_argument(
    "--table", action="append", choices=ON_REAL_PAIRS | MAIN | FURTHER, help="repeatable; by default the first five"
)
parser.add_argument("--only", default="", help="only the rows whose name holds this")
parser.add_argument("--cpu", action="store_true", help="count processor time, not wall time: for a busy machine")
arguments = parser.parse_args()
if arguments.cpu:
    os.environ[timing.CPU_TIME] = "1"

sets = real.sets(arguments.folder) if arguments.folder else {}
sets = {name: texts for name, texts in sets.items() if arguments.only in name}
for table in arguments.table or ON_REAL_PAIRS | MAIN:
    if table not in ON_REAL_PAIRS:
        (MAIN | FURTHER)[table](arguments.only)
    elif sets:
        ON_REAL_PAIRS[table](sets)
    elif arguments.table:
        parser.error(f"the table {table} needs a folder with a set of real pairs")
