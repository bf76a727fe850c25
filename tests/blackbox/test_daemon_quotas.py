"""Quotas, the rate limit, and requests that are repeated."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from daemon import eventually, form
from people import add_user, patch, with_token
from served_cohort import ENDLESS, INPUTS, stored_files, under_way, upload_cohort

SCAN = {"type": "scan", "inputs": INPUTS, "parameters": {"permutations": 0}}


def variants(name, size):
    content = b"rs1234567\n" * (size // 10)
    return [("name", name), ("kind", "variants"), ("file", ("hits.txt", content))]


def usage(user):
    return user.get("/v1/me").json["usage"]


def test_the_disk_quota_holds_however_the_bytes_come(server):
    ana = add_user(server, "ana", disk_mb=1)
    ana.post_form(variants("first", 600_000), wait=60).expect(201)
    assert usage(ana)["disk_bytes"] == 600_000
    before = stored_files(server)
    assert "quota of 1 MB, of which you use 0.6" in ana.post_form(variants("b", 600_000)).problem(
        507
    )
    body, headers = form(variants("chunked", 3_000_000))
    ana.request("POST", "/v1/datasets", iter([body]), headers).problem(507)
    eventually(lambda: stored_files(server) == before)
    ana.delete("/v1/datasets/first").expect(204)
    assert usage(ana)["disk_bytes"] == 0
    ana.post_form(variants("second", 900_000)).expect(201)


def test_an_unfinished_upload_takes_its_share_of_the_quota(server):
    ana = add_user(server, "ana", disk_mb=3)
    body, headers = form(variants("slow", 2_500_000))
    head = {**headers, "Authorization": f"Bearer {ana.token}", "Content-Length": len(body)}
    lines = "".join(f"{name}: {value}\r\n" for name, value in head.items())
    with server.connect() as connection:
        connection.sendall(f"POST /v1/datasets HTTP/1.1\r\nHost: x\r\n{lines}\r\n".encode())
        connection.sendall(body[:-100])
        eventually(lambda: stored_files(server))
        ana.post_form(variants("quick", 600_000)).problem(507)
    eventually(lambda: ana.post_form(variants("quick", 600_000)).status == 201)


def test_results_count_against_the_quota(server, tiny_cohort):
    ana = add_user(server, "ana")
    upload_cohort(ana, tiny_cohort)
    before = usage(ana)["disk_bytes"]
    job = ana.run("scan", INPUTS, permutations=0)
    size = (server.state / "results" / job["id"]).stat().st_size
    record = usage(ana)["disk_bytes"] - before - size
    assert len(json.dumps(job["summary"], separators=",:")) < record < 2 * len(json.dumps(job))
    patch(server, "/v1/users/ana", disk_mb=0).expect(200)
    ana.post("/v1/jobs", SCAN).problem(507)
    assert ana.tsv(job)
    ana.delete(f"/v1/jobs/{job['id']}").expect(204)
    assert usage(ana)["disk_bytes"] == before


@pytest.mark.threads
def test_queued_jobs_cannot_outgrow_the_quota(start_server, tiny_cohort):
    server = start_server(config="[limits]\nrunning_jobs = 2")
    ana = add_user(server, "ana", disk_mb=1)
    upload_cohort(ana, tiny_cohort)
    ana.post_form(variants("ballast", 700_000), wait=60).expect(201)
    blockers = [ana.submit("scan", INPUTS, **ENDLESS) for _ in range(2)]
    jobs = [ana.submit("scan", INPUTS, permutations=0) for _ in range(8)]
    for job in blockers:
        ana.delete(f"/v1/jobs/{job['id']}").expect(204)
    jobs = [ana.get(f"/v1/jobs/{job['id']}", wait=60).json for job in jobs]
    kept = [job["id"] for job in jobs if job["status"] == "succeeded"]
    errors = [job["error"] for job in jobs if job["id"] not in kept]
    assert kept and errors and sorted(kept) == sorted(os.listdir(server.state / "results"))
    assert all(e["status"] == 507 and "disk quota of 1 MB" in e["detail"] for e in errors)
    files = (path for path in server.state.glob("*/**/*") if path.is_file())
    assert sum(path.stat().st_size for path in files) <= 1_000_000


def test_a_job_does_not_start_over_the_quota(start_server, tiny_cohort):
    server = start_server(config="[limits]\nrunning_jobs = 1")
    ana = add_user(server, "ana")
    upload_cohort(ana, tiny_cohort)
    first, second = (ana.submit("scan", INPUTS, **ENDLESS) for _ in range(2))
    under_way(ana, first)
    patch(server, "/v1/users/ana", disk_mb=0).expect(200)
    ana.post(f"/v1/jobs/{first['id']}/cancel").expect(200)
    second = ana.wait(second, "failed")
    assert second["error"]["status"] == 507 and second["started_at"] is None


def test_a_checkpoint_cannot_outgrow_the_quota(server, tiny_cohort):
    ana = add_user(server, "ana", disk_mb=1)
    upload_cohort(ana, tiny_cohort)
    ana.post_form(variants("ballast", 997_000 - usage(ana)["disk_bytes"]), wait=60).expect(201)
    job = ana.submit("scan", INPUTS, **ENDLESS)
    eventually(lambda: "without a checkpoint: it has outgrown the disk quota" in server.log)
    assert ana.get(f"/v1/jobs/{job['id']}").json["status"] == "running"
    assert not os.listdir(server.state / "checkpoints")


def test_a_jobs_parameters_count_against_the_quota(server, tiny_cohort):
    ana = add_user(server, "ana", disk_mb=1)
    upload_cohort(ana, tiny_cohort)
    request = {**SCAN, "parameters": {"traits": ["x" * 600_000]}}
    assert [ana.post("/v1/jobs", request).status for _ in range(2)] == [201, 507]


def test_each_user_has_a_queue_of_their_own(start_server, tiny_cohort):
    server = start_server(workers=1, config="[limits]\nrunning_jobs = 1\nuser_queued_jobs = 2")
    ana, ben = add_user(server, "ana"), add_user(server, "ben")
    for user in ana, ben:
        upload_cohort(user, tiny_cohort)
    under_way(ana, ana.submit("scan", INPUTS, **ENDLESS))
    queued = [ana.submit("scan", INPUTS, **ENDLESS) for _ in range(2)]
    assert [job["queue_position"] for job in queued] == [1, 2]
    assert usage(ana)["queued_jobs"] == 2
    refused = ana.post("/v1/jobs", SCAN)
    assert "quota of queued jobs" in refused.problem(429) and refused.headers["Retry-After"]
    assert ben.submit("scan", INPUTS, **ENDLESS)["queue_position"] in (1, None)
    ana.post(f"/v1/jobs/{queued[0]['id']}/cancel").expect(200)
    ana.post("/v1/jobs", SCAN).expect(201)


def test_the_rate_limit_is_each_users_own(start_server):
    server = start_server(config="[limits]\nrequests_per_minute = 3")
    ana = add_user(server, "ana")
    for user, status in (ana, 200), (with_token(server, "wrong"), 401):
        assert [user.get("/v1/me").status for _ in range(3)] == [status] * 3
        refused = user.get("/v1/me")
        assert "requests_per_minute" in refused.problem(429)
        assert 1 <= int(refused.headers["Retry-After"]) <= 20
        user.get("/healthz").expect(200)
    server.get("/v1/me").expect(200)


def submit(user, request, key):
    return user.request("POST", "/v1/jobs", json.dumps(request).encode(), {"Idempotency-Key": key})


def test_a_repeated_request_makes_one_job(server, tiny_cohort):
    ana = add_user(server, "ana")
    for user in server, ana:
        upload_cohort(user, tiny_cohort)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: submit(server, SCAN, "key"), range(8)))
    (job,) = server.get("/v1/jobs").json["jobs"]
    assert {answer.expect(201)["id"] for answer in answers} == {job["id"]}
    assert submit(ana, SCAN, "key").expect(201)["id"] != job["id"]
    assert "another request" in submit(server, {**SCAN, "name": "other"}, "key").problem(422)
    assert "Idempotency-Key" in submit(server, SCAN, "k" * 256).problem(422)

    server.wait(job)
    server.delete("/v1/datasets/genes").expect(204)
    server.kill()
    server.start()
    again = submit(server, dict(reversed(SCAN.items())), "key")
    assert again.expect(201)["status"] == "succeeded"
    assert again.headers["Location"] == f"/v1/jobs/{job['id']}"
    assert "no dataset" in submit(server, SCAN, "new key").problem(422)
