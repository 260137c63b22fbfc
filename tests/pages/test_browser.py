"""Both pages and the HTML report, in headless Chromium."""

import base64
import contextlib
import csv
import gzip
import io
import json
import re
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

import arabicwer
from arabicwer import conformance
from arabicwer.cli import main
from arabicwer.pages import form

expect.set_options(timeout=60_000)
SECRET = "سريللغاية"
REFERENCES = f"ذهبتُ إلى المدرسة، صباحًا\nعندي ٣ كتب {SECRET}\nنعم"
HYPOTHESES = "ذهبت الى المدرسه\nعندي 3 كتب جديدة جدا\n"


class Calculator:
    def __init__(self, browser, url):
        self.url, self.requests = url, []
        context = browser.new_context(locale="en")
        context.on("request", lambda request: self.requests.append(request.url))
        self.page = context.new_page()
        self.page.goto(url)
        self.page.wait_for_selector("body[data-ready], .gradio-container .aw-cards", timeout=120_000)
        self.result = self.page.locator("#score-result")

    def paste(self, references, hypotheses):
        self.page.get_by_label("References, one per line").fill(references)
        self.page.get_by_label("Hypotheses, one per line").fill(hypotheses)

    def upload(self, field, *paths):
        if not self.page.get_by_text("Choose files").first.is_visible():
            self.page.get_by_text("Upload files").click()
        self.page.locator(f'[data-picker="{field}"]').set_input_files(paths)

    def score(self, expected):
        self.page.locator("#score").click()
        expect(self.result).to_contain_text(expected)

    def download(self, kind):
        with self.page.expect_download() as download:
            self.result.get_by_role("button", name=kind).click()
        return Path(download.value.path()).read_text(encoding="utf-8-sig")


@pytest.fixture(scope="module", params=["space_url", "static_url"])
def opened(request, browser):
    calculator = Calculator(browser, request.getfixturevalue(request.param))
    yield calculator
    calculator.page.context.close()


@pytest.fixture
def calculator(opened):
    yield opened
    opened.page.get_by_role("button", name="Arabic", exact=True).click()
    expect(opened.result).to_contain_text("Google")
    expect(opened.result.locator(".aw-whisker")).to_have_count(0)  # the example with intervals has that word too
    assert [url for url in opened.requests if not url.startswith((opened.url, "data:", "blob:"))] == []


def command_line(tmp_path, *arguments):
    assert main(["score", *map(str, arguments), "--out", str(tmp_path / "cli.json")]) == 0
    return json.loads((tmp_path / "cli.json").read_bytes())


def assert_shows(calculator, expected):
    calculator.score(expected["citation"])
    for policy in expected["policies"]:
        row = calculator.result.locator(f'[data-policy="{policy["policy_id"]}"]')
        expect(row).to_contain_text(f"{policy['words']['wer']:.2%}")
    assert json.loads(calculator.download("JSON"))["policies"][:6] == expected["policies"]


def test_it_opens_scored(calculator):
    expect(calculator.result).to_contain_text("Pairs scored: 7")
    expect(calculator.result.locator("[data-policy]")).to_have_count(7)


def test_pasted_text_gives_the_command_lines_numbers(calculator, tmp_path):
    for name, text in (("ref", REFERENCES), ("hyp", HYPOTHESES)):
        (tmp_path / name).write_text(text + "\n", encoding="utf-8")
    calculator.paste(REFERENCES, HYPOTHESES)
    assert_shows(calculator, command_line(tmp_path, "--ref", tmp_path / "ref", "--hyp", tmp_path / "hyp"))
    assert list(csv.DictReader(io.StringIO(calculator.download("CSV"))))[-1]["pair_id"] == "*corpus*"
    assert SECRET in calculator.download("HTML")


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.csv"])
def test_an_uploaded_table_gives_the_command_lines_numbers(calculator, tmp_path, name):
    rows = [("المرجع", "الفرضية"), (f"أهلا بك {SECRET}", "اهلا بكم"), ("مرحبا", name)]
    separator, encoding = ("\t", "utf-16") if name.endswith("tsv") else (";", "cp1256")
    (tmp_path / name).write_text("\r\n".join(map(separator.join, rows)), encoding=encoding)
    calculator.upload("reference_files", tmp_path / name)
    assert_shows(calculator, command_line(tmp_path, tmp_path / name))


