"""The OpenAPI document. daemon.py checks every answer of every test against it."""

import json
import os
import re
import subprocess

import pytest
from contract import strict, validate
from daemon import Answer
from jsonschema import Draft202012Validator


@pytest.fixture
def document(contract):
    return contract.document


def test_it_is_served_without_a_token(server, document):
    answer = server.request("GET", "/v1/openapi.json", headers={"Authorization": None})
    assert answer.expect(200) == document


@pytest.mark.release_only
def test_redocly_accepts_it(root, document, tmp_path):
    (tmp_path / "openapi.json").write_text(json.dumps(document))
    offline = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
    done = subprocess.run(
        [root / "tests/web/node_modules/.bin/redocly", "lint", "--format=json", "openapi.json"],
        cwd=tmp_path,
        env={**os.environ, **offline},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["problems"] == []  # not even a warning


def test_every_route_is_described(root, contract):
    routes = re.findall(
        r'\{"([A-Z]+)",\s+"(/\S*)"', (root / "src/server/http/routes.c").read_text()
    )
    paths = strict(contract.paths, contract.document)
    operations = [paths[path][method.lower()] for method, path in routes]
    assert len(operations) == sum(map(len, paths.values()))
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    for operation in operations:
        assert operation["summary"]
        assert any(status.startswith("2") for status in operation["responses"]), operation
        assert "requestBody" not in operation or operation["requestBody"]["content"]
    for schema in contract.document["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)


def test_requests_fit_their_schema_unless_they_are_wrong(root, document):
    schema = strict(document["components"]["schemas"]["JobRequest"], document)
    examples = {
        path.stem: json.loads(path.read_text()) for path in root.glob("docs/example/*.json")
    }
    scan, rank = examples["scan"], examples["rank"]
    inline = rank | {"inputs": rank["inputs"] | {"variants": ["rs1"], "eqtl": ["a", "b"]}}
    follow_ups = [
        {"type": "explain", "inputs": {"scan": "an id"}},
        {"type": "enrich", "inputs": {"genes_job": "an id", "network": "string"}},
    ]
    for request in *examples.values(), inline, *follow_ups:
        validate(request, schema, "a request")
    for fault in (
        {"type": "scam"},
        {"inputs": {"genotypes": "cross"}},
        {"parameters": {"permutations": -1}},
        {"parameters": {"kernel": "cubic"}},
        {"parameters": {"permutatoins": 1}},
    ):
        with pytest.raises(AssertionError):
            validate(scan | fault, schema, "a request")


@pytest.mark.parametrize(
    "status, body, cause",
    [
        (200, {"total": 0}, "'jobs' is a required property"),
        (200, {"total": "0", "jobs": []}, "not of type 'integer'"),
        (200, {"total": 0, "jobs": [], "more": 1}, "'more' was unexpected"),
        (200, {"total": 1, "jobs": [{}]}, r"jobs\[0\]"),
        (201, {"total": 0, "jobs": []}, "does not list"),
        (404, {}, "unlisted type"),
    ],
)
def test_the_check_notices_a_wrong_answer(server, contract, status, body, cause):
    answer = Answer(status, server.get("/v1/jobs").headers, json.dumps(body).encode())
    with pytest.raises(AssertionError, match=cause):
        contract.check("GET", "/v1/jobs?limit=1", answer)
