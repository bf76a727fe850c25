"""`locinetd --backup`, and restoring what it made."""

import shutil
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from checks import UNHURRIED, running
from daemon import Daemon
from ledger import Baseline, Ledger
from make_fixture import check_answers, format_of, unpack


@pytest.fixture(scope="module")
def baseline(build, tmp_path_factory):
    return Baseline(build, tmp_path_factory.mktemp("baseline"))


@pytest.fixture
def state(baseline, tmp_path):
    return baseline.copy_to(tmp_path / "source") / "state"


@pytest.fixture
def back_up(build):
    def run(state, copy, status=0):
        command = [build / "locinetd", "--state-dir", state, "--backup", copy]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


def test_restore_after_the_state_folder_is_lost(build, baseline, state, back_up, tmp_path):
    copy = tmp_path / "backups" / "monday"
    with running(Daemon(build, state.parent)) as server:
        assert "datasets 13, results 7" in back_up(state, copy)
        token = server.token
    assert all(path.stat().st_mode & 0o077 == 0 for path in [copy, *copy.rglob("*")])
    assert [path.name for path in copy.glob("locinet.db*")] == ["locinet.db"]
    assert list(state.rglob("*.index")) and not list(copy.rglob("*.index"))

    shutil.rmtree(state)
    subprocess.run(["cp", "-a", copy, state], check=True)
    with running(Daemon(build, state.parent, config=UNHURRIED)) as server:
        assert server.token == token and "leftover" not in server.log
        ledger = Ledger(baseline)
        ledger.await_end(server, ledger.submit(server, "scan", genotypes="vcf"))
        ledger.audit(server)


def test_backups_amid_uploads_jobs_and_deletions(build, baseline, state, back_up, tmp_path):
    ledger, is_done = Ledger(baseline), threading.Event()
    expected = []

    def work():
        while not is_done.is_set():
            ledger.session(server)

    with running(Daemon(build, state.parent, config=UNHURRIED)) as server:
        ledger.session(server)
        with ThreadPoolExecutor(2) as threads:
            users = [threads.submit(work) for _ in range(2)]
            try:
                for number in range(6):
                    expected.append(Ledger(baseline))
                    created, expected[-1].deleted = set(ledger.created), set(ledger.deleted)
                    back_up(state, tmp_path / str(number) / "state")
                    expected[-1].created = created & set(ledger.created)
            finally:
                is_done.set()
        for user in users:
            user.result()
    for number, at_the_time in enumerate(expected):
        with running(Daemon(build, tmp_path / str(number), config=UNHURRIED)) as restored:
            assert "leftover" not in restored.log
            at_the_time.audit(restored)


def test_older_format_is_copied_as_it_is(build, back_up, tmp_path):
    answers = unpack(1, tmp_path / "old")
    back_up(tmp_path / "old/state", tmp_path / "state")
    assert format_of(tmp_path / "old/state") == format_of(tmp_path / "state") == 1
    with running(Daemon(build, tmp_path, config=UNHURRIED)) as server:
        check_answers(server, answers)


def test_lost_file_is_named_and_the_rest_is_saved(state, back_up, tmp_path):
    lost, kept, *_ = (state / "results").iterdir()
    lost.unlink()
    (one_of_three, *_) = state.glob("datasets/*/2")
    one_of_three.unlink()
    told = back_up(state, tmp_path / "copy", status=1)
    assert f"missing: results/{lost.name}" in told and told.count("missing: ") == 2
    assert f"missing: datasets/{one_of_three.parent.name}" in told
    assert (tmp_path / "copy/results" / kept.name).read_bytes() == kept.read_bytes()
    assert format_of(tmp_path / "copy") == format_of(state)


def test_damaged_database_makes_no_backup(state, back_up, tmp_path):
    with closing(sqlite3.connect(state / "locinet.db")) as database, database:
        database.execute("PRAGMA ignore_check_constraints = ON")
        database.execute("UPDATE jobs SET status = 'torn'")
    assert "damaged" in back_up(state, tmp_path / "copy", status=1)
    assert list((tmp_path / "copy").iterdir()) == []


def test_refusals_change_nothing(state, back_up, tmp_path):
    back_up(state, tmp_path / "first")
    (tmp_path / "link").symlink_to(state / "tmp")
    before = sorted(tmp_path.rglob("*"))
    assert "not empty" in back_up(state, tmp_path / "first", status=2)
    for inside in state, state / "tmp", state / "new/deeper", tmp_path / "link/new":
        assert "outside the state folder" in back_up(state, inside, status=2)
    assert "--state-dir" in back_up(tmp_path / "absent", tmp_path / "second", status=2)
    with closing(sqlite3.connect(tmp_path / "first/locinet.db")) as database:
        database.execute("PRAGMA user_version = 999")
    assert "newer locinet" in back_up(tmp_path / "first", tmp_path / "second", status=2)
    assert sorted(tmp_path.rglob("*")) == before
