"""A server on loopback that stands between the command line and a test's daemon."""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from daemon import Answer, Daemon, Json

# Gets "METHOD /path?query", and a function that asks the daemon. None hangs up without an answer.
Meddler = Callable[[str, Callable[[], Answer]], Answer | None]


def made_up(status: int, body: Json = None, **headers: str) -> Answer:
    """An answer that the daemon did not give."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Answer(status, named, json.dumps(body).encode())


class Relay(ThreadingHTTPServer):
    """Passes each request on through `meddle`, and notes it in `seen`."""

    def __init__(self, daemon: Daemon) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.target = daemon
        self.token = daemon.token
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen: list[str] = []
        self.meddle: Meddler = lambda request, ask: ask()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_) -> None:
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = f"{self.command} {self.path}"
        self.server.seen.append(request)
        answer = self.server.meddle(
            request,
            lambda: self.server.target.request(self.command, self.path, body, dict(self.headers)),
        )
        if answer is None:
            return
        self.send_response(answer.status)
        for name in ("Retry-After", "Location"):
            if answer.headers.get(name):
                self.send_header(name, answer.headers[name])
        self.send_header("Content-Length", str(len(answer.body)))
        self.end_headers()
        self.wfile.write(answer.body)

    do_GET = do_POST = do_PATCH = do_DELETE = relay

    def log_message(self, *_) -> None:
        pass
