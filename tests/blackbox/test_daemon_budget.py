"""Plans, dry runs and the storing of results keep to the memory budget, and stop when unwanted."""

import json

import pytest
from check_budget import CANCEL_SECONDS, CONSTANT_MB, seconds_until_idle, upload_study
from checks import cpu_seconds, megabytes
from daemon import eventually
from odd_requests import COHORT, Request
from people import add_user
from served_cohort import INPUTS, under_way, upload_cohort

pytestmark = pytest.mark.release_only  # they measure memory and work


def scan(**parameters):
    return Request("wide", "scan", [*COHORT, "network"], parameters).body()


def rank(study, **parameters):
    return Request(study, "rank", ["variants", "pathways", "genes", "network"], parameters).body()


@pytest.fixture
def serve(start_server, tmp_path):
    def start(budget, study="wide"):
        server = start_server(config=f"[limits]\njob_memory_mb = {budget}")
        upload_study(server, study, tmp_path, seed=1)
        return server

    return start


def test_a_mistyped_window_is_refused_within_the_budget(serve):
    server = serve(100)
    request = scan(window=100_000_000, permutations=3)
    detail = server.post("/v1/jobs", request, dry_run=True).problem(422)
    assert "'window'" in detail and "the budget of a job is 90 MB" in detail
    job = server.wait(server.post("/v1/jobs", request).expect(201), "failed")
    assert job["error"]["detail"] == detail
    assert megabytes(server, "VmHWM") < CONSTANT_MB


def test_a_dry_run_stops_when_its_client_hangs_up(serve):
    server = serve(2000)
    until = cpu_seconds(server) + 0.5
    client = server.open()
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}
    request = scan(window=20_000_000, hops=10, permutations=3)
    client.request("POST", "/v1/jobs?dry_run=true", json.dumps(request), headers)
    eventually(lambda: cpu_seconds(server) > until)
    client.close()
    assert seconds_until_idle(server) <= CANCEL_SECONDS


@pytest.mark.long
def test_beside_a_large_job_a_small_one_runs_and_a_large_dry_run_gives_up(serve, tiny_cohort):
    server = serve(2000)
    large = rank("wide", window=100_000, detail_rows=300, random_sets=10**7)
    needed = server.post("/v1/jobs", large, dry_run=True).json["summary"]["estimate"]
    server = serve(round(needed["memory_bytes"] / 0.89e6))
    under_way(server, server.post("/v1/jobs", large).expect(201))

    other = add_user(server, "other")
    upload_cohort(other, tiny_cohort)
    other.run("scan", INPUTS, permutations=0)
    assert server.get("/v1/jobs", status="running").json["jobs"]
    answer = server.post("/v1/jobs", scan(window=100_000_000, permutations=3), dry_run=True)
    assert "other jobs have the memory" in answer.problem(429)


def test_a_cancel_ends_the_storing_of_a_result(serve):
    server = serve(2000, "dense")
    request = rank("dense", window=2_000_000, detail_rows=100_000, random_sets=0)
    job = server.post("/v1/jobs", request).expect(201)
    eventually(lambda: list(server.state.glob("tmp/*")))
    server.post(f"/v1/jobs/{job['id']}/cancel").expect(200)
    assert seconds_until_idle(server) <= CANCEL_SECONDS / 4
    assert server.wait(job, "cancelled") and not list(server.state.glob("[tr]*/*"))
