"""`genes` and `enrich` on a server: through the client, from a finished job, and shared."""

import csv
import json
import re
import shutil

import pytest
from clients import on, without_notes
from make_cohort import BED_MAGIC
from people import add_user, share

FILES = {
    "sumstats": ("sumstats", ["stature.tsv"]),
    "panel": ("genotypes", ["cohort.bed", "cohort.bim", "cohort.fam"]),
    "genes": ("genes", ["genes.tsv"]),
    "network": ("network", ["network.tsv"]),
}
GENE_INPUTS = {name: name for name in ("sumstats", "panel", "genes")}


@pytest.fixture(scope="module")
def example(root):
    return root / "docs/example"


def upload_example(user, example):
    return {
        name: user.upload(name, kind, *(example / file for file in files), build="example")
        for name, (kind, files) in FILES.items()
    }


def write_second_trait(example, path):
    """The example's study, with each p-value moved on by some variants."""
    header, *rows = (
        line.split("\t") for line in (example / "stature.tsv").read_text().splitlines()
    )
    variant, p = header.index("rsid"), header.index("p_value")
    moved = (f"{row[variant]}\t{other[p]}\n" for row, other in zip(rows, rows[500:] + rows[:500]))
    path.write_text("SNP\tP\n" + "".join(moved))
    return path


def split_panel(example, folder):
    """A PLINK set for each chromosome; returns their .bed files."""
    variants = (example / "cohort.bim").read_text().splitlines(keepends=True)
    calls = (example / "cohort.bed").read_bytes()[len(BED_MAGIC) :]
    size = len(calls) // len(variants)
    for chrom in {line.split()[0] for line in variants}:
        own = [v for v, line in enumerate(variants) if line.split()[0] == chrom]
        (folder / f"chr{chrom}.bim").write_text("".join(variants[v] for v in own))
        records = calls[own[0] * size : (own[-1] + 1) * size]
        (folder / f"chr{chrom}.bed").write_bytes(BED_MAGIC + records)
        shutil.copy(example / "cohort.fam", folder / f"chr{chrom}.fam")
    return sorted(folder.glob("chr*.bed"))


def follow_up(job, **inputs):
    return {"type": "enrich", "inputs": {"genes_job": job["id"], **inputs}}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("job_type, sets", [("genes", []), ("enrich", ["--pathways=pathways.gmt"])])
def test_the_client_gives_what_a_local_run_does(job_type, sets, server, locinet, example, tmp_path):
    sumstats = ["stature.tsv", write_second_trait(example, tmp_path / "girth.tsv")]
    panel = split_panel(example, tmp_path)
    flags = [job_type, "--sumstats", *sumstats, "--panel", *panel, "--genes=genes.tsv", *sets]
    here = locinet(*flags, "--plots", tmp_path / "here", cwd=example)
    there = locinet(*flags, "--plots", tmp_path / "there", cwd=example, env=on(server))
    assert {row["trait"] for row in here.rows} == {"stature", "girth"}
    assert (there.stdout, without_notes(there.stderr)) == (here.stdout, here.stderr)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert "manhattan.girth.svg" in contents(tmp_path / "here")

    plans = [
        json.loads(locinet(*flags, "--dry-run", "--format=json", cwd=example, env=env).stdout)
        for env in ({}, on(server))
    ]
    assert plans[0]["summary"]["traits"] == plans[1]["summary"]["traits"]
    assert plans[1]["summary"]["estimate"]["seconds"] > 0
    assert server.get("/v1/jobs").json["total"] == 1


def test_enrich_takes_the_result_of_a_finished_gene_test(server, locinet, example, tmp_path):
    upload_example(server, example)
    server.upload("girth", "sumstats", write_second_trait(example, tmp_path / "girth.tsv"))
    inputs, settings = {**GENE_INPUTS, "sumstats": ["sumstats", "girth"]}, {
        "min_maf": 0.2,
        "fdr": 0.1,
    }
    genes = server.run("genes", inputs, **settings)
    straight = server.run("enrich", {**inputs, "network": "network"}, **settings)
    for name in ("panel", "sumstats"):
        server.delete(f"/v1/datasets/{name}").expect(204)

    request = follow_up(genes, network="network")
    plan = server.post("/v1/jobs", request, dry_run="true").expect(200)
    n_lines = server.tsv(genes).count("\n")
    assert (list(plan["summary"]["traits"]), plan["warnings"]) == (["stature", "girth"], [])
    flags = ["enrich", "--genes-job", genes["id"], "--network=dataset:network"]
    shown = locinet(*flags, env=on(server))
    job = server.post("/v1/jobs", request).expect(201)
    server.delete(f"/v1/jobs/{genes['id']}").expect(204)

    job = server.wait(job)
    assert job["inputs"]["gene_scores"] == {
        "lines": n_lines,
        "build": "example",
        "job": genes["id"],
    }
    assert (job["parameters"]["fdr"], job["parameters"]["min_maf"]) == (0.1, 0)
    assert server.tsv(job) == shown.stdout
    rows, expected = (
        server.get(f"/v1/jobs/{each['id']}/results", limit=2000, sort="trait,set").json["rows"]
        for each in (job, straight)
    )
    # The copy of the genes' table has ten digits.
    for column in ("set", "n_loci", "z", "p", "significant"):
        assert [row[column] for row in rows] == pytest.approx([row[column] for row in expected])


