"""Rankings through the daemon: the same as on the command line, whatever its caches hold."""

import json
import shutil

import pytest
from ranking import Outcome

FILES = {
    "pathways": "pathways.gmt",
    "eqtl": "eqtl/*.tsv",
    "coding": "coding.tsv",
    "genes": "genes.tsv",
    "network": "network.tsv",
    "variants": "hits.txt",
}
INPUTS = {kind: kind for kind in FILES}
TABLES = "results tissues variants links loci gene_shares variant_shares paths".split()


@pytest.fixture
def example(root):
    return root / "docs/example"


@pytest.fixture
def loaded(server, example):
    for kind, pattern in FILES.items():
        server.upload(kind, kind, *sorted(example.glob(pattern)))
    return server


def flags_for(example):
    for kind, pattern in FILES.items():
        yield from [f"--{kind}", *sorted(example.glob(pattern))]


def everything(server, inputs=INPUTS, **parameters):
    job = server.run("rank", inputs, **parameters)
    tables = {table: server.tsv(job, table) for table in TABLES}
    return json.dumps([job["summary"], job["warnings"], job["provenance"], tables])


def test_finds_what_the_example_plants(loaded, example, locinet, tmp_path):
    job = loaded.run("rank", INPUTS)
    outcome = Outcome(locinet, tmp_path, "rank", *flags_for(example))
    assert (outcome.rows[0]["pathway"], outcome.rows[0]["significant"]) == ("EXP22", "true")
    assert outcome.table("tissues")[0]["tissue"] == "liver"
    for table in TABLES:
        assert loaded.tsv(job, table) == (outcome.folder / f"{table}.tsv").read_text()

    detail = loaded.get(f"/v1/jobs/{job['id']}/results/detail", id="EXP22").expect(200)
    (local,) = json.loads(locinet("rank", *flags_for(example), "--detail", "EXP22").stdout)
    assert all(detail[part] == local[part] != [] for part in ("variants", "genes", "paths"))

    inline = loaded.run("rank", {**INPUTS, "variants": (example / "hits.txt").read_text().split()})
    assert loaded.tsv(inline) == loaded.tsv(job)


@pytest.mark.threads
def test_each_setting_gives_the_same_warm_as_cold(loaded):
    settings = [
        {},
        {"restart": 0.3},
        {"tissue": "blood"},
        {"links": "both"},
        {"links": "both", "window": 300000},
        {"links": "both", "anchor": "tss"},
        {"min_pathway_size": 20},
        {"max_pathway_size": 20},
        {"inputs": {kind: kind for kind in FILES if kind != "network"}},
        {"inputs": {**INPUTS, "background": "all"}, "links": "proximity"},
    ]
    grid = ("file", ("all.txt", b"".join(b"chr1:%d\n" % p for p in range(1, 10**7, 200))))
    loaded.post_form([("name", "all"), ("kind", "variants"), grid], wait=60).expect(201)
    warm = [everything(loaded, random_sets=200, **one) for one in settings * 2]
    assert warm[: len(settings)] == warm[len(settings) :]
    for one, expected in zip(settings, warm):
        loaded.stop()
        loaded.start()
        assert everything(loaded, random_sets=200, **one) == expected


def test_a_warm_job_reads_no_reference_input(loaded):
    cold = everything(loaded)
    query = loaded.get("/v1/datasets", name="variants").json["datasets"][0]["id"]
    for folder in (loaded.state / "datasets").iterdir():
        if folder.name != query:
            shutil.rmtree(folder)
    assert everything(loaded) == cold


def test_the_eqtl_index_is_used_and_made_again_when_damaged(loaded):
    (index,) = loaded.state.glob("datasets/*/*.index")
    whole = index.read_bytes()
    expected = everything(loaded)
    for damaged in b"", whole[:-5], whole[:-24] + b"\xff" * 24:
        loaded.stop()
        index.write_bytes(damaged)
        loaded.start()
        assert everything(loaded) == expected
        assert index.read_bytes() == whole
    loaded.stop()
    for original in index.parent.glob("[0-9]"):
        original.unlink()
    loaded.start()
    assert everything(loaded) == expected


def test_a_warm_reference_still_refuses_another_build(server, example, tmp_path):
    pairs = tmp_path / "Liver.txt"
    pairs.write_text((example / "eqtl/liver.tsv").read_text().replace("\t", "_A_G_b38\t"))
    server.upload("eqtl", "eqtl", pairs)
    server.upload("pathways", "pathways", example / "pathways.gmt")
    server.upload("old", "variants", example / "hits.txt", build="hg19")
    server.upload("new", "variants", example / "hits.txt", build="hg38")
    inputs = {"eqtl": "eqtl", "pathways": "pathways"}
    server.run("rank", {**inputs, "variants": "new"}, random_sets=0)
    job = server.wait(server.submit("rank", {**inputs, "variants": "old"}), "failed")
    assert "genome build hg19" in job["error"]["detail"]


def test_a_dry_run_estimates_and_a_job_can_be_cancelled(loaded):
    request = {"type": "rank", "inputs": INPUTS, "parameters": {"random_sets": 10**7}}
    summary = loaded.post("/v1/jobs", request, dry_run="true").expect(200)["summary"]
    assert summary["query"]["linked_variants"] > 20 and summary["estimate"]["cpu_seconds"] > 1
    job = loaded.post("/v1/jobs", request).expect(201)
    loaded.post(f"/v1/jobs/{job['id']}/cancel")
    loaded.wait(job, "cancelled")


def test_what_does_not_go_together_is_refused_at_submission(loaded):
    bare = {"variants": "variants", "pathways": "pathways"}
    for inputs, parameters, cause in [
        (bare, {}, "nothing links variants to genes"),
        ({**bare, "genes": "genes"}, {"links": "eqtl"}, "needs the input 'eqtl'"),
        ({**bare, "genes": "genes"}, {"tissue": "liver"}, "'tissue' needs eQTL links"),
        (INPUTS, {"links": "eqtl", "window": 50000}, "'window' needs proximity links"),
        (INPUTS, {"max_pathway_size": 9}, "below 'min_pathway_size', which is 10"),
    ]:
        request = {"type": "rank", "inputs": inputs, "parameters": parameters}
        assert cause in loaded.post("/v1/jobs", request).problem(422)
    first = loaded.run("rank", INPUTS, random_sets=20)
    again = loaded.run("rank", INPUTS, **first["provenance"]["parameters"])
    assert loaded.tsv(again) == loaded.tsv(first)


def test_genes_may_be_uploaded_or_stand_in_the_job(loaded, root, tmp_path):
    genes = (root / "docs/example/pathways.gmt").read_text().splitlines()[0].split("\t")[2:]
    (tmp_path / "mine.txt").write_text("\n".join(genes))
    loaded.upload("mine", "gene_list", tmp_path / "mine.txt")
    inputs = {name: INPUTS[name] for name in ("pathways", "network", "genes")}
    stored, inline = (loaded.run("rank", {**inputs, "query_genes": q}) for q in ("mine", genes))
    assert loaded.tsv(stored) == loaded.tsv(inline)
    top = loaded.get(f"/v1/jobs/{inline['id']}/results", limit=1).json["rows"][0]
    assert top["n_hit_genes"] == top["n_genes"] == len(genes) and top["significant"]
    detail = loaded.get(f"/v1/jobs/{inline['id']}/results/detail", id=top["pathway"]).json
    assert detail["genes"][0]["is_member"]
