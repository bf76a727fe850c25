"""Finished jobs expire only if the administrator says so, and never without notice."""

import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from daemon import eventually
from served_cohort import stored_files
from tiny_study import ENDLESS, RANK_INPUTS, SCAN_INPUTS, TinyStudy

pytestmark = [pytest.mark.long, pytest.mark.threads]

YEAR = timedelta(365)


@pytest.fixture
def ranked(server, tmp_path):
    """A finished job that has inline inputs."""
    study = TinyStudy(tmp_path)
    study.upload(server)
    return server.run("rank", {**RANK_INPUTS, "variants": study.hits}, random_sets=0)


def restart(server, days, age=timedelta(0)):
    """With this setting, as if `age` had passed."""
    server.stop()
    with closing(sqlite3.connect(server.state / "locinet.db")) as database, database:
        for table, column in ("jobs", "finished_at"), ("retention", "since"):
            earlier = f"strftime('%Y-%m-%dT%H:%M:%fZ', {column}, '-{age.total_seconds()} seconds')"
            database.execute(f"UPDATE {table} SET {column} = {earlier}")
    (server.state.parent / "locinetd.conf").write_text(f"[limits]\nretention_days = {days}")
    server.start()


def expiry(server, job):
    time = server.get(f"/v1/jobs/{job['id']}").expect(200)["expires_at"]
    return time and datetime.fromisoformat(time)


def is_days_from_now(time, days):
    return timedelta(0) <= datetime.now(UTC) + timedelta(days) - time < timedelta(hours=1)


def test_each_change_of_the_setting_gives_a_whole_period(server, ranked):
    assert ranked["expires_at"] is None
    restart(server, 30, age=YEAR)
    first = expiry(server, ranked)
    assert is_days_from_now(first, 30)
    restart(server, 30)
    assert expiry(server, ranked) == first
    restart(server, 3, age=timedelta(20))
    assert is_days_from_now(expiry(server, ranked), 3)
    restart(server, 0, age=YEAR)
    assert expiry(server, ranked) is None and server.tsv(ranked)


def test_only_jobs_that_finished_long_ago_expire(server, ranked):
    datasets = [file for file in stored_files(server) if file.startswith("datasets/")]
    failed = server.wait(server.submit("scan", SCAN_INPUTS, traits=["absent"]), "failed")
    restart(server, 30)
    restart(server, 30, age=timedelta(10))
    young = server.run("scan", SCAN_INPUTS, permutations=0)
    assert expiry(server, young) == datetime.fromisoformat(young["finished_at"]) + timedelta(30)
    unfinished = server.submit("scan", SCAN_INPUTS, **ENDLESS)

    restart(server, 30, age=timedelta(20, seconds=-2))  # so that they expire while it runs
    for job in ranked, failed:
        eventually(lambda: f"job {job['id']} expired" in server.log)
        server.get(f"/v1/jobs/{job['id']}").problem(404)
        event = server.get("/v1/audit", object=job["id"]).json["events"][0]
        assert (event["action"], event["user"]) == ("expireJob", None)
    assert expiry(server, unfinished) is None and server.tsv(young)
    server.delete(f"/v1/jobs/{unfinished['id']}").expect(204)
    eventually(lambda: stored_files(server) == [*datasets, f"results/{young['id']}"])


def test_restored_jobs_get_a_whole_period(server, ranked, tmp_path):
    restart(server, 30)
    subprocess.run([*server.command, "--backup", tmp_path / "copy"], check=True)
    server.stop()
    server.state.rename(tmp_path / "lost")
    (tmp_path / "copy").rename(server.state)
    restart(server, 30, age=YEAR)
    assert is_days_from_now(expiry(server, ranked), 30)
