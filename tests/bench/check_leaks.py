"""Runs COUNT small jobs, and requires the daemon's memory and descriptors to stay flat.

They are scans, rankings, jobs that fail and jobs that are cancelled. Each result is read, and every
other job is then deleted. The first fifth of the jobs may fill the caches.
"""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checks import UNHURRIED, descriptors, is_idle, main, megabytes, running
from daemon import PATIENCE_SECONDS, Daemon, eventually
from ledger import UNWANTED
from tiny_study import RANK, SCAN, TinyStudy, with_inputs

N_STAGES = 5
N_USERS = 8
MOST_GROWTH_MB = 4


def run_job(server: Daemon, study: TinyStudy, seed: int) -> None:
    rng = random.Random(seed)
    request, status = rng.choices(
        [
            ({**SCAN, "parameters": {"permutations": 0, "seed": seed}}, "succeeded"),
            (with_inputs(RANK, variants=rng.sample(study.hits, 15)), "succeeded"),
            ({**SCAN, "parameters": {"traits": ["absent"]}}, "failed"),
            (UNWANTED, "cancelled"),
        ],
        weights=[20, 20, 9, 1],
    )[0]
    wait = 0 if status == "cancelled" else PATIENCE_SECONDS
    job = server.post("/v1/jobs", request, wait=wait).expect(201)
    path = f"/v1/jobs/{job['id']}"
    if status == "cancelled":
        assert server.post(f"{path}/cancel").status in (200, 409)
    else:
        assert job["status"] == status, job
    if status == "succeeded":
        assert server.get(f"{path}/results", format=rng.choice(["json", "tsv"])).status == 200
    if seed % 2:
        server.delete(path).expect(204)


def check(build: Path, folder: Path, count: int, seed: int) -> str:
    study = TinyStudy(folder / "study")
    memory = []
    with running(Daemon(build, folder, workers=4, config=UNHURRIED)) as server:
        n_descriptors = descriptors(server)
        study.upload(server)
        for stage in range(N_STAGES):
            seeds = range(seed + stage, seed + count, N_STAGES)
            with ThreadPoolExecutor(N_USERS) as threads:
                list(threads.map(lambda seed: run_job(server, study, seed), seeds))
            eventually(lambda: is_idle(server))
            eventually(lambda: descriptors(server) <= n_descriptors)
            memory.append(megabytes(server, "RssAnon"))
    report = (
        f"after each fifth of {count} jobs: {n_descriptors} descriptors beside the database's, "
        f"and {', '.join(f'{size:.1f}' for size in memory)} MB"
    )
    assert memory[-1] - memory[0] <= MOST_GROWTH_MB, report
    return report


if __name__ == "__main__":
    main(check, __doc__, 10_000)
