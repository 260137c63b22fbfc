"""Copy the package into a folder that is to be published."""

import shutil
from pathlib import Path

from arabicwer.errors import ArabicwerError
from arabicwer.resources import bundled

_JUNK = shutil.ignore_patterns("__pycache__", "*.pyc", ".*", "bundled")


def empty_folder(folder: Path) -> Path:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ArabicwerError(f"{folder}: is not empty; name a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, ignore=_JUNK, dirs_exist_ok=True)
    else:
        shutil.copyfile(source, target)


def copy_package(folder: Path) -> None:
    """Lay it out as a wheel does, with what scoring and the pages need."""
    copy(Path(__file__).parent, folder / "arabicwer")
    for path in ("policies", "metric/metric.py", "LICENSE", "NOTICE"):
        copy(bundled(path), folder / "arabicwer/bundled" / path)
