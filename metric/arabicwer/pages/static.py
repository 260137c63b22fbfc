"""Build the in-browser page: this package, its dependencies and Pyodide, all served from one origin."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from importlib import metadata
from pathlib import Path

from arabicwer.distribution import copy, copy_package, empty_folder
from arabicwer.errors import ArabicwerError
from arabicwer.pages import site
from arabicwer.pages.wording import WEB

_PYODIDE = "pyodide@314.0.8"
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_NUMPY = ("numpy==2.6.0", "--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
_INSTALLED = ("charset_normalizer", "et_xmlfile", "jinja2", "markupsafe", "openpyxl", "pyunormalize", "rapidfuzz")
"""Each is pure Python, or falls back on it when its compiled modules are missing."""
_COMPILED = (".so", ".pyd", ".dll", ".dylib", ".pyc")


def build(folder: Path) -> None:
    """Write the site into a folder, which any static host can then serve.

    Raises:
        ArabicwerError: The folder is not empty, or npm or pip could not fetch Pyodide or its NumPy.
    """
    empty_folder(folder)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _run(shutil.which("npm") or "npm", "pack", _PYODIDE, "--silent", cwd=scratch)
        _run(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:", *_NUMPY, cwd=scratch)
        unpack_pyodide(next(scratch.glob("*.tgz")), folder / "pyodide")
        copy(next(scratch.glob("*.whl")), folder / "numpy.zip")
        _collect_packages(scratch / "packages")
        shutil.make_archive(str(folder / "packages"), "zip", scratch / "packages")
    copy(WEB / "worker.js", folder / "worker.js")
    (folder / "index.html").write_text(site.page("browser"), encoding="utf-8", newline="\n")


def _run(*command: str, cwd: Path) -> None:
    try:
        subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise ArabicwerError(f"Building the page needs {command[0]}, which is not installed.") from None
    except subprocess.CalledProcessError as error:
        raise ArabicwerError(f"`{' '.join(command)}` failed: {error.stderr.strip()[-400:]}.") from None


def unpack_pyodide(package: Path, folder: Path) -> None:
    """Only the content of the wanted files is taken, so the archive decides no path, link or mode."""
    folder.mkdir()
    with tarfile.open(package) as archive:
        for name in PYODIDE_FILES:
            content = archive.extractfile(f"package/{name}")
            if content is None:
                raise ArabicwerError(f"{name} is not a file in {_PYODIDE}.")
            (folder / name).write_bytes(content.read())


def _collect_packages(folder: Path) -> None:
    copy_package(folder)
    for name in _INSTALLED:
        for file in metadata.files(name) or ():
            own = file.parts[0] == name or file.name.upper().startswith(("LICEN", "METADATA"))
            if own and file.suffix not in _COMPILED:
                copy(Path(str(file.locate())), folder / file)
