"""Submitting, following, cancelling and recovering jobs."""

import json
import random
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest
from daemon import PATIENCE_SECONDS, eventually
from served_cohort import ENDLESS, INPUTS, stored_files, under_way, upload_cohort

pytestmark = pytest.mark.threads

SCAN = {"type": "scan", "inputs": INPUTS}
ONE_AT_A_TIME = "[limits]\nrunning_jobs = 1\nqueued_jobs = 2"


@pytest.fixture
def loaded(start_server, tiny_cohort):
    """Starts a daemon that has the cohort."""

    def start(**options):
        server = start_server(**options)
        upload_cohort(server, tiny_cohort)
        return server

    return start


def path(job):
    return f"/v1/jobs/{job['id']}"


def start_waiting(server, job):
    """A connection whose request waits long for the job."""
    connection = server.connect()
    request = f"GET {path(job)}?wait=3000 HTTP/1.0\r\nAuthorization: Bearer {server.token}"
    connection.sendall(f"{request}\r\n\r\n".encode())
    server.get(path(job), wait=0.2)
    return connection


def test_record_of_a_job(server, tiny_cohort):
    datasets = upload_cohort(server, tiny_cohort)
    inputs = {**INPUTS, "genes": datasets["genes"]["id"], "network": "admin/network"}
    request = {**SCAN, "name": "first", "inputs": inputs, "parameters": {"permutations": 20}}
    created = server.post("/v1/jobs", request, wait=PATIENCE_SECONDS)
    job = created.expect(201)

    assert created.headers["Location"] == path(job)
    assert (job["status"], job["progress"], job["name"]) == ("succeeded", 1, "first")
    assert job["error"] is job["queue_position"] is job["seconds_left"] is None
    assert job["inputs"] == {name: dataset["id"] for name, dataset in datasets.items()}
    times = [datetime.fromisoformat(job[f"{t}_at"]) for t in ("created", "started", "finished")]
    assert times == sorted(times) and times[0].tzinfo
    assert job["summary"] and job["provenance"]["parameters"]["permutations"] == 20
    assert datasets["genes"]["files"][0]["sha256"] in json.dumps(job["provenance"])
    assert str(server.state) not in created.body.decode()


def test_service_info_describes_the_scan(server):
    types = {entry["name"]: entry for entry in server.get("/v1/service-info").json["job_types"]}
    inputs = {entry["name"]: entry for entry in types["scan"]["inputs"]}
    parameters = {entry["name"]: entry for entry in types["scan"]["parameters"]}
    assert (inputs["phenotypes"]["kind"], inputs["phenotypes"]["required"]) == ("table", True)
    assert (parameters["fdr"]["type"], parameters["fdr"]["default"]) == ("number", 0.05)


def test_bad_requests_are_named_and_queue_nothing(loaded):
    server = loaded()
    for request, cause in [
        ([], "object"),
        ({}, "'type'"),
        ({"type": "scam"}, "did you mean 'scan'"),
        ({**SCAN, "parameter": {}}, "did you mean 'parameters'"),
        ({**SCAN, "parameters": {"permutatoins": 5}}, "permutatoins"),
        ({**SCAN, "parameters": {"permutations": -1}}, "permutations"),
        ({**SCAN, "name": "two\nlines"}, "U+000A"),
        ({**SCAN, "inputs": ["genes"]}, "'inputs'"),
        ({**SCAN, "inputs": {"genes": "genes"}}, "genotypes"),
        ({**SCAN, "inputs": {**INPUTS, "netwrok": "network"}}, "netwrok"),
        ({**SCAN, "inputs": {**INPUTS, "network": "string"}}, "no dataset"),
        ({**SCAN, "inputs": {**INPUTS, "network": 7}}, "'network'"),
        ({**SCAN, "inputs": {**INPUTS, "network": "genes"}}, "kind"),
        ({**SCAN, "inputs": {**INPUTS, "genes": ["genes", "genes"]}}, "genes"),
    ]:
        assert cause in server.post("/v1/jobs", request).problem(422)
    assert server.get("/v1/jobs").json["total"] == 0


