"""Every table of every job type is the same through HTTP and on the command line."""

import json

import pytest

pytestmark = pytest.mark.release_only

STUDY = {
    "genotypes": ("genotypes", "cohort.[bf]*"),
    "phenotypes": ("table", "traits.tsv"),
    "covariates": ("table", "covariates.tsv"),
    "genes": ("genes", "genes.tsv"),
    "network": ("network", "network.tsv"),
}
PATHWAYS = {"pathways": ("pathways", "pathways.gmt")}
RANKING = {
    "variants": ("variants", "hits.txt"),
    "eqtl": ("eqtl", "eqtl/*.tsv"),
    "coding": ("coding", "coding.tsv"),
    "genes": STUDY["genes"],
    "network": STUDY["network"],
    **PATHWAYS,
}
GWAS = {
    "sumstats": ("sumstats", "stature.tsv"),
    "panel": STUDY["genotypes"],
    "genes": STUDY["genes"],
}
JOBS = {
    "genes": (GWAS, {"window": "5000,1000"}),
    "enrich": ({**GWAS, "network": STUDY["network"], **PATHWAYS}, {}),
    "scan": (STUDY, {"permutations": 3}),
    "rank": (RANKING, {"random_sets": 200}),
    "explain": (
        {**STUDY, **PATHWAYS},
        {"traits": "growth", "centers": "EXG0350", "epistasis": True},
    ),
}


@pytest.mark.parametrize("job_type", JOBS)
def test_tables_and_details(job_type, server, locinet, root, tmp_path):
    inputs, parameters = JOBS[job_type]
    flags = [f"--{name}={value}" for name, value in parameters.items()]
    for name, (kind, pattern) in inputs.items():
        paths = sorted((root / "docs/example").glob(pattern))
        server.upload(name, kind, *paths)
        flags += [f"--{name}", *paths]
    job = server.run(job_type, {name: name for name in inputs}, **parameters)
    url = f"/v1/jobs/{job['id']}"
    [top] = server.get(f"{url}/results", limit=1).expect(200)["rows"]
    top_id = top.get("variant") or top.get("gene") or top.get("set") or top["pathway"]

    details = locinet(job_type, *flags, "--tables", tmp_path, "--detail", top_id).stdout
    names = [table["name"] for table in server.get(f"{url}/tables").expect(200)["tables"]]
    assert sorted(names) == sorted(path.stem for path in tmp_path.glob("*.tsv"))
    for name in names:
        assert server.tsv(job, name).encode() == (tmp_path / f"{name}.tsv").read_bytes(), name
    detail = server.get(f"{url}/results/detail", id=top_id, trait=top.get("trait", ""))
    assert detail.expect(200) == json.loads(details)[0]
    if job_type in ("scan", "genes"):
        by_symbol = server.get(f"{url}/results/detail", id=top["symbol"], trait=top["trait"])
        assert by_symbol.expect(200) == detail.json
        assert locinet(job_type, *flags, "--detail", top["symbol"]).stdout == details
    assert json.loads((tmp_path / "job.json").read_text())["warnings"] == job["warnings"]
