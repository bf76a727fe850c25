"""locinet jobs, datasets and users."""

import json
import re

import pytest
from clients import on
from people import add_user, with_token
from served_cohort import INPUTS, upload_cohort


@pytest.fixture
def manage(locinet, server):
    """Runs a line as `user`, by default the administrator."""

    def run(*arguments, user=server, status=0):
        return locinet(*arguments, env=on(user), status=status)

    return run


def as_json(manage, *arguments, **options):
    return json.loads(manage(*arguments, "--format", "json", **options).stdout)


def cells(run):
    """What a table for people shows."""
    return [re.split(r"  +", line) for line in run.stdout.splitlines()]


def test_datasets(manage, server, tiny_cohort):
    upload = ["datasets", "upload", "cross", "--kind", "genotypes", tiny_cohort / "cohort"]
    shown = manage(*upload, "--build", "GRCh38")
    assert ["files", "cohort.bed, cohort.bim, cohort.fam"] in cells(shown)
    assert ["status", "ready"] in cells(shown) and "samples 301" in shown.stdout
    assert "uploaded" not in manage(*upload, "--build", "GRCh38").stderr
    assert "another dataset named cross" in manage(*upload, status=2).stderr
    assert "--kind" in manage(*upload[:3], upload[-1], status=2).stderr
    assert as_json(manage, "datasets", "show", "cross") == server.get("/v1/datasets/cross").json
    header, row = cells(manage("datasets", "list"))
    assert (header[:3], row[:3]) == (["name", "kind", "build"], ["cross", "genotypes", "GRCh38"])
    assert len(cells(manage("datasets", "list", "--kind", "genes"))) == 1

    member = add_user(server, "member", groups=["lab"])
    manage("datasets", "share", "cross", status=2)
    manage("datasets", "share", "cross", "--groups", "lab")
    assert ["owner", "admin"] in cells(manage("datasets", "show", "admin/cross", user=member))
    manage("datasets", "share", "--private", "cross")
    manage("datasets", "show", "admin/cross", user=member, status=2)
    manage("datasets", "delete", "cross")
    assert server.get("/v1/datasets").json["total"] == 0


def test_an_administrator_shares_and_deletes_what_is_private(manage, server, tiny_cohort):
    ana, ben = add_user(server, "ana"), add_user(server, "ben")
    ids = {name: dataset["id"] for name, dataset in upload_cohort(ana, tiny_cohort).items()}
    for reference in "ana/genes", ids["genes"], "/genes":
        manage("datasets", "delete", reference, user=ben, status=2)
    manage("datasets", "share", "ana/genotypes", "--everyone")
    assert [dataset["name"] for dataset in ben.get("/v1/datasets").json["datasets"]] == [
        "genotypes"
    ]
    manage("datasets", "delete", "ana/genotypes", user=ben, status=1)
    manage("datasets", "delete", "ana/genes", ids["network"])
    left = {dataset["name"] for dataset in ana.get("/v1/datasets").json["datasets"]}
    assert left == set(ids) - {"genes", "network"}
    story = as_json(manage, "users", "audit", "--kind=change", "--object", ids["genes"])["events"]
    assert [event["action"] for event in story] == ["deleteDataset", "createDataset"]


def test_a_bad_upload_says_why(manage, tmp_path):
    (tmp_path / "bad.tsv").write_bytes(b"\0")
    run = manage("datasets", "upload", "bad", tmp_path / "bad.tsv", "--kind=table", status=2)
    assert "bad.tsv holds NUL bytes" in run.stderr


def test_an_upload_leaves_no_refusal_in_the_audit_log(manage, tiny_cohort):
    manage("datasets", "upload", "genes", tiny_cohort / "genes.tsv", "--kind", "genes")
    assert [event["kind"] for event in as_json(manage, "users", "audit")["events"]] == ["change"]


def test_a_dataset_from_a_data_root(manage, start_server, tiny_cohort):
    server = start_server(config=f"[data_roots]\n{tiny_cohort} = *\n")
    assert ["data roots", str(tiny_cohort)] in cells(manage("users", "me", user=server))
    line = ["datasets", "add", "genes", tiny_cohort / "genes.tsv", "--kind", "genes"]
    assert as_json(manage, *line, user=server)["status"] == "ready"


