"""Where a command's results and progress go."""

import errno
import os
import shutil
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from arabicwer.errors import ArabicwerError
from arabicwer.policy.loading import load_policy
from arabicwer.render.safe import visible
from arabicwer.resources import real_path
from arabicwer.scoring.counting import Progress

_INPUTS = ("file", "tsv", "ref", "hyp", "reference", "hypothesis", "metadata", "terms", "check")
"""The arguments that may name a file or folder to read. `normalize --input` is not one, as it may work in place."""
_POLICIES = ("policy", "diff_policy", "name")


def protect_inputs(arguments: Namespace) -> None:
    """Before any command: refuse an `--out` that would replace one of its inputs, or a file in an input folder."""
    out = getattr(arguments, "out", None) or ""
    if out == "-" or not os.path.isfile(out):  # noqa: PTH113
        return
    at_risk = [out, *Path(out).resolve().parents]
    of_policies = (file for name in _given(arguments, _POLICIES) for file in load_policy(name).files)
    for source in (*_given(arguments, _INPUTS), *map(str, of_policies)):
        if os.path.exists(source) and any(map(Path(source).samefile, at_risk)):  # noqa: PTH110
            raise ArabicwerError("It is an input, so the output cannot take its place.", out, "Name another file.")


def _given(arguments: Namespace, names: Iterable[str]) -> Iterator[str]:
    for value in filter(None, (getattr(arguments, name, None) for name in names)):
        yield from value if isinstance(value, list) else [value]


@contextmanager
def opened(path: str | None) -> Iterator[TextIO]:
    """Standard output, or a file that takes the place of the old one only once it is complete."""
    if path in (None, "-", "/dev/stdout"):
        if sys.stdout is None:
            raise BrokenPipeError
        yield sys.stdout
        sys.stdout.flush()
        return
    try:
        with _unwinding_on_termination(), _replacing(Path(path or "")) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ArabicwerError(f"It cannot be written: {error.strerror}.", path or "") from None


@contextmanager
def _unwinding_on_termination() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into an exit that runs clean-up code, unless the caller handles or ignores them."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if is_main and hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    in_place = path.exists() and not path.is_file()  # a device or a pipe
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    target = path if in_place else real_path(path)
    draft = target if in_place else target.with_name(f".arabicwer-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            if not in_place:
                os.fsync(file.fileno())
        if not in_place:
            draft.replace(target)
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


def write(path: str | None, parts: Iterable[str]) -> None:
    with opened(path) as file:
        file.writelines(parts)


def note(message: str) -> None:
    print(f"arabicwer: {visible(message)}", file=sys.stderr)


@contextmanager
def progress(label: str, total: int | None = None, unit: str = " pairs") -> Iterator[Progress | None]:
    """A bar on a terminal, which appears only if the work takes over a second."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit=unit, unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update
