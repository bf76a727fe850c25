"""What a front end asks of a job beside its rows: names, lists, and why a gene is no hit."""

import pytest
from people import add_user, share


@pytest.fixture
def run_example(server):
    requests = {job["type"]: job for job in server.post("/v1/example").json["jobs"]}
    return lambda job_type, inputs={}, **parameters: server.run(
        job_type, {**requests[job_type]["inputs"], **inputs}, **parameters
    )


def page_of(server, job, table, **query):
    return server.get(f"/v1/jobs/{job['id']}/tables/{table}", limit=10000, **query).expect(200)


def test_side_tables_are_named_and_searched_by_symbol(server, run_example):
    scan = run_example("scan", traits=["growth"], permutations=0)
    symbols = {row["gene"]: row["symbol"] for row in page_of(server, scan, "results")["rows"]}
    edges = page_of(server, scan, "edges")["rows"]
    found = page_of(server, scan, "edges", search="dimi8", names="true")
    assert found["rows"] == [row for row in edges if "DIMI8" in map(symbols.get, row.values())]
    assert found["names"] == {id: symbols[id] for row in found["rows"] for id in row.values()}
    assert len(found["names"]) == 11


@pytest.mark.parametrize("job_type", ["scan", "genes"])
def test_each_gene_is_tested_or_has_its_reason(server, run_example, root, tmp_path, job_type):
    annotation = (root / "docs/example/genes.tsv").read_text() + "X1\tBARE1\t1\t5\t9\t+\n"
    (tmp_path / "genes.tsv").write_text(annotation)
    server.upload("more", "genes", tmp_path / "genes.tsv")
    quick = {"traits": ["growth"], "permutations": 20} if job_type == "scan" else {}
    job = run_example(job_type, {"genes": "more"}, **quick)
    (report,) = job["summary"]["traits"].values()
    rows, untested = (page_of(server, job, name)["rows"] for name in ("results", "untested_genes"))
    annotated = [line.split()[0] for line in annotation.splitlines()[1:]]
    assert sorted(row["gene"] for row in rows + untested) == sorted(annotated)
    assert {"gene": "X1", "symbol": "BARE1", "left_out": "no_variant"} in untested
    for reason, tally in report["genes"]["dropped"].items():
        assert tally["count"] == sum(row["left_out"] == reason for row in untested)
    assert (report if job_type == "scan" else report["genes"])["max_q"] == 0.05


def test_a_position_is_found_in_either_spelling_and_a_list_goes_to_its_owner(server, run_example):
    listed = {
        "lines": ["# a note", "chr1_10159400", "11:10159400", "4:12992289"],
        "build": "example",
    }
    job = run_example("rank", {"variants": listed}, random_sets=0, min_matched=0)
    for search, expected in {"chr1:10159400": "chr1_10159400", "chr4_1299": "4:12992289"}.items():
        rows = page_of(server, job, "variants", search=search)["rows"]
        assert [row["id"] for row in rows] == [expected]

    path = f"/v1/jobs/{job['id']}/lists"
    assert server.get(path).expect(200) == {"lists": {"variants": listed}}
    colleague = add_user(server, "colleague", groups=["lab"])
    colleague.get(path).problem(404)
    share(server, job, "lab")
    assert colleague.get(path).expect(200) == {"lists": {}}


def test_an_explanation_names_its_scan_and_a_rank_chooses_a_row(server, run_example):
    scan = run_example("scan", traits=["growth"], permutations=0)
    job = server.run("explain", {"scan": scan["id"]})
    assert job["inputs"] == {**scan["inputs"], "scan": {"job": scan["id"]}}
    row = page_of(server, job, "results")["rows"][1]
    path = f"/v1/jobs/{job['id']}/results/detail"
    assert server.get(path, id=row["variant"], rank=2).expect(200)["row"] == row
    server.get(path, id=row["variant"], rank=1).problem(404)
