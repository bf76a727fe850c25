"""Users, groups and tokens."""

import time

import pytest
from daemon import eventually, form
from people import add_user, patch, with_token
from served_cohort import ENDLESS, INPUTS, stored_files, upload_cohort

pytestmark = pytest.mark.threads


def test_a_new_user_sees_their_groups_and_quotas(start_server):
    server = start_server(config="[limits]\nuser_disk_mb = 7")
    answer = server.post("/v1/users", {"name": "ana", "groups": ["b", "a", "b"], "queued_jobs": 3})
    created = answer.expect(201)
    me = with_token(server, created.pop("token")).get("/v1/me").expect(200)
    assert me == created == server.get(answer.headers["Location"]).expect(200)
    assert me["admin"] is False and me["disabled"] is False and me["groups"] == ["a", "b"]
    assert me["quotas"] == {"disk_mb": 7, "queued_jobs": 3}
    assert me["usage"] == {"disk_bytes": 0, "queued_jobs": 0}

    add_user(server, "ben", groups=["b"])
    assert server.get("/v1/users").json["users"][1] == me
    assert server.get("/v1/groups").json == {
        "total": 2,
        "groups": [{"name": "a", "members": ["ana"]}, {"name": "b", "members": ["ana", "ben"]}],
    }


def test_a_change_touches_only_the_fields_given(server):
    ana = add_user(server, "ana", groups=["a"], disk_mb=5, queued_jobs=3)
    changed = patch(server, "/v1/users/ana", disk_mb=None, admin=True).expect(200)
    assert changed["quotas"] == {"disk_mb": None, "queued_jobs": 3} and changed["groups"] == ["a"]
    ana.get("/v1/users").expect(200)
    assert patch(server, "/v1/users/ana", groups=[], admin=False).expect(200)["groups"] == []
    ana.get("/v1/users").problem(403)


def test_bad_users_are_refused(server):
    add_user(server, "ana")
    for fields, status, words in [
        ({"name": "Ana"}, 409, "already a user named ana"),
        ({}, 422, "'name' is missing"),
        ([], 422, "expected a JSON object"),
        ({"name": "a/b"}, 422, "letters, digits"),
        ({"name": ".."}, 422, "begin with a dot"),
        ({"name": "ben", "group": "a"}, 422, "did you mean 'groups'"),
        ({"name": "ben", "groups": ["a b"]}, 422, "a group's name"),
        ({"name": "ben", "admin": "no"}, 422, "true or false"),
        ({"name": "ben", "disk_mb": -1}, 422, "disk_mb"),
        ({"name": "ben", "expires_at": "2001-01-01T00:00:00Z"}, 422, "within the next"),
        ({"name": "ben", "expires_at": "2090-01-01T00:00:00"}, 422, "with its zone"),
        ({"name": "ben", "expires_at": "2090-01-01T00:00Z", "expires_in_days": 1}, 422, "both"),
    ]:
        assert words in server.post("/v1/users", fields).problem(status)
    assert server.get("/v1/users").json["total"] == 2
    server.post("/v1/users/ben/tokens").problem(404)
    patch(server, "/v1/users/ben", admin=True).problem(404)


def test_tokens_are_revoked_one_by_one_and_stored_only_as_hashes(server):
    first = add_user(server, "ana")
    fields = {"label": "laptop", "expires_at": "2090-01-01T02:00:00+02:00"}
    token = server.post("/v1/users/ana/tokens", fields).expect(201)
    second = with_token(server, token.pop("token"))
    assert token["expires_at"] == "2090-01-01T00:00:00.000Z"
    listed = server.get("/v1/users/ana/tokens").json["tokens"]
    assert listed[0] == token and listed[1]["expires_at"] is None
    assert second.get("/v1/me").json["name"] == "ana"

    server.delete(f"/v1/users/admin/tokens/{token['id']}").problem(404)
    server.delete(f"/v1/users/ana/tokens/{token['id']}").expect(204)
    second.get("/v1/me").problem(401)
    first.get("/v1/me").expect(200)
    stored = b"".join(path.read_bytes() for path in server.state.glob("locinet.db*"))
    for user in (server, first, second):
        assert user.token.encode() not in stored and user.token not in server.log
    server.delete("/v1/users/ana/tokens").expect(204)
    first.get("/v1/me").problem(401)


def test_a_token_expires(server):
    add_user(server, "ana", expires_in_days=1).get("/v1/me").expect(200)
    ben = add_user(server, "ben", expires_in_days=0.2 / 86400)
    eventually(lambda: ben.get("/v1/me").status != 200)
    assert "expired at" in ben.get("/v1/me").problem(401)


def test_a_user_with_data_can_be_disabled_but_not_deleted(server, tiny_cohort):
    ana = add_user(server, "ana")
    genes = ana.upload("genes", "genes", tiny_cohort / "genes.tsv")
    assert "datasets (1)" in server.delete("/v1/users/ana").problem(409)
    patch(server, "/v1/users/ana", disabled=True).expect(200)
    assert "disabled" in ana.get("/v1/datasets").problem(401)
    patch(server, "/v1/users/ana", disabled=False).expect(200)
    assert ana.get("/v1/datasets/genes").json == genes

    server.delete(f"/v1/datasets/{genes['id']}").expect(204)
    server.delete("/v1/users/ana").expect(204)
    add_user(server, "ana")
    ana.get("/v1/me").problem(401)


@pytest.mark.parametrize("change", [{"admin": False}, {"disabled": True}])
def test_the_first_administrator_stays(server, change):
    patch(server, "/v1/users/admin", **change).problem(409)
    server.delete("/v1/users/admin").problem(409)


def test_an_administrator_manages_what_they_cannot_read(server, tiny_cohort):
    ana = add_user(server, "ana")
    upload_cohort(ana, tiny_cohort)
    job = ana.submit("scan", INPUTS, **ENDLESS)
    assert server.get("/v1/datasets").json["total"] == server.get("/v1/jobs").json["total"] == 0
    ana.get("/v1/jobs", all="true").problem(403)

    datasets = server.get("/v1/datasets", all="true", owner="ana").json["datasets"]
    assert [dataset["summary"] for dataset in datasets] == [None] * len(INPUTS)
    assert server.get("/v1/datasets", all="true", owner="admin").json["total"] == 0
    (listed,) = server.get("/v1/jobs", all="true").json["jobs"]
    assert (listed["id"], listed["owner"], listed["parameters"]) == (job["id"], "ana", {})
    cancelled = server.post(f"/v1/jobs/{job['id']}/cancel").expect(200)
    assert (cancelled["status"], cancelled["parameters"]) == ("cancelled", {})
    server.delete(f"/v1/jobs/{job['id']}").expect(204)


def test_an_upload_cannot_go_on_for_ever_after_its_token_is_revoked(start_server):
    server = start_server(config="[limits]\ntimeout_seconds = 2")
    ana = add_user(server, "ana")
    body, headers = form([("file", ("a", bytes(3_000_000)))])

    def endless():
        yield body[:-1000]
        eventually(lambda: stored_files(server))
        server.delete("/v1/users/ana/tokens").expect(204)
        for _ in range(1000):
            yield bytes(200_000)
            time.sleep(0.02)

    with pytest.raises(ConnectionError):
        ana.request("POST", "/v1/datasets", endless(), headers)
    eventually(lambda: stored_files(server) == [])
