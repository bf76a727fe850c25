"""A few seeded rounds of the daemon's checks in tests/bench. Each asserts for itself."""

import os
import statistics

import check_budget
import check_faults
import check_kills
import check_latency
import check_leaks
import check_requests
import check_upload
import pytest
from checks import cpu_seconds
from make_cohort import SHAPES


@pytest.mark.parametrize(
    "script, count",
    [
        pytest.param(check_kills, 5, id="kills", marks=[pytest.mark.long, pytest.mark.threads]),
        pytest.param(check_faults, 1, id="disk_faults", marks=pytest.mark.long),
        pytest.param(check_requests, 21, id="requests"),
    ],
)
def test_nothing_is_lost_or_left_behind(build, tmp_path, script, count):
    script.check(build, tmp_path, count, seed=1)


@pytest.mark.parametrize(
    "script, count", [(check_leaks, 100), (check_upload, 100)], ids=["jobs", "upload"]
)
@pytest.mark.long
@pytest.mark.release_only  # a sanitizer holds on to freed memory
def test_memory_is_flat(build, tmp_path, script, count):
    script.check(build, tmp_path, count, seed=1)


@pytest.mark.long
@pytest.mark.release_only
def test_odd_requests_keep_to_the_budget_and_stop_when_cancelled(build, tmp_path):
    check_budget.check(build, tmp_path, 40, seed=1)


@pytest.mark.long
@pytest.mark.release_only
def test_pollers_and_a_small_job_are_served_beside_long_scans(build, tmp_path):
    """A wait is measured by the work that the daemon does meanwhile, on each core. Unlike wall
    time, that does not grow on a busy machine."""
    n_cores = len(os.sched_getaffinity(0))
    waits = check_latency.measure(
        build, tmp_path, SHAPES["tiny"], 2, 2, seed=1, clock=lambda d: cpu_seconds(d) / n_cores
    )
    assert statistics.median(waits.polls) < 0.1
    assert max(waits.small_jobs) < check_latency.MOST_JOB_SECONDS
