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
def test_pollers_and_a_small_job_are_served_beside_long_scans(build, tmp_path):
    times = check_latency.measure(build, tmp_path, SHAPES["tiny"], 2, duration=1, seed=1)
    assert len(times.polls) == check_latency.N_POLLERS and times.small_jobs