def test_inputs_that_do_not_fit_fail_the_job_alone(loaded, tmp_path):
    server = loaded()
    strangers = "".join(f"x{i}\tx{i}\t{i}.5\n" for i in range(50))
    constant = "".join(f"s{i}\ts{i}\t3.5\n" for i in range(301))
    for index, (name, kind, text, cause) in enumerate(
        [
            ("phenotypes", "table", "FID\tIID\tsize\n" + strangers, "x0"),
            ("phenotypes", "table", "FID\tIID\tflat\n" + constant, "flat"),
            ("genes", "genes", "gene\tchrom\tstart\tend\nG00000\tscaffold9\t1\t99\n", "chromosome"),
        ]
    ):
        (tmp_path / "odd.tsv").write_text(text)
        inputs = {**INPUTS, name: server.upload(f"odd{index}", kind, tmp_path / "odd.tsv")["id"]}
        job = server.wait(server.submit("scan", inputs), "failed")
        assert job["error"]["status"] == 422 and cause in job["error"]["detail"]
        assert cause in server.get(f"{path(job)}/results").problem(409)
        assert cause in server.post("/v1/jobs", {**SCAN, "inputs": inputs}, dry_run=True).problem(
            422
        )
        assert str(server.state) not in json.dumps(job)
    server.run("scan", INPUTS, permutations=0)


def test_dry_run_queues_nothing(loaded):
    server = loaded()
    request = {**SCAN, "parameters": ENDLESS}
    plan = server.post("/v1/jobs", request, dry_run="true").expect(200)
    assert plan["summary"]["estimate"]["seconds"] > 0
    assert server.get("/v1/jobs").json["total"] == 0


def test_job_follows_the_imports_that_it_needs(server, tiny_cohort):
    upload_cohort(server, tiny_cohort, status=None)
    server.run("scan", INPUTS, permutations=0)

    server.post_form([("name", "bad"), ("kind", "genes"), ("file", ("g.tsv", b""))], wait=60)
    refused = server.post("/v1/jobs", {**SCAN, "inputs": {**INPUTS, "genes": "bad"}})
    assert "bad failed to import" in refused.problem(422)


def test_queue_order_limit_and_cancelling(loaded):
    server = loaded(config=ONE_AT_A_TIME)
    long = under_way(server, server.submit("scan", INPUTS, **ENDLESS))
    assert long["status"] == "running" and long["phase"] and long["queue_position"] is None
    eventually(lambda: server.get(path(long)).json["seconds_left"])
    second, third = (server.submit("scan", INPUTS, permutations=0) for _ in range(2))
    assert (second["queue_position"], third["queue_position"]) == (1, 2)
    full = server.post("/v1/jobs", SCAN)
    assert "queued_jobs" in full.problem(429) and full.headers["Retry-After"]
    assert "running" in server.get(f"{path(long)}/results").problem(409)
    assert "3 unfinished jobs" in server.delete("/v1/datasets/genes").problem(409)

    assert server.post(f"{path(second)}/cancel").expect(200)["status"] == "cancelled"
    assert server.get(path(third), wait=0.1).json["queue_position"] == 1
    assert server.post(f"{path(long)}/cancel").expect(200)["status"] == "cancelled"
    server.wait(third)
    server.post(f"{path(long)}/cancel").expect(200)
    server.post(f"{path(third)}/cancel").problem(409)

    def ids(**query):
        page = server.get("/v1/jobs", **query).expect(200)
        return page["total"], [job["id"] for job in page["jobs"]]

    assert ids(status="cancelled") == (2, [second["id"], long["id"]])
    assert ids(type="scan", limit=1, offset=1) == (3, [second["id"]])
    assert ids(name="none") == (0, [])


