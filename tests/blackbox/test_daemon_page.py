"""The routes behind the web page. tests/web has the page itself, in a browser."""

import graphlib
import re
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture(scope="module")
def files(root):
    shared = [path for path in (root / "src/web").iterdir() if path.name != "types.js"]
    return [
        *(path for path in shared if path.suffix in (".html", ".js", ".css", ".svg")),
        *root.glob("src/analyses/*/*.js"),
    ]


def test_no_module_imports_itself_through_others(files):
    imports = {
        path.resolve(): [
            (path.parent / name).resolve()
            for name in re.findall(r"^(?:import|export|\}) [^;]*?'(\..+)';", path.read_text(), re.M)
        ]
        for path in files
        if path.suffix == ".js"
    }
    assert sum(map(len, imports.values())) > len(imports)
    assert set(graphlib.TopologicalSorter(imports).static_order()) == set(imports)


def test_every_file_of_the_page_is_served_as_it_is(root, files, server):
    assert len(files) > 20
    for path in files:
        address = f"/static/{path.relative_to(root / 'src')}"
        answer = server.get("/" if path.name == "index.html" else address)
        assert answer.body == path.read_bytes(), path.name
        policy = answer.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none';") and "unsafe" not in policy
    assert "meson.build" in server.get("/static/web/meson.build").problem(404)
    assert "no job type sacn" in server.get("/static/analyses/sacn/page.js").problem(404)


def test_loading_the_example_again_or_twice_at_once_changes_nothing(server):
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: server.post("/v1/example").expect(200), range(3)))
    answers.append(server.post("/v1/example").expect(200))
    assert len({tuple(dataset["id"] for dataset in answer["datasets"]) for answer in answers}) == 1
    assert server.get("/v1/datasets").json["total"] == len(answers[0]["datasets"]) == 10

    requests = {request["type"]: request for request in answers[0]["jobs"]}
    assert set(requests) == {"enrich", "genes", "scan", "rank"}
    job = server.wait(server.post("/v1/jobs", requests["rank"]).expect(201))
    assert server.get(f"/v1/jobs/{job['id']}/results").json["rows"][0]["pathway"] == "EXP22"


def test_the_example_neither_replaces_nor_uses_other_data_of_its_names(server, tmp_path):
    (tmp_path / "mine.txt").write_text("1:100\n")
    mine = server.upload("example-hits", "variants", tmp_path / "mine.txt")
    assert "example-hits" in server.post("/v1/example").problem(409)
    assert server.get("/v1/datasets/example-hits").json["files"] == mine["files"]


def test_what_a_mail_program_adds_to_the_address_is_ignored(server):
    answer = server.get("/?utm_source=mail&utm_source=%FF")
    assert (answer.status, answer.body) == (200, server.get("/").body)
    assert "utm_source" in server.get("/v1/jobs?utm_source=mail").problem(422)
