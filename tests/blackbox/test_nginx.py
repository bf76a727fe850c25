"""etc/nginx.conf, in a real nginx on loopback."""

import copy
import re
import socket
import subprocess
from contextlib import ExitStack, closing

import pytest
from certificates import Certificate
from daemon import eventually, form
from programs import find_program
from served_cohort import ENDLESS, INPUTS, stored_files, upload_cohort

CONNECTION_LIMIT = 3
TEMPORARY_KINDS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def write_config(root, folder, port, daemon_port):
    site = (root / "etc/nginx.conf").read_text()
    for shipped, local in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen [::]:443 ssl;": "",
        "127.0.0.1:8750": f"127.0.0.1:{daemon_port}",
        "/etc/locinet": str(folder),
        "locinet_clients 250": f"locinet_clients {CONNECTION_LIMIT}",
    }.items():
        assert shipped in site
        site = site.replace(shipped, local)
    temporary = "".join(f"{kind}_temp_path {folder / kind};" for kind in TEMPORARY_KINDS)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{site}}}"
    )


@pytest.fixture
def proxy(root, server, tmp_path):
    """`server`, as its clients see it through nginx."""
    proxy = copy.copy(server)
    proxy.tls = Certificate(tmp_path).trust
    with socket.create_server(("127.0.0.1", 0)) as free:
        proxy.port = free.getsockname()[1]
    write_config(root, tmp_path, proxy.port, server.port)
    command = [find_program("nginx"), "-e", "stderr", "-p", tmp_path, "-c", tmp_path / "nginx.conf"]
    with subprocess.Popen(command) as nginx:
        try:
            eventually(lambda: nginx.poll() is not None or listens(proxy.port))
            yield proxy
        finally:
            nginx.terminate()


def test_a_scan_gives_the_same_bytes(proxy, server, tiny_cohort):
    upload_cohort(proxy, tiny_cohort)
    job = proxy.run("scan", INPUTS, permutations=20)
    assert proxy.tsv(job) == server.tsv(job)
    proxy.request("GET", "/v1/jobs", headers={"Authorization": None}).problem(401)


@pytest.mark.parametrize("is_chunked", [False, True])
def test_upload_reaches_the_daemon_before_it_ends(proxy, is_chunked):
    body, headers = form([("name", "a"), ("kind", "table"), ("file", ("a", bytes(5_000_000)))])

    def halves():
        yield body[:3_000_000]
        eventually(lambda: stored_files(proxy))
        yield body[3_000_000:]

    length = {} if is_chunked else {"Content-Length": str(len(body))}
    dataset = proxy.request("POST", "/v1/datasets", halves(), {**headers, **length}).expect(201)
    assert dataset["files"][0]["size"] == 5_000_000


def test_huge_upload_gets_the_daemons_refusal(proxy, tmp_path):
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(10**12)
    command = ["curl", "--disable", "--silent", "--noproxy", "*", "--cacert", "certificate.pem"]
    command += ["--header", f"Authorization: Bearer {proxy.token}", "--form", "file=@huge"]
    for _ in range(15):  # nginx is still sending, so the answer races with the daemon's hang-up
        url = f"https://127.0.0.1:{proxy.port}/v1/datasets"
        assert b"upload_mb" in subprocess.check_output([*command, url], cwd=tmp_path)


def test_longest_wait_fits(root, server):
    timeout = re.search(r"proxy_read_timeout (\d+)s", (root / "etc/nginx.conf").read_text())
    assert int(timeout[1]) > server.get("/v1/service-info").json["limits"]["wait_seconds"]


def test_waiting_clients_are_limited_by_their_own_address(proxy, server, tiny_cohort):
    upload_cohort(server, tiny_cohort)
    path = f"/v1/jobs/{server.submit('scan', INPUTS, **ENDLESS)['id']}"
    with ExitStack() as stack:
        waiting = [stack.enter_context(closing(proxy.open())) for _ in range(CONNECTION_LIMIT)]
        for client in waiting:
            client.request(
                "GET", f"{path}?wait=3600", headers={"Authorization": f"Bearer {proxy.token}"}
            )
        eventually(lambda: server.metrics()["locinet_http_connections"] == CONNECTION_LIMIT + 1)
        refused = proxy.get(path)
        assert "your address" in refused.problem(429) and refused.headers["Retry-After"]

        neighbor = stack.enter_context(closing(proxy.open()))
        neighbor.source_address = ("127.0.0.2", 0)
        neighbor.request("GET", "/healthz")
        assert neighbor.getresponse().status == 200

        server.post(f"{path}/cancel").expect(200)
        assert all(b"cancelled" in client.getresponse().read() for client in waiting)


def test_the_audit_log_has_the_clients_address_and_not_what_it_claims(proxy):
    with closing(proxy.open()) as client:
        client.source_address = ("127.0.0.2", 0)
        client.request("GET", "/v1/me", headers={"X-Forwarded-For": "192.0.2.1"})
        assert client.getresponse().status == 401
    (event,) = proxy.get("/v1/audit").json["events"]
    assert (event["address"], event["forwarded_for"]) == ("127.0.0.1", "127.0.0.2")


def test_stopped_daemon_gives_503(proxy, server):
    server.stop()
    assert "not running" in proxy.get("/v1/jobs").problem(503)


def test_daemon_leaves_the_limit_by_address_to_a_declared_proxy(start_server):
    config = "[server]\nbehind_tls_proxy = true\n[limits]\nconnections_per_address = 1"
    server = start_server(config=config)
    with server.connect(), server.connect():
        server.get("/healthz").expect(200)