def test_a_pathway_may_have_a_neighborhoods_id(server, example, tmp_path):
    upload_example(server, example)
    members = [f"EXG{gene:04d}" for gene in range(1, 400, 20)]
    (tmp_path / "targets.gmt").write_text("\t".join(["EXG0139", "", *members]) + "\n")
    server.upload("targets", "pathways", tmp_path / "targets.gmt")
    job = server.run("enrich", {**GENE_INPUTS, "network": "network", "pathways": "targets"})
    path = f"/v1/jobs/{job['id']}/results"
    assert "'kind'" in server.get(f"{path}/detail", id="EXG0139").problem(422)
    for kind, n_sets, n_genes in ("neighborhood", 500, 14), ("pathway", 1, 20):
        assert server.get(path, kind=kind).json["total"] == n_sets
        detail = server.get(f"{path}/detail", id="EXG0139", kind=kind).expect(200)
        assert (detail["row"]["kind"], len(detail["genes"])) == (kind, n_genes)


def test_a_genes_detail_has_its_strongest_variants(server, example):
    upload_example(server, example)
    job = server.run("genes", GENE_INPUTS, window="0")
    detail = server.get(f"/v1/jobs/{job['id']}/results/detail", id="DUBO9").expect(200)
    row, study = detail["row"], csv.DictReader((example / "stature.tsv").open(), delimiter="\t")
    expected = sorted(
        (float(variant["p_value"]), variant["rsid"])
        for variant in study
        if variant["chromosome"] == row["chrom"]
        and row["start"] <= int(variant["base_pair_location"]) <= row["end"]
    )
    assert [variant["variant"] for variant in detail["variants"]] == [name for _, name in expected]
    p_values = [variant["p"] for variant in detail["variants"]]
    assert p_values == pytest.approx([p for p, _ in expected], rel=1e-4)


def test_what_cannot_be_followed_up(server, example):
    def refusal(job, **inputs):
        return server.post("/v1/jobs", follow_up(job, network="network", **inputs)).problem(422)

    upload_example(server, example)
    genes = server.run("genes", GENE_INPUTS)
    enrichment = server.run("enrich", {"genes_job": genes["id"], "network": "network"})
    for other in ({"id": "nothing"}, enrichment):
        assert "one of your gene tests" in refusal(other)
    assert "not both" in refusal(genes, gene_scores="genes")
    assert "sumstats" in refusal(genes, sumstats="sumstats", panel="panel")
    forged = {"gene_scores": enrichment["inputs"]["gene_scores"], "network": "network"}
    answer = server.post("/v1/jobs", {"type": "enrich", "inputs": forged})
    assert "the id or name of a dataset" in answer.problem(422)
    assert list((server.state / "tmp").iterdir()) == []


def test_a_shared_gene_test_can_be_followed_up_without_its_panel(server, example):
    alice, bob = (add_user(server, name, groups=["lab"]) for name in ("alice", "bob"))
    datasets = upload_example(alice, example)
    share(alice, datasets["network"], "lab")
    genes = alice.run("genes", GENE_INPUTS)
    request = follow_up(genes, network="alice/network")
    assert "one of your gene tests" in bob.post("/v1/jobs", request).problem(422)
    share(alice, genes, "lab")
    refusal = bob.post("/v1/jobs", request).problem(422)
    assert "the input 'genes' of that gene test is deleted or not shared with you" in refusal
    share(alice, datasets["genes"], "lab")
    job = bob.wait(bob.post("/v1/jobs", request).expect(201))
    assert bob.tsv(job) == alice.tsv(alice.wait(alice.post("/v1/jobs", request).expect(201)))


@pytest.mark.parametrize("job_type, sets", [("genes", {}), ("enrich", {"network": "network"})])
def test_others_learn_nothing_of_a_panels_samples(job_type, sets, server, example, tmp_path):
    alice, bob = (add_user(server, name, groups=["lab"]) for name in ("alice", "bob"))
    datasets = upload_example(alice, example)
    study = tmp_path / "mine.tsv"
    study.write_text(write_second_trait(example, study).read_text() + "rs404\t0.5\n")
    share(alice, alice.upload("mine", "sumstats", study), "lab")
    inputs = {**GENE_INPUTS, **sets, "sumstats": "mine"}

    shared = share(alice, alice.run(job_type, inputs, min_maf=0.2), "lab")
    assert shared["summary"]["panel_variants"]["dropped"]["below_min_maf"]["examples"]
    for dataset in datasets.values():
        share(alice, dataset, "lab")
    own = bob.run(job_type, {name: f"alice/{each}" for name, each in inputs.items()}, min_maf=0.2)
    for job in shared, own:
        path = f"/v1/jobs/{job['id']}"
        summary = bob.get(path).expect(200)["summary"]
        assert summary["panel_variants"]["dropped"]["below_min_maf"]["examples"] == []
        assert summary["inputs"]["sumstats"] == shared["summary"]["inputs"]["sumstats"]
        assert "rs404" in str(summary["inputs"]["sumstats"])
        assert summary["traits"]["mine"]["sumstats"]["files"] == ["mine.tsv"]
        tables = [table["name"] for table in bob.get(f"{path}/tables").json["tables"]]
        shown = bob.get(path).body.decode() + "".join(bob.tsv(job, table) for table in tables)
        assert not re.search(r"\bS\d{4}", shown)


def test_files_of_one_name_are_described_apart(server, example, tmp_path):
    namesake = write_second_trait(example, tmp_path / "stature.tsv")
    dataset = server.upload("both", "sumstats", example / "stature.tsv", namesake)
    files = dataset["summary"]["files"]
    assert {name: file["columns"]["p"] for name, file in files.items()} == {
        "stature.tsv": "p_value",
        "stature.tsv (2)": "P",
    }
