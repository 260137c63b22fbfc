"""A web host on loopback that does to the pages what real ones do.

/site/            the static page
/blocked/FILE/    the same, but FILE is refused
/replaced/FILE/   the same, but FILE is an HTML page, as from a host that answers every path
/untyped/         the same, with WebAssembly under a general MIME type
/spaces/us/app/   the Space, behind a path prefix
/files/           a folder of the test's own, served without Range requests
/hub?PATH         a page that frames PATH from another site, with the Hub's sandbox
"""

import http.client
import http.server
import re

SPACE_PREFIX = "/spaces/us/app"
SANDBOX = "allow-downloads allow-forms allow-modals allow-popups allow-same-origin allow-scripts"


class Host(http.server.ThreadingHTTPServer):
    site = files = space_port = None
    mended = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def framing(self, path):
        """`localhost` and 127.0.0.1 are different sites to a browser."""
        return f"http://localhost:{self.server_port}/hub?{path}"

    def handle_error(self, request, client_address):
        """Browsers hang up when they like."""


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith(SPACE_PREFIX):
            return self.do_POST()
        if self.path.startswith("/hub?"):
            frame = (
                f'<iframe src="{self.server.url}{self.path[5:]}" sandbox="{SANDBOX}" style="width:100%;height:90vh">'
            )
            return self.reply(200, f"<!doctype html><h1>Hub</h1>{frame}</iframe>".encode())
        if not (route := re.fullmatch(r"/(site|files|untyped|(?:blocked|replaced)/[^/]+)(/.*)", self.path)):
            return self.reply(404, b"")
        self.route, self.path = route.groups()
        self.directory = str(self.server.files if self.route == "files" else self.server.site)
        fault, _, name = self.route.partition("/")
        if name and self.path.endswith(name) and not self.server.mended:
            return self.reply(403 if fault == "blocked" else 200, b"<p>Not here</p>")
        return super().do_GET()

    def do_POST(self):
        space = http.client.HTTPConnection("127.0.0.1", self.server.space_port)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        space.request(self.command, self.path.removeprefix(SPACE_PREFIX), body)
        response = space.getresponse()
        self.reply(response.status, response.read(), response.headers.get("Content-Type", "text/plain"))
        space.close()

    def reply(self, status, body, kind="text/html"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def guess_type(self, path):
        untyped = self.route == "untyped" and path.endswith(".wasm")
        return "application/octet-stream" if untyped else super().guess_type(path)

    def log_message(self, *_):
        pass
