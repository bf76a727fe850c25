"""Uploading, listing and deleting datasets."""

import hashlib
import json
import random
import resource
import subprocess

import pytest
from daemon import eventually, form
from served_cohort import stored_files, upload_cohort

pytestmark = pytest.mark.threads

TABLE = ("file", ("t.tsv", b"IID\tweight\na\t1.5\nb\t2.5\nc\t4\n"))
NAME, KIND = ("name", "t"), ("kind", "table")


def test_upload_with_curl(server, tiny_cohort):
    paths = [tiny_cohort / f"cohort.{ending}" for ending in ("fam", "bed", "bim")]
    fields = [f"file=@{path}" for path in paths] + ["kind=genotypes", "build=hg38", "name=cross"]
    command = ["curl", "-sS", "--noproxy", "*", "-H", f"Authorization: Bearer {server.token}"]
    command += [f"{server.url}/v1/datasets?wait=60", *(f"-F{field}" for field in fields)]
    dataset = json.loads(subprocess.check_output(command))

    assert dataset["status"] == "ready" and dataset["error"] is None
    assert (dataset["name"], dataset["build"], dataset["owner"]) == ("cross", "hg38", "admin")
    assert dataset["summary"]["samples"] == 301
    assert dataset["files"] == [
        {"name": p.name, "size": p.stat().st_size, "sha256": hashlib.sha256(data).hexdigest()}
        for p in paths
        for data in [p.read_bytes()]
    ]
    assert server.get("/v1/datasets/cross").json == dataset


def test_upload_is_whole_however_it_is_cut(server):
    rng = random.Random(1)
    pieces = [b"\r\n--", b"\r\n", b"--", b"\r", b"\0", b"x" * 99]
    contents = [b"".join(rng.choices(pieces, k=size)) for size in (0, 1, 5, 1000, 0, 200_000)]
    body, header = form([NAME, *(("file", (f"f{i}", c)) for i, c in enumerate(contents)), KIND])

    def chunks():
        start = 0
        while start < len(body):
            size = rng.randint(1, 3) if start < 1000 else rng.randint(1, 50_000)
            yield body[start : start + size]  # noqa: E203
            start += size

    files = server.request("POST", "/v1/datasets", chunks(), header).expect(201)["files"]
    assert [file["sha256"] for file in files] == [hashlib.sha256(c).hexdigest() for c in contents]


def test_list_and_delete(server, tiny_cohort):
    datasets = upload_cohort(server, tiny_cohort)

    def names(**query):
        page = server.get("/v1/datasets", **query).expect(200)
        return page["total"], [dataset["name"] for dataset in page["datasets"]]

    assert names() == (4, ["network", "genes", "phenotypes", "genotypes"])
    assert names(limit=2, offset=1) == (4, ["genes", "phenotypes"])
    assert names(kind="table") == (1, ["phenotypes"])
    assert names(status="failed") == (0, [])
    for dataset in datasets.values():
        server.delete(f"/v1/datasets/{dataset['id']}").expect(204)
        server.delete(f"/v1/datasets/{dataset['id']}").problem(404)
    assert names() == (0, [])
    assert stored_files(server) == []


def test_uploading_again_gives_the_same_dataset(server):
    created = server.post_form([NAME, KIND, TABLE], wait=60)
    dataset = created.expect(201)
    assert server.get(created.headers["Location"]).json == dataset
    content = TABLE[1][1]
    assert server.post_form([NAME, KIND, TABLE]).expect(200) == dataset
    assert server.post_form([NAME, KIND, ("file", ("copy", content))]).expect(200) == dataset
    for others in [KIND, ("file", ("t", content + b"\n"))], [("kind", "genes"), TABLE]:
        assert "another dataset named t" in server.post_form([NAME, *others]).problem(409)
    assert "another dataset" in server.post_form([NAME, KIND, TABLE, TABLE]).problem(409)
    assert stored_files(server) == [f"datasets/{dataset['id']}"]


def test_tissues_and_builds_tell_uploads_apart(server, root):
    def upload(names, build=""):
        contents = ((root / f"docs/example/eqtl/{n}.tsv").read_bytes() for n in ("blood", "liver"))
        files = sorted(("file", file) for file in zip(names, contents, strict=True))
        return server.post_form([NAME, ("kind", "eqtl"), ("build", build), *files], wait=60)

    dataset = upload(["blood.tsv", "liver.tsv"], "GRCh38").expect(201)
    for build in "", "hg38":
        assert upload(["blood.tsv", "liver.tsv"], build).expect(200) == dataset
    assert "build is GRCh38" in upload(["blood.tsv", "liver.tsv"], "hg19").problem(409)
    assert "another dataset" in upload(["liver.tsv", "blood.tsv"], "GRCh38").problem(409)


