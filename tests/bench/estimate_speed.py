"""The benchmark's row on how near a dry run's estimates come, for odd requests."""

import itertools
import json
import resource
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from common import job_command
from odd_requests import SHAPES, Request, draw_requests, write_study
from timing import Bench

N_REQUESTS = 200
MOST_SECONDS = 15  # a request that is expected to take longer is not run
LEAST_SECONDS = 0.1  # the step of an estimate
REQUIRED_SHARE = 0.9


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ratios_of(bench: Bench, request: Request, studies: Path) -> tuple[float, float] | None:
    """The estimates of time and of memory over the actual, unless it is refused or too long."""
    values = {**request.flags(studies), "threads": 1, "memory_gb": 2}
    command = job_command(bench.build, request.type, {**values, "dry_run": True, "format": "json"})
    plan = subprocess.run(command, capture_output=True, text=True)
    if plan.returncode != 0 or "over_memory_budget" in plan.stdout:
        return None
    estimate = json.loads(plan.stdout)["summary"]["estimate"]
    if estimate["cpu_seconds"] > MOST_SECONDS * bench.scale:
        return None
    before = children_seconds()
    actual = bench.run(request.type, **values)
    seconds = max(children_seconds() - before, LEAST_SECONDS)
    megabytes = estimate["memory_bytes"] / 1e6
    print(
        f"  {request}: {estimate['cpu_seconds']} s for {seconds:.2f}, "
        f"{megabytes:.0f} MB for {actual.megabytes:.0f}",
        file=sys.stderr,
    )
    return estimate["cpu_seconds"] / seconds, megabytes / actual.megabytes


def describe(bench: Bench, ratios: tuple[float, ...], target: str | None) -> str:
    share = sum(0.5 <= ratio <= 2 for ratio in ratios) / len(ratios)
    cell = f"{share:.0%} ({min(ratios):.2f} to {max(ratios):.2f})"
    return bench.marked(cell, share >= REQUIRED_SHARE, target) if target else cell


def estimates(bench: Bench) -> None:
    """a dry run's estimates against the actual, for odd requests"""
    studies = bench.new_folder()
    for name, shape in SHAPES.items():
        write_study(shape, studies / name, bench.seed)
    by_type = defaultdict(list)
    for request in itertools.islice(draw_requests(bench.seed), bench.scaled(N_REQUESTS, 5)):
        if ratios := ratios_of(bench, request, studies):
            by_type[f"`{request.type}`"].append(ratios)
    all_pairs = list(itertools.chain(*by_type.values()))
    for name, pairs in [*sorted(by_type.items()), ("All", all_pairs)]:
        cells = {"Job type": name, "Requests": str(len(pairs))}
        for title, column in zip(("Time", "Memory"), zip(*pairs)):
            target = f"{title}: nine of ten estimates should be within a factor of 2"
            cells[title] = describe(bench, column, target if name == "All" else None)
        bench.add_row("Estimates within a factor of 2, for odd requests", cells)
