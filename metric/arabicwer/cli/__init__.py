"""The command line. Exit status: 0; 1 if a gate, `verify` or conformance fails; 2 for any error of the user's."""

import argparse
import ctypes
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from arabicwer.cli import analyse, conformance, diff, normalize, options, output, policies, publish, verify
from arabicwer.errors import ArabicwerError
from arabicwer.render.safe import visible
from arabicwer.version import __version__

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
"""The parameters of glibc's mallopt(3)."""
_ALLOCATIONS_PER_COLLECTION = 50_000
"""Scoring makes many lists and tuples, and hardly any cycles."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(visible(message))


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="arabicwer", description="WER and CER for Arabic and Urdu, under named, hashed policies.")
    top.add_argument("--version", action="version", version=f"arabicwer {__version__}")
    commands = top.add_subparsers(metavar="COMMAND", required=True)
    for module in (analyse, verify, diff, normalize, policies, conformance, publish):
        module.register(commands.add_parser)
    return top


def run() -> NoReturn:
    """The program's entry point."""
    _tune_process()
    status = main()
    gc.freeze()  # nor need the collector run over the rest at exit
    sys.exit(status)


def _tune_process() -> None:
    """Make the settings that hold for a whole process. The command owns its process, and the library does not."""
    gc.freeze()  # what was imported lives to the end, so the collector need never visit it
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
    for stream in (sys.stdout, sys.stderr):
        reconfigure = getattr(stream, "reconfigure", None)
        if reconfigure:
            reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = parser().parse_args(argv)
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
