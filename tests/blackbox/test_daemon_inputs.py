"""Inputs that are given inline, or as a list of datasets."""

import pytest
from served_cohort import stored_files

VARIANTS = ["1:100", "1:200", "1:900"]
FILES = {
    "pathways": ("pathways", "P1\tfirst\tG1\tG2\tG3\nP2\tsecond\tG4\tG5\tG6\nP3\tthird\tG2\tG9\n"),
    "Liver": ("eqtl", "variant\tgene\n" + "".join(f"1:{i}00\tG{i}\n" for i in range(1, 10))),
    "Lung": ("eqtl", "variant\tgene\n" + "".join(f"1:{i}00\tG{10 - i}\n" for i in range(1, 7))),
    "hits": ("variants", "".join(f"{variant}\n" for variant in VARIANTS)),
}
INPUTS = {"variants": VARIANTS, "pathways": "pathways", "eqtl": ["Liver", "Lung"]}
PARAMETERS = {"min_pathway_size": 1, "random_sets": 0}


@pytest.fixture
def ranker(server, tmp_path):
    """A daemon that has the files, which are also in `tmp_path`."""
    for name, (kind, text) in FILES.items():
        (tmp_path / f"{name}.txt").write_text(text)
        server.upload(name, kind, tmp_path / f"{name}.txt")
    return server


def test_inline_and_uploaded_variants_rank_as_on_the_command_line(ranker, locinet, tmp_path):
    flags = ["--variants=hits.txt", "--pathways=pathways.txt", "--eqtl", "Liver.txt", "Lung.txt"]
    expected = locinet("rank", *flags, "--min-pathway-size=1", "--random-sets=0", cwd=tmp_path)
    uploaded = ranker.run("rank", {**INPUTS, "variants": "hits"}, **PARAMETERS)
    inline = ranker.submit("rank", INPUTS, **PARAMETERS)
    ranker.kill()
    ranker.start()
    assert ranker.tsv(ranker.wait(inline)) == ranker.tsv(uploaded) == expected.stdout
    assert inline["inputs"]["variants"] == {"lines": 3} and len(inline["inputs"]["eqtl"]) == 2

    detail = ranker.get(f"/v1/jobs/{inline['id']}/results/detail", id="P1").expect(200)
    assert detail["row"]["name"] == "first" and len(detail) > 1


def test_inline_variants_go_with_their_job(ranker):
    before = stored_files(ranker)
    job = ranker.run("rank", INPUTS, **PARAMETERS)
    assert f"inline/{job['id']}" in stored_files(ranker)
    ranker.delete(f"/v1/jobs/{job['id']}").expect(204)

    request = {"type": "rank", "inputs": INPUTS, "parameters": PARAMETERS}
    assert ranker.post("/v1/jobs", request, dry_run=True).expect(200)["summary"]
    for inputs, cause in [
        ({**INPUTS, "variants": ["1:100", 7]}, "item 2"),
        ({**INPUTS, "variants": ["1:100\n1:200"]}, "one line"),
        ({**INPUTS, "eqtl": ["Liver", "Heart"]}, "Heart"),
    ]:
        assert cause in ranker.post("/v1/jobs", {**request, "inputs": inputs}).problem(422)
    ranker.stop()
    assert stored_files(ranker) == before


def test_inline_variants_may_state_their_build(ranker, tmp_path):
    (tmp_path / "old.txt").write_text("variant\tgene\n1_100_A_G_b37\tG1\n1_200_A_G_b37\tG4\n")
    ranker.upload("old", "eqtl", tmp_path / "old.txt")

    def inputs(**variants):
        return {**INPUTS, "eqtl": "old", "variants": {"lines": VARIANTS, **variants}}

    job = ranker.run("rank", inputs(build="hg19"), **PARAMETERS)
    assert job["inputs"]["variants"] == {"lines": 3, "build": "hg19"}
    assert "build_unstated" not in [warning["code"] for warning in job["warnings"]]
    failed = ranker.wait(ranker.submit("rank", inputs(build="GRCh38"), **PARAMETERS), "failed")
    assert "GRCh38" in failed["error"]["detail"] and "GRCh37" in failed["error"]["detail"]
    for wrong in {"build": 38}, {"build": "a\nb"}, {"lines": "1:100"}, {"genome": "hg19"}:
        answer = ranker.post("/v1/jobs", {"type": "rank", "inputs": inputs(**wrong)})
        assert "build" in answer.problem(422)
