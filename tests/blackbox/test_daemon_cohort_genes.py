"""`genes` and `enrich` from genotypes and phenotypes on a server, and their mixed models."""

import json
import re

import pytest
from clients import on, without_notes
from contract import strict, validate
from people import add_user, share
from served_cohort import INPUTS, upload_cohort

GENE_INPUTS = {name: name for name in ("genotypes", "phenotypes", "genes", "covariates")}
JOBS = [("genes", {}), ("enrich", {"network": "network"})]


@pytest.fixture(scope="module")
def cohort(tiny_cohort, tmp_path_factory):
    """Its traits: one of all samples, and a binary one that some lack. `clinic` is a category."""
    folder = tmp_path_factory.mktemp("cohort")
    for name in "cohort.bed", "cohort.bim", "cohort.fam", "genes.tsv", "network.tsv":
        (folder / name).symlink_to(tiny_cohort / name)
    rows = [line.split() for line in (tiny_cohort / "traits.tsv").read_text().splitlines()[1:]]
    traits, covariates = ["IID\tweight\till\n", "stranger\t1\t1\n"], ["IID\tclinic\n"]
    for i, (_, sample, value) in enumerate(rows):
        traits.append(f"{sample}\t{value}\t{int(float(value) > 0.5) if i % 10 else 'NA'}\n")
        covariates.append(f"{sample}\thospital_{i % 3}\n")
    (folder / "traits.tsv").write_text("".join(traits))
    (folder / "covariates.tsv").write_text("".join(covariates))
    return folder


def upload(user, cohort):
    covariates = user.upload("covariates", "table", cohort / "covariates.tsv")
    return {**upload_cohort(user, cohort), "covariates": covariates}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "job.json"}


@pytest.mark.threads
@pytest.mark.parametrize("job_type, sets", JOBS)
def test_a_server_gives_what_a_local_run_does(job_type, sets, server, locinet, cohort, tmp_path):
    flags = [job_type, "--genotypes=cohort.bed", "--phenotypes=traits.tsv", "--genes=genes.tsv"]
    flags += ["--covariates=covariates.tsv", *(f"--{name}={name}.tsv" for name in sets)]
    here, there = (
        locinet(*flags, "--tables", folder, "--plots", folder, cwd=cohort, env=env)
        for folder, env in [(tmp_path / "here", {}), (tmp_path / "there", on(server))]
    )
    assert (there.stdout, without_notes(there.stderr)) == (here.stdout, here.stderr)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert {"variants.tsv", "manhattan.ill.svg"} <= set(contents(tmp_path / "here"))

    upload(server, cohort)
    job = server.run(job_type, {**GENE_INPUTS, **sets})
    assert server.tsv(job) == here.stdout
    reports = json.loads((tmp_path / "here/job.json").read_text())["summary"]["traits"]
    assert job["summary"]["traits"] == reports
    assert [report["type"] for report in reports.values()] == ["quantitative", "binary"]
    assert all(report["kinship"]["variants"] > 400 for report in reports.values())
    top = here.rows[0]
    query = {"id": top.get("set") or top["gene"], "trait": top["trait"]}
    assert server.get(f"/v1/jobs/{job['id']}/results/detail", **query).json["row"]["rank"] == 1


def test_enrich_follows_a_gene_test_without_its_samples(server, cohort):
    alice, bob = (add_user(server, name, groups=["lab"]) for name in ("alice", "bob"))
    datasets = upload(alice, cohort)
    genes = alice.run("genes", GENE_INPUTS, traits=["ill", "weight"], pcs=1)
    straight = alice.run("enrich", {**GENE_INPUTS, **INPUTS}, traits=["ill", "weight"], pcs=1)
    for record in genes, datasets["genes"], datasets["network"]:
        share(alice, record, "lab")
    job = bob.run("enrich", {"genes_job": genes["id"], "network": "alice/network"})
    assert set(job["inputs"]) == {"gene_scores", "genes", "network"}
    rows, expected = (
        user.get(f"/v1/jobs/{each['id']}/results", limit=1000, sort="trait,set").json["rows"]
        for user, each in [(bob, job), (alice, straight)]
    )
    assert len(rows) == 160
    for column in ("trait", "set", "n_loci", "z", "p", "significant"):
        assert [row[column] for row in rows] == pytest.approx([row[column] for row in expected])


@pytest.mark.parametrize("job_type, sets", JOBS)
def test_a_shared_result_shows_no_samples(job_type, sets, server, cohort):
    alice, bob = (add_user(server, name, groups=["lab"]) for name in ("alice", "bob"))
    upload(alice, cohort)
    job = share(alice, alice.run(job_type, {**GENE_INPUTS, **sets}), "lab")
    path = f"/v1/jobs/{job['id']}"
    private = re.compile(r"\bs\d+\b|stranger|hospital_\d")
    assert {"s10", "stranger", "hospital_0"} <= set(private.findall(json.dumps(job)))

    top = bob.get(f"{path}/results").json["rows"][0]
    answers = [bob.get(path), bob.get("/v1/jobs")]
    answers.append(
        bob.get(f"{path}/results/detail", id=top.get("set") or top["gene"], trait=top["trait"])
    )
    for kind, suffix in ("tables", ""), ("plots", ".svg"):
        for part in bob.get(f"{path}/{kind}").json[kind]:
            query = {} if suffix else {"format": "tsv"}
            answers.append(bob.get(f"{path}/{kind}/{part['name']}{suffix}", **query))
    assert {answer.status for answer in answers} == {200}
    shown = "".join(answer.body.decode() for answer in answers)
    assert not private.search(shown)
    weights = {line.split()[1] for line in (cohort / "traits.tsv").read_text().splitlines()[2:]}
    assert not weights & set(re.findall(r"-?\d+\.\d+", shown))
    for trait, report in answers[0].json["summary"]["traits"].items():
        own = job["summary"]["traits"][trait]
        assert (report["kinship"], report["samples"]["used"]) == (
            own["kinship"],
            own["samples"]["used"],
        )


@pytest.mark.parametrize("job_type", ["genes", "enrich", "scan", "explain"])
def test_the_request_schemas_know_the_kinship(job_type, contract):
    schema = strict(contract.document["components"]["schemas"]["JobRequest"], contract.document)
    request = {"type": job_type, "inputs": GENE_INPUTS}
    validate(request | {"parameters": {"kinship": "none", "pcs": 3}}, schema, "a request")
    with pytest.raises(AssertionError):
        validate(request | {"parameters": {"kinship": "pedigree"}}, schema, "a request")
