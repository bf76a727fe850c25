"""A few seeded rounds of the daemon's checks in tests/bench. Each asserts for itself."""

import check_faults
import check_kills
import check_latency
import check_leaks
import check_requests
import check_upload
import pytest
from make_cohort import SHAPES


@pytest.mark.parametrize(
    "script, count",
    [(check_kills, 5), (check_faults, 1), (check_requests, 21)],
    ids=["kills", "disk_faults", "requests"],
)
def test_nothing_is_lost_or_left_behind(build, tmp_path, script, count):
    script.check(build, tmp_path, count, seed=1)


@pytest.mark.parametrize(
    "script, count", [(check_leaks, 100), (check_upload, 100)], ids=["jobs", "upload"]
)
def test_memory_is_flat(build, tmp_path, script, count):
    script.check(build, tmp_path, count, seed=1)


def test_pollers_and_a_small_job_are_served_beside_long_scans(build, tmp_path):
    times = check_latency.measure(build, tmp_path, SHAPES["tiny"], 2, duration=1, seed=1)
    assert len(times.polls) == check_latency.N_POLLERS and times.small_jobs
