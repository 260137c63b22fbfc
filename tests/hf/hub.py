"""A stand-in for the Hub, on loopback: enough of it to create repositories, commit files and serve them."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "0" * 40


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories, self.created = {}, []
        self.free_plan = False


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, body, status=200, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        headers |= {"Content-Length": len(data), "ETag": f'"{hashlib.sha1(data).hexdigest()}"', "X-Repo-Commit": COMMIT}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def handle_any(self):
        path, body = unquote(urlsplit(self.path).path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if path == "/api/validate-yaml":
            return self.reply({})
        if path == "/api/repos/create":
            request = json.loads(body)
            name = f"{request['type']}s/{request['organization']}/{request['name']}"
            if self.server.free_plan and request.get("sdk") == "gradio":
                return self.reply({"error": "This Space needs a paid plan."}, 402)
            self.server.created.append(request)
            self.server.repositories.setdefault(name, {})
            return self.reply({"url": f"{self.server.url}/{name}"})
        name, action, rest = re.fullmatch(r"(?:/api)?/([^/]*/?[^/]*/?[^/]*)/?([^/]*)/?[^/]*/?(.*)", path).groups()
        return self.repository(name, self.server.repositories.get(name, {}), action, rest, body)

    do_GET = do_HEAD = do_POST = handle_any

    def repository(self, name, files, action, rest, body):
        if action == "preupload":
            modes = [
                {"path": f["path"], "uploadMode": "regular", "shouldIgnore": False} for f in json.loads(body)["files"]
            ]
            return self.reply({"files": modes})
        if action == "commit":
            lines = list(map(json.loads, body.splitlines()))
            for deleted in (line["value"] for line in lines if line["key"] == "deletedFile"):
                del files[deleted["path"]]
            added = [line["value"] for line in lines if line["key"] == "file"]
            files |= {file["path"]: base64.b64decode(file["content"]) for file in added}
            return self.reply({"commitUrl": f"{self.server.url}/{name}/commit/{COMMIT}", "commitOid": COMMIT})
        if action == "resolve" and rest in files:
            return self.reply(files[rest])
        if action in ("", "revision") and name in self.server.repositories:
            siblings = [{"rfilename": path} for path in files]
            return self.reply({"id": name.partition("/")[2], "sha": COMMIT, "private": False, "siblings": siblings})
        entries = [{"type": "file", "path": path, "size": len(data), "oid": COMMIT} for path, data in files.items()]
        entries += [
            {"type": "directory", "path": folder, "oid": COMMIT}
            for folder in {p.rpartition("/")[0] for p in files}
            if folder
        ]
        if action == "tree":
            deep = "recursive=true" in self.path.lower()
            return self.reply(
                [e for e in entries if (e["path"].startswith(rest) if deep else e["path"].rpartition("/")[0] == rest)]
            )
        if action == "paths-info":
            return self.reply([entry for entry in entries if entry["path"] in unquote(body.decode())])
        return self.reply({"error": "not found"}, 404, **{"X-Error-Code": "EntryNotFound"})
