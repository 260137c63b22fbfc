"""The command line. Exit status: 0, 1 if conformance fails, 2 for a usage, policy, input or output error."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from arabicwer.cli import analyse, conformance, diff, normalize, options, output, policies, publish
from arabicwer.errors import ArabicwerError
from arabicwer.render.safe import visible
from arabicwer.version import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(visible(message))


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="arabicwer", description="WER and CER for Arabic and Urdu, under named, hashed policies.")
    top.add_argument("--version", action="version", version=f"arabicwer {__version__}")
    commands = top.add_subparsers(metavar="COMMAND", required=True)
    for module in (analyse, diff, normalize, policies, conformance, publish):
        module.register(commands.add_parser)
    return top


def run() -> NoReturn:
    """The program's entry point. What was imported lives to the end, so the collector need never visit it."""
    gc.freeze()
    status = main()
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = parser().parse_args(argv)
    try:
        with output.protecting_inputs(arguments):
            return int(arguments.run(arguments) or 0)
    except BrokenPipeError:
        _discard_output()
        return 0
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except ArabicwerError as error:
        return _fail(error.worded(options.VOICE))
    except MemoryError:
        return _fail("out of memory; score the input in parts")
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
