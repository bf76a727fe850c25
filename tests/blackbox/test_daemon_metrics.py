"""/metrics."""

import os
import subprocess

import pytest
from daemon import eventually
from programs import find_program
from served_cohort import ENDLESS, INPUTS, under_way, upload_cohort

pytestmark = pytest.mark.threads


def test_counts_follow_what_happens(start_server, tiny_cohort):
    server = start_server(config="[limits]\nrunning_jobs = 1")
    upload_cohort(server, tiny_cohort)
    server.run("scan", INPUTS, permutations=0)
    under_way(server, server.submit("scan", INPUTS, **ENDLESS))
    for _ in range(2):
        server.submit("scan", INPUTS)
        server.get("/v1/datasets/nothing").problem(404)
    metrics = server.metrics()
    for status, count in dict(queued=2, running=1, succeeded=1, failed=0, cancelled=0).items():
        assert metrics[f'locinet_jobs{{status="{status}"}}'] == count
    assert metrics['locinet_datasets{status="ready"}'] == 4
    requests = 'locinet_http_requests_total{{method="{}",route="{}",code="{}"}}'.format
    assert metrics[requests("POST", "/v1/jobs", 201)] == 4
    assert metrics[requests("GET", "/v1/datasets/{id}", 404)] == 2
    eventually(lambda: server.metrics()["locinet_oldest_queued_job_seconds"] >= 1)


def test_waits_are_not_timed(server):
    server.get("/v1/jobs/x", wait=1).problem(404)
    server.get("/v1/jobs/x").problem(404)
    metrics = server.metrics()
    assert metrics["locinet_http_request_duration_seconds_count"] == 1
    assert metrics['locinet_http_request_duration_seconds_bucket{le="+Inf"}'] == 1
    assert metrics["locinet_http_request_duration_seconds_sum"] > 0


def test_process_is_measured(server):
    with server.connect(), server.connect():
        eventually(lambda: server.metrics()["locinet_http_connections"] == 3)
    metrics = server.metrics()
    with open(f"/proc/{server.process.pid}/statm") as sizes:
        resident = int(sizes.read().split()[1]) * os.sysconf("SC_PAGESIZE")
    assert 0.5 < metrics["process_resident_memory_bytes"] / resident < 2
    assert abs(metrics["process_open_fds"] - len(os.listdir(f"/proc/{server.process.pid}/fd"))) < 6


def test_promtool_accepts_it_and_it_holds_no_users_text(server, tiny_cohort):
    dataset = server.upload("secret", "table", tiny_cohort / "traits.tsv")
    server.get("/v1/datasets/secret").expect(200)
    server.get("/v1/datasets", name="secret").expect(200)
    server.get("/secret").problem(404)
    server.request("SECRET", "/v1/jobs").problem(405)
    text = server.get("/metrics").body.decode()
    assert "secret" not in text.lower() and dataset["id"] not in text
    done = subprocess.run(
        [find_program("promtool"), "check", "metrics"], input=text, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stderr


def test_a_scraper_needs_only_the_group_metrics(server):
    def scrape(**fields):
        user = server.post("/v1/users", fields).expect(201)
        return server.request("GET", "/metrics", None, {"Authorization": f"Bearer {user['token']}"})

    assert "group metrics" in scrape(name="metrics", groups=["lab"]).problem(403)
    assert scrape(name="prometheus", groups=["metrics"], disk_mb=0, queued_jobs=0).status == 200
