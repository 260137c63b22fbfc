"""A result is never wrong or stale, and no text is lost."""

import json
import re
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.pages.driver import SECRET, Calculator, written

PAIRS = "reference\thypothesis\nنعم لا ربما غدا\tنعم لا ربما اليوم\n"
LARGE = "reference\thypothesis\n" + "".join(
    f"ذهب الولد رقم{n} إلى البيت\tذهب ولد رقم{n % 7} البيت\n" for n in range(3000)
)


def test_a_final_line_break_starts_no_line(calculator):
    calculator.paste("نعم لا\n" * 100, "نعم لا\n" * 99)
    calculator.score("“References, one per line” has 100, but “Hypotheses, one per line” has 99")
    assert "%" not in calculator.result.inner_text()
    calculator.paste("نعم لا\n" * 100, "نعم لا\n" * 99 + "\n")
    calculator.score("WER 1.00%")


def test_stray_empty_lines_do_not_make_up_for_a_missing_transcript(space):
    space.paste("نعم لا\n" * 8 + "\n", "نعم لا\n" * 7 + "\n")
    space.score("“References, one per line” has 8, but “Hypotheses, one per line” has 7")
    space.paste("نعم لا\n" * 8 + "\n\n", "نعم لا\n" * 8)
    space.score("WER 0.00%", "Pairs: 8")


def test_an_examples_second_system_goes_with_its_references(space, tmp_path):
    space["[data-example=systems]"].click()
    space["#references"].press("x")
    space.score("Systems compared")
    space.paste("نعم لا\n" * 5, "نعم\n" * 5)
    space.score("WER 50.00%")
    space["[data-example=systems]"].click()
    space.choose("reference_files", written(tmp_path, "mine.tsv", PAIRS))
    space.score("WER 25.00%")


def test_what_is_seen_is_what_is_scored_and_the_result_names_it(calculator, tmp_path):
    calculator.choose("reference_files", written(tmp_path, "mine.tsv", PAIRS))
    expect(calculator["#references"]).to_be_hidden()
    calculator.score("WER 25.00%", "mine.tsv")
    calculator.paste("نعم لا", "نعم")
    calculator.score("WER 50.00%", "pasted references")
    assert "mine.tsv" not in calculator.result.inner_text()


def test_a_result_is_marked_as_soon_as_its_input_changes(calculator):
    calculator.paste("نعم لا", "نعم")
    calculator.score("WER 50.00%")
    notice = calculator.outcome.get_by_text("Out of date")
    box, option = calculator["#hypotheses"], calculator.option("document")
    for change, undo in [
        (partial(box.press, "x"), partial(box.press, "Backspace")),
        (option.check, option.uncheck),
        (calculator["[data-source=files]"].click, calculator["[data-source=text]"].click),
    ]:
        change()
        assert notice.is_visible()
        undo()
        assert not notice.is_visible()
    calculator["#hypotheses"].fill("نعم لا")
    calculator.outcome.get_by_role("button", name="Update it").click()
    calculator.shows("WER 0.00%")


def test_text_typed_while_an_answer_is_coming_makes_it_stale(space):
    space.throttle(200_000, latency=1500)
    space.paste("نعم لا", "نعم")
    space["#score"].click()
    space["#hypotheses"].fill("نعم لا")
    expect(space.result).to_contain_text("WER 50.00%")
    expect(space.outcome).to_have_attribute("data-state", "stale")


def test_a_download_after_choosing_a_file_is_the_files(calculator, tmp_path):
    calculator.choose("reference_files", written(tmp_path, "mine.tsv", PAIRS))
    citation = json.loads(calculator.download("json"))["citation"]
    assert "WER 25.00%" in citation
    calculator.shows(citation)


def test_a_second_reference_counts_beside_a_file(calculator, tmp_path):
    calculator.choose("reference_files", written(tmp_path, "mine.tsv", PAIRS))
    calculator.option("second_references").fill("نعم لا ربما اليوم")
    calculator.score("MR-WER 0.00%")


def test_downloads_cite_what_the_screen_cites(calculator):
    calculator["#policy"].select_option("strict-orth")
    calculator.settled()
    citation = calculator.result.locator(".aw-cite").inner_text()
    assert "strict-orth" in citation
    assert json.loads(calculator.download("json"))["citation"] == citation
    assert citation in calculator.download("html")


def test_a_late_answer_does_not_replace_a_later_request(calculator, tmp_path):
    calculator.choose("reference_files", written(tmp_path, "large.tsv", LARGE))
    calculator.result.evaluate(
        "result => new MutationObserver(() => window.seen += result.textContent).observe(result, { childList: true })"
    )
    calculator.page.evaluate("""async () => {
        window.seen = "";
        document.querySelector("#score").click();
        await new Promise((resolve) => setTimeout(resolve, 30));
        document.querySelector("[data-example=urdu]").click();
    }""")
    calculator.shows("urdu-eval")
    calculator["[data-example=english]"].click()
    calculator.settled()
    assert "large.tsv" not in calculator.page.evaluate("seen")


