"""Calls from the pages of other sites."""

import re

import pytest

LAB = "https://lab.example.org"


@pytest.fixture
def server(start_server):
    listed = "HTTPS://Lab.Example.org:443/, http://localhost:5173; http://[::1]:8080"
    return start_server(config=f"[server]\ncors_origins = {listed}")


def preflight(server, origin, path="/v1/jobs"):
    headers = {"Authorization": None, "Origin": origin, "Access-Control-Request-Method": "POST"}
    return server.request("OPTIONS", path, headers=headers)


def grants(answer):
    return [name for name in answer.headers if name.lower().startswith("access-control-")]


def test_off_by_default(start_server):
    server = start_server()
    assert grants(preflight(server, LAB)) == []
    assert grants(server.request("GET", "/v1/jobs", headers={"Origin": LAB})) == []


@pytest.mark.parametrize("origin", [LAB, "http://localhost:5173", "http://[::1]:8080"])
def test_preflight_needs_no_token(server, origin):
    answer = preflight(server, origin)
    answer.expect(204)
    assert answer.headers.get_all("Access-Control-Allow-Origin") == [origin]
    assert "Access-Control-Allow-Credentials" not in answer.headers
    for header in "Authorization", "Content-Type", "Idempotency-Key":
        assert header in answer.headers["Access-Control-Allow-Headers"]


def test_preflight_allows_the_method_of_every_route(root, server):
    allowed = preflight(server, LAB).headers["Access-Control-Allow-Methods"].split(", ")
    table = (root / "src/server/http/routes.c").read_text()
    assert set(re.findall(r'\{"([A-Z]+)", "/', table)) <= set(allowed)


def test_answers_and_errors_can_be_read(server):
    cases = [
        ("GET", "/v1/jobs", {}, 200),
        ("GET", "/v1/jobs", {"Authorization": None}, 401),
        ("GET", "/v1/nothing", {}, 404),
        ("OPTIONS", "/v1/jobs", {}, 405),
        ("POST", "/v1/jobs", {"Content-Length": str(10**12)}, 413),
    ]
    for method, path, headers, status in cases:
        answer = server.request(method, path, headers={"Origin": LAB, **headers})
        assert (answer.status, answer.headers["Access-Control-Allow-Origin"]) == (status, LAB)
        assert answer.headers["Vary"] == "Origin"
        exposed = answer.headers["Access-Control-Expose-Headers"]
        assert "Location" in exposed and "Retry-After" in exposed


def test_other_origins_get_nothing(server):
    for origin in "null", "http://lab.example.org", f"{LAB}.example.com", f"{LAB}:8443", LAB[:-1]:
        assert grants(preflight(server, origin)) == []
        assert grants(server.request("GET", "/v1/jobs", headers={"Origin": origin})) == []


@pytest.mark.parametrize(
    "origin", ["*", "null", "lab.example.org", "localhost:80", "https://*.example.org", f"{LAB}/a"]
)
def test_what_is_no_origin_is_refused(refusal, origin):
    assert f"'{origin}'" in refusal(config=f"[server]\ncors_origins = {LAB} {origin}")
