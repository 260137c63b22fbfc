"""The HTML report's explorer, opened from a file."""

import random
from collections import Counter

import pytest
from playwright.sync_api import expect

import arabicwer
from arabicwer.cli import main
from tests.pages.driver import PHONE, Explorer, written

PAIRS = {
    "a1": ("ذَهَبَ الولدُ إلى المدرسةِ", "ذهب الولد الى المدرسه", "gulf"),
    "a2": ("قرأ الولد الكتاب", "قرأ البلد الكتاب", "gulf"),
    "a10": ("الولد في البيت مع أخيه الصغير", "في البيت مع", "levant"),
    "b/1 #&": ("نعم", "نعم نعم", "levant"),
    "b2": ("البلد كبير", "البلد كبير", "levant"),
    "b3": ("شكرا،الولد هنا", "شكرا البلد هنا", "gulf"),
}


@pytest.fixture(scope="module")
def report():
    references, hypotheses, groups = map(list, zip(*PAIRS.values(), strict=True))
    return arabicwer.sweep(references, hypotheses, ids=list(PAIRS), groups=groups)


def test_search_by_id_and_by_phrase_ignoring_marks(explore, report):
    explorer = explore(report)
    explorer.search("a1")
    explorer.lists("a1", "a10")  # the exact id comes first
    explorer.search("الولدَ الي المدرسة")
    explorer.lists("a1")
    assert explorer.words(".aw-match") == ["الولدُ", "إلى", "المدرسةِ"]
    explorer.search("قرا البلد")  # in the hypothesis
    explorer.lists("a2")
    explorer.search("المدرسة قرأ")  # no phrase runs from one utterance into the next
    explorer.lists()


def test_filters_hold_together_at_one_word(explore, report):
    explorer = explore(report)
    explorer.search("الولد")
    explorer.lists("a10", "a2", "b3", "a1")
    for kind, ids in (("Any error", ["a10", "a2", "b3"]), ("Deletion", ["a10"]), ("No error", ["a1"])):
        explorer.select("Kind", kind)
        explorer.lists(*ids)
    explorer.search("الكتاب")  # its utterance has an error, but not on this word
    explorer.select("Kind", "Any error")
    explorer.lists()
    explorer.found.get_by_role("button", name="Show all").click()
    explorer.select("Group", "levant")
    explorer.lists("a10", "b/1 #&", "b2")
    explorer.select("Cause", "Other insertion")
    explorer.lists("b/1 #&")


def test_sorting(explore, report):
    explorer = explore(report)
    explorer.lists("a10", "a2", "b/1 #&", "b3", "a1", "b2")
    for order, ids in {
        "Highest rate": ["b/1 #&", "a10", "a2", "b3", "a1", "b2"],
        "Longest": ["a10", "a1", "a2", "b3", "b2", "b/1 #&"],
        "Shortest": ["b/1 #&", "b2", "a2", "b3", "a1", "a10"],
        "As in the input": list(PAIRS),
    }.items():
        explorer.select("Order", order)
        explorer.lists(*ids)


def test_a_click_on_a_table_shows_its_utterances(explore, report):
    explorer = explore(report)
    for row, ids, marked in [
        ("[data-list=substitutions] tr:has-text('البلد')", ["a2", "b3"], ["الولد", "شكرا،الولد"]),
        ("[data-list=words] tr:has-text('الولد')", ["a10", "a2", "b3"], ["الولد", "الولد", "شكرا،الولد"]),
        ("[data-list=forgiven] tr:has-text('المدرسه')", ["a1"], ["المدرسةِ"]),
        ("[data-cause=hamza]", ["a1"], ["إلى"]),
        ("tr[data-show]:has-text('gulf')", ["a2", "b3", "a1"], []),
    ]:
        explorer.page.locator(row).get_by_role("button").press("Enter")
        explorer.lists(*ids)
        assert explorer.words(".aw-match") == marked
        expect(explorer.rows.first).to_be_in_viewport()


