"""The command line. Exit status: 0; 1 if a gate, `verify` or conformance fails; 2 for any error of the user's."""

import argparse
import ctypes
import gc
import importlib
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from arabicwer.errors import ArabicwerError
from arabicwer.render.safe import visible
from arabicwer.version import __version__

_MODULES = {
    "analyse": ("score", "compare", "explain", "ablate"),
    "verify": ("verify",),
    "diff": ("diff",),
    "normalize": ("normalize", "normalise"),
    "policies": ("policies",),
    "conformance": ("conformance",),
    "publish": ("build-page", "publish"),
}
"""The commands that each module of this package registers."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
"""The parameters of glibc's mallopt(3)."""
_ALLOCATIONS_PER_COLLECTION = 200_000
"""Importing and scoring make many lists and tuples, and hardly any cycles."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(visible(message))


def parser(command: str = "") -> argparse.ArgumentParser:
    """The parser of every command or, which is quicker to make, of one and those beside it."""
    top = _Parser(prog="arabicwer", description="WER and CER for Arabic and Urdu, under named, hashed policies.")
    top.add_argument("--version", action="version", version=f"arabicwer {__version__}")
    commands = top.add_subparsers(metavar="COMMAND", required=True)
    for module in [name for name, own in _MODULES.items() if command in own] or _MODULES:
        importlib.import_module(f"{__name__}.{module}").register(commands.add_parser)
    return top


def run() -> NoReturn:
    """The program's entry point."""
    _tune_process()
    status = main()
    gc.freeze()  # the collector need not run at exit
    sys.exit(status)


def _tune_process() -> None:
    """Make the settings that hold for a whole process. The command owns its process, and the library does not."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    warnings.filterwarnings("ignore", module="openpyxl")  # it warns of parts of a file that we do not read
    if sys.platform != "linux":
        return
    libc = ctypes.CDLL(None)
    if hasattr(libc, "mallopt"):
        libc.mallopt(_M_ARENA_MAX, 1)  # each thread can reuse what another has freed
        libc.mallopt(_M_MMAP_THRESHOLD, 4 << 20)  # only larger blocks go back to the system as soon as they are freed
        libc.mallopt(_M_TRIM_THRESHOLD, 60 << 20)  # so much stays for the next batch, which spares it page faults


def main(argv: Sequence[str] | None = None) -> int:
    from arabicwer.cli import options, output  # only now, so that `run` has tuned the process before NumPy loads

    for stream in (sys.stdout, sys.stderr):
        reconfigure = getattr(stream, "reconfigure", None)
        if reconfigure:
            reconfigure(encoding="utf-8", errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else argv
    arguments = parser(*argv[:1]).parse_args(argv)
    try:
        output.protect_inputs(arguments)
        return int(arguments.run(arguments) or 0)
    except BrokenPipeError:
        _discard_output()
        return 0
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except ArabicwerError as error:
        return _fail(error.worded(options.VOICE))
    except MemoryError:
        return _fail("Memory ran out. Score the input in parts.")
    except OSError as error:
        _discard_output()
        return _fail(f"{error.filename or 'standard output'}: {error.strerror}")


def _fail(message: str) -> int:
    print(f"arabicwer: error: {visible(message)}", file=sys.stderr)
    return 2


def _discard_output() -> None:
    """What is still buffered would fail again, noisily, when the interpreter exits."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
