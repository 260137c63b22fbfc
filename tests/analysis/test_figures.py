"""Every result draws its own figures, with the policy's id, and leaves matplotlib as it was."""

import re
import shutil
import sys

import pytest

import arabicwer
from arabicwer.cli import main
from tests.conftest import ROOT, run
from tests.readers.test_unforeseen import HYPS, REFS

pytestmark = [pytest.mark.extras, pytest.mark.filterwarnings("error")]
GROUPS = ["أخبار", "$x^$ <b>"] * 6
SYSTEMS = {"_first": HYPS, "نظام": [text[:-1] for text in REFS]}


def texts(figure):
    from matplotlib.text import Text

    figure.draw_without_rendering()
    return " ".join(text.get_text().replace("\n", " ") for text in figure.findobj(Text))


def test_a_sweep_shows_its_rates_and_intervals():
    report = arabicwer.sweep(REFS, HYPS, ["raw", "lenient"], bootstrap=100)
    (axes,) = report.plot().axes
    drawn = [pytest.approx(list(line.get_xdata())) for line in axes.lines]
    assert [100 * result.words.rate for result in report] in drawn
    assert [100 * end for end in report.main.wer_interval] in drawn


def test_the_stacked_causes_of_each_system_add_up_to_its_raw_wer():
    (axes,) = arabicwer.explain(REFS, SYSTEMS).plot().axes
    for row, hypotheses in enumerate(SYSTEMS.values()):
        assert sum(bars[row].get_width() for bars in axes.containers) == pytest.approx(
            100 * arabicwer.wer(REFS, hypotheses, "raw")
        )


FIGURES = {
    "systems by sets": (lambda: arabicwer.compare(REFS, SYSTEMS, groups=GROUPS).plot(), "$x^$ <b>"),
    "systems": (lambda: arabicwer.compare(REFS, SYSTEMS).plot(), "_first"),
    "causes": (lambda: arabicwer.explain(REFS, HYPS).plot(), "One letter"),
    "causes by group": (lambda: arabicwer.explain(REFS, HYPS, groups=GROUPS).plot(), "أخبار"),
    "letters": (lambda: arabicwer.explain(REFS, HYPS).plot("letters"), "ت"),
    "no letters": (lambda: arabicwer.explain(REFS, REFS).plot("letters"), "letter"),
    "no causes": (lambda: arabicwer.explain(REFS, REFS).plot(), "Points"),
    "no words": (lambda: arabicwer.sweep("", "نعم").plot(), "raw"),
    "rules": (lambda: arabicwer.ablate("نعم، أحمد", "نعم احمد").plot(), "punctuation"),
    "terms": (lambda: arabicwer.key_terms(REFS, HYPS, ["تونس"]).plot(), "تونس"),
    "a policy for each set": (
        lambda: arabicwer.compare(REFS, SYSTEMS, groups=GROUPS, group_policy={"أخبار": "raw"}).plot(),
        "(raw)",
    ),
}


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_names_its_policy_and_changes_no_setting(name):
    import matplotlib

    before, (draw, label) = matplotlib.rcParams.copy(), FIGURES[name]
    shown = texts(draw())
    assert label in shown and "arabicwer-1/" in shown and "test set" in shown
    assert dict.__eq__(matplotlib.rcParams, before)


@pytest.mark.parametrize(("extension", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_the_command_writes_a_figure(tmp_path, extension, start):
    path = tmp_path / f"a.{extension}"
    assert main(["explain", "docs/examples/sample.tsv", "--figure", "letters", "-o", str(path)]) == 0
    assert path.read_bytes().startswith(start)


def test_without_matplotlib_it_says_what_to_install(tmp_path):
    code = "import sys; sys.modules['matplotlib'] = None; from arabicwer.cli import run; run()"
    done = run(sys.executable, "-c", code, "score", "docs/examples/sample.tsv", "-o", tmp_path / "a.png", status=2)
    assert 'pip install "matplotlib>=3.11"' in done.stderr and not list(tmp_path.iterdir())


def test_the_guides_figures(tmp_path, monkeypatch):
    guide = (ROOT / "docs/guide.md").read_text("utf-8")
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    for command in re.findall(r"(?m)^(?:\$ )?arabicwer (.* -o .*)", guide):
        assert main(command.split()) == 0
    assert len(list(tmp_path.glob("*.pdf"))) == 2