@pytest.mark.parametrize("policy", ["raw", "lenient", "spoken-ar"])
def test_what_is_drawn_and_found_is_what_was_counted(explore, policy):
    draw = random.Random(policy)
    words = ["كَتَبَ", "كتب", "إلى", "الى", "،", "خمسة", "5", "عبد الله", "عبدالله", "a-b", "[موسيقى]", "بيت،كبير", "و"]
    references, hypotheses = ([" ".join(draw.choices(words, k=draw.randrange(7))) for _ in range(20)] for _ in "rh")
    explained, score = (function(references, hypotheses, policy) for function in (arabicwer.explain, arabicwer.score))
    explorer = explore(explained)
    explorer.select("Order", "As in the input")
    explorer.lists(*map(str, range(1, 21)))
    drawn = explorer.rows.evaluate_all(
        """rows => rows.map(row => [...row.querySelectorAll(".aw-w")].map(word =>
            [...word.children].map(part => part.textContent)))"""
    )
    for side, texts in enumerate((references, hypotheses)):
        assert [" ".join(cell[side] for cell in row).split() for row in drawn] == [text.split() for text in texts]
    edits = [Counter("".join(cell[2] for cell in row if cell[2:] and "≈" not in cell[2])) for row in drawn]
    assert [row.total() for row in edits] == score.pair_errors.tolist()
    assert sum(edits, Counter()) == Counter(S=score.substitutions, D=score.deletions, I=score.insertions)
    for number, cause in enumerate(explained.causes):
        if explained.causes[cause]:
            explorer.page.locator(f"[data-cause={cause}]").dispatch_event("click")
            explorer.lists(
                *(str(row + 1) for row in sorted({*explained.blame.utterance[explained.blame.cause == number]}))
            )


def test_each_utterance_has_a_link(explore, report, context):
    explorer = explore(report)
    explorer.select("Group", "levant")
    explorer.page.get_by_role("link", name="b/1 #&").click()
    explorer.lists("b/1 #&")
    other = context.new_page()
    other.goto(explorer.page.url)
    expect(other.locator(".aw-pair a")).to_have_text(["b/1 #&"])
    expect(other.locator(".aw-pair")).to_be_in_viewport()
    explorer.page.go_back()
    explorer.lists("a10", "b/1 #&", "b2")


def test_every_pair_is_held_and_one_page_is_drawn(explore):
    references = [f"ذهب الولد رقم{number} إلى البيت" for number in range(100_000)]
    explorer = explore(arabicwer.sweep(references, [text[4:] for text in references], "lenient"), analyses=False)
    expect(explorer.found).to_contain_text("100,000 of 100,000")
    expect(explorer.rows).to_have_count(20)
    explorer.page.get_by_role("button", name="Next").click()
    explorer.lists(*map(str, range(21, 41)))
    explorer.page.get_by_role("spinbutton").fill("5000")
    explorer.page.keyboard.press("Enter")
    explorer.lists(*map(str, range(99_981, 100_001)))
    explorer.search("رقم99998 الى")
    explorer.lists("99999")


def test_a_long_recording_is_drawn_from_its_match(explore):
    words = [f"كلمة{number}" for number in range(5000)]
    explorer = explore(arabicwer.sweep(" ".join(words), " ".join(words[1:]), "lenient"), analyses=False)
    explorer.search("كلمة4321")
    expect(explorer.rows.locator(".aw-match")).to_have_count(1)
    expect(explorer.rows.locator(".aw-w")).to_have_count(200)
    explorer.rows.get_by_role("button", name="more words").last.click()
    assert explorer.words(".aw-w")[-1] == words[-1]


def test_it_says_what_was_left_out(explore, report):
    explorer = explore(report, pairs=2)
    explorer.lists("a10", "b/1 #&")
    expect(explorer.page.get_by_text("leaves out the other 4")).to_be_visible()


