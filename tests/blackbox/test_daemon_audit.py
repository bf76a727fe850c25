"""The audit log."""

import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from people import add_user, patch, share, with_token
from served_cohort import INPUTS, upload_cohort

pytestmark = pytest.mark.threads


def events(server, **filters):
    """Oldest first."""
    return server.get("/v1/audit", **filters).expect(200)["events"][::-1]


def test_it_tells_who_did_what_with_a_dataset(server, tiny_cohort):
    ana, ben = (add_user(server, name, groups=["lab"]) for name in ("ana", "ben"))
    datasets = upload_cohort(ana, tiny_cohort)
    for dataset in datasets.values():
        share(ana, dataset, "lab")
    request = {"type": "scan", "inputs": {name: f"ana/{name}" for name in INPUTS}}
    ben.post("/v1/jobs", request, dry_run="true").expect(200)
    job = ben.run("scan", request["inputs"], permutations=0)
    for _ in range(3):
        ben.tsv(job)
    genotypes = datasets["genotypes"]["id"]
    ana.delete("/v1/datasets/genotypes").expect(204)
    server.kill()
    server.start()

    story = events(server, object=genotypes)
    assert [(event["kind"], event["user"], event["action"]) for event in story] == [
        ("change", "ana", "createDataset"),
        ("change", "ana", "shareDataset"),
        ("read", "ben", "createJob"),
        ("change", "ben", "createJob"),
        ("change", "ana", "deleteDataset"),
    ]
    assert story[1]["detail"] == {"sharing": "groups", "groups": ["lab"]}
    assert story[1]["address"] == "127.0.0.1" and story[1]["status"] == 200
    assert story[1]["token_id"] == server.get("/v1/users/ana/tokens").json["tokens"][0]["id"]
    reads = events(server, user="ben", kind="read", object=job["id"])
    assert [event["action"] for event in reads] in (["getTable"], ["getTable"] * 2)


def test_it_holds_no_token_and_nothing_from_a_file(server):
    ana = add_user(server, "ana")
    token = server.post("/v1/users/ana/tokens", {"label": ana.token}).expect(201)
    ana.get(f"/v1/jobs/{ana.token}").problem(404)
    ana.get(f"/v1/users/{ana.token}").problem(403)
    server.delete(f"/v1/users/ana/tokens/{ana.token}").problem(404)
    with_token(server, ana.token[1:]).get("/v1/me").problem(401)
    parts = [("name", "calls"), ("kind", "genotypes"), ("file", ("a.vcf", b"person7 0/1\n"))]
    assert ana.post_form(parts, wait=60).expect(201)["status"] == "failed"
    patch(server, "/v1/users/ana", disabled=True).expect(200)
    ana.get("/v1/me").problem(401)

    text = json.dumps(events(server))
    for secret in server.token, ana.token[1:], token["token"], "person7":
        assert secret not in text
    refusals = [(event["user"], event["status"]) for event in events(server, kind="refusal")]
    assert refusals == [("ana", 404), ("ana", 403), ("admin", 404), (None, 401), ("ana", 401)]
    assert events(server, object="ana")[1]["detail"] == {"token_id": token["id"]}


def test_a_flood_is_refused_and_pushes_nothing_out(start_server):
    server = start_server(config="[limits]\naudit_events_per_day = 4")
    ana, ben = add_user(server, "ana"), add_user(server, "ben")
    parts = [("name", "hits"), ("kind", "variants"), ("file", ("hits.txt", b"rs1\n"))]
    for user in ben, ana:
        user.post_form(parts).expect(201)
    flood = [patch(ana, "/v1/datasets/hits", sharing="private") for _ in range(6)]
    assert [answer.status for answer in flood] == [200] * 3 + [429] * 3
    assert "audit_events_per_day" in flood[-1].problem(429)
    assert 1 <= int(flood[-1].headers["Retry-After"]) <= 86400
    for host in range(6):
        headers = {"Authorization": None, "X-Forwarded-For": f"192.0.2.{host}"}
        server.request("GET", "/v1/me", headers=headers).problem(401)
    ben.delete("/v1/datasets/hits").expect(204)
    for _ in range(4):
        server.delete("/v1/users/ana/tokens").expect(204)

    assert Counter((event["user"], event["action"]) for event in events(server)) == {
        ("admin", "createUser"): 2,
        ("admin", "revokeTokens"): 4,
        ("ben", "createDataset"): 1,
        ("ben", "deleteDataset"): 1,
        ("ana", "createDataset"): 1,
        ("ana", "shareDataset"): 3,
        (None, "getMe"): 4,
    }
    assert "ana has reached audit_events_per_day" in server.log


@pytest.mark.parametrize("days, kept", [(0, ["old", "recent", "new"]), (30, ["recent", "new"])])
def test_only_age_removes_an_event(start_server, days, kept):
    server = start_server(config=f"[limits]\naudit_days = {days}")
    for name in "old", "recent":
        add_user(server, name)
    server.stop()
    with closing(sqlite3.connect(server.state / "locinet.db")) as database, database:
        database.execute(
            "UPDATE audit SET time = strftime('%Y-%m-%dT%H:%M:%fZ', 'now',"
            " iif(object = 'old', '-31 days', '-29 days'))"
        )
    server.start()
    add_user(server, "new")
    assert [event["object"] for event in events(server)] == kept


def test_only_an_address_is_taken_from_a_proxys_header(server):
    cases = {"192.0.2.1, 2001:db8::7": "2001:db8::7", server.token: None, "192.0.2.9": "192.0.2.9"}
    for header in cases:
        server.request("GET", "/v1/jobs/none", headers={"X-Forwarded-For": header}).problem(404)
    seen = [(event["address"], event["forwarded_for"]) for event in events(server)]
    assert seen == [("127.0.0.1", address) for address in cases.values()]
