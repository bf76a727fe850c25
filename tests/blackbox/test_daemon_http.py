"""Tokens, errors, limits and timeouts."""

import http.client
import re
import time

import pytest
from daemon import form
from served_cohort import stored_files

PUBLIC = {"/healthz", "/v1/service-info", "/v1/openapi.json", "/"}
PUBLIC |= {"/static/web/{name}", "/static/analyses/{name}/page.js"}


def test_only_the_public_routes_need_no_token(root, server):
    routes = re.findall(r'\{"([A-Z]+)", "(/\S*)"', (root / "src/server/http/routes.c").read_text())
    assert len(routes) >= 15
    for method, pattern in routes:
        for header in (None, "Bearer", f"Bearer {server.token[:-1]}", f"Basic {server.token}"):
            path = re.sub(r"\{\w+\}", "scan" if "/analyses/" in pattern else "main.js", pattern)
            answer = server.request(method, path, headers={"Authorization": header})
            if pattern in PUBLIC:
                assert answer.status == 200
            else:
                assert "token" in answer.problem(401).lower()
                assert answer.headers["WWW-Authenticate"] == "Bearer"


def test_routes_and_methods(server):
    assert "/v1/job" in server.get("/v1/job").problem(404)
    server.get("/v1/jobs/").problem(404)
    wrong = server.request("PUT", "/v1/jobs")
    assert "PUT" in wrong.problem(405)
    assert wrong.headers["Allow"] == "POST, GET"
    assert server.request("HEAD", "/healthz").expect(200) is None


@pytest.mark.parametrize(
    "target, status, cause",
    [
        ("/v1/jobs?limt=3", 422, "'limt'; did you mean 'limit'"),
        ("/v1/jobs?limit=-1", 422, "'limit' must be a whole number"),
        ("/v1/jobs?limit=1&limit=2", 422, "twice"),
        ("/v1/jobs?status=done", 422, "succeeded"),
        ("/v1/jobs?type=scam", 422, "scam"),
        ("/v1/datasets?kind=vcf", 422, "vcf"),
        ("/v1/jobs/x?wait=nan", 422, "'wait'"),
        ("/healthz?verbose", 422, "verbose"),
        ("/v1/jobs?name=a%00b", 400, "UTF-8"),
        ("/v1/jobs/%ff", 400, "UTF-8"),
        ("/v1/jobs/nothing/results", 404, "nothing"),
        ("/v1/datasets/nothing", 404, "nothing"),
    ],
)
def test_bad_targets_are_named(server, target, status, cause):
    assert cause in server.get(target).problem(status)


@pytest.mark.parametrize(
    "body, cause",
    [
        (b'{"type": "scan",\n "inputs": }', "line 2"),
        (b"", "malformed JSON"),
        (b'{"type": "scan", "type": "rank"}', "duplicate"),
        (b'{"type": "\xff"}', "malformed JSON"),
        (b"[" * 100_000, "depth"),
    ],
    ids=["syntax", "empty", "duplicate", "encoding", "nesting"],
)
def test_malformed_json(server, body, cause):
    assert cause in server.request("POST", "/v1/jobs", body).problem(400)
    server.get("/healthz").expect(200)


@pytest.mark.parametrize("is_chunked", [False, True])
def test_size_limits(start_server, is_chunked):
    server = start_server(config="[limits]\njson_mb = 1\nupload_mb = 3")
    upload, header = form([("file", ("big.tsv", bytes(3_000_000)))])
    cases = [("/v1/jobs", bytes(1_000_001), "json_mb"), ("/v1/datasets", upload, "upload_mb")]
    for path, body, limit in cases:
        sent = [body] if is_chunked else body
        assert limit in server.request("POST", path, sent, header).problem(413)
    server.stop()
    assert stored_files(server) == []


def test_refused_upload_need_not_be_sent(server):
    headers = {**form([])[1], "Content-Length": str(10**15), "Expect": "100-continue"}
    server.request("POST", "/v1/datasets", b"", headers).problem(413)
    server.request("POST", "/v1/datasets", b"", {**headers, "Authorization": None}).problem(401)


def test_connection_is_kept_after_an_error(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    for method, path, status in ("POST", "/v1/jobs", 401), ("GET", "/healthz", 200):
        connection.request(method, path, b"{}")
        response = connection.getresponse()
        response.read()
        assert (response.status, response.will_close) == (status, False)
    connection.close()


@pytest.mark.parametrize("stage", ["headers", "body"])
def test_request_that_trickles_is_cut_off(start_server, stage):
    server = start_server(config="[limits]\ntimeout_seconds = 1")
    opening = f"POST /v1/jobs HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {server.token}\r\n"
    opening += "Content-Length: 9999\r\n\r\n" if stage == "body" else "X-Slow: "
    with server.connect() as connection, pytest.raises(ConnectionError):
        connection.sendall(opening.encode())
        for _ in range(1000):
            connection.sendall(b" ")
            time.sleep(0.05)
    server.get("/healthz").expect(200)
