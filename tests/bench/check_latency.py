"""For COUNT seconds, one user's scans hold every worker while 200 clients poll once a second, and
another user scans the example again and again.

The polls' p99 must be under 20 ms, and each small scan must end within 5 s. The daemon has its
default settings. These are wall times, so the machine should otherwise be idle.
"""

import copy
import os
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from checks import ROOT, cpu_seconds, main, running
from daemon import Daemon, Json
from make_cohort import SHAPES, Shape, make_cohort
from served_cohort import INPUTS, under_way, upload_cohort

N_POLLERS = 200
N_POLLING_USERS = 20
N_LONG_SCANS = 12  # more than run at a time
N_TESTS = 15_000_000  # in each of them
MOST_P99_MILLISECONDS = 20
MOST_JOB_SECONDS = 5

Clock = Callable[[Daemon], float]


@dataclass
class Times:
    polls: list[float]
    small_jobs: list[float]
    busy_cores: float


def as_new_user(server: Daemon, name: str) -> Daemon:
    user = copy.copy(server)
    user.token = server.post("/v1/users", {"name": name}).expect(201)["token"]
    return user


def wall_seconds(_server: Daemon) -> float:
    return time.monotonic()


def poll(user: Daemon, job: Json, moments: list[float], clock: Clock) -> list[float]:
    """Gives the seconds that each request took."""
    connection = user.open()
    seconds = []
    for moment in moments:
        time.sleep(max(0, moment - time.monotonic()))
        began = clock(user)
        headers = {"Authorization": f"Bearer {user.token}"}
        connection.request("GET", f"/v1/jobs/{job['id']}", headers=headers)
        response = connection.getresponse()
        body = response.read()
        seconds.append(clock(user) - began)
        assert response.status == 200, body
    connection.close()
    return seconds


def run_small_jobs(user: Daemon, permutations: int, until: float, clock: Clock) -> list[float]:
    """Runs at least one, even if a busy machine has used up the time before it starts."""
    seconds: list[float] = []
    while time.monotonic() < until or not seconds:
        began = clock(user)
        job = user.run(
            "scan", INPUTS, permutations=permutations, traits=["growth"], seed=len(seconds)
        )
        assert user.tsv(job)
        seconds.append(clock(user) - began)
        time.sleep(min(1, max(0, until - time.monotonic())))
    return seconds


def measure(
    build: Path,
    folder: Path,
    shape: Shape,
    small_permutations: int,
    duration: int,
    seed: int,
    clock: Clock = wall_seconds,
) -> Times:
    rng = random.Random(seed)
    make_cohort(shape, folder / "cohort", seed)
    with running(Daemon(build, folder, workers=0)) as server:
        lab, other = as_new_user(server, "lab"), as_new_user(server, "other")
        pollers = [as_new_user(server, f"poller{i}") for i in range(N_POLLING_USERS)]
        upload_cohort(lab, folder / "cohort")
        upload_cohort(other, ROOT / "docs/example")
        permutations = N_TESTS // shape.genes
        scans = [lab.submit("scan", INPUTS, permutations=permutations) for _ in range(N_LONG_SCANS)]
        for scan in scans:
            lab.request("PATCH", f"/v1/jobs/{scan['id']}", b'{"sharing": "everyone"}').expect(200)
        under_way(lab, scans[0])

        began, used = time.monotonic(), cpu_seconds(server)
        with ThreadPoolExecutor(N_POLLERS) as threads:
            polls = []
            for i in range(N_POLLERS):
                first = began + rng.random()
                moments = [first + second for second in range(duration)]
                user = pollers[i % len(pollers)]
                polls.append(threads.submit(poll, user, rng.choice(scans), moments, clock))
            small_jobs = run_small_jobs(other, small_permutations, began + duration, clock)
        busy_cores = (cpu_seconds(server) - used) / (time.monotonic() - began)
        assert lab.get("/v1/jobs", status="running").json["total"] > 0, "the scans ended too soon"
    return Times([seconds for one in polls for seconds in one.result()], small_jobs, busy_cores)


def check(build: Path, folder: Path, count: int, seed: int) -> str:
    times = measure(build, folder, SHAPES["plant"], 100, count, seed)
    median, p99, most = 1000 * np.percentile(times.polls, [50, 99, 100])
    report = (
        f"with {times.busy_cores:.1f} of {os.cpu_count()} cores busy, {len(times.polls)} polls "
        f"took {median:.1f} ms at the median, {p99:.1f} ms at p99 and {most:.1f} ms at most; "
        f"{len(times.small_jobs)} small scans took {max(times.small_jobs):.2f} s at most"
    )
    assert p99 < MOST_P99_MILLISECONDS and max(times.small_jobs) < MOST_JOB_SECONDS, report
    return report


if __name__ == "__main__":
    main(check, __doc__, 30)
