import functools
import http.server
import os
import shutil
import socket
import subprocess
import sys
import threading
import time

import pytest
from playwright.sync_api import sync_playwright

from arabicwer.pages import static
from tests.conftest import ROOT, needs


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    needs(chromium, "Chromium")
    quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture(scope="session")
def static_url(tmp_path_factory):
    needs(shutil.which("npm"), "npm")
    folder = tmp_path_factory.mktemp("site")
    static.build(folder)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def space_folder(tmp_path_factory):
    """The Space's working and temporary directory, which also gets its log."""
    return tmp_path_factory.mktemp("space")


@pytest.fixture(scope="session")
def space_url(space_folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"GRADIO_SERVER_PORT": str(port), "TMPDIR": str(space_folder), "PYTHONUNBUFFERED": "1"}
    log = space_folder / "log"
    with log.open("w") as file:
        command = [sys.executable, ROOT / "space/app.py"]
        process = subprocess.Popen(command, cwd=space_folder, env=environment, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + 120
        while f"http://127.0.0.1:{port}" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/"
    finally:
        process.kill()
        process.wait()
