"""Where files are: the repository's data folders, in a wheel and in a checkout, and the ends of links."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]


def bundled(path: str) -> Path:
    """Return a file or folder that ships with the package, given its path from the repository's root."""
    return _ROOT / path


def real_path(path: str | os.PathLike[str]) -> Path:
    """A path without links. Unlike `Path.resolve`, it leaves a loop of them for opening the file to report."""
    return Path(os.path.realpath(path))