def test_several_references(calculator, tmp_path):
    texts = {"ref1": "أ ب ج د\nنعم لا", "ref2": "أ ت ج هـ\nنعم", "hyp": "أ ت ج\nنعم"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    first, second, hypotheses = (tmp_path / name for name in texts)
    calculator.upload("reference_files", first, second)
    calculator.upload("hypothesis_files", hypotheses)
    assert_shows(calculator, command_line(tmp_path, "--ref", first, "--ref", second, "--hyp", hypotheses))


def test_uploaded_subtitles(calculator, tmp_path):
    srt, vtt = tmp_path / "a.srt", tmp_path / "b.vtt"
    srt.write_text(form.EXAMPLES["subtitles"]["references"], encoding="utf-8")
    vtt.write_text(form.EXAMPLES["subtitles"]["hypotheses"], encoding="utf-8")
    calculator.upload("reference_files", srt)
    calculator.upload("hypothesis_files", vtt)
    assert_shows(calculator, command_line(tmp_path, "--ref", srt, "--hyp", vtt))


def test_markup_and_templates_stay_text(calculator):
    words = ["<script>window.ran=1</script>", "<img/src=x/onerror=window.ran=1>", "${window.ran=1}", "{{7*7}}", "`x`"]
    calculator.paste(" ".join(words), "نعم")
    calculator.score(words[0])
    assert set(words) <= set(calculator.result.locator(".aw-w bdi").all_text_contents())
    assert calculator.page.evaluate("window.ran") is None


def test_mistakes_get_plain_messages(calculator, tmp_path):
    calculator.paste("نعم\nلا\nربما", "نعم\nلا")
    calculator.score("There are 3 reference lines but 2 hypothesis lines")
    calculator.paste("ب" * (form.LONGEST + 1), "ب")
    calculator.score("too much text")
    (tmp_path / "noise.tsv").write_bytes(bytes(range(256)) * 4)
    calculator.upload("reference_files", tmp_path / "noise.tsv")
    calculator.score("noise.tsv: is not text")
    (tmp_path / "large.tsv").write_bytes(b"a\tb\n" * form.FILE_BYTES)
    calculator.upload("reference_files", tmp_path / "large.tsv")
    calculator.score("too much text")


@pytest.mark.parametrize(
    ("example", "expected"),
    [("Urdu", "urdu-1/urdu-eval"), ("English", "gold"), ("Subtitles", "scored: 1."), ("Two systems", "depends on")],
)
def test_examples(calculator, example, expected):
    calculator.page.locator("#examples, .examples").get_by_role("button", name=example).click()
    expect(calculator.result).to_contain_text(expected)


def test_intervals_and_the_keyboard(calculator):
    box = calculator.page.get_by_label("95% intervals")
    box.focus()
    calculator.page.keyboard.press("Space")
    expect(calculator.result.locator(".aw-whisker")).to_have_count(7)


def test_normalising_shows_the_rules(calculator):
    page = calculator.page
    page.locator("[role=tab], [data-tab]").last.click()
    normalised = page.locator("#normalise-result .aw-normalised")
    # In the Space, a request made within moments of changing tab now and then gets no answer.
    for _ in range(3):
        page.locator("#text textarea, [name=text]").fill("مكتبةٌ")
        page.locator("#normalise").click()
        with contextlib.suppress(AssertionError):
            expect(normalised).to_have_text("مكتبه", timeout=4000)
            break
    expect(normalised).to_have_text("مكتبه")
    expect(page.locator("#normalise-result tbody code")).to_have_text(["diacritics", "taa_marbuta"])
    page.locator("[role=tab], [data-tab]").first.click()


def test_arabic_is_right_to_left_and_fits_a_phone(calculator):
    page = calculator.page
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_text("العربية", exact=True).click()
    expect(calculator.result).to_contain_text("محاذاة الكلمات")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_text("English", exact=True).first.click()
    expect(calculator.result).to_contain_text("Word alignment")
    page.set_viewport_size({"width": 1280, "height": 720})


def test_the_static_page_reproduces_every_fixture_offline(browser, static_url):
    """Fixtures go to the page's own worker as a JSON upload, and come back as its JSON download."""
    calculator = Calculator(browser, static_url)
    calculator.page.context.set_offline(True)
    calculator.requests.clear()
    (worker,) = calculator.page.workers
    asked = conformance.cases()
    answers = []
    for language in ("ar", "ur"):
        cases = [case for case in asked if case.id.startswith(language)]
        rows = {case.id: {"id": case.id, "reference": case.reference, "hypothesis": case.hypothesis} for case in cases}
        data = base64.b64encode(json.dumps(list(rows.values())).encode()).decode()
        values = {
            "reference_files": json.dumps([{"name": "fixtures.json", "size": 1, "data": data}]),
            "extra_policies": [case.policy for case in cases],
            "policy": "nfc",  # for Urdu text, the one way to ask for it
        }
        html = worker.evaluate(ASK, values)
        report = json.loads(gzip.decompress(base64.b64decode(re.search('data-gzip="(.*?)"', html)[1])))
        answers += [as_answer(pair["pair_id"], *score) for pair in report["pairs"] for score in pair["scores"].items()]
    assert {case.policy for case in asked} == {policy.name for policy in arabicwer.list_policies()}
    assert conformance.failures(asked, answers) == []
    calculator.paste("نعم لا", "نعم")
    calculator.score("WER 50.00%")
    assert calculator.requests == []


ASK = """(values) => new Promise((resolve) => onmessage({
    data: { action: "score", values, language: "en" }, ports: [{ postMessage: (reply) => resolve(reply.html) }] }))"""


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


def test_twenty_users_each_get_their_own_result(browser, space_url, space_folder):
    """One browser shows what a click sends; twenty sessions then send it at once, each with its own text."""
    calculator = Calculator(browser, space_url)
    calculator.paste("REFERENCE", "HYPOTHESIS")
    with calculator.page.expect_request(lambda request: "HYPOTHESIS" in (request.post_data or "")) as sent:
        calculator.score("HYPOTHESIS")

    def visit(user):
        text = json.dumps(json.loads(sent.value.post_data) | {"session_hash": f"user{user}"})
        text = text.replace("REFERENCE", f"{SECRET} " * 19 + f"user{user}x").replace("HYPOTHESIS", f"{SECRET} " * user)
        urllib.request.urlopen(
            urllib.request.Request(sent.value.url, text.encode(), {"Content-Type": "application/json"})
        )
        with urllib.request.urlopen(f"{space_url}gradio_api/queue/data?session_hash=user{user}") as events:
            return next(line.decode() for line in events if b"process_completed" in line)

    with ThreadPoolExecutor(20) as pool:
        for user, answer in enumerate(pool.map(visit, range(20))):
            assert f"WER {1 - user / 20:.2%} and" in answer
            assert set(re.findall(r"user(\d+)x", answer)) == {str(user)}
    stored = [path for path in space_folder.rglob("*") if path.is_file()]
    assert stored == [space_folder / "log"]
    assert SECRET not in stored[0].read_text() and "Traceback" not in stored[0].read_text()


def test_the_report_keeps_mixed_scripts_in_order_and_asks_for_nothing(browser, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(arabicwer.sweep("زرت New York City أمس", "زرت New Work City").to_html(), encoding="utf-8")
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    lefts = {cell.locator("bdi").first.inner_text(): cell.bounding_box()["x"] for cell in page.locator(".aw-w").all()}
    assert sorted(lefts, key=lefts.get) == ["أمس", "New", "York", "City", "زرت"]
    assert page.locator(".aw-w b").all_inner_texts() == ["S", "D"]
    assert requests == [path.as_uri()]
