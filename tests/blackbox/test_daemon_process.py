"""Starting, configuring and stopping locinetd, and its state folder."""

import re
import socket
import sqlite3
import stat
from contextlib import closing

import pytest
from served_cohort import stored_files

pytestmark = pytest.mark.threads


def test_state_is_private_and_holds_the_token_only_once(server, tiny_cohort):
    server.upload("traits", "table", tiny_cohort / "traits.tsv")
    server.get(f"/v1/jobs/{server.token}", token=server.token).problem(422)
    assert stat.S_IMODE(server.state.stat().st_mode) == 0o700
    assert stat.S_IMODE((server.state / "admin.token").stat().st_mode) == 0o600
    paths = list(server.state.rglob("*"))
    assert all(path.stat().st_mode & 0o077 == 0 for path in paths)
    holders = [p.name for p in paths if p.is_file() and server.token.encode() in p.read_bytes()]
    assert holders == ["admin.token"]
    assert server.token not in server.log
    assert all(re.match(r"\d{4}-\d\d-\d\dT[\d:]{8}Z \S", line) for line in server.log.splitlines())


def test_token_lasts_until_its_file_is_removed(server):
    first = server.token
    server.stop()
    server.start()
    assert server.token == first
    server.stop()
    (server.state / "admin.token").unlink()
    server.start()
    server.get("/v1/jobs").expect(200)
    server.request("GET", "/v1/jobs", headers={"Authorization": f"Bearer {first}"}).problem(401)


def test_second_daemon_is_refused(server, refusal):
    assert "another locinetd" in refusal(state=server.state)
    server.get("/v1/jobs").expect(200)


def test_newer_database_is_refused_and_left_alone(server, refusal):
    server.stop()
    with closing(sqlite3.connect(server.state / "locinet.db")) as database:
        database.execute("PRAGMA user_version = 999")
    (server.state / "results" / "unknown").write_text("from the future")
    assert "newer locinet" in refusal(state=server.state)
    assert stored_files(server) == ["results/unknown"]


def test_files_without_a_database_are_not_swept(server, refusal, tiny_cohort):
    dataset = server.upload("traits", "table", tiny_cohort / "traits.tsv")
    server.stop()
    (server.state / "locinet.db").unlink()
    assert "no database" in refusal(state=server.state)
    assert stored_files(server) == [f"datasets/{dataset['id']}"]


def test_other_addresses_need_a_tls_proxy(refusal):
    # The port is taken, so that this test never listens beyond loopback.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = ("--listen", f"0.0.0.0:{taken.getsockname()[1]}")
        assert "behind_tls_proxy" in refusal(*flags)
        assert "in use" in refusal(*flags, config="[server]\nbehind_tls_proxy = true", status=1)


@pytest.mark.parametrize(
    "flags, config, cause",
    [
        (["--workers", "many"], "", "--workers must be a whole number"),
        (["--wokers", "2"], "", "--wokers"),
        (["--listen", "8750"], "", "HOST:PORT"),
        (["stray"], "", "stray"),
        ([], "[server]\nworker = 2", "did you mean 'workers'"),
        ([], "[limit]\njson_mb = 2", "did you mean 'limits'"),
        ([], "[limits]\njson_mb = 0", "'json_mb' must be"),
        ([], "json_mb = 2", "refused.conf"),
    ],
)
def test_bad_settings_are_named(refusal, flags, config, cause):
    assert cause in refusal(*flags, config=config)


def test_shipped_configuration_shows_the_defaults(root, start_server):
    shipped = (root / "etc/locinetd.conf").read_text()
    spelled_out = start_server(config=re.sub(r"^#(?=\w)", "", shipped, flags=re.MULTILINE))
    assert spelled_out.get("/v1/service-info").json == start_server().get("/v1/service-info").json


def test_service_info_gives_the_limits_in_force(start_server):
    server = start_server(config="[limits]\r\nupload_mb = 7 \r\n")
    info = server.request("GET", "/v1/service-info", headers={"Authorization": None}).expect(200)
    assert re.fullmatch(r"\d+\.\d+\.\d+", info["version"])
    assert info["limits"]["upload_mb"] == 7
    assert "genotypes" in info["dataset_kinds"]
