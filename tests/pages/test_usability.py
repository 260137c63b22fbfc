"""Errors say what to do, in the page's language; and whatever answers a click is on the screen."""

import re

import pytest
from playwright.sync_api import expect

from arabicwer.pages import form
from tests.pages.driver import DESKTOP, PHONE, written


def test_it_opens_scored_with_its_result_on_the_first_screen(calculator):
    calculator.shows("Pairs: 7")
    expect(calculator.result.locator(".aw-main")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_results_and_errors_come_onto_the_screen(space, size):
    space.page.set_viewport_size(size)
    space.option("second_hypotheses")
    for hypotheses, answer in (("نعم", ".aw-main"), ("نعم\nلا", "[role=alert]")):
        space.paste("نعم لا", hypotheses)
        space.score()
        expect(space.result.locator(answer)).to_be_in_viewport(ratio=1)


def test_a_forgotten_second_system_is_named(calculator):
    calculator.option("second_hypotheses").fill("نعم\n" * 5)
    calculator["#more > summary"].click()
    expect(calculator["#in-use"]).to_have_text("A second system, to compare")
    calculator.paste("نعم\nلا", "نعم\nلا")
    calculator.score("has 2, but “A second system, to compare” has 5")
    calculator.result.get_by_role("button", name="A second system").click()
    expect(calculator["#second_hypotheses"]).to_be_focused()


def test_file_errors_are_arabic_and_name_the_pages_fields(calculator, tmp_path):
    path = tmp_path / "old (1).tsv"
    path.write_bytes("ref\thyp\nذهب الولد\tذهب ولد\n".encode("cp1256"))
    calculator.choose("reference_files", path)
    calculator.option("encoding").select_option("utf-8")
    calculator["[data-language=ar]"].click()
    calculator.score("«ترميز الملفات")
    message = calculator.result.locator("[role=alert] p").first
    names = message.locator("bdi").all_inner_texts()
    assert "old (1).tsv" in names
    assert not re.search("[a-z]|--", re.sub("|".join(map(re.escape, names)), "", message.inner_text()))
    calculator["#encoding"].select_option("windows-1256")
    calculator.option("second_references").fill("ذهب ولد")  # pasted text has no encoding to choose
    calculator.score("MR-WER 0.00%")


def test_the_page_says_which_limit_was_passed(space, tmp_path):
    space.paste("ب" * (form.MAX_TRANSCRIPT_CHARACTERS + 1), "ب")
    space.score("60,001 characters", "limit for one transcript is 60,000")
    space.choose("reference_files", written(tmp_path, "large.tsv", "a\tb\n" * (form.MAX_FILE_BYTES // 2)))
    space.score("10,000,000 bytes", "limit is 5,000,000")


def test_a_second_choice_of_file_adds_to_the_first(calculator, tmp_path):
    calculator.choose("reference_files", written(tmp_path, "ref.txt", "نعم لا\nربما غدا"))
    for name, text in (("ours.txt", "نعم لا\nربما"), ("theirs.txt", "نعم\nغدا"), ("wrong.txt", "لا")):
        calculator.choose("hypothesis_files", written(tmp_path, name, text))
    calculator.root.get_by_role("button", name="Remove wrong.txt").click()
    calculator.score("Systems compared", "ours", "25.00%", "theirs", "50.00%")


def test_two_systems_in_one_file(calculator, tmp_path):
    calculator.choose(
        "reference_files", written(tmp_path, "wide.csv", "reference,big,small\nنعم لا ربما غدا,نعم لا ربما,نعم")
    )
    calculator.option("hyp_column").fill("big, small")
    calculator.score("Systems compared", "25.00%", "75.00%")


def test_the_focus_stays_near_a_button_that_goes(space, tmp_path):
    space.choose("reference_files", written(tmp_path, "mine.tsv", "ref\thyp\nنعم لا\tنعم"))
    space["[data-example=urdu]"].click()
    space["#restore"].press("Enter")
    expect(space["#score-form"]).to_be_focused()
    space.settled()
    space.root.get_by_role("button", name="Remove mine.tsv").press("Enter")
    expect(space["#reference_files"]).to_be_focused()
    space.root.get_by_role("button", name="Update it").press("Enter")
    expect(space.outcome).to_be_focused()


def test_an_examples_result_comes_onto_a_phones_screen(space):
    space.page.set_viewport_size(PHONE)
    space["[data-example=urdu]"].click()
    space.shows("urdu-eval")
    expect(space.result.locator(".aw-main")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.docx", b"PK\x03\x04\0\0word/document.xml\0", "بصيغة docx"),
        ("a.pdf", b"%PDF-1.4\n\xff\0", "بصيغة PDF"),
        ("a.wav", b"RIFF\0\0\0\0WAVEfmt \0\0", "صوت أو فيديو"),
        ("a.json", b'[{"a": 1 "b": 2}]', "تنقص فاصلة"),
    ],
)
def test_a_file_that_is_no_transcript_is_named_for_what_it_is(space, tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content)
    space["[data-language=ar]"].click()
    space.choose("reference_files", tmp_path / name)
    space.score(expected)


def test_the_note_on_the_language_follows_the_chosen_policy(space):
    space["[data-example=urdu]"].click()
    space.shows("policies that fit it were used")
    space["#policy"].select_option("lenient")
    space.shows("You chose lenient. The policy that fits this text is urdu-eval.")
    assert "fit it were used" not in space.result.inner_text()


def test_the_keyboard_is_enough(space):
    space.paste("نعم لا\nنعم", "نعم\nنعم")
    space.page.keyboard.press("Control+Enter")
    space.shows("WER 33.33%")
    space["#intervals"].press("Space")
    expect(space.result.locator(".aw-whisker")).to_have_count(7)


@pytest.mark.parametrize(("language", "direction"), [("en", "ltr"), ("ar", "rtl")])
def test_every_example_fits_a_phone(space, language, direction):
    space.page.set_viewport_size(PHONE)
    space[f"[data-language={language}]"].click()
    expect(space["html"]).to_have_attribute("dir", direction)
    space.option("metadata")
    for example in form.EXAMPLES:
        space[f"[data-example={example}]"].click()
        space.settled()
        expect(space.result.locator(".aw-pair").first).to_be_visible()
        assert space.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], example
