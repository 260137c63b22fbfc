"""What a user does with the calculator and with the explorer."""

import json
import time
from pathlib import Path

from playwright.sync_api import expect

from arabicwer.cli import main

SECRET = "سريللغاية"
PATIENCE = 120_000
"""Milliseconds, enough for Python to start in a browser on a busy machine."""
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 700}
COUNTS = """found => {
    const number = (text) => Number(text.match(/[0-9,]+/)[0].replaceAll(",", ""));
    const sides = [...found.querySelectorAll("[class^=aw-in-]")].map((side) =>
        [side.className.slice(6), [...side.querySelectorAll("b")].map((count) => number(count.textContent))]);
    return { utterances: number(found.firstChild.textContent), ...Object.fromEntries(sides) };
}"""


class Calculator:
    def __init__(self, page, root=None):
        self.page, self.root = page, root or page
        self.result, self.outcome = self["#score-result"], self["#score-outcome"]

    @classmethod
    def opened(cls, context, url):
        calculator = cls(context.new_page())
        calculator.url, calculator.requests = url, []
        context.on("request", lambda request: calculator.requests.append(request.url))
        calculator.page.goto(url)
        return calculator

    def __getitem__(self, selector):
        return self.root.locator(selector)

    def ready(self):
        expect(self["body[data-ready]"]).to_be_visible()

    def reset(self):
        self.page.set_viewport_size(DESKTOP)
        for button in ("[data-tab=score]", "[data-example=arabic]", "[data-language=en]"):
            self[button].click()
        self["#more"].evaluate("details => { details.open = false; scrollTo(0, 0) }")
        self.settled()

    def settled(self):
        expect(self.outcome).to_have_attribute("data-state", "current")

    def paste(self, references, hypotheses):
        self["[data-source=text]"].click()
        self["#references"].fill(references)
        self["#hypotheses"].fill(hypotheses)

    def option(self, name):
        """A control under "More options"."""
        if self["#more"].get_attribute("open") is None:
            self["#more > summary"].click()
        return self[f"#{name}"]

    def choose(self, field, *paths):
        self["[data-source=files]"].click()
        self[f"#{field} input"].nth(int(paths[0].is_dir())).set_input_files(paths)

    def drop(self, selector, *paths):
        """Drag files or folders in from outside the browser."""
        self[selector].scroll_into_view_if_needed()
        box, session = self[selector].bounding_box(), self.page.context.new_cdp_session(self.page)
        dragged = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            session.send(
                "Input.dispatchDragEvent", {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": dragged}
            )

    def score(self, *expected):
        self["#score"].click()
        self.shows(*expected)

    def shows(self, *expected):
        self.settled()
        text = self.result.inner_text()
        assert all(part in text for part in expected), text[:2000]

    def download(self, format):
        with self.page.expect_download() as download:
            self[f"[data-download={format}]"].click()
        return Path(download.value.path()).read_text(encoding="utf-8-sig")

    def throttle(self, bytes_a_second, latency=100):
        session = self.page.context.new_cdp_session(self.page)
        speeds = {"downloadThroughput": bytes_a_second, "uploadThroughput": bytes_a_second}
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", {"offline": False, "latency": latency, **speeds})


class Explorer:
    def __init__(self, context, place):
        self.page, self.url, self.requests = context.new_page(), place if isinstance(place, str) else place.as_uri(), []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(self.url)
        self.rows, self.found = self.page.locator(".aw-pair"), self.page.locator(".aw-found")

    def search(self, text):
        self.page.get_by_role("searchbox").fill(text)

    def select(self, label, option):
        self.page.get_by_role("combobox", name=label).select_option(label=option)

    def lists(self, *ids):
        expect(self.rows.locator("header a")).to_have_text(list(ids))

    def counts(self):
        """The utterances found, and the occurrences on each side or in "all", with a number for each system."""
        return self.found.evaluate(COUNTS)

    def words(self, selector):
        return self.rows.locator(f"{selector} > :first-child").all_inner_texts()

    def left_to_right(self, row):
        cells = self.rows.nth(row).locator(".aw-w").all()
        return [cell.locator("bdi").first.inner_text() for cell in sorted(cells, key=lambda c: c.bounding_box()["x"])]


def eventually(find):
    deadline = time.monotonic() + PATIENCE / 1000
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


def written(folder, name, text, encoding="utf-8"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding=encoding)
    return path


def command_line(folder, *arguments):
    """The JSON report of a command."""
    assert main([*map(str, arguments), "--out", str(folder / "cli.json")]) == 0
    return json.loads((folder / "cli.json").read_bytes())
