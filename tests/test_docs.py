"""The examples in the docs run, print what the docs show, and link only to what exists."""

import re
import shlex
import shutil

import pytest

import arabicwer
from arabicwer.cli import main
from tests.conftest import ROOT

PAGES = [
    ROOT / "README.md",
    *(p for folder in ("docs", "policies", "metric", "fixtures") for p in (ROOT / folder).rglob("*.md")),
]
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?^```(.*)\n((?s:.*?))^```$", re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


@each_page
def test_examples(page, tmp_path, monkeypatch, capsys):
    """A block after "`name`:" is saved under that name. The Python blocks of a page share their variables.

    In a command's output, a line of `...` stands for lines that are left out.
    """
    for folder in ("docs/examples", "fixtures"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    names = {}
    for file, kind, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file and kind in ("json", "tsv"):
            (tmp_path / file).write_text(text, encoding="utf-8")
        if kind == "python":
            exec(compile(text, str(page), "exec"), names)
        for command, expected in re.findall(r"^\$ arabicwer (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
            capsys.readouterr()
            assert main(shlex.split(command)) == (1 if expected.startswith("FAILED") else 0)
            printed, shown = capsys.readouterr().out, re.split(r"(?m)^\.\.\.\n", expected)
            assert re.fullmatch(r"(?:.*\n)+".join(map(re.escape, shown)), printed), printed


def test_the_readmes_first_command(capsys, monkeypatch):
    (_, _, command), (_, _, table) = BLOCK.findall(PAGES[0].read_text(encoding="utf-8"))[:2]
    monkeypatch.chdir(ROOT)
    assert main(shlex.split(command.partition("&& arabicwer ")[2])) == 0
    assert capsys.readouterr().out.startswith(table)


@each_page
def test_links(page):
    for target in re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"]+)', page.read_text(encoding="utf-8")):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings], target


def test_the_version_is_stated_alike():
    assert f"version: {arabicwer.__version__}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"## {arabicwer.__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