def test_truncated_bed_fails_and_leaves_its_name_free(server, tiny_cohort, tmp_path):
    bed, *others = (tiny_cohort / f"cohort.{ending}" for ending in ("bed", "bim", "fam"))
    (tmp_path / bed.name).write_bytes(bed.read_bytes()[:-100])
    failed = server.upload("cross", "genotypes", tmp_path / bed.name, *others, status="failed")
    assert failed["error"]["status"] == 422
    assert "cohort.bed" in failed["error"]["detail"] and "bytes" in failed["error"]["detail"]
    assert str(server.state) not in json.dumps(failed)
    eventually(lambda: stored_files(server) == [])

    corrected = server.upload("cross", "genotypes", bed, *others)
    assert server.get("/v1/datasets").json["datasets"] == [corrected]


@pytest.mark.parametrize(
    "parts, cause",
    [
        ([KIND, TABLE], "'name' is missing"),
        ([NAME, TABLE], "'kind' is missing"),
        ([NAME, KIND], "'file' is missing"),
        ([NAME, KIND, ("file", "t.tsv")], "file=@"),
        ([TABLE, NAME, ("kind", "tabel")], "tabel"),
        ([TABLE, NAME, ("kind", "phenotypes")], "of the kind 'table'"),
        ([TABLE, ("name", "a/b"), KIND], "a/b"),
        ([TABLE, NAME, NAME, KIND], "twice"),
        ([TABLE, NAME, KIND, ("biuld", "hg38")], "biuld"),
        ([TABLE, NAME, KIND, ("build", "x" * 3_000_000)], "build must be"),
    ],
)
def test_bad_forms_are_named_and_leave_nothing(server, parts, cause):
    assert cause in server.post_form(parts).problem(422)
    assert stored_files(server) == []


def test_broken_forms(server):
    body, header = form([NAME, KIND, TABLE])
    assert "ends before" in server.request("POST", "/v1/datasets", body[:-45], header).problem(400)
    assert "multipart/form-data" in server.request("POST", "/v1/datasets", b"t").problem(415)
    assert stored_files(server) == []


@pytest.mark.parametrize(
    "parameters",
    ["; boundary={}; charset=UTF-8", ';charset=utf-8;Boundary="{}" ; x=y', "; boundary={};"],
)
def test_a_form_s_type_may_have_other_parameters(server, parameters):
    body, header = form([NAME, KIND, TABLE])
    media_type, boundary = header["Content-Type"].split("; boundary=")
    header = {"Content-Type": media_type + parameters.format(boundary)}
    dataset = server.request("POST", "/v1/datasets", body, header).expect(201)
    assert [file["size"] for file in dataset["files"]] == [len(TABLE[1][1])]


def test_file_name_is_never_a_path(server):
    dataset = server.post_form([NAME, KIND, ("file", ("../../t.tsv", TABLE[1][1]))]).expect(201)
    assert dataset["files"][0]["name"] == "t.tsv"
    assert list(server.state.parent.rglob("t.tsv")) == []


@pytest.mark.parametrize("ending", ["hang up", "stall", "stop", "kill"])
def test_abandoned_upload_leaves_nothing(start_server, ending):
    server = start_server(config=f"[limits]\ntimeout_seconds = {2 if ending == 'stall' else 3600}")
    body, header = form([NAME, KIND, ("file", ("t.tsv", bytes(4_000_000)))])
    opening = (
        f"POST /v1/datasets HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {server.token}\r\n"
        f"Content-Type: {header['Content-Type']}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with server.connect() as connection:
        connection.sendall(opening.encode() + body[:3_000_000])
        eventually(lambda: stored_files(server))
        if ending == "hang up":
            connection.close()
        elif ending != "stall":
            getattr(server, ending)()
            server.start()
        eventually(lambda: stored_files(server) == [])
    assert server.get("/v1/datasets").json["total"] == 0


def test_unfinished_index_is_swept(server):
    vcf = (
        b"##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\n"
        b"1\t5\t.\tA\tC\t.\t.\t.\tGT\t0/1\t1/1\n"
    )
    dataset = server.post_form([NAME, ("kind", "genotypes"), ("file", ("g.vcf", vcf))], wait=60)
    folder = server.state / "datasets" / dataset.expect(201)["id"]
    (index,) = folder.glob("*.index")
    server.kill()
    (folder / f"{index.name}.a1B2c3").write_text("half")
    server.start()
    assert set(folder.iterdir()) == {folder / "0", index}


def test_failed_write_harms_nothing(server):
    kept = server.post_form([NAME, KIND, TABLE], wait=60).expect(201)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))
    refused = server.post_form([("name", "big"), KIND, ("file", ("big.tsv", bytes(5_000_000)))])
    assert "cannot store" in refused.problem(500)
    assert str(server.state) not in refused.body.decode()
    assert stored_files(server) == [f"datasets/{kept['id']}"]
    assert server.get("/v1/datasets").json["datasets"] == [kept]
