"""`explain` through the daemon, with a finished scan's id in place of the inputs."""

import subprocess

import pytest
from served_cohort import ENDLESS

FILES = {
    "genotypes": ("genotypes", ["cohort.bed", "cohort.bim", "cohort.fam"]),
    "phenotypes": ("table", ["traits.tsv"]),
    "covariates": ("table", ["covariates.tsv"]),
    "genes": ("genes", ["genes.tsv"]),
    "network": ("network", ["network.tsv"]),
}
INPUTS = {name: name for name in FILES}


@pytest.fixture
def served(server, root):
    for name, (kind, files) in FILES.items():
        server.upload(name, kind, *(root / "docs/example" / file for file in files))
    return server


def rows(server, job, **filters):
    return server.get(f"/v1/jobs/{job['id']}/results", **filters).expect(200)["rows"]


def request(scan, **parameters):
    return {"type": "explain", "inputs": {"scan": scan["id"]}, "parameters": parameters}


def test_it_takes_over_the_inputs_parameters_and_hits(served, root, tmp_path):
    variants = [line.split()[1] for line in (root / "docs/example/cohort.bim").open()]
    inputs = {**INPUTS, "extract": variants[::2]}
    study = {"traits": ["growth"], "min_maf": 0.1, "seed": 4}
    scan = served.run("scan", inputs, null_model="self_contained", permutations=20, **study)
    hits = [row["gene"] for row in rows(served, scan, significant="true")]
    assert len(hits) > 1

    (tmp_path / "sets.gmt").write_text("\t".join(["hits", "", *hits]) + "\n")
    served.upload("sets", "pathways", tmp_path / "sets.gmt")
    followed = served.run("explain", {"scan": scan["id"], "pathways": "sets"})
    assert followed["parameters"]["centers"] == hits
    spelled = served.run("explain", {**inputs, "pathways": "sets"}, centers=hits, **study)
    for table in ("results", "lasso", "genes", "pathways"):
        assert served.tsv(followed, table) == served.tsv(spelled, table)

    changed = served.run("explain", {"scan": scan["id"]}, centers=hits[:1], min_maf=0.3)
    assert min(row["maf"] for row in rows(served, changed)) >= 0.3


@pytest.mark.parametrize("naming", [{"trait": "noise"}, {"traits": ["noise"]}])
def test_one_of_several_traits_keeps_its_samples(served, naming):
    scan = served.run("scan", INPUTS, permutations=0, complete_cases=True)
    assert "name one as 'trait'" in served.post("/v1/jobs", request(scan)).problem(422)
    job = served.run("explain", {"scan": scan["id"]}, **naming)
    assert job["parameters"]["centers"] == [rows(served, scan, trait="noise")[0]["gene"]]
    assert {row["trait"] for row in rows(served, job)} == {"noise"}
    samples = job["summary"]["traits"]["noise"]["samples"]
    assert samples == scan["summary"]["traits"]["noise"]["samples"] and samples["used"] < 1200


def test_a_backup_misses_no_file_of_it(served, build, tmp_path):
    served.run("explain", {"scan": served.run("scan", INPUTS, permutations=0)["id"]}, trait="noise")
    command = [build / "locinetd", "--state-dir", served.state, "--backup", tmp_path / "copy"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_refusals(served):
    def refusal(status, *arguments, **parameters):
        return served.post("/v1/jobs", request(*arguments, **parameters)).problem(status)

    scan = served.run("scan", INPUTS, permutations=0, traits=["growth"])
    explanation = served.run("explain", {"scan": scan["id"]})
    for other in ({"id": "nothing"}, {"id": 7}, explanation):
        assert "one of your scans" in refusal(422, other)
    assert "no trait 'noise'" in refusal(422, scan, trait="noise")
    assert "permutations" in refusal(422, scan, permutations=3)

    unfinished = served.submit("scan", INPUTS, **ENDLESS)
    assert "has succeeded" in refusal(409, unfinished)
    served.post(f"/v1/jobs/{unfinished['id']}/cancel").expect(200)

    served.delete("/v1/datasets/" + scan["inputs"]["network"]).expect(204)
    assert "the input 'network'" in refusal(422, scan)
