"""What systemd sees of the daemon: its unit, notices and log."""

import os
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from daemon import PATIENCE_SECONDS, eventually
from served_cohort import ENDLESS, INPUTS, under_way, upload_cohort

N_HELPERS = 8
WATCHDOG_SECONDS = 0.2


@pytest.fixture
def notices(tmp_path_factory, monkeypatch):
    """The socket to which daemons that start from now on report."""
    path = str(tmp_path_factory.mktemp("systemd") / "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(path)
        listener.settimeout(PATIENCE_SECONDS)
        monkeypatch.setenv("NOTIFY_SOCKET", path)
        yield listener


def falls_silent(notices):
    notices.settimeout(5 * WATCHDOG_SECONDS)
    try:
        return not notices.recv(100)
    except TimeoutError:
        return True
    finally:
        notices.settimeout(PATIENCE_SECONDS)


def test_readiness_and_stop_are_reported(notices, start_server, refusal):
    server = start_server()
    assert notices.recv(100) == b"READY=1"
    refusal(state=server.state)
    server.stop()
    assert notices.recv(100) == b"STOPPING=1"


def test_watchdog_is_fed_while_busy_but_not_while_hung(
    notices, start_server, tiny_cohort, monkeypatch
):
    monkeypatch.setenv("WATCHDOG_USEC", str(int(WATCHDOG_SECONDS * 1e6)))
    server = start_server(workers=1)
    upload_cohort(server, tiny_cohort)
    job = server.run("scan", INPUTS, permutations=0)
    endless = under_way(server, server.submit("scan", INPUTS, **ENDLESS))
    assert {notices.recv(100) for _ in range(20)} == {b"READY=1", b"WATCHDOG=1"}
    server.post(f"/v1/jobs/{endless['id']}/cancel").expect(200)

    # Opening a pipe blocks as a dead disk would.
    result = server.state / "results" / job["id"]
    result.unlink()
    os.mkfifo(result)
    with ThreadPoolExecutor(N_HELPERS) as clients:
        for _ in range(N_HELPERS):
            clients.submit(server.get, f"/v1/jobs/{job['id']}/tables")
        try:
            eventually(lambda: falls_silent(notices))
        finally:
            writer = os.open(result, os.O_RDWR)
    os.close(writer)
    assert notices.recv(100) == b"WATCHDOG=1"
    notices.close()


@pytest.mark.parametrize("is_journal", [True, False])
def test_journal_gets_priorities_in_place_of_times(server, monkeypatch, is_journal):
    server.stop()
    server.log_path.write_text("")
    log = server.log_path.stat()
    monkeypatch.setenv("JOURNAL_STREAM", f"{log.st_dev}:{log.st_ino if is_journal else 1}")
    server.start()
    server.get("/v1/jobs/x").problem(404)
    assert re.fullmatch(r"(<6>\D.*\n)+" if is_journal else r"(\d{4}-.*\n)+", server.log)
    with server.log_path.open("a") as stream:
        subprocess.run(server.command, stderr=stream)
    assert server.log.splitlines()[-1].startswith("<3>" if is_journal else "locinetd: ")


def test_only_a_fault_of_the_servers_is_an_error(server, tiny_cohort, monkeypatch):
    server.stop()
    log = server.log_path.stat()
    monkeypatch.setenv("JOURNAL_STREAM", f"{log.st_dev}:{log.st_ino}")
    server.start()
    upload_cohort(server, tiny_cohort)
    job = server.run("scan", INPUTS, permutations=0)
    server.upload("wrong", "genotypes", tiny_cohort / "traits.tsv", status="failed")
    (server.state / "results" / job["id"]).write_text("damaged")
    server.get(f"/v1/jobs/{job['id']}/results").problem(500)
    (error,) = re.findall(r"^<[0-4]>.*", server.log, flags=re.MULTILINE)
    assert error.startswith("<3>GET /v1/jobs/{id}/results answered 500")


def test_unit_is_valid_and_hardened(build, tmp_path):
    shipped = (build / "systemd/locinetd.service").read_text()
    assert "\nProcSubset=" not in shipped  # it would hide the count of out-of-memory kills
    unit = tmp_path / "locinetd.service"
    unit.write_text(re.sub(r"(?<=ExecStart=)\S+", str(build / "locinetd"), shipped))
    for check in ["verify", "--man=no"], ["security", "--offline=yes", "--threshold=20"]:
        done = subprocess.run(["systemd-analyze", *check, unit], capture_output=True, text=True)
        assert done.returncode == 0 and unit.name not in done.stderr, done.stdout + done.stderr