def test_a_file_stays_when_the_language_changes(calculator, tmp_path):
    calculator.choose("reference_files", written(tmp_path, "mine.tsv", PAIRS))
    calculator.score("WER 25.00%")
    calculator["[data-language=ar]"].click()
    calculator.shows("WER 25.00%", "معدلات الخطأ")
    expect(calculator["#reference_files"]).to_contain_text("mine.tsv")


def test_normalise_answers_while_a_score_is_arriving(space, tmp_path):
    space.choose("reference_files", written(tmp_path, "large.tsv", LARGE))
    with space.page.expect_request(space.url):
        space["#score"].click()
    space.throttle(15_000)
    space["[data-tab=normalise]"].click()
    for text, normalised in (("مكتبةٌ", "مكتبه"), ("إلى", "الي")):
        space["#text"].fill(text)
        space["#normalise"].click()
        expect(space["#normalise-result .normalised"]).to_have_text(normalised)
    space.throttle(-1, latency=0)
    space["[data-tab=score]"].click()
    space.shows("3,000")


def test_text_typed_as_a_tab_first_opens_stays(calculator):
    calculator["[data-tab=normalise]"].click()
    calculator["#text"].fill("مكتبةٌ")
    calculator["#normalise"].click()
    expect(calculator["#normalise-result .normalised"]).to_have_text("مكتبه")
    expect(calculator["#normalise-result tbody code"]).to_have_text(["diacritics", "taa_marbuta"])
    expect(calculator["#text"]).to_have_value("مكتبةٌ")


def test_a_dropped_connection_loses_nothing(space):
    space.paste(f"نعم {SECRET}", "نعم")
    space.page.context.set_offline(True)
    space["#score"].click()
    expect(space.outcome).to_contain_text("The server did not answer")
    space.page.context.set_offline(False)
    space.outcome.get_by_role("button", name="Try again").click()
    space.shows("WER 50.00%")


def test_a_server_that_never_answers_is_given_up_on(space):
    space.page.clock.install()
    space.throttle(1, latency=10**8)
    with space.page.expect_request(space.url):
        space["#score"].click()
    space.page.clock.fast_forward("03:00")
    expect(space.outcome).to_contain_text("The server did not answer")


def test_a_search_outlasts_a_reload_and_the_language_but_not_the_input(space):
    box, rows = space["aw-explorer [type=search]"], space[".aw-pair"]
    box.fill("القطار")
    expect(rows).to_have_count(1)
    space.page.reload()
    expect(box).to_have_value("القطار")
    space["[data-language=ar]"].click()
    expect(space[".aw-found"]).to_contain_text("المقاطع: 1 من 7")
    space["[data-example=urdu]"].click()
    expect(rows).to_have_count(5)


@pytest.mark.parametrize("address", ["space_url", "static_url"])
def test_a_reload_or_back_keeps_the_form_in_that_tab_only(request, context, address, tmp_path):
    calculator = Calculator.opened(context, request.getfixturevalue(address))
    page = calculator.page
    calculator.paste(f"نعم {SECRET}", "نعم")
    calculator.choose("reference_files", written(tmp_path, "mine.tsv", PAIRS))
    calculator["#policy"].select_option("raw")
    page.wait_for_function("Object.keys(sessionStorage).length === 2")
    page.reload()
    expect(calculator["#references"]).to_have_value(f"نعم {SECRET}")
    page.goto("about:blank")
    page.go_back()
    expect(calculator["#references"]).to_have_value(f"نعم {SECRET}")
    expect(calculator["#reference_files li"]).to_have_text("mine.tsv1 kB✕")
    if address == "space_url":  # the static page would start Python once more, to show the same
        calculator.shows("WER 25.00% and CER", "arabicwer-1/raw (SHA", "mine.tsv")

    assert context.storage_state(indexed_db=True) == {"cookies": [], "origins": []}
    expect(Calculator.opened(context, calculator.url)["#references"]).to_have_value(re.compile("Google"))


def test_a_file_too_large_to_keep_is_asked_for_again(space, tmp_path):
    space.paste(SECRET, "نعم")
    space.choose("reference_files", written(tmp_path, "large.txt", "word " * 900_000))
    space.page.reload()
    space.shows("large.txt", "Choose it again")
    expect(space["#references"]).to_have_value(SECRET)


def test_examples_put_the_users_work_aside(calculator):
    for text in ("نعم لا", "نعم لا ربما غدا"):
        calculator.paste(text, "نعم")
        calculator["[data-example=urdu]"].click()
        calculator["[data-example=english]"].click()
    for text, rate in (("نعم لا ربما غدا", "75.00%"), ("نعم لا", "50.00%")):
        calculator["#restore"].click()
        expect(calculator["#references"]).to_have_value(text)
        calculator.shows(f"WER {rate}")