def test_quick_job_passes_a_long_one_and_delete_stops_that(loaded):
    server = loaded(workers=1)
    long = under_way(server, server.submit("scan", INPUTS, **ENDLESS))
    quick = server.run("scan", INPUTS, permutations=0)
    for job in long, quick:
        server.delete(path(job)).expect(204)
        server.get(path(job)).problem(404)
    for name in INPUTS:
        server.delete(f"/v1/datasets/{name}").expect(204)
    server.stop()
    assert stored_files(server) == []


def test_waiting_holds_no_thread_and_outlasts_the_timeout(loaded):
    server = loaded(workers=1, config="[limits]\ntimeout_seconds = 2")
    job = server.submit("scan", INPUTS, **ENDLESS)
    with ThreadPoolExecutor(100) as clients:
        waits = [clients.submit(server.wait, job, "cancelled") for _ in range(100)]
        assert server.get(path(job), wait=2.5).expect(200)["status"] == "running"
        server.post(f"{path(job)}/cancel").expect(200)
        assert all(wait.result(timeout=60) for wait in waits)


def test_wait_ends_when_its_client_has_left(loaded):
    server = loaded(workers=1)
    job = server.submit("scan", INPUTS, **ENDLESS)
    with start_waiting(server, job) as waiting:
        waiting.shutdown(socket.SHUT_WR)
        waiting.settimeout(60)
        while waiting.recv(4096):
            pass
    assert server.get(path(job)).json["finished_at"] is None


def test_stop_answers_waiting_clients_and_the_job_runs_again(loaded):
    server = loaded()
    job = under_way(server, server.submit("scan", INPUTS, **ENDLESS))
    with start_waiting(server, job) as waiting:
        server.stop()
        assert json.loads(waiting.makefile().read().partition("\n\n")[2])["status"] == "running"
    server.start()
    under_way(server, job)
    server.kill()
    server.start()
    under_way(server, job)
    assert server.log.count("queued again") == 2


@pytest.mark.long
def test_kill_loses_nothing_that_was_accepted(loaded, server, tiny_cohort):
    undisturbed = loaded()
    expected = undisturbed.tsv(undisturbed.run("scan", INPUTS, permutations=10))
    rng = random.Random(1)
    datasets = upload_cohort(server, tiny_cohort, status=None)
    jobs = []
    for _ in range(6):
        jobs += [server.submit("scan", INPUTS, permutations=10) for _ in range(2)]
        time.sleep(rng.uniform(0, 0.03))
        server.kill()
        server.start()
    assert {server.tsv(server.wait(job)) for job in jobs} == {expected}

    server.kill()
    for leftover in "tmp/a", "results/b", "datasets/c", "inline/d":
        (server.state / leftover).write_text("half")
    server.start()
    kept = [f"datasets/{dataset['id']}" for dataset in datasets.values()]
    assert stored_files(server) == sorted(kept + [f"results/{job['id']}" for job in jobs])
    server.stop()
    with closing(sqlite3.connect(server.state / "locinet.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_many_clients_at_once(loaded, tiny_cohort):
    server = loaded(config="[limits]\nrunning_jobs = 3")
    expected = server.tsv(server.run("scan", INPUTS, permutations=2))

    def act(seed):
        rng = random.Random(seed)
        genes = server.upload(f"genes{seed}", "genes", tiny_cohort / "genes.tsv", status=None)
        job = server.submit("scan", {**INPUTS, "genes": genes["id"]}, permutations=2)
        server.get("/v1/jobs").expect(200)
        server.get(path(job), wait=rng.uniform(0, 0.02)).expect(200)
        fate = rng.choice(["finish", "cancel", "delete"])
        if fate == "cancel" and server.post(f"{path(job)}/cancel").status == 200:
            server.wait(job, "cancelled")
        elif fate != "delete":
            assert server.tsv(server.wait(job)) == expected
        server.delete(path(job)).expect(204)
        server.delete(f"/v1/datasets/{genes['id']}").expect(204)

    before = stored_files(server)
    with ThreadPoolExecutor(8) as clients:
        list(clients.map(act, range(40)))
    server.stop()
    assert stored_files(server) == before
