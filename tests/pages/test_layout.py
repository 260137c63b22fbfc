"""Nothing is lost on paper, and no figure breaks on a phone."""

import shutil
import subprocess

import pytest

import arabicwer
from tests.conftest import needs
from tests.pages.driver import PHONE

GROUPS = [f"programme{number:02}" for number in range(24)]
REFERENCES = [f"ذهب الولد إلى المدرسة {number} " * 150 for number in range(48)]
HYPOTHESES = [text.replace("إلى", "الى").replace("الولد", "ولد", count) for count, text in enumerate(REFERENCES)]


def printed(page, folder):
    """The words on sheets of A4, with a browser's usual margins and without its option for backgrounds."""
    needs(shutil.which("pdftotext"), "pdftotext")
    page.pdf(path=folder / "page.pdf", format="A4", margin=dict.fromkeys(("top", "right", "bottom", "left"), "1cm"))
    return subprocess.run(["pdftotext", folder / "page.pdf", "-"], capture_output=True, check=True).stdout.decode()


@pytest.fixture(scope="module")
def report():
    return arabicwer.sweep(REFERENCES, HYPOTHESES, groups=GROUPS * 2, bootstrap=100)


@pytest.mark.parametrize("language", ["en", "ar"])
def test_a_report_prints_whole(explore, report, tmp_path, language):
    page = explore(report, language=language, pairs=1).page
    text = printed(page, tmp_path)
    assert text.count("36,000") >= len(report.results) and report.policy.sha256 in text
    rates = page.locator(".aw-matrix .aw-rate").all_text_contents()
    assert [name for name in GROUPS if text.count(name) < 2] == []  # in the table, and in the folded notes under it
    assert [rate for rate in set(rates) if text.count(rate) < rates.count(rate)] == []
    assert page.locator("details[open]").count() == 0
    page.emulate_media(media="print")
    assert page.locator(".aw-strong").first.evaluate("bar => getComputedStyle(bar).printColorAdjust") == "exact"


def test_a_comparison_of_many_systems_prints_whole(explore, tmp_path):
    systems = {f"system-with-a-long-name-{count}": ["نعم " * count] * 2 for count in range(1, 13)}
    comparison = arabicwer.compare(["نعم " * 13] * 2, systems, "lenient", groups=["x", "y"])
    page = explore(comparison, pairs=1).page
    text, rates = printed(page, tmp_path), page.locator(".aw-rate").all_text_contents()
    assert [rate for rate in set(rates) if text.count(rate) < rates.count(rate)] == []


def test_the_calculator_prints_its_result(space, tmp_path):
    space["[data-tab=normalise]"].click()
    space["#text"].fill("\n".join(f"The Word{number} came" for number in range(60)))
    space["#normalise"].click()
    space.root.get_by_text("the word59 came", exact=True).wait_for()
    assert "the word59 came" in printed(space.page, tmp_path)


def test_no_figure_breaks_around_its_label_on_a_phone(explore):
    comparison = arabicwer.compare(REFERENCES, {"a": HYPOTHESES, "b": HYPOTHESES[::-1]}, "bayanat-norm-v1")
    page = explore(comparison, language="ar", pairs=1, analyses=False).page
    for width in range(320, 440, 20):
        page.set_viewport_size(PHONE | {"width": width})
        boxes = page.locator(".aw-card bdi").evaluate_all("all => all.map(each => each.getClientRects().length)")
        assert set(boxes) == {1}
