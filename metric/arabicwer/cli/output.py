"""Where a command's results and progress go."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from arabicwer.errors import ArabicwerError
from arabicwer.render.safe import visible
from arabicwer.scoring.counting import Progress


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
        with _replacing(Path(path or "")) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ArabicwerError(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    in_place = path.exists() and not path.is_file()  # a device or a pipe
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    target = path if in_place else path.resolve()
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
