"""Both pages in Firefox. Playwright cannot drive Debian's, so this speaks Marionette, Firefox's own protocol."""

import json
import shutil
import socket
import subprocess

import pytest

from tests.conftest import needs
from tests.pages.driver import PATIENCE, eventually, written
from tests.pages.recordings import PLAYED, START, segment_report

PREFERENCES = {
    "marionette.port": 0,
    "media.default_volume": "0.0",  # or else it wants a sound card
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "browser.download.folderList": 2,
}


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()
        self.call("NewSession", timeouts={"implicit": PATIENCE})

    def receive(self):
        """A message is its length, a colon, and JSON."""
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters])
        self.stream.write(f"{len(message)}:{message}".encode())
        self.stream.flush()
        *_, error, result = self.receive()
        assert error is None, error
        return result.get("value")

    def on(self, selector, command, **parameters):
        """Wait for an element, and send it a command."""
        (element,) = self.call("FindElement", using="css selector", value=selector).values()
        return self.call(command, id=element, **parameters)


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    needs(program, "Firefox")
    preferences = PREFERENCES | {"browser.download.dir": str(tmp_path)}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    profile = written(tmp_path, "profile/user.js", "".join(lines)).parent
    with subprocess.Popen([program, "--headless", "--marionette", "--no-remote", "--profile", profile]) as process:
        try:
            port = eventually(lambda: "".join(path.read_text() for path in profile.glob("MarionetteActivePort")))
            with socket.create_connection(("127.0.0.1", int(port))) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()


def test_scoring_searching_downloading_and_reloading(firefox, static_url, tmp_path):
    pairs = written(tmp_path, "mine.tsv", "reference\thypothesis\nنعم لا\tنعم\nذَهَبَ الولد\tذهب الولد\n")
    firefox.call("Navigate", url=static_url + "?lang=en")
    firefox.on("[data-source=files]", "ElementClick")
    firefox.on("#reference_files input", "ElementSendKeys", text=str(pairs))
    firefox.on("#score", "ElementClick")
    assert "WER 25.00%" in firefox.on("[data-state=current] .aw-cite", "GetElementText")

    firefox.on("aw-explorer [type=search]", "ElementSendKeys", text="ذهب")
    assert firefox.on(".aw-match bdi", "GetElementText") == "ذَهَبَ"
    firefox.on("[data-download=csv]", "ElementClick")
    assert "*corpus*" in eventually(lambda: "".join(path.read_text("utf-8") for path in tmp_path.glob("arabicwer.csv")))

    firefox.call("Refresh")
    assert firefox.on("#reference_files li bdi", "GetElementText") == "mine.tsv"


def test_a_segment_keeps_to_its_times(firefox, host, tmp_path):
    report, host.files = segment_report(tmp_path), tmp_path
    for url in (report.as_uri(), f"{host.url}/files/out/report.html"):
        firefox.call("Navigate", url=url)
        firefox.on(".aw-pair button", "ElementClick")
        firefox.on("audio", "GetElementTagName")
        for again in ("document.querySelector('audio').play()", ""):
            first, last = eventually(lambda: firefox.call("ExecuteScript", script=f"return ({PLAYED})()", args=[]))
            assert first == pytest.approx(START, abs=0.1) and last < START + 5
            firefox.call("ExecuteScript", script=again, args=[])