def test_the_tables_read_without_script(browser, report, tmp_path):
    with browser.new_context(java_script_enabled=False) as context:
        page = Explorer(context, written(tmp_path, "report.html", report.to_html())).page
        expect(page.locator("[data-policy='arabicwer-1/lenient']")).to_contain_text(f"{report.main.words.rate:.2%}")
        expect(page.locator("[data-list=substitutions]")).to_contain_text("البلد")
        expect(page.locator("aw-explorer tbody:has-text('a2') mark")).to_have_text(["الولد", "البلد"])


def test_a_lines_direction_follows_most_of_its_words(explore):
    lines = ["زرت New York 2 أمس مع أخي", "قال he said that مساء الخير means good evening", "12 34"]
    explorer = explore(arabicwer.sweep(lines, lines, "lenient"))
    assert explorer.left_to_right(0) == ["أخي", "مع", "أمس", "New", "York", "2", "زرت"]
    assert explorer.left_to_right(1) == ["قال", "he", "said", "that", "الخير", "مساء", "means", "good", "evening"]
    assert explorer.left_to_right(2) == ["12", "34"]


def test_a_comparison_marks_where_systems_differ_under_the_chosen_policy_and_fits_a_phone(explore):
    references = ["ذهب الولد إلى المدرسة صباحا", "نعم لا"]
    systems = {"first-system": ["ذهب البلد إلى المدرسة مساء", "نعم"], "second": ["ذهب الولد الى المدرسة مساء", "نعم"]}
    comparison = arabicwer.compare(references, systems | {"a third with a long name": systems["second"]})
    for policy, marked in (("lenient", {"البلد", "الولد"}), ("raw", {"البلد", "الولد", "إلى", "الى"})):
        explorer = explore(comparison, policy=policy)
        assert set(explorer.words(".aw-differs")) == marked
        expect(explorer.page.locator(".aw-card").first).to_contain_text(policy)
    explorer.select("Kind", "Systems differ")
    explorer.lists("1")
    explorer.page.set_viewport_size(PHONE)
    for cell in explorer.page.locator("[data-policy] td, .aw-systems > *, .aw-card").all():
        box = cell.bounding_box()
        assert box["width"] > 0 and 0 <= box["x"] <= PHONE["width"] - box["width"]


def test_a_system_that_lacks_a_test_set(context, tmp_path):
    rows = ["id,set,model,reference,hypothesis", "1,x,A,نعم لا,نعم", "2,y,A,ربما غدا,ربما غدا", "1,x,B,نعم لا,نعم لا"]
    arguments = written(tmp_path, "long.csv", "\n".join(rows)), "--system-column", "model", "--group-by", "set"
    assert main(["compare", *map(str, arguments), "--out", str(tmp_path / "report.html")]) == 0
    explorer = Explorer(context, tmp_path / "report.html")
    expect(explorer.page.locator("tr[data-show]:visible").last.locator("td")).to_have_text(["0.00%", "–"])
    expect(explorer.rows.last).to_contain_text("no transcript")


def test_users_text_stays_text(explore):
    evil = [
        "</script><script>window.ran=1</script>",
        "<img/src=x/onerror=window.ran=1>",
        '"\u202e\ud800',
        "<!--<script>",
    ]
    heard = evil[::-1]
    for result in (
        arabicwer.sweep(evil, heard, "raw", ids=evil, groups=evil),
        arabicwer.compare(evil, {evil[0]: evil, evil[2]: heard}, "raw", ids=evil, groups=evil),
    ):
        explorer = explore(result)
        explorer.page.locator("tr[data-show]:visible", has_text="U+202E").first.click()
        explorer.lists('"<U+202E><U+D800>')
        assert explorer.page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 1, 0]


def test_two_reports_in_one_notebook_keep_apart(context, report, tmp_path):
    cells = report._repr_html_() + arabicwer.explain("نعم لا", "نعم", "lenient")._repr_html_()
    explorer = Explorer(context, written(tmp_path, "notebook.html", f'<meta charset="utf-8">{cells}'))
    explorer.page.locator("[data-list=deletions] button").click()
    expect(explorer.found.locator("span").first).to_have_text("Utterances: 6 of 6")
    expect(explorer.found.last).to_contain_text("لا")
