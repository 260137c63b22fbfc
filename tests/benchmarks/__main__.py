"""Print the tables of docs/speed.md as Markdown."""

import argparse
import os
from pathlib import Path

from tests.benchmarks import real, tables, timing

MAIN = ["rates", "features", "targets", "kinds"]

parser = argparse.ArgumentParser(
    "python -m tests.benchmarks",
    description=__doc__,
    epilog=real.__doc__,
    formatter_class=argparse.RawTextHelpFormatter,
)
parser.add_argument("folder", nargs="?", type=Path, help="real pairs, for the tables `rates` and `features`")
parser.add_argument(
    "--table", action="append", choices=[*MAIN, "interfaces"], help="repeatable; by default all but the last"
)
parser.add_argument("--only", default="", help="only the rows whose name holds this")
parser.add_argument("--cpu", action="store_true", help="count processor time, not wall time: for a busy machine")
arguments = parser.parse_args()
if arguments.cpu:
    os.environ[timing.CPU_TIME] = "1"

sets = real.sets(arguments.folder) if arguments.folder else {}
sets = {name: texts for name, texts in sets.items() if arguments.only in name}
for table in arguments.table or MAIN:
    if table == "interfaces":
        from tests.benchmarks import interfaces

        interfaces.report(arguments.only)
    elif table in ("targets", "kinds"):
        getattr(tables, table)(arguments.only)
    elif sets:
        getattr(tables, table)(sets)
    elif arguments.table:
        parser.error(f"the table {table} needs a folder with a set of real pairs")
