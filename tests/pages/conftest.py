"""One browser, one Space and one built site for all the tests. A host stands before both, as the Hub does."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from arabicwer.pages import static
from tests.conftest import ROOT, needs
from tests.pages.driver import PATIENCE, Calculator, Explorer, written
from tests.pages.host import Host

expect.set_options(timeout=PATIENCE)
LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def chromium():
    """How to launch it."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    needs(path, "Chromium")
    return {"executable_path": path, "args": LOOPBACK_ONLY}


@pytest.fixture(scope="session")
def browser(playwright, chromium):
    with playwright.chromium.launch(**chromium) as browser:
        yield browser


@pytest.fixture(scope="session")
def host():
    with Host() as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield host
        host.shutdown()


@pytest.fixture(scope="session")
def static_url(host, tmp_path_factory):
    needs(shutil.which("npm"), "npm")
    host.site = tmp_path_factory.mktemp("site")
    static.build(host.site)
    return f"{host.url}/site/"


@pytest.fixture(scope="session")
def space_folder(tmp_path_factory):
    """The Space's working and temporary directory, which also gets its log."""
    return tmp_path_factory.mktemp("space")


@pytest.fixture(scope="session")
def space_url(host, space_folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = host.space_port = probe.getsockname()[1]
    environment = os.environ | {"GRADIO_SERVER_PORT": str(port), "TMPDIR": str(space_folder), "PYTHONUNBUFFERED": "1"}
    log = space_folder / "log"
    with log.open("w") as file:
        command = [sys.executable, ROOT / "space/app.py"]
        process = subprocess.Popen(command, cwd=space_folder, env=environment, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + 180
        while f"http://127.0.0.1:{port}" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/"
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def context(browser):
    """A browser profile of its own. No page in it may throw."""
    with browser.new_context(locale="en", viewport={"width": 1280, "height": 800}) as context:
        thrown = []
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda error: thrown.append(error.error))
        yield context
        assert thrown == []


@pytest.fixture
def space(context, space_url):
    return Calculator.opened(context, space_url)


@pytest.fixture(scope="session")
def loaded_static(browser, static_url):
    """Python takes seconds to start in a browser, so the tests share one page."""
    with browser.new_context(locale="en") as context:
        context.set_default_timeout(PATIENCE)
        calculator = Calculator.opened(context, static_url)
        calculator.ready()
        yield calculator


@pytest.fixture
def in_browser(loaded_static):
    loaded_static.reset()
    return loaded_static


@pytest.fixture(params=["space", "in_browser"])
def calculator(request):
    """Each page in turn. Neither may ask another origin for anything."""
    calculator = request.getfixturevalue(request.param)
    yield calculator
    assert [url for url in calculator.requests if not url.startswith((calculator.url, "data:", "blob:"))] == []


@pytest.fixture
def explore(context, tmp_path):
    """Open a result's report, which may ask for nothing but itself."""
    opened = []

    def explore(result, **options):
        opened.append(Explorer(context, written(tmp_path, f"{len(opened)}.html", result.to_html(**options))))
        expect(opened[-1].found).to_be_visible()
        return opened[-1]

    yield explore
    assert all(set(explorer.requests) == {explorer.url} for explorer in opened)
