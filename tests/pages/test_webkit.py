"""Each page once in WebKit, through the WebDriver of Debian's WebKitGTK. Its browser needs a display."""

import http.client
import json
import os
import shutil
import socket
import subprocess
from contextlib import closing, suppress

import pytest

import arabicwer
from tests.conftest import needs
from tests.pages.driver import PATIENCE, eventually, written


class WebKit:
    def __init__(self, port):
        self.port, self.session = port, "/session"
        created = self.call("POST", "", capabilities={"alwaysMatch": {"timeouts": {"implicit": PATIENCE}}})
        self.session += f"/{created['sessionId']}"

    def call(self, method, command, **parameters):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, self.session + command, json.dumps(parameters) if method == "POST" else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def run(self, selector, script):
        """Wait for an element, and run a script on it."""
        element = self.call("POST", "/element", using="css selector", value=selector)
        return self.call("POST", "/execute/sync", script=f"const [element] = arguments; {script}", args=[element])

    def text(self, selector):
        return self.run(selector, "return element.textContent")


def is_listening(port):
    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@pytest.fixture(scope="module")
def display():
    needs(shutil.which("Xvfb"), "Xvfb")
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="module")
def webkit(display, tmp_path_factory):
    needs(shutil.which("WebKitWebDriver"), "WebKitWebDriver")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = str(tmp_path_factory.mktemp("webkit"))
    environment = {"PATH": os.environ["PATH"], "HOME": home, "DISPLAY": display, "LANG": "C.UTF-8"}
    environment["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # the compositor can crash in Mesa's software renderer
    with subprocess.Popen(["WebKitWebDriver", f"--port={port}"], env=environment) as driver:
        try:
            eventually(lambda: is_listening(port))
            browser = WebKit(port)
            yield browser
            browser.call("DELETE", "")
        finally:
            driver.terminate()


def test_a_report_is_searched_from_its_address(webkit, tmp_path):
    report = arabicwer.sweep(["جاء مسؤول من هنا", "منزل"], ["جاء مسئول هنا", "منزل"])
    webkit.call("POST", "/url", url=written(tmp_path, "report.html", report.to_html()).as_uri() + "#text=من")
    assert webkit.text(".aw-match bdi") == "من"
    assert webkit.text(".aw-found span") == "Utterances: 1 of 2"


@pytest.mark.parametrize("address", ["space_url", "static_url"])
def test_the_calculator_scores(webkit, request, address):
    webkit.call("POST", "/url", url=request.getfixturevalue(address) + "?lang=en")
    webkit.run("body[data-ready] [data-example=urdu]", "element.click()")
    assert "urdu-eval" in webkit.text("[data-state=current] .aw-cite")
    assert webkit.text(".aw-found span") == "Utterances: 5 of 5"