def test_jobs(manage, server, tiny_cohort):
    upload_cohort(server, tiny_cohort)
    first, second = (server.run("scan", INPUTS, permutations=0)["id"] for _ in range(2))
    assert as_json(manage, "jobs", "list") == server.get("/v1/jobs").json
    cut = manage("jobs", "list", "--limit", "1", "--status", "succeeded")
    assert [row[0] for row in cells(cut)] == ["id", second] and "there are 2 jobs" in cut.stderr
    shown = manage("jobs", "show", first)
    assert ["progress", "100%"] in cells(shown) and "permutations 0" in shown.stdout

    reader = add_user(server, "reader")
    manage("jobs", "results", first, user=reader, status=2)
    manage("jobs", "share", first, "--everyone")
    assert manage("jobs", "results", first, user=reader).stdout == server.tsv({"id": first})
    manage("jobs", "cancel", first, status=2)
    manage("jobs", "delete", first, second)
    assert server.get("/v1/jobs").json["total"] == 0


def test_a_quota_is_lifted_and_set_again(manage):
    manage("users", "add", "lab1", "--unlimited-jobs", "--disk-mb", "5")
    assert ["job quota", "unlimited"] in cells(manage("users", "show", "lab1"))
    changed = as_json(manage, "users", "change", "lab1", "--unlimited-disk", "--queued-jobs", "3")
    assert changed["quotas"] == {"disk_mb": None, "queued_jobs": 3}
    refused = manage("users", "change", "lab1", "--unlimited-disk", "--disk-mb", "5", status=2)
    assert "--disk-mb does not go with --unlimited-disk" in refused.stderr


def test_users(manage, server):
    added = manage("users", "add", "lab1", "--groups", "yeast,plants", "--disk-mb", "2500")
    user = with_token(server, added.stdout.strip())
    me = cells(manage("users", "me", user=user))
    assert ["groups", "plants, yeast"] in me and ["disk quota", "2.5 GB"] in me
    manage("users", "list", user=user, status=1)
    assert [row[0] for row in cells(manage("users", "list"))] == ["name", "admin", "lab1"]
    assert cells(manage("users", "groups"))[1] == ["plants", "lab1"]

    manage("users", "change", "lab1", status=2)
    changed = as_json(manage, "users", "change", "--no-groups", "--admin", "lab1")
    assert (changed["groups"], changed["admin"], changed["quotas"]["disk_mb"]) == ([], True, 2500)
    assert ["admin", "no"] in cells(manage("users", "change", "lab1", "--admin=false"))

    spare = as_json(manage, "users", "tokens", "add", "lab1", "--label=x", "--expires-in-days=1")
    assert [spare["id"], "x"] in [
        row[:2] for row in cells(manage("users", "tokens", "list", "lab1"))
    ]
    for mistake in (["tokens", "revoke", "lab1"], ["tokens", "revoke", "lab1", ""]):
        manage("users", *mistake, status=2)
    manage("users", "remove", "lab1/tokens", status=2)
    manage("users", "tokens", "revoke", "lab1", spare["id"])
    manage("users", "me", user=with_token(server, spare["token"]), status=1)
    manage("users", "me", user=user)
    manage("users", "tokens", "revoke", "lab1", "--all")
    manage("users", "me", user=user, status=1)

    manage("users", "remove", "lab1")
    manage("users", "show", "lab1", status=2)
    header, *events = cells(manage("users", "audit", "--user", "admin"))
    assert {event[header.index("user")] for event in events} == {"admin"}
    assert ["127.0.0.1", "-", "deleteUser", "lab1", "204"] in [event[2:7] for event in events]


def test_usage(locinet):
    assert "follow" in locinet("jobs", status=2).stderr
    assert "did you mean 'list'" in locinet("jobs", "lsit", status=2).stderr
    assert "expected ID" in locinet("jobs", "show", status=2).stderr
    assert "'b' follows" in locinet("jobs", "show", "a", "b", status=2).stderr
    assert "LOCINET_SERVER" in locinet("jobs", "list", status=2).stderr
    assert locinet("help", "users", "tokens", "add").stdout.startswith(
        "Usage: locinet users tokens add USER"
    )
