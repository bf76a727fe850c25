"""Plots and CSV through the API, and the same through the command line."""

import csv
import io

import pytest
from clients import on
from daemon import Daemon
from figures import Figure, read_figures
from make_fixture import ONE_AT_A_TIME, unpack
from ranking import Study
from studies import as_flags, make_study

FORMULAS = ["=1+1", "-Leu", "@SUM(1,2)", "+x"]


@pytest.fixture(scope="module")
def served(build, locinet, tmp_path_factory):
    """A daemon, and for each type of job its flags and id. --server has written plots of each."""
    folder = tmp_path_factory.mktemp("plots")
    study = make_study(1, genes=120, edges=200)
    study.traits = {
        name: study.traits["y"] + i * study.counts[i] for i, name in enumerate(FORMULAS)
    }
    ranked = Study(1, n_genes=60, n_variants=400, n_pathways=120, n_tissues=3)
    commands = {
        "scan": ["scan", *as_flags(study.write(folder)), "--permutations=5"],
        "rank": [*ranked.flags(folder, ranked.variants[::12]), "--random-sets=200"],
    }
    server = Daemon(build, folder / "daemon")
    try:
        for name, flags in commands.items():
            locinet(*flags, "--plots", folder / name, env=on(server))
        ids = {job["type"]: job["id"] for job in server.get("/v1/jobs").json["jobs"]}
        yield server, commands, ids, folder
    finally:
        server.stop()


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("job_type, n_files", [("scan", 20), ("rank", 4)])
def test_same_bytes_through_every_interface(served, locinet, tmp_path, job_type, n_files):
    server, commands, ids, folder = served
    locinet(*commands[job_type], "--plots", tmp_path, "--threads=1")
    assert files_in(tmp_path) == files_in(folder / job_type)
    path = f"/v1/jobs/{ids[job_type]}/plots"
    listed = server.get(path).expect(200)
    bodies = [
        server.get(f"{path}/{plot['name']}.{ending}", trait=trait).body
        for plot in listed["plots"]
        for ending in plot["formats"]
        for trait in (listed["traits"] if plot["per_trait"] else [""])
    ]
    assert sorted(bodies) == sorted(files_in(tmp_path).values()) and len(bodies) == n_files


@pytest.mark.parametrize("top", [0, 1, 100])
def test_any_top_is_readable(served, tmp_path, top):
    server, _, ids, _ = served
    figures = {}
    for job_type, id in ids.items():
        for plot in server.get(f"/v1/jobs/{id}/plots").json["plots"]:
            path = tmp_path / f"{job_type}-{plot['name']}.svg"
            path.write_bytes(server.get(f"/v1/jobs/{id}/plots/{plot['name']}.svg", top=top).body)
            figures[path.stem] = Figure(path)
    assert sum(text[0] == "P" for text in figures["rank-pathways"].texts) == max(top, 1)
    assert min(top, 30) <= sum(text[0] == "G" for text in figures["scan-manhattan"].texts) <= top


def test_plots_are_served_inert(served):
    server, _, ids, _ = served
    for name, media in ("qq.svg", "image/svg+xml"), ("network.graphml", "application/graphml+xml"):
        headers = server.get(f"/v1/jobs/{ids['scan']}/plots/{name}").headers
        assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == (media, "nosniff")
        assert headers.get_all("Content-Security-Policy") == ["default-src 'none'; sandbox"]


def test_mistakes_are_named(served):
    server, _, ids, _ = served
    scan, rank = (f"/v1/jobs/{ids[name]}/plots" for name in ("scan", "rank"))
    assert "manhattan.svg" in server.get(f"{scan}/qq.graphml").problem(404)
    assert "pathways.svg" in server.get(f"{rank}/qq.svg").problem(404)
    assert "'-Leu'" in server.get(f"{scan}/qq.svg", trait="-leu").problem(422)
    assert "top" in server.get(f"{scan}/qq.svg", top=101).problem(422)
    assert "trait" in server.get(f"{rank}/network.svg", trait="y").problem(422)


def test_someone_elses_plots_are_not_found(served):
    server, _, ids, _ = served
    token = server.post("/v1/users", {"name": "other"}).expect(201)["token"]
    for ending in "", "/qq.svg", "/network.graphml":
        path = f"/v1/jobs/{ids['scan']}/plots{ending}"
        server.request("GET", path, headers={"Authorization": f"Bearer {token}"}).problem(404)


def test_csv_keeps_text_as_text_and_numbers_as_numbers(served, locinet, tmp_path):
    server, commands, ids, _ = served
    tables = {}
    for job_type, id in ids.items():
        answer = server.get(f"/v1/jobs/{id}/results", format="csv")
        assert answer.headers["Content-Type"] == "text/csv; charset=utf-8"
        locinet(*commands[job_type], "--output", tmp_path / "out.csv", "--tables", tmp_path)
        assert answer.body == (tmp_path / "out.csv").read_bytes()
        assert answer.body == (tmp_path / "results.csv").read_bytes()
        tables[job_type] = list(csv.DictReader(io.StringIO(answer.body.decode("utf-8-sig"))))
    assert {row["trait"] for row in tables["scan"]} == {f"'{name}" for name in FORMULAS}
    assert min(float(row["z"]) for row in tables["rank"]) < 0
    assert tables["scan"][0]["redundant_with"] == ""


def test_results_of_the_first_format_give_all_plots_but_those_of_the_null(build, locinet, tmp_path):
    unpack(1, tmp_path)
    server = Daemon(build, tmp_path, workers=1, config=ONE_AT_A_TIME)
    try:
        jobs = {
            job["type"]: job["id"]
            for job in server.get("/v1/jobs", status="succeeded").json["jobs"]
        }
        for job_type, lacking, others in [
            ("scan", "null", {"manhattan", "qq", "network"}),
            ("rank", "pathways", {"tissues", "network"}),
        ]:
            path = f"/v1/jobs/{jobs[job_type]}/plots"
            assert {plot["name"] for plot in server.get(path).json["plots"]} == others
            assert "run the job again" in server.get(f"{path}/{lacking}.svg").problem(409)
            folder = tmp_path / job_type
            done = locinet("jobs", "results", jobs[job_type], "--plots", folder, env=on(server))
            assert {name.split(".")[0] for name in read_figures(folder)} == others
            assert "run the job again" in done.stderr
    finally:
        server.stop()
