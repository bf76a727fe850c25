"""Starts locinetd on a free loopback port, and talks to it as a user would.

Tests get one from the fixtures `server` and `start_server` in conftest.py.
"""

import http.client
import json
import os
import secrets
import signal
import socket
import ssl
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

Json = Any
Part = tuple[str, str | tuple[str, bytes]]  # a field's name; its text, or a file's name and bytes

PATIENCE_SECONDS = 120


@dataclass
class Answer:
    status: int
    headers: Message
    body: bytes

    @property
    def json(self) -> Json:
        return json.loads(self.body)

    def expect(self, status: int) -> Json:
        """The JSON body, if there is one, of an answer that must have this status."""
        assert self.status == status, self.body
        return self.json if self.body else None

    def problem(self, status: int) -> str:
        """The `detail` of an answer that must be an RFC 9457 error with this status."""
        problem = self.expect(status)
        assert self.headers["Content-Type"] == "application/problem+json"
        assert problem["status"] == status and problem["type"] and problem["title"]
        return problem["detail"]


def form(parts: Iterable[Part]) -> tuple[bytes, dict[str, str]]:
    """A multipart body, and its header."""
    boundary = secrets.token_hex(16)
    body = bytearray()
    for field, value in parts:
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{field}"'
        if isinstance(value, str):
            body += f"{head}\r\n\r\n{value}\r\n".encode()
        else:
            body += f'{head}; filename="{value[0]}"\r\n\r\n'.encode() + value[1] + b"\r\n"
    body += f"--{boundary}--\r\n".encode()
    return bytes(body), {"Content-Type": f"multipart/form-data; boundary={boundary}"}


def eventually(condition: Callable[[], Any]) -> Any:
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not come true in time"
        time.sleep(0.01)
    return value


class Daemon:
    """A running locinetd, with its state, configuration and log inside `folder`."""

    # Is given each request's method and path, and its answer. conftest.py sets it.
    check_answer: Callable[[str, str, Answer], None] | None = None

    def __init__(
        self,
        build: Path,
        folder: Path,
        workers: int = 2,
        config: str = "",
        tls: ssl.SSLContext | None = None,
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.tls = tls  # what a client trusts, if `config` has a certificate
        self.state = folder / "state"
        self.log_path = folder / "locinetd.log"
        (folder / "locinetd.conf").write_text(config)
        self.command = [
            *(str(build / "locinetd"), "--config", str(folder / "locinetd.conf")),
            *("--state-dir", str(self.state), "--listen", "127.0.0.1:0", "--workers", str(workers)),
        ]
        self.start()

    def start(self) -> None:
        """Also after stop() or kill(), on the same state and a new port."""
        # The sanitizers cannot see into GLib's own allocator.
        environment = {**os.environ, "G_SLICE": "always-malloc"}
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdout=subprocess.PIPE, stderr=log, text=True, env=environment
            )
        assert self.process.stdout
        line = self.process.stdout.readline()
        assert line.startswith(f"listening on http{'s' if self.tls else ''}://127.0.0.1:"), self.log
        self.url = line.split()[-1]
        self.port = int(self.url.rpartition(":")[2])
        self.token = (self.state / "admin.token").read_text().strip()

    def stop(self) -> None:
        """Sends SIGTERM, and requires a clean end. A sanitizer's finding makes it unclean."""
        if self.process.returncode is not None:
            return
        self.process.send_signal(signal.SIGTERM)
        try:
            more_output = self.process.communicate(timeout=60)[0]
        finally:
            self.process.kill()
        assert (self.process.returncode, more_output) == (0, ""), self.log

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()
        assert "Sanitizer" not in self.log, self.log

    @property
    def log(self) -> str:
        return self.log_path.read_text()

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS)

    def open(self) -> http.client.HTTPConnection:
        place = {"host": "127.0.0.1", "port": self.port, "timeout": PATIENCE_SECONDS}
        if self.tls:
            return http.client.HTTPSConnection(**place, context=self.tls)
        return http.client.HTTPConnection(**place)

    def request(
        self,
        method: str,
        path: str,
        body: bytes | Iterable[bytes] | None = None,
        headers: Mapping[str, str | None] | None = None,
        **query: object,
    ) -> Answer:
        """Sends the administrator's token, unless `headers` has another or None in its place."""
        merged = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        sent = {name: value for name, value in merged.items() if value is not None}
        connection = self.open()
        try:
            connection.request(method, f"{path}?{urlencode(query)}" if query else path, body, sent)
            response = connection.getresponse()
            answer = Answer(response.status, response.headers, response.read())
        finally:
            connection.close()
        if self.check_answer:
            self.check_answer(method, path, answer)
        return answer

    def get(self, path: str, **query: object) -> Answer:
        return self.request("GET", path, None, None, **query)

    def post(self, path: str, value: Json = None, **query: object) -> Answer:
        body = b"" if value is None else json.dumps(value).encode()
        return self.request("POST", path, body, {"Content-Type": "application/json"}, **query)

    def delete(self, path: str) -> Answer:
        return self.request("DELETE", path)

    def post_form(self, parts: Iterable[Part], **query: object) -> Answer:
        return self.request("POST", "/v1/datasets", *form(parts), **query)

    def upload(
        self, name: str, kind: str, *paths: Path, build: str = "", status: str | None = "ready"
    ) -> Json:
        """The dataset, once its import has ended in `status`; with None, at once."""
        parts: list[Part] = [("name", name), ("kind", kind), ("build", build)]
        parts += [("file", (path.name, path.read_bytes())) for path in paths]
        dataset = self.post_form(parts, wait=PATIENCE_SECONDS if status else 0).expect(201)
        assert status in (None, dataset["status"]), dataset
        return dataset

    def submit(self, job_type: str, inputs: Json, **parameters: Json) -> Json:
        """The job, as soon as it is accepted."""
        request = {"type": job_type, "inputs": inputs, "parameters": parameters}
        return self.post("/v1/jobs", request).expect(201)

    def wait(self, job: Json, status: str = "succeeded") -> Json:
        """The job, once it has ended in `status`."""
        job = self.get(f"/v1/jobs/{job['id']}", wait=PATIENCE_SECONDS).expect(200)
        assert job["status"] == status, job
        return job

    def run(self, job_type: str, inputs: Json, **parameters: Json) -> Json:
        """The job, once it has succeeded."""
        return self.wait(self.submit(job_type, inputs, **parameters))

    def metrics(self) -> dict[str, float]:
        """Each sample's value, by its name and labels."""
        lines = self.get("/metrics").body.decode().splitlines()
        samples = (line.split(" ") for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}

    def tsv(self, job: Json, table: str = "results", **filters: object) -> str:
        answer = self.get(f"/v1/jobs/{job['id']}/tables/{table}", format="tsv", **filters)
        assert answer.status == 200, answer.body
        return answer.body.decode()
