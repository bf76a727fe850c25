"""Reading a job's result: pages, filters, TSV and detail."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from daemon import Daemon
from served_cohort import FILES, INPUTS, upload_cohort

pytestmark = pytest.mark.threads

PARAMETERS = {"permutations": 20, "seed": 5, "fdr": 0.6}


@pytest.fixture(scope="module")
def scanned(build, tiny_cohort, tmp_path_factory):
    """A daemon and its finished scan. The inputs are deleted, since a result must outlive them."""
    server = Daemon(build, tmp_path_factory.mktemp("daemon"))
    try:
        upload_cohort(server, tiny_cohort)
        job = server.run("scan", INPUTS, **PARAMETERS)
        for name in INPUTS:
            server.delete(f"/v1/datasets/{name}").expect(204)
        yield server, job
    finally:
        server.stop()


@pytest.fixture
def results(scanned):
    server, job = scanned
    return lambda ending="", **query: server.get(f"/v1/jobs/{job['id']}/results{ending}", **query)


def test_same_bytes_through_every_interface(scanned, results, start_server, tiny_cohort, locinet):
    flags = [f"--{name}={tiny_cohort / files[0]}" for name, (_, files) in FILES.items()]
    flags += [f"--{name}={value}" for name, value in PARAMETERS.items()]
    answer = results(format="tsv")
    assert answer.headers["Content-Type"].startswith("text/tab-separated-values")
    assert answer.body.decode() == locinet("scan", *flags).stdout

    alone = start_server(workers=1)
    upload_cohort(alone, tiny_cohort)
    assert alone.tsv(alone.run("scan", INPUTS, **PARAMETERS)) == answer.body.decode()

    printed = json.loads(locinet("scan", *flags, "--format=json").stdout)
    assert printed["rows"] == results().json["rows"]
    assert printed["provenance"] == scanned[1]["provenance"]


def test_filters_agree_with_filtering_by_hand(scanned, results):
    server, job = scanned
    rows = results().json["rows"]
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    p, q = (sorted(row[name] for row in rows)[len(rows) // 4] for name in "pq")
    for query, keeps in [
        ({"max_p": p}, lambda row: row["p"] <= p),
        ({"max_q": q}, lambda row: row["q"] <= q),
        ({"significant": "true"}, lambda row: row["significant"]),
        ({"significant": "false"}, lambda row: not row["significant"]),
        ({"distinct": "true"}, lambda row: row["redundant_with"] is None),
        ({"trait": "trait1", "search": ""}, lambda row: True),
        ({"search": "G" * 60_000}, lambda row: False),
        ({"search": "g0001"}, lambda row: "G0001" in row["gene"]),
        ({"search": "G%' OR 1 --"}, lambda row: False),
        ({"search": "1", "max_p": p}, lambda row: "1" in row["gene"] and row["p"] <= p),
    ]:
        expected = [row for row in rows if keeps(row)]
        assert results(**query).json == {"total": len(expected), "rows": expected}
        page = results(**query, limit=3, offset=2).json
        assert page == {"total": len(expected), "rows": expected[2:5]}
        genes = [line.split("\t")[2] for line in server.tsv(job, **query).splitlines()]
        assert genes == ["gene"] + [row["gene"] for row in expected]


def test_sorting_keeps_rank_order_in_ties(results):
    rows = results().json["rows"]
    expected = sorted(rows, key=lambda row: (-row["n_genes"], row["chrom"]))
    assert results(sort="-n_genes,chrom").json["rows"] == expected
    assert results(sort="-n_genes,chrom", limit=7, offset=7).json["rows"] == expected[7:14]


def test_bad_filters_are_named(results):
    assert "pvalue" in results(sort="pvalue").problem(422)
    assert "pvalue" in results(sort="pvalue", format="tsv").problem(422)
    assert "did you mean 'trait1'" in results(trait="Trait1", max_q=0.05).problem(422)
    assert "max_p" in results(max_p=2).problem(422)
    assert "format=tsv" in results(limit=10_001).problem(422)
    assert "tsv" in results(format="xlsx").problem(422)


def test_detail(results):
    top = results(limit=1).json["rows"][0]
    assert results("/detail", id=top["gene"]).expect(200)["row"] == top
    assert results("/detail", id=top["gene"], trait="trait1").expect(200)["row"] == top
    results("/detail", id=top["gene"], trait="trait2").problem(404)
    assert "nothing" in results("/detail", id="nothing").problem(404)
    assert "'id'" in results("/detail").problem(422)


def test_tables(scanned, results):
    server, job = scanned
    path = f"/v1/jobs/{job['id']}/tables"
    tables = server.get(path).expect(200)["tables"]
    assert tables[0]["name"] == "results"
    assert {"name": "significant", "type": "flag", "is_key": False} in tables[0]["columns"]
    for table in tables:
        header, *lines = server.tsv(job, table["name"]).splitlines()
        assert header.split("\t") == [column["name"] for column in table["columns"]]
        assert len(lines) == table["n_rows"] == server.get(f"{path}/{table['name']}").json["total"]
    assert "results" in server.get(f"{path}/_tables").problem(404)


def test_a_result_that_is_being_deleted_is_whole_or_gone(server, tiny_cohort):
    def read_until_gone(job):
        while (answer := server.get(f"/v1/jobs/{job['id']}/results", limit=1)).status == 200:
            assert len(answer.json["rows"]) == 1
        answer.problem(404)

    upload_cohort(server, tiny_cohort)
    with ThreadPoolExecutor() as pool:
        for _ in range(10):
            job = server.run("scan", INPUTS, permutations=0)
            readers = pool.map(read_until_gone, [job] * 4)
            server.delete(f"/v1/jobs/{job['id']}").expect(204)
            list(readers)


def test_lost_files_are_reported_without_their_paths(server, tiny_cohort):
    datasets = upload_cohort(server, tiny_cohort)
    job = server.run("scan", INPUTS, permutations=0)
    (server.state / "results" / job["id"]).unlink()
    assert str(server.state) not in server.get(f"/v1/jobs/{job['id']}/results").problem(500)
    (server.state / "datasets" / datasets["genes"]["id"] / "0").unlink()
    detail = server.wait(server.submit("scan", INPUTS), "failed")["error"]["detail"]
    assert "genes.tsv" in detail and str(server.state) not in detail
