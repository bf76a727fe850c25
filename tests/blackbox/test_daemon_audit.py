"""The audit log."""

import json

from people import add_user, patch, share, with_token
from served_cohort import INPUTS, upload_cohort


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


def test_it_is_bounded_and_refusals_push_no_change_out(start_server):
    server = start_server(config="[limits]\naudit_events = 3")
    users = [add_user(server, f"user{i}") for i in range(5)]
    for user in users:
        user.get("/v1/audit").problem(403)
    newest = ["user2", "user3", "user4"]
    assert [event["object"] for event in events(server, kind="change")] == newest
    assert [event["user"] for event in events(server, kind="refusal")] == newest
    add_user(server, "large", groups=[f"group{i}" for i in range(120)])
    assert [event["object"] for event in events(server, kind="change")] == ["large"]
