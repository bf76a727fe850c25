"""Every build opens the state folder of each format, whole. They are kept in tests/fixtures."""

import sqlite3
from contextlib import closing

import pytest
from checks import running
from daemon import Daemon
from ledger import all_tables
from make_fixture import FIXTURES, ONE_AT_A_TIME, archive_of, check_answers, format_of, unpack
from served_cohort import under_way
from tiny_study import RANK, SCAN, TinyStudy, with_inputs

VERSIONS = range(1, len(list(FIXTURES.glob("format-*"))) + 1)


@pytest.fixture(params=VERSIONS)
def opened(request, build, tmp_path):
    """A daemon on a fixture, and what the fixture's own daemon answered."""
    answers = unpack(request.param, tmp_path)
    server = Daemon(build, tmp_path, workers=1, config=ONE_AT_A_TIME)
    yield server, answers
    server.stop()


def schema(server):
    with closing(sqlite3.connect(f"file:{server.state}/locinet.db?mode=ro", uri=True)) as database:
        return database.execute("SELECT name, sql FROM sqlite_schema ORDER BY name").fetchall()


def named(server, name):
    return server.get("/v1/jobs", name=name).expect(200)["jobs"]


def test_every_format_has_a_fixture(server):
    for version in range(1, format_of(server.state) + 1):
        assert archive_of(version).exists(), "run tests/fixtures/make_fixture.py"


def test_no_migration_has_changed_since_its_fixture(opened, server):
    assert schema(opened[0]) == schema(server)


def test_all_answers_are_the_same(opened):
    server, answers = opened
    assert server.token == answers[0]["token"] and "leftover" not in server.log
    check_answers(server, answers)


def test_each_plot_that_is_offered_can_be_drawn(opened):
    """A result offers no plot that needs a table which it was stored without."""
    server = opened[0]
    server.post(f"/v1/jobs/{named(server, 'running')[0]['id']}/cancel").expect(200)
    for (job,) in named(server, "scan"), named(server, "rank"):
        path = f"/v1/jobs/{job['id']}/plots"
        plots = server.get(path).expect(200)["plots"]
        assert "network" in [plot["name"] for plot in plots]
        for plot in plots:
            trait = {"trait": "trait1"} if plot["per_trait"] else {}
            assert b"</svg>" in server.get(f"{path}/{plot['name']}.svg", **trait).body


def test_unfinished_jobs_end_as_they_would_on_a_new_server(opened, server, tmp_path):
    old = opened[0]
    (endless,) = named(old, "running")
    old.post(f"/v1/jobs/{under_way(old, endless)['id']}/cancel").expect(200)

    study = TinyStudy(tmp_path / "study")
    study.upload(server)
    study.upload(server, "vcf")
    requests = with_inputs(RANK, variants=study.hits), with_inputs(SCAN, genotypes="vcf")
    for job, request in zip(named(old, "queued"), requests, strict=True):
        fresh = server.run(job["type"], request["inputs"], **job["parameters"])
        assert old.tsv(old.wait(job)) == server.tsv(fresh)

    (scan,) = named(old, "scan")
    again = old.run("explain", {"scan": scan["id"]}, trait="trait1")
    assert again["parameters"]["centers"] == named(old, "explain")[0]["parameters"]["centers"]


@pytest.mark.parametrize("version", VERSIONS[1:])  # the first format had no checkpoints
def test_another_versions_checkpoint_is_not_mixed_in(version, build, server, tmp_path):
    """Its statistics may come from another method, so the scan starts over."""
    unpack(version, tmp_path)
    logs = {}
    for number, log in enumerate(tmp_path.glob("state/checkpoints/*/working")):
        logs[log.parent.name] = tmp_path / f"log{number}", log.read_bytes()
        logs[log.parent.name][0].hardlink_to(log)
    TinyStudy(tmp_path / "study").upload(server)
    with running(Daemon(build, tmp_path, config=ONE_AT_A_TIME)) as old:
        old.post(f"/v1/jobs/{named(old, 'running')[0]['id']}/cancel").expect(200)
        jobs = named(old, "checkpointed") + named(old, "default")
        for job in jobs:
            fresh = server.run("scan", SCAN["inputs"], **job["parameters"])
            assert all_tables(old, old.wait(job)) == all_tables(server, fresh)
    link, saved = logs[jobs[0]["id"]]
    assert len(jobs) == 2 and link.read_bytes() == saved
