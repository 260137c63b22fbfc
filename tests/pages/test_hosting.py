"""The pages as hosts serve them."""

import http.client
import json
import re
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from arabicwer.pages import form
from tests.pages.driver import SECRET, Calculator, written
from tests.pages.host import SPACE_PREFIX


@pytest.mark.parametrize(("address", "path"), [("space_url", SPACE_PREFIX + "/"), ("static_url", "/untyped/")])
def test_in_another_sites_frame_behind_a_prefix(request, context, host, tmp_path, address, path):
    """The static page's WebAssembly also comes under the wrong MIME type."""
    request.getfixturevalue(address)
    page = context.new_page()
    page.goto(host.framing(path))
    calculator = Calculator(page, page.frame_locator("iframe"))
    calculator.choose("reference_files", written(tmp_path, "mine.tsv", f"ref\thyp\nنعم {SECRET}\tنعم\n"))
    calculator.score("WER 50.00%")
    expect(calculator.result.locator(".aw-main")).to_be_in_viewport()
    assert "WER 50.00%" in json.loads(calculator.download("json"))["citation"]
    assert SECRET in calculator.download("html")


def test_a_frame_keeps_text_through_a_reload(playwright, chromium, host, space_url, tmp_path):
    written(tmp_path, "Default/Preferences", '{"profile": {"cookie_controls_mode": 0}}')  # frames may use storage
    with playwright.chromium.launch_persistent_context(tmp_path, **chromium) as ordinary_window:
        (page,) = ordinary_window.pages
        page.goto(host.framing(SPACE_PREFIX + "/"))
        calculator = Calculator(page, page.frame_locator("iframe"))
        calculator.paste(SECRET, "نعم")
        page.reload()
        calculator.ready()
        assert calculator["#references"].input_value() == SECRET


def test_a_frame_that_is_denied_storage_asks_before_a_reload(context, host, space_url):
    """A private window denies it."""
    page = context.new_page()
    page.goto(host.framing(SPACE_PREFIX + "/"))
    calculator = Calculator(page, page.frame_locator("iframe"))
    calculator.paste(SECRET, "نعم")
    expect(calculator["#status"]).to_contain_text("will not keep your text")
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    assert calculator["#references"].input_value() == SECRET


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ("blocked/pyodide.asm.wasm", "pyodide.asm.wasm: HTTP 403"),
        ("replaced/pyodide.asm.wasm", "WebAssembly"),
        ("blocked/python_stdlib.zip", "python_stdlib.zip"),
        ("blocked/pyodide.asm.mjs", "pyodide.asm.mjs"),
        ("blocked/packages.zip", "packages.zip"),
        ("blocked/worker.js", "worker.js"),
    ],
)
def test_a_scorer_that_cannot_load_says_so_and_score_does_not_hide_it(context, host, static_url, fault, named):
    calculator = Calculator.opened(context, f"{host.url}/{fault}/")
    expect(calculator["#broken"]).to_contain_text(named)
    calculator["#score"].click()
    expect(calculator.outcome).to_contain_text("Nothing was scored")
    expect(calculator["#broken"]).to_contain_text(named)
    expect(calculator["#status"]).to_be_empty()


def test_loading_can_be_tried_again_without_losing_text(context, host, static_url, monkeypatch):
    calculator = Calculator.opened(context, f"{host.url}/blocked/pyodide.asm.wasm/")
    calculator.paste("نعم لا", "نعم")
    expect(calculator["#broken"]).to_be_visible()
    monkeypatch.setattr(host, "mended", True)
    calculator["#broken button"].click()
    calculator.shows("WER 50.00%")
    expect(calculator["#broken"]).to_be_hidden()


def test_twenty_users_each_get_their_own_result_and_nothing_is_stored(space_url, space_folder):
    def visit(user):
        values = {"references": f"{SECRET} " * 19 + f"user{user}x", "hypotheses": f"{SECRET} " * (user + 1)}
        body = json.dumps({"action": "score", "language": "en", "values": values}).encode()
        with urllib.request.urlopen(space_url, body) as response:
            return json.load(response)["html"]

    with ThreadPoolExecutor(20) as pool:
        for user, answer in enumerate(pool.map(visit, range(20))):
            assert f"WER {max(19 - user, 1) / 20:.2%} and" in answer
            assert set(re.findall(r"user(\d+)x", answer)) == {str(user)}
    stored = [path for path in space_folder.rglob("*") if path.is_file()]
    assert stored == [space_folder / "log"]
    assert SECRET not in stored[0].read_text() and "Traceback" not in stored[0].read_text()


def test_the_space_refuses_a_body_larger_than_the_page_sends(space_url, host):
    space = http.client.HTTPConnection("127.0.0.1", host.space_port)
    space.request("POST", "/", b" " * (form.MAX_REQUEST_BYTES + 1))
    assert space.getresponse().status == 413
    space.close()
