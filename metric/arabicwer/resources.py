"""Where the repository's data folders are, in a wheel and in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]


def bundled(path: str) -> Path:
    """Return a file or folder that ships with the package, given its path from the repository's root."""
    return _ROOT / path
