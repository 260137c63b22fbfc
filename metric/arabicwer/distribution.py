"""Copy the package into a folder that is to be published."""

import json
import shutil
import tomllib
from pathlib import Path
from typing import Any

from arabicwer.errors import ArabicwerError
from arabicwer.resources import bundled
from arabicwer.version import __version__

_JUNK = shutil.ignore_patterns("__pycache__", "*.pyc", ".*", "bundled")


def empty_folder(folder: Path) -> Path:
    """Make a folder, or check that it is empty, so that nothing of the user's is overwritten or published."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ArabicwerError("It is not empty.", str(folder), "Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def copy(source: Path, target: Path) -> None:
    """Copy a file, or a folder without its caches and hidden files."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, ignore=_JUNK, dirs_exist_ok=True)
    else:
        shutil.copyfile(source, target)


def copy_package(folder: Path) -> None:
    """Lay the package out as a wheel does, with what scoring and the pages need."""
    copy(Path(__file__).parent, folder / "arabicwer")
    for path in ("policies", "metric/metric.py", "LICENSE", "NOTICE"):
        copy(bundled(path), folder / "arabicwer/bundled" / path)


def requirements() -> list[str]:
    """What the package needs at run time."""
    return _settings()["project"]["dependencies"]


def copy_project(folder: Path) -> None:
    """Make a folder that both `import arabicwer` and `pip install` accept as it is."""
    settings = _settings()
    copy_package(folder)
    included = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    start_up = {source: target for source, target in included.items() if not target.startswith("arabicwer/")}
    for source, target in included.items():
        copy(bundled(source), folder / (source if source in start_up else target))
    project = {name: value for name, value in settings["project"].items() if name != "dynamic"}
    tables = {
        "build-system": settings["build-system"],
        "project": project | {"version": __version__},
        "tool.hatch.build.targets.wheel": {"packages": ["arabicwer"], "force-include": start_up},
    }
    (folder / "pyproject.toml").write_text("".join(_toml(*table) for table in tables.items()), encoding="utf-8")


def _settings() -> dict[str, Any]:
    return tomllib.loads(bundled("pyproject.toml").read_text(encoding="utf-8"))


def _toml(name: str, table: dict[str, Any]) -> str:
    """A table of strings, lists of strings and such tables. JSON writes the first two as TOML does."""
    values = (f"{json.dumps(key)} = {json.dumps(value)}\n" for key, value in table.items() if type(value) is not dict)
    inner = (_toml(f"{name}.{key}", value) for key, value in table.items() if type(value) is dict)
    return "".join([f"[{name}]\n", *values, "\n", *inner])
