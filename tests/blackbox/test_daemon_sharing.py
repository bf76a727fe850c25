"""Sharing datasets and jobs, and taking it back."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from daemon import PATIENCE_SECONDS, eventually
from people import add_user, patch, share
from served_cohort import ENDLESS, INPUTS, under_way, upload_cohort

BORROWED = {name: f"ana/{name}" for name in INPUTS}


@pytest.fixture
def lab(start_server, tiny_cohort):
    """The administrator, Ana and Ben. Ana shares her cohort with their group."""
    admin = start_server(workers=1, config="[limits]\nrunning_jobs = 1")
    ana, ben = (add_user(admin, name, groups=["lab"]) for name in ("ana", "ben"))
    for dataset in upload_cohort(ana, tiny_cohort).values():
        share(ana, dataset, "lab")
    return admin, ana, ben


def test_sharing_reaches_its_audience_and_no_further(lab):
    admin, ana, ben = lab
    cleo = add_user(admin, "cleo", groups=["other"])
    assert ben.get("/v1/datasets", owner="ana").json["total"] == len(INPUTS)
    assert cleo.get("/v1/datasets").json["total"] == 0
    genes = patch(ana, "/v1/datasets/genes", sharing="everyone").expect(200)
    assert (genes["sharing"], genes["groups"]) == ("everyone", [])
    assert cleo.get("/v1/datasets").json["datasets"] == [genes]

    for name in "genotypes", "phenotypes":
        refused = patch(ana, f"/v1/datasets/{name}", sharing="everyone")
        assert "only an administrator" in refused.problem(403)
    share(admin, ana.get("/v1/datasets/genotypes").json, sharing="everyone")
    assert cleo.get("/v1/datasets").json["total"] == 2

    for fields, words in [
        ({}, "a field to change"),
        ({"sharing": "public"}, "private, groups, everyone"),
        ({"sharing": "groups"}, "at least one"),
        ({"sharing": "private", "groups": ["lab"]}, "must name none"),
        ({"groups": ["other"]}, "your own groups"),
        ({"groups": ["nothing"]}, "your own groups"),
    ]:
        assert words in patch(ana, "/v1/datasets/genes", **fields).problem(422)


def test_a_shared_scan_is_explained_only_with_its_datasets(lab):
    admin, ana, _ = lab
    cleo = add_user(admin, "cleo")
    scan = share(ana, ana.run("scan", INPUTS, permutations=0), sharing="everyone")
    assert cleo.tsv(scan) == ana.tsv(scan)
    request = {"type": "explain", "inputs": {"scan": scan["id"]}}
    refusal = cleo.post("/v1/jobs", request).problem(422)
    assert "the input 'genotypes' of that scan is deleted or not shared with you" in refusal
    patch(admin, "/v1/users/cleo", groups=["lab"]).expect(200)
    cleo.run("explain", request["inputs"])


@pytest.mark.parametrize("way", ["made private", "left the group"])
def test_losing_access_ends_unfinished_jobs(lab, way):
    admin, ana, ben = lab
    finished = ben.run("scan", BORROWED, permutations=0)
    running = under_way(ben, ben.submit("scan", BORROWED, **ENDLESS))
    queued = ben.submit("scan", BORROWED, **ENDLESS)
    assert "2 unfinished jobs" in ana.delete("/v1/datasets/genes").problem(409)
    own = ana.submit("scan", INPUTS, **ENDLESS)
    if way == "made private":
        patch(ana, "/v1/datasets/genotypes", sharing="private").expect(200)
    else:
        patch(admin, "/v1/users/ben", groups=[]).expect(200)
    for job in running, queued:
        assert "no longer shared" in ben.wait(job, "failed")["error"]["detail"]
    under_way(ana, own)
    assert ben.tsv(finished)


def test_a_new_group_of_an_old_name_inherits_nothing(lab):
    admin, ana, ben = lab
    patch(admin, "/v1/users/ana", groups=[]).expect(200)
    assert ben.get("/v1/datasets").json["total"] == len(INPUTS)
    admin.delete("/v1/users/ben").expect(204)
    assert add_user(admin, "cleo", groups=["lab"]).get("/v1/datasets").json["total"] == 0
    assert ana.get("/v1/datasets/genes").json["sharing"] == "private"


def test_a_failed_import_is_shared_with_nobody(lab):
    _, ana, ben = lab
    parts = [("name", "bad"), ("kind", "genotypes"), ("file", ("a.vcf", b"patient7\n"))]
    dataset = share(ana, ana.post_form(parts, wait=PATIENCE_SECONDS).expect(201), "lab")
    assert dataset["status"] == "failed"
    ben.get(f"/v1/datasets/{dataset['id']}").problem(404)


def test_a_revoked_token_gets_nothing_from_a_wait(lab):
    admin, _, ben = lab
    request = {"type": "scan", "inputs": BORROWED, "parameters": ENDLESS}
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ben.post, "/v1/jobs", request, wait=PATIENCE_SECONDS)
        (event,) = eventually(lambda: admin.get("/v1/audit", user="ben").json["events"])
        admin.delete("/v1/users/ben/tokens").expect(204)
        admin.post(f"/v1/jobs/{event['object']}/cancel").expect(200)
        waiting.result().problem(401)
