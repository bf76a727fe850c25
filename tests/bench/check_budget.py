"""Gives a daemon with a small memory budget COUNT odd but valid requests, of every job type.

Each gets a dry run and is then submitted. The quick ones must end in a result or a clear refusal,
several at a time. The slow ones are cancelled at a random moment. A cancel is timed on the
processor's clock, which other work on the machine does not move.
"""

import itertools
import os
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checks import UNHURRIED, cpu_seconds, is_idle, main, megabytes, running
from daemon import Daemon, Json, eventually
from odd_requests import FILES, SHAPES, Request, draw_requests, write_study

BUDGET_MB = 200
CONSTANT_MB = 50  # as docs/administration.md states it
CANCEL_SECONDS = 2
QUICK_SECONDS = 2
N_WORKERS = 2

# Each says how much is too much.
REFUSALS = re.compile(
    r"needs (at least )?\d+ MB of memory .* budget of a job is \d+ MB|(limit is|at most) \d+"
)


def upload_study(server: Daemon, study: str, folder: Path, seed: int) -> None:
    write_study(SHAPES[study], folder / study, seed)
    for name, (kind, files) in FILES.items():
        server.upload(f"{study}-{name}", kind, *(folder / study / file for file in files))


def expected_seconds(server: Daemon, request: Request) -> float:
    """Or 0 for one that would be refused."""
    answer = server.post("/v1/jobs", request.body(), dry_run=True)
    if answer.status != 200:
        assert REFUSALS.search(answer.problem(422)), f"{request}: {answer.body!r}"
        return 0
    if any(warning["code"] == "over_memory_budget" for warning in answer.json["warnings"]):
        return 0
    return answer.json["summary"]["estimate"]["cpu_seconds"]


def outcome(request: Request, job: Json) -> str:
    if job["status"] != "failed":
        return job["status"]
    error = job["error"]
    assert error["status"] == 422 and REFUSALS.search(error["detail"]), f"{request}: {error}"
    return "refused"


def finish(server: Daemon, request: Request) -> str:
    job = server.post("/v1/jobs", request.body()).expect(201)
    job = server.get(f"/v1/jobs/{job['id']}", wait=120).expect(200)
    assert job["status"] in ("succeeded", "failed"), f"{request}: {job}"
    return outcome(request, job)


def ticks_by_thread(server: Daemon) -> Counter[str]:
    ticks: Counter[str] = Counter()
    for task in Path(f"/proc/{server.process.pid}/task").iterdir():
        fields = (task / "stat").read_text().rpartition(")")[2].split()
        ticks[task.name] = int(fields[11]) + int(fields[12])
    return ticks


def seconds_until_idle(server: Daemon) -> float:
    """The most that any one thread works from now on."""
    before = ticks_by_thread(server)
    eventually(lambda: is_idle(server))
    return max((ticks_by_thread(server) - before).values(), default=0) / os.sysconf("SC_CLK_TCK")


def cancel(server: Daemon, request: Request, after_seconds: float) -> tuple[str, float]:
    until = cpu_seconds(server) + after_seconds
    path = "/v1/jobs/" + server.post("/v1/jobs", request.body()).expect(201)["id"]
    while cpu_seconds(server) < until and not server.get(path).json["finished_at"]:
        time.sleep(0.02)
    assert server.post(f"{path}/cancel").status in (200, 409)
    seconds = seconds_until_idle(server)
    assert seconds <= CANCEL_SECONDS, f"{request} went on for {seconds} s"
    return outcome(request, server.get(path).json), seconds


def check(build: Path, folder: Path, count: int, seed: int) -> str:
    pick = random.Random(seed)
    requests = list(itertools.islice(draw_requests(seed), count))
    config = f"{UNHURRIED}job_memory_mb = {BUDGET_MB}\n"
    with running(Daemon(build, folder, N_WORKERS, config)) as server:
        for study in SHAPES:
            upload_study(server, study, folder, seed)
        with ThreadPoolExecutor(3) as threads:
            seconds = list(threads.map(lambda r: expected_seconds(server, r), requests))
            quick = [r for r, s in zip(requests, seconds) if s <= QUICK_SECONDS]
            outcomes = Counter(threads.map(lambda r: finish(server, r), quick))
        longest = 0.0
        for request in (r for r, s in zip(requests, seconds) if s > QUICK_SECONDS):
            ended, lag = cancel(server, request, pick.uniform(0, 2 * QUICK_SECONDS))
            outcomes[ended] += 1
            longest = max(longest, lag)
        peak = megabytes(server, "VmHWM")
    assert peak <= BUDGET_MB + CONSTANT_MB, f"the daemon took {peak:.0f} MB"
    assert set(outcomes) == {"succeeded", "refused", "cancelled"}, outcomes
    ends = ", ".join(f"{n} {ended}" for ended, n in sorted(outcomes.items()))
    return f"{ends}; a peak of {peak:.0f} MB, and at most {longest:.2f} s of work after a cancel"


if __name__ == "__main__":
    main(check, __doc__, 200)
