"""A job type that is nothing but its folder, tests/analyses/toy, works through every interface."""

import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
from clients import on, without_notes
from contract import Contract
from daemon import Daemon

EDGES = "gene1\tgene2\nA\tB\nA\tC\nA\tD\nB\tC\nB\tA\nD\tE\nA\tF\nB\tF\n"
RESULTS = "rank\tnode\tdegree\n1\tA\t4\n2\tB\t3\n"
DETAIL = {
    "row": {"rank": 2, "node": "B", "degree": 3},
    "neighbors": [{"node": "B", "neighbor": name} for name in "ACF"],
}
TOY = ["toy", "--network", "network.tsv", "--min-degree", "3"]


@pytest.fixture(autouse=True)
def network(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "network.tsv").write_text(EDGES)
    return tmp_path / "network.tsv"


@pytest.fixture(scope="module")
def toy_build(build):
    return build / "tests" / "analyses" / "toy"


@pytest.fixture(scope="module")
def toy_locinet(toy_build):
    def run(*arguments, status=0, env=None):
        done = subprocess.run(
            [toy_build / "locinet", *arguments],
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def toy_server(toy_build, tmp_path):
    """Its answers are checked against its own OpenAPI document."""
    document = json.loads(subprocess.check_output([toy_build / "locinetd", "--openapi"]))
    server = Daemon(toy_build, tmp_path / "daemon")
    server.check_answer = Contract(document).check
    yield server
    server.stop()


@pytest.fixture
def toy_job(toy_server, network):
    toy_server.upload("edges", "network", network)
    return toy_server.run("toy", {"network": "edges"}, min_degree=3)


def files_in(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != "job.json"}


def test_help_and_completion(toy_locinet, locinet):
    assert "Rank the nodes of a network" in toy_locinet("--help").stdout
    text = toy_locinet("toy", "--help").stdout
    assert "--network FILE" in text and "--min-degree N" in text and "--ranking ID" in text
    assert "--part" not in text
    assert toy_locinet("--complete", "toy", "--min").stdout.startswith("--min-degree\t")
    assert "toy" in locinet("toy", status=2).stderr


def test_local_run(toy_locinet, tmp_path):
    done = toy_locinet(*TOY, "--tables", "out", "--plots", "out")
    assert done.stdout == RESULTS
    lines = [line.split() for line in done.stderr.splitlines()]
    assert lines[:3] == [["Result"], ["nodes", "ranked", "top", "node"], ["6", "2", "A"]]
    assert "4  nodes: low degree  C, D, E" in done.stderr
    files = files_in(tmp_path / "out")
    assert set(files) == {"results.tsv", "neighbors.tsv", "degrees.svg"}
    assert files["neighbors.tsv"].split()[2:] == list("ABACADAFBABCBF")
    assert {"A", "B"} <= set(ElementTree.fromstring(files["degrees.svg"]).itertext())


def test_local_detail_and_dry_run(toy_locinet):
    assert json.loads(toy_locinet(*TOY, "--detail", "B").stdout) == [DETAIL]
    assert "no row of the result" in toy_locinet(*TOY, "--detail", "E", status=2).stderr
    assert "Plan\n  nodes\n      6\n" in toy_locinet(*TOY, "--dry-run").stderr


def test_the_api_describes_it(toy_server):
    types = {
        each["name"]: each for each in toy_server.get("/v1/service-info").expect(200)["job_types"]
    }
    assert [each["name"] for each in types["toy"]["inputs"]] == ["network"]
    assert [each["name"] for each in types["toy"]["parameters"]] == ["min_degree"]
    schemas = toy_server.get("/v1/openapi.json").expect(200)["components"]["schemas"]
    assert "toy" in schemas["JobRequest"]["discriminator"]["mapping"]
    inputs = schemas["ToyRequest"]["properties"]["inputs"]["properties"]
    assert inputs["ranking"] == {"$ref": "#/components/schemas/FinishedRank"}
    assert {"$ref": "#/components/schemas/NodeDetail"} in schemas["RowDetail"]["anyOf"]


def test_the_api_runs_it(toy_server, toy_job):
    request = {"type": "toy", "inputs": {"network": "edges"}}
    plan = toy_server.post("/v1/jobs", request, dry_run="true").expect(200)
    assert plan["summary"]["nodes"] == {"read": 6}
    path = f"/v1/jobs/{toy_job['id']}"
    assert toy_server.tsv(toy_job) == RESULTS
    assert toy_server.get(f"{path}/tables/neighbors").expect(200)["total"] == 7
    assert toy_server.get(f"{path}/results/detail", id="B").expect(200) == DETAIL
    refusal = toy_server.get(f"{path}/results/detail", id="B", trait="height").problem(422)
    assert 'no column "trait"' in refusal
    assert toy_server.get(f"{path}/plots/degrees.svg").status == 200


def test_it_builds_on_a_job_of_another_type(toy_server, toy_locinet, root):
    """It inherits the ranking's network, and none of the inputs that it does not take."""
    example = toy_server.post("/v1/example").expect(200)
    [request] = [each for each in example["jobs"] if each["type"] == "rank"]
    ranking = toy_server.run("rank", request["inputs"], random_sets=0)
    remote = toy_locinet("toy", "--ranking", ranking["id"], env=on(toy_server))
    assert (
        remote.stdout == toy_locinet("toy", "--network", root / "docs/example/network.tsv").stdout
    )
    request = {"type": "toy", "inputs": {"ranking": "none"}}
    assert "one of your rankings" in toy_server.post("/v1/jobs", request).problem(422)


def test_its_own_client_gives_what_a_local_run_does(toy_locinet, toy_server):
    local, remote = toy_locinet(*TOY), toy_locinet(*TOY, env=on(toy_server))
    assert (remote.stdout, without_notes(remote.stderr)) == (local.stdout, local.stderr)


def test_a_client_that_does_not_know_the_type(locinet, toy_locinet, toy_server, toy_job, tmp_path):
    def jobs(*arguments):
        return locinet("jobs", *arguments, env=on(toy_server))

    assert toy_job["id"] in jobs("list", "--type", "toy").stdout
    assert "min degree 3" in jobs("show", toy_job["id"]).stdout
    fetched = jobs("results", toy_job["id"], "--tables", "fetched", "--plots", "fetched")
    assert fetched.stdout == RESULTS
    assert "Result\n  top node\n  A\n" in fetched.stderr and "nodes: low degree" in fetched.stderr
    toy_locinet(*TOY, "--tables", "local", "--plots", "local")
    assert files_in(tmp_path / "fetched") == files_in(tmp_path / "local")
    assert json.loads(jobs("follow", toy_job["id"], "--detail", "B").stdout) == [DETAIL]
