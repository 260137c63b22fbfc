"""Both pages give the command line's numbers."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from arabicwer import conformance, load_policy
from arabicwer.cli import main
from arabicwer.pages import form
from tests.pages.driver import SECRET, command_line, written
from tests.reports.test_sets import ARABIC_SET, URDU_SET, together

REFERENCES = f"ذهبتُ إلى المدرسة، صباحًا\nعندي ٣ كتب {SECRET}\nنعم\n"
HYPOTHESES = "ذهبت الى المدرسه\nعندي 3 كتب جديدة جدا\n\n"


def assert_shows(calculator, expected):
    calculator.score(expected["citation"])
    for policy in expected["policies"]:
        row = calculator.result.locator(f'[data-policy="{policy["policy_id"]}"]')
        expect(row).to_contain_text(f"{policy['words']['wer']:.2%}")
    downloaded = json.loads(calculator.download("json"))
    assert downloaded["policies"][: len(expected["policies"])] == expected["policies"]
    assert downloaded["swing"] == expected["swing"]


def test_pasted_text(calculator, tmp_path):
    ref, hyp = written(tmp_path, "ref", REFERENCES), written(tmp_path, "hyp", HYPOTHESES)
    calculator.paste(REFERENCES, HYPOTHESES)
    assert_shows(calculator, command_line(tmp_path, "score", "--ref", ref, "--hyp", hyp))
    assert list(csv.DictReader(io.StringIO(calculator.download("csv"))))[-1]["pair_id"] == "*corpus*"
    assert SECRET in calculator.download("html")


@pytest.mark.parametrize(("name", "separator", "encoding"), [("a.tsv", "\t", "utf-16"), ("a.csv", ";", "cp1256")])
def test_a_table(calculator, tmp_path, name, separator, encoding):
    rows = [("المرجع", "الفرضية"), (f"أهلا بك {SECRET}", "اهلا بكم"), ("عندي خمسة كتب", "عندي 5 كتب")]
    path = written(tmp_path, name, "\r\n".join(map(separator.join, rows)), encoding)
    calculator.choose("reference_files", path)
    assert_shows(calculator, command_line(tmp_path, "score", path))


def test_several_references(calculator, tmp_path):
    texts = {"ref1": "أ ب ج د\nنعم لا", "ref2": "أ ت ج هـ\nنعم", "hyp": "أ ت ج\nنعم"}
    first, second, hypotheses = (written(tmp_path, *item) for item in texts.items())
    calculator.choose("reference_files", first, second)
    calculator.choose("hypothesis_files", hypotheses)
    assert_shows(calculator, command_line(tmp_path, "score", "--ref", first, "--ref", second, "--hyp", hypotheses))


def test_subtitles(calculator, tmp_path):
    srt = written(tmp_path, "a.srt", form.EXAMPLES["subtitles"]["references"])
    vtt = written(tmp_path, "b.vtt", form.EXAMPLES["subtitles"]["hypotheses"])
    calculator.choose("reference_files", srt)
    calculator.choose("hypothesis_files", vtt)
    assert_shows(calculator, command_line(tmp_path, "score", "--ref", srt, "--hyp", vtt))


def test_markup_and_templates_stay_text(calculator):
    words = ["</script><script>window.ran=1</script>", "<img/src=x/onerror=window.ran=1>", "${window.ran=1}", "{{7*7}}"]
    calculator.paste("نعم لا ربما غدا أو اليوم", " ".join(words))
    calculator.score()
    expect(calculator.result.locator(".aw-w").first).to_be_visible()
    assert set(words) <= set(calculator.result.locator(".aw-w bdi").all_text_contents())
    assert calculator.page.evaluate("window.ran") is None


def test_the_static_page_reproduces_every_fixture_without_a_request(in_browser, tmp_path):
    """Fixtures go in as a JSON file, and come back as the JSON download."""
    in_browser.requests.clear()
    asked, answers = conformance.cases(), []
    for kind in {(case.id[:2], case.alternatives) for case in asked}:
        cases = [case for case in asked if (case.id[:2], case.alternatives) == kind]
        rows = {case.id: {"id": case.id, "reference": case.reference, "hypothesis": case.hypothesis} for case in cases}
        in_browser.reset()
        in_browser.choose("reference_files", written(tmp_path, "fixtures.json", json.dumps(list(rows.values()))))
        in_browser.option("alternatives").set_checked(kind[1])
        in_browser.option("verbatim").check()
        for policy in {case.policy for case in cases} & set(form.BY_NAME["extra_policies"].choices):
            in_browser[f'#extra_policies [value="{policy}"]'].check()
        report = json.loads(in_browser.download("json"))
        answers += [as_answer(pair["pair_id"], *score) for pair in report["pairs"] for score in pair["scores"].items()]
    asked = [case for case in asked if case.policy in form.BY_NAME["policy"].choices]
    assert len({case.policy for case in asked}) == len(form.BY_NAME["extra_policies"].choices)
    assert conformance.failures(asked, answers) == []
    assert [url for url in in_browser.requests if not url.startswith("blob:")] == []


def as_answer(pair_id, policy_id, score):
    return {
        "id": pair_id,
        "policy": policy_id.partition("/")[2],
        "reference": score["ref_norm"],
        "hypothesis": score["hyp_norm"],
        "words": {count: score[count] for count in "NSDI"},
        "characters": {count: score[f"c{count}"] for count in "NSDI"},
        "alignment": [
            dict(zip(("type", "ref_start", "ref_end", "hyp_start", "hyp_end"), chunk, strict=True))
            for chunk in score["alignment"]
        ],
    }


def test_the_verdict_on_a_ranking_is_the_command_lines(space, tmp_path):
    """The system that writes digits loses under the standard policies, and would win under the spoken one."""
    texts = {"ref": "عندي خمسة وعشرون كتابا", "words": "عندي خمسة وعشرون قلما", "digits": "عندي 25 كتابا"}
    ref, *systems = (written(tmp_path, *item) for item in texts.items())
    expected = command_line(tmp_path, "compare", "--ref", ref, "--hyp", systems[0], "--hyp", systems[1])
    space.choose("reference_files", ref)
    space.choose("hypothesis_files", *systems)
    space.score("The ranking is the same under every policy")
    assert json.loads(space.download("json"))["policies"] == expected["policies"]


@pytest.mark.parametrize(
    "text",
    [
        form.EXAMPLES["subtitles"]["references"],
        "\n".join(f"Spk_A-00{number} ذهبتُ إلى المدرسة" for number in range(9)),
        "\n".join(["ذهبتُ إلى المدرسة صباحًا مع أخي الصغير " * 20] * 100),
    ],
    ids=["subtitles", "ids", "longer than one transcript may be"],
)
def test_normalise_writes_what_the_command_writes(space, tmp_path, text):
    assert main(["normalize", "-i", str(written(tmp_path, "in.txt", text)), "--out", str(tmp_path / "out.txt")]) == 0
    space["[data-tab=normalise]"].click()
    space["#text"].fill(text)
    space["#normalise"].click()
    expect(space["#normalise-outcome"]).to_have_attribute("data-state", "current")
    expect(space[".normalised div"]).to_have_text((tmp_path / "out.txt").read_text("utf-8").splitlines())


def test_key_terms_are_counted_for_each_system(space, tmp_path):
    texts = {"ref": "زرت دبي ثم الرياض", "one": "زرت دبي ثم الرباط", "two": "زرت دبي ثم الرياض"}
    ref, *systems = (written(tmp_path, *item) for item in texts.items())
    space.choose("reference_files", ref)
    space.choose("hypothesis_files", *systems)
    space.page.get_by_text("More options").click()
    space["#terms"].fill("دبي\nالرياض")
    space.score("Key terms")
    terms = json.loads(space.download("json"))["key_terms"]
    assert [each["recall"] for each in terms.values()] == [0.5, 1]


def test_each_test_set_has_its_own_policy_and_explorer(calculator, tmp_path):
    given = together(ARABIC_SET, URDU_SET)
    path = written(
        tmp_path, "a.tsv", "\n".join(map("\t".join, [("ref", "hyp", "set"), *zip(*given.values(), strict=True)]))
    )
    calculator.choose("reference_files", path)
    calculator.option("group_by").fill("set")
    parts = command_line(tmp_path, "score", path, "--group-by", "set")["parts"]
    calculator.score(*(part["citation"] for part in parts))
    expect(calculator.result.locator(".aw-part")).to_have_text(
        ["ar arabicwer-1/lenient", f"ur {load_policy('urdu-eval').id}"]
    )
    expect(calculator.result.locator(".aw-pair")).to_have_count(len(given["groups"]))
