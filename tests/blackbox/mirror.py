"""A web server on loopback that serves a folder, resumes downloads, and misbehaves on request."""

import hashlib
import http.server
import re
import threading
from pathlib import Path


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        path = mirror.folder / self.path.lstrip("/")
        fault = mirror.faults.pop(path.name, None)
        mirror.requests.append((path.name, self.headers["Range"]))
        if isinstance(fault, int) or not path.is_file():
            return self.answer(fault or 404, b"<html>no</html>", {"Location": mirror.location})
        body = path.read_bytes()
        headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers["Range"] or "")
        if not asked or self.headers["If-Range"] != headers["ETag"]:
            return self.answer(200, body, headers, fault)
        start = 0 if fault == "other part" else int(asked[1])
        headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        self.answer(206 if start < len(body) else 416, body[start:], headers, fault)

    def answer(self, status, body, headers, fault=None):
        self.send_response(status)
        if fault != "no length":
            self.send_header("Content-Length", len(body))
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault in ("cut", "no length") else body)

    def log_message(self, *arguments):
        pass


class Mirror(http.server.ThreadingHTTPServer):
    def __init__(self, folder: Path):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults = {}  # for a file's name, what goes wrong once: a status, or one of the above
        self.location = "/moved"  # of a redirect
        self.requests = []  # each file's name, and the range that was asked for
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()
