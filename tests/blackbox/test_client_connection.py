"""Where the command line sends a token, and what it makes of a server that misbehaves."""

import json
import shutil
import socket
from collections import Counter
from pathlib import Path

import pytest
from certificates import Certificate
from clients import SCAN, OnTerminal, on
from relay import Relay, made_up

ME = ["users", "me"]
STEERING = "\x1b]0;title\x07\x9b2J"


@pytest.fixture(autouse=True)
def in_a_copy_of_the_cohort(tiny_cohort, tmp_path, monkeypatch):
    shutil.copytree(tiny_cohort, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def relay(server):
    with Relay(server) as started:
        yield started


def test_the_token_comes_from_a_file_or_the_environment(locinet, server):
    Path("token").write_text(f" {server.token}\r\n")
    line = [*ME, "--server", server.url + "/"]
    assert "admin" in locinet(*line, env={"LOCINET_TOKEN_FILE": "token"}).stdout
    assert "admin" in locinet(*line, "--token-file=token", env={"LOCINET_TOKEN": "old"}).stdout
    assert "token" in locinet(*line, env={"LOCINET_TOKEN": "old"}, status=1).stderr
    assert "LOCINET_TOKEN" in locinet(*line, status=2).stderr
    assert "one word" in locinet(*line, env={"LOCINET_TOKEN": "a\nb"}, status=2).stderr
    for mistake in ("--token", "--token-file"):
        assert server.token not in locinet(*line, f"{mistake}={server.token}", status=2).stderr


def test_tls_is_verified(locinet, start_server, tmp_path):
    certificate, other = Certificate(tmp_path / "own"), Certificate(tmp_path / "other")
    server = start_server(config=certificate.config, tls=certificate.trust)
    trusting = {**on(server), "LOCINET_CA_FILE": str(certificate.path)}
    assert locinet(*SCAN, env=trusting).stdout == locinet(*SCAN).stdout
    assert "--ca-file" in locinet(*ME, env=on(server), status=1).stderr
    assert "certificate" in locinet(*ME, "--ca-file", other.path, env=trusting, status=1).stderr
    misnamed = server.url.replace("127.0.0.1", "localhost")
    assert "name" in locinet(*ME, "--server", misnamed, env=trusting, status=1).stderr


def test_no_proxy_and_no_redirect_gets_the_token(locinet, server, relay):
    locinet(*ME, env={**on(server), "http_proxy": relay.url, "no_proxy": "", "NO_PROXY": ""})
    assert relay.seen == []
    relay.meddle = lambda request, ask: made_up(307, Location=f"{relay.url}/elsewhere")
    assert "redirects" in locinet(*ME, env=on(relay), status=1).stderr
    assert relay.seen == ["GET /v1/me"]


def test_a_server_that_was_never_there_fails_at_once(locinet):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        run = locinet(*SCAN, "--server", url, env={"LOCINET_TOKEN": "any"}, status=1)
    assert "cannot reach" in run.stderr and "trying again" not in run.stderr


@pytest.mark.parametrize("fault", ["lost answer", "busy"])
def test_faults_neither_lose_nor_double_anything(locinet, server, relay, fault):
    attempts = Counter()

    def meddle(request, ask):
        kind = request.split("?")[0].split("/")[:3], request.count("/")
        attempts[repr(kind)] += 1
        if len(relay.seen) == 1 or attempts[repr(kind)] != 1:
            return ask()
        return (
            made_up(429, {"status": 429, "detail": "busy"}) if fault == "busy" else ask() and None
        )

    relay.meddle = meddle
    assert locinet(*SCAN, env=on(relay)).stdout == locinet(*SCAN).stdout
    assert relay.seen.count("POST /v1/jobs") == 2
    assert [server.get(f"/v1/{key}").json["total"] for key in ("jobs", "datasets")] == [1, 4]


def test_patience_ends(locinet, relay):
    busy = made_up(429, {"status": 429, "detail": "slow down"}, Retry_After="30")
    relay.meddle = lambda request, ask: busy
    assert "slow down" in locinet(*ME, "--retry-seconds=20", env=on(relay), status=1).stderr
    assert len(relay.seen) == 1


def rewrite(relay, change):
    """Passes the JSON of every answer through `change`."""

    def meddle(request, ask):
        answer = ask()
        return made_up(answer.status, change(answer.json))

    relay.meddle = meddle


@pytest.fixture
def job(locinet, server):
    made = {"id": locinet(*SCAN, "--detach", env=on(server)).stdout.strip()}
    return server.wait(made)["id"]


def test_a_server_cannot_steer_the_terminal(build, relay, job):
    def taint(value, key=""):
        if isinstance(value, dict):
            more = {STEERING: STEERING} if key in ("summary", "parameters") else {}
            return {name: taint(member, name) for name, member in value.items()} | more
        if isinstance(value, list):
            return [taint(item, key) for item in value]
        is_free = isinstance(value, str) and key not in ("id", "type", "status", "name")
        return value + STEERING if is_free else value

    rewrite(relay, taint)
    for line in ("jobs list", f"jobs show {job}", f"jobs results {job}", "users me --format=json"):
        with OnTerminal(build, relay, *line.split()) as client:
            client.expect(rb"(?s)title.*full account" if "results" in line else rb"title")
            assert client.wait() == 0
            assert not any(code in client.shown for code in (b"\x1b]", b"\x07", b"\xc2\x9b"))


def test_a_server_cannot_choose_a_path(locinet, relay, job):
    rewrite(relay, lambda body: json.loads(json.dumps(body).replace('"results"', '"../out"')))
    run = locinet("jobs", "results", job, "--tables", "tables", env=on(relay), status=1)
    assert "not as locinetd gives them" in run.stderr
    assert not list(Path().rglob("out.*"))


@pytest.mark.parametrize("stand_in", [None, 7, [[]]])
def test_answers_of_another_shape_do_no_harm(locinet, relay, job, stand_in):
    def spoil(value, key=""):
        if isinstance(value, dict):
            return {name: spoil(member, name) for name, member in value.items()}
        if isinstance(value, list):
            return [spoil(item, key) for item in value]
        return value if key in ("id", "type", "status", "name", "n_rows") else stand_in

    rewrite(relay, spoil)
    for line in ("jobs list", f"jobs show {job}", f"jobs results {job}", "datasets list"):
        assert "CRITICAL" not in locinet(*line.split(), env=on(relay)).stderr
    rewrite(relay, lambda body: stand_in)
    assert "is it a locinet server?" in locinet(*ME, env=on(relay), status=1).stderr
