"""What the explorer finds and counts, against the API, on the fixtures' Arabic."""

import json
import re
from collections import Counter

import pytest
from playwright.sync_api import expect

import arabicwer
from arabicwer.analysis.explanation import Explanation
from tests.conftest import ROOT
from tests.pages.driver import COUNTS, Explorer
from tests.pages.recordings import report_on

TERMS = ["الكتاب", "المدرسة", "بيت", "مدينة", "إن شاء الله", "في"]
CLICK_EACH = f"""rows => rows.map(row => (row.click(), ({COUNTS})(document.querySelector(".aw-found"))))"""


@pytest.fixture(scope="module")
def fixtures():
    """The references, the hypotheses, and the categories."""
    files = sorted((ROOT / "fixtures/data").glob("arabic-*.jsonl"))
    cases = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    plain = [case for case in cases if not case["alternatives"]]
    return [[case[name] for case in plain] for name in ("reference", "hypothesis", "category")]


def clicked(explorer, rows):
    return explorer.page.locator(rows).evaluate_all(CLICK_EACH)


def counted(steps):
    return {"utterances": len(set(steps.tolist())), "all": [len(steps)]}


@pytest.mark.parametrize("policy", ["raw", "lenient", "dialect-ar"])
def test_each_count_is_the_apis(explore, fixtures, policy):
    references, hypotheses, _ = fixtures
    explained = arabicwer.explain(references, hypotheses, policy, top=100)
    explorer, table, blame = explore(explained), explained.table.rows, explained.blame

    for name in ("substitutions", "deletions", "insertions", "forgiven"):
        shown = clicked(explorer, f"[data-list={name}] [data-show]")
        assert [each.get("all") for each in shown] == [[row.times] for row in getattr(explained, name)], name
    missed = [[row.missed] for row in explained.words[: explained.top] if row.missed]
    assert [each["all"] for each in clicked(explorer, "[data-list=words] [data-show]")] == missed
    for number, (cause, times) in enumerate(explained.causes.items()):
        expected = [counted(blame.utterance[blame.cause == number])] if times else []
        assert clicked(explorer, f"[data-cause={cause}]") == expected

    explorer.found.get_by_role("button", name="Show all").click()
    for kind, letter in (("Substitution", "S"), ("Deletion", "D"), ("Insertion", "I")):
        explorer.select("Kind", kind)
        assert explorer.counts() == counted(table.utterance[table.operation == ord(letter)])
    explorer.select("Kind", "No error")
    assert explorer.counts() == {"utterances": int((explained.score.pair_errors == 0).sum())}


def test_the_counts_of_key_terms_are_the_apis(explore, fixtures):
    """A term counts with its clitics, as in بالمدرسة."""
    plain = arabicwer.explain(*fixtures[:2], "lenient")
    report = Explanation(plain.corpus, plain.choice, terms=TERMS)
    shown = clicked(explore(report), "[aria-label='Key terms'] [data-show]")
    expected = [([term.said], [term.found + term.invented]) for term in report.key_terms.terms if term.said]
    assert [(each["reference"], each.get("hypothesis", [0])) for each in shown] == expected


def test_the_counts_of_a_typed_word_are_the_apis(explore, fixtures):
    explained = arabicwer.explain(*fixtures[:2], "lenient")
    explorer, steps = explore(explained), explained.table.to_pandas()
    for kind, rows in (("All", steps), ("Any error", steps[steps.operation != "equal"])):
        for word in ("من", "في", "الله"):
            explorer.search(word)
            explorer.select("Kind", kind)
            sides = {side: rows[side] == word for side in ("reference", "hypothesis")}
            expected = {side: [int(holds.sum())] for side, holds in sides.items() if holds.any()}
            utterances = explained.table.rows.utterance[rows.index[sides["reference"] | sides["hypothesis"]]]
            assert explorer.counts() == {"utterances": len(set(utterances.tolist())), **expected}, (kind, word)


def test_the_counts_of_groups_and_of_systems_are_the_apis(explore, fixtures):
    references, hypotheses, groups = fixtures
    systems = {"whole": hypotheses, "cut": [text.partition(" ")[2] for text in hypotheses]}
    comparison = arabicwer.compare(references, systems, "lenient", groups=groups)
    explorer = explore(comparison, analyses=False)
    assert sorted(each["utterances"] for each in clicked(explorer, "tr[data-show]")) == sorted(Counter(groups).values())
    explorer.found.get_by_role("button", name="Show all").click()
    explorer.select("Kind", "Deletion")
    assert explorer.counts()["all"] == [score.deletions for score in comparison.main.scores.values()]


def test_whole_words_a_part_of_one_and_one_side(explore):
    pairs = {
        "min_1": ("جئت من البيت", "جئت البيت"),
        "2": ("هذا منزل", "هذا نزل"),
        "3": ("سأل عن أخي in", "سأل من أخي in"),
    }
    explorer = explore(arabicwer.sweep(*map(list, zip(*pairs.values(), strict=True)), ids=list(pairs)))
    explorer.search("in")  # a word, so the ids that hold it are not wanted
    explorer.lists("3")
    explorer.search("من")
    explorer.lists("min_1", "3")
    explorer.select("Look in", "Reference")
    explorer.lists("min_1")
    explorer.select("Match", "Part of a word")
    explorer.lists("min_1", "2")


def test_a_hamza_is_found_on_any_seat(explore):
    words = ["مسؤول", "مسئول", "مؤمن", "مومن", "ميمن"]
    explorer = explore(arabicwer.sweep(words, words, "raw"))
    for typed, ids in (("مسؤول", "12"), ("مؤمن", "34"), ("مسئول", "12"), ("مومن", "34")):
        explorer.search(typed)
        explorer.lists(*ids)


