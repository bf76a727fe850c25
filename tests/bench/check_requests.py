"""Sends COUNT requests that are slow, oversized, deeply nested or abandoned, many at a time.

Each must be refused or cut off. Afterwards the daemon has the files and descriptors that it had
before, and still runs a job.
"""

import json
import random
import select
import socket
import struct
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from checks import UNHURRIED, descriptors, main, megabytes, running
from daemon import PATIENCE_SECONDS, Daemon, Part, eventually, form
from ledger import CONNECTION_LOST, Baseline, Ledger, records
from served_cohort import stored_files
from tiny_study import RANK, SCAN, with_inputs

LIMITS = UNHURRIED + "timeout_seconds = 2\njson_mb = 1\nupload_mb = 4\n"
N_AT_ONCE = 24
FIELDS: list[Part] = [("name", "hostile"), ("kind", "table")]


def raw(server: Daemon, target: str, body: bytes = b"", **headers: str) -> bytes:
    headers = {"Host": "x", "Authorization": f"Bearer {server.token}", **headers}
    lines = [f"{target} HTTP/1.1", f"Content-Length: {len(body)}"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode() + body


def raw_upload(server: Daemon) -> bytes:
    """Large enough for some of it to reach the disk before the rest has come."""
    body, headers = form([*FIELDS, ("file", ("t.tsv", bytes(3_000_000)))])
    return raw(server, "POST /v1/datasets", body, **headers)


def raw_job(server: Daemon) -> bytes:
    return raw(server, "POST /v1/jobs", json.dumps(SCAN).encode() + b" " * 100_000)


def unfinished_request(server: Daemon, rng: random.Random) -> bytes:
    request = rng.choice([raw_upload, raw_upload, raw_job])(server)
    return request[: rng.randrange(rng.choice([100, len(request) - 50_000]))]


def send_and_await_the_end(server: Daemon, opening: bytes, drip: bytes) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    with server.connect() as connection, suppress(ConnectionError):
        connection.sendall(opening)
        while not select.select([connection], [], [], 0.2)[0]:
            assert time.monotonic() < deadline, "a slow request is not cut off"
            connection.sendall(drip)
        assert not connection.recv(100).startswith(b"HTTP/1.1 2")


def trickle(server: Daemon, rng: random.Random) -> None:
    send_and_await_the_end(server, unfinished_request(server, rng), b"x")


def fall_silent(server: Daemon, rng: random.Random) -> None:
    send_and_await_the_end(server, unfinished_request(server, rng), b"")


def send_and_leave(server: Daemon, rng: random.Random, request: bytes) -> None:
    with server.connect() as connection, suppress(ConnectionError):
        connection.sendall(request)
        time.sleep(rng.choice([0, 0.002, 0.05]))
        if rng.random() < 0.5:  # with a reset
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def abandon_request(server: Daemon, rng: random.Random) -> None:
    send_and_leave(server, rng, unfinished_request(server, rng))


def abandon_answer(server: Daemon, rng: random.Random) -> None:
    job = rng.choice(sorted(records(server, "jobs")))
    dry_run = json.dumps(with_inputs(RANK, variants=["1:50000"] * 1000)).encode()
    requests = [
        raw(server, f"GET {job}/results?format=tsv") * 20,
        raw(server, "POST /v1/jobs?dry_run", dry_run),
    ]
    send_and_leave(server, rng, rng.choice(requests))


def oversized_body(server: Daemon, rng: random.Random) -> None:
    files = rng.choice([[bytes(4_000_001)], [b"x"] * 257])
    path = rng.choice(["/v1/datasets", "/v1/jobs"])
    body, headers = form([*FIELDS, *(("file", ("t.tsv", file)) for file in files)])
    if path == "/v1/jobs":
        body, headers = b" " * rng.randrange(1_000_001, 2_000_000), {}
    is_chunked = rng.random() < 0.5
    server.request("POST", path, [body] if is_chunked else body, headers).problem(413)


def oversized_head(server: Daemon, rng: random.Random) -> None:
    padding = "x" * rng.randrange(200_000, 1_000_000)
    query, header = rng.choice([(padding, "x"), ("x", padding)])
    with suppress(*CONNECTION_LOST):
        answer = server.request("GET", "/v1/jobs", None, {"X-More": header}, name=query)
        assert answer.status in (413, 414, 431)


def nest(server: Daemon, rng: random.Random) -> None:
    depth = rng.choice([50, 2000, 2049, 100_000])
    opening, closing = rng.choice([("[", "]"), ('{"a":', "}")])
    request = rng.choice(
        ["?", with_inputs(RANK, variants="?"), {**SCAN, "parameters": {"traits": "?"}}]
    )
    body = json.dumps(request).replace('"?"', opening * depth + "1" + closing * depth)
    server.request("POST", "/v1/jobs", body.encode()).problem(422 if depth <= 2000 else 400)


ABUSES: list[Callable[[Daemon, random.Random], None]] = [
    *(trickle, fall_silent, abandon_request, abandon_answer),
    *(oversized_body, oversized_head, nest),
]


def check(build: Path, folder: Path, count: int, seed: int) -> str:
    baseline = Baseline(build, folder)
    with running(Daemon(build, baseline.copy_to(folder / "abused"), config=LIMITS)) as server:
        files, n_descriptors = stored_files(server), descriptors(server)

        def abuse(turn: int) -> None:
            ABUSES[turn % len(ABUSES)](server, random.Random(f"{seed} {turn}"))

        with ThreadPoolExecutor(N_AT_ONCE) as threads:
            list(threads.map(abuse, range(count)))
        eventually(lambda: stored_files(server) == files and descriptors(server) <= n_descriptors)
        assert {*records(server, "datasets"), *records(server, "jobs")} == baseline.paths
        ledger = Ledger(baseline)
        ledger.session(server)
        ledger.audit(server)
        peak = megabytes(server, "VmHWM")
    return f"{count} requests left no file or descriptor; the daemon's peak was {peak:.0f} MB"


if __name__ == "__main__":
    main(check, __doc__, 700)