def test_a_cause_marks_its_own_words(explore):
    explorer = explore(arabicwer.explain("قال من هنا ثم جاء من هناك", "قال عن هنا ثم جاء هناك", "lenient"))
    explorer.page.locator("[data-cause=deletion]").click()
    expect(explorer.rows.locator(".aw-match b")).to_have_text(["D"])


def test_a_forgiven_number_with_signs_is_found(explore):
    explorer = explore(arabicwer.explain("زاد 3.5% فقط", "زاد ٣٫٥٪ فقط", "lenient"))
    explorer.page.locator("[data-list=forgiven] [data-show]").click()
    assert explorer.words(".aw-match") == ["3.5%"]


@pytest.mark.parametrize(("language", "foreign"), [("en", "[_\u0600-\u06ff]"), ("ar", "[a-z_]")])
def test_each_forgiven_word_has_a_reason_in_the_pages_language(explore, fixtures, language, foreign):
    references, hypotheses, _ = fixtures
    for result in (
        arabicwer.sweep(references, hypotheses, "dialect-ar"),
        arabicwer.compare(references, {"a": hypotheses, "b": references}, "dialect-ar"),
    ):
        explorer = explore(result, language=language, analyses=False)
        reasons = explorer.page.evaluate("""() => {
            const reasons = [];
            for (let next; !next?.disabled; next.click()) {
                const words = [...document.querySelectorAll(".aw-line .aw-F")];
                reasons.push(...words.map((word) => word.querySelector("b").textContent));
                next = document.querySelector(".aw-pager").lastChild;
            }
            return reasons;
        }""")
        assert len(set(reasons)) > 10
        assert {reason for reason in reasons if re.search(foreign, reason) or reason == "≈"} == set()


def test_each_system_of_a_comparison_reads_in_its_own_direction(explore):
    systems = {"latin": ["اشتريت هاتف iPhone Pro Max"], "short": ["اشتريت هاتف iPhone Max"]}
    explorer = explore(arabicwer.compare(["اشتريت هاتف ايفون برو ماكس"], systems, "lenient"))
    read = set()
    for line in explorer.rows.locator(".aw-line").all()[1:]:
        words = sorted(line.locator("bdi").all(), key=lambda word: word.bounding_box()["x"])
        read.add(" ".join(filter(str.isascii, (word.inner_text() for word in words))))
    assert read == {"iPhone Pro Max", "iPhone Max"}


def test_two_systems_can_be_picked_and_differ_where_they_insert(explore):
    references = ["ذهب الولد هنا", "نعم لا"]
    systems = {
        "a": ["يعني ذهب الولد هنا", "نعم لا"],
        "b": ["ذهب الولد يعني هنا", "نعم لا"],
        "c": ["ذهب الولد هنا", "لا"],
    }
    explorer = explore(arabicwer.compare(references, systems, "lenient"))
    explorer.select("Kind", "Systems differ")
    assert explorer.counts() == {"utterances": 2}
    explorer.select("Systems", "\u2068a\u2069 / \u2068b\u2069")
    explorer.lists("1")
    assert explorer.words(".aw-differs") == ["يعني", "يعني"]


def test_the_search_lives_in_the_address(explore):
    references = [f"ذهب الولد {number}" for number in range(30)]
    explorer = explore(arabicwer.sweep(references, [text[4:] for text in references], "lenient"))
    untitled = explorer.page.title()
    explorer.search("ذهب")
    explorer.select("Kind", "Deletion")
    explorer.page.get_by_role("button", name="Next").click()
    explorer.page.reload()
    explorer.lists(*map(str, range(21, 31)))
    assert explorer.counts() == {"utterances": 30, "reference": [30]}
    expect(explorer.page).to_have_title(f"ذهب · {untitled}")
    explorer.page.locator("[data-list=deletions] [data-show]").click()
    explorer.page.reload()
    expect(explorer.found).to_contain_text("Occurrences: 30")
    explorer.page.go_back()
    expect(explorer.page.get_by_role("searchbox")).to_have_value("ذهب")
    explorer.page.goto(f"{explorer.url}#sort=no&kind=such&pair=9,9&cause=x&page=x")
    expect(explorer.rows).to_have_count(20)


def test_a_repeated_id_has_a_link_of_its_own_and_typing_leaves_a_link(context, tmp_path):
    explorer = Explorer(context, report_on(tmp_path, "a.wav", "a.wav", "b.wav"))
    expect(explorer.page).to_have_title("manifest.jsonl · lenient · arabicwer")
    expect(explorer.rows).to_have_count(3)
    assert len({link.get_attribute("href") for link in explorer.rows.locator("a").all()}) == 3
    explorer.rows.nth(1).locator("a").click()
    expect(explorer.rows.locator("a")).to_have_attribute("href", "#" + explorer.page.url.partition("#")[2])
    explorer.search("b.wav")
    explorer.lists("b.wav")


def test_utterances_can_be_ordered_by_how_suspect_their_references_are(explore, fixtures):
    references, hypotheses, _ = fixtures
    compared = arabicwer.compare(references, {"a": hypotheses, "b": [text + " نعم" for text in hypotheses]}, "lenient")
    explorer = explore(compared)
    explorer.select("Order", "Suspect references")
    expect(explorer.page.locator(".aw-pair header a")).to_have_text([each.id for each in compared.suspects[:20]])
