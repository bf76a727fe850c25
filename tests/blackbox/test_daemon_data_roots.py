"""Datasets from files that are on the server already."""

import hashlib
import os
import shutil
import threading

import pytest
from daemon import PATIENCE_SECONDS, eventually
from people import add_user, patch
from served_cohort import FILES, INPUTS, stored_files, upload_cohort

pytestmark = pytest.mark.threads

SECRET = "rs_outside_of_every_root\n"


def take(user, *paths, name="taken", kind="variants"):
    request = {"name": name, "kind": kind, "paths": [str(path) for path in paths]}
    return user.post("/v1/datasets", request, wait=PATIENCE_SECONDS)


@pytest.fixture
def folder(tmp_path):
    """A root for everyone, with a file beside it that nobody may have."""
    (tmp_path / "secret.txt").write_text(SECRET)
    (tmp_path / "root").mkdir()
    (tmp_path / "root" / "hits.txt").write_text("rs1\n")
    return tmp_path / "root"


@pytest.fixture
def rooted(start_server, folder):
    return start_server(config=f"[data_roots]\n{folder} = *")


def test_a_scan_is_that_of_an_upload_and_outlives_changes(rooted, folder, tiny_cohort):
    upload_cohort(rooted, tiny_cohort)
    expected = rooted.tsv(rooted.run("scan", INPUTS, permutations=0))
    shutil.copytree(tiny_cohort, folder / "lab")
    ana = add_user(rooted, "ana")
    assert ana.get("/v1/me").json["data_roots"] == [str(folder)]
    for name, (kind, files) in FILES.items():
        dataset = take(ana, folder / "lab" / files[0], name=name, kind=kind).expect(201)
        assert dataset["files"] == rooted.get(f"/v1/datasets/{name}").json["files"]
    by_prefix = take(ana, "lab/cohort", "lab/cohort.bim", kind="genotypes").expect(201)
    assert [file["name"] for file in by_prefix["files"]] == FILES["genotypes"][1]
    (event,) = rooted.get("/v1/audit", object=by_prefix["id"]).json["events"]
    assert event["detail"]["paths"] == [str(folder / "lab" / n) for n in FILES["genotypes"][1]]
    assert "already have" in take(ana, "hits.txt").problem(409)
    assert take(ana, "lab/cohort", kind="genotypes").expect(200)["id"] == by_prefix["id"]

    with (folder / "lab" / "cohort.bed").open("r+b") as bed:
        bed.write(bytes(5000))
    (folder / "lab" / "traits.tsv").unlink()
    (folder / "lab" / "traits.tsv").symlink_to(folder.parent / "secret.txt")
    (folder / "lab" / "genes.tsv").unlink()
    assert ana.tsv(ana.run("scan", INPUTS, permutations=0)) == expected


def test_no_path_or_link_leads_out(rooted, folder):
    outside = folder.parent
    (outside / "root2").mkdir()
    (outside / "root2" / "hits.txt").write_text(SECRET)
    (outside / "set.bed").write_text(SECRET)
    (folder / "up").symlink_to("..")
    (folder / "out.txt").symlink_to(outside / "secret.txt")
    (folder / "loop").symlink_to("loop")
    os.mkfifo(folder / "pipe")
    ana = add_user(rooted, "ana")
    for path in "../secret.txt", outside / "secret.txt", outside / "root2" / "hits.txt":
        assert "not a path under" in take(ana, path).problem(422)
    for path in "out.txt", "up/secret.txt", "loop", "none.txt", "x" * 5000:
        assert "cannot read" in take(ana, "hits.txt", path).problem(422)
    for path in "pipe", folder:
        assert "expected a file" in take(ana, path).problem(422)
    there, absent = (take(ana, f"up/{name}", kind="genotypes") for name in ("set", "nil"))
    assert there.problem(422).replace("up/set", "up/nil") == absent.problem(422)
    assert "'paths'" in take(ana).problem(422)
    assert stored_files(rooted) == []

    (folder / "near.txt").symlink_to(folder / "hits.txt")
    assert take(ana, "near.txt").expect(201)["files"][0]["name"] == "near.txt"


def test_a_folder_that_is_swapped_for_a_link_leads_nowhere(rooted, folder):
    (folder / "real").mkdir()
    (folder / "real" / "secret.txt").write_text("rs1\n")
    (folder / "link").symlink_to(folder.parent)
    is_over = threading.Event()

    def swap():
        while not is_over.is_set():
            for name in "real", "link":
                os.rename(folder / name, folder / "place")
                os.rename(folder / "place", folder / name)

    swapper = threading.Thread(target=swap)
    swapper.start()
    try:
        answers = [take(rooted, "place/secret.txt", name=f"try{i}") for i in range(60)]
    finally:
        is_over.set()
        swapper.join()
    assert {answer.status for answer in answers} <= {201, 422}
    checksum = hashlib.sha256(SECRET.encode()).hexdigest()
    assert rooted.get("/v1/datasets", sha256=checksum).json["total"] == 0


def test_the_innermost_root_decides_who_may_read(start_server, folder):
    for lab in "lab", "office":
        (folder / lab).mkdir()
        (folder / lab / "hits.txt").write_text("rs2\n")
    (folder / "shortcut.txt").symlink_to("lab/hits.txt")
    roots = f"{folder}/lab = core, lab\n{folder} = *\n{folder}/office ="
    server = start_server(config=f"[data_roots]\n{roots}")
    ana, ben = add_user(server, "ana", groups=["lab"]), add_user(server, "ben", groups=["other"])
    assert ben.get("/v1/me").json["data_roots"] == [str(folder)]
    for path in "lab/hits.txt", "shortcut.txt", "office/hits.txt":
        assert "cannot read" in take(ben, folder / path).problem(422)
    take(ana, folder / "shortcut.txt").expect(201)
    take(ana, folder / "office" / "hits.txt", name="other").problem(422)
    take(server, folder / "office" / "hits.txt").expect(201)
    patch(server, "/v1/users/ana", groups=[]).expect(200)
    take(ana, folder / "lab" / "hits.txt", name="other").problem(422)


def test_a_root_gives_no_way_into_the_state_folder_or_a_backup(server, folder, refusal):
    assert "none is open to you" in take(server, folder / "hits.txt").problem(422)
    dataset = server.upload("hits", "variants", folder / "hits.txt")
    server.stop()
    around = server.state.parent
    shutil.copytree(server.state, around / "backup")
    (around / "token.txt").symlink_to(server.state / "admin.token")
    shutil.copy(folder / "hits.txt", around)
    server.command += ["--data-root", str(around)]
    server.start()
    ana = add_user(server, "ana")
    stored = f"datasets/{dataset['id']}/0"
    for path in "token.txt", "state/admin.token", f"state/{stored}", f"backup/{stored}":
        assert "cannot read" in take(ana, path).problem(422)
    take(ana, "hits.txt").expect(201)

    assert "state folder" in refusal("--data-root", server.state / "datasets")
    assert "No such" in refusal("--data-root", around / "nothing")
    assert "cannot be a group" in refusal(config=f"[data_roots]\n{folder} = a b")


def test_a_large_file_is_copied_whole_within_the_limits(start_server, folder):
    server = start_server(config=f"[limits]\nupload_mb = 50\n[data_roots]\n{folder} = *")
    content = b"\x00" + os.urandom(1 << 20) * 35
    (folder / "large").write_bytes(content)
    (file,) = take(server, "large", kind="genes").expect(201)["files"]
    assert file["sha256"] == hashlib.sha256(content).hexdigest()
    assert "quota" in take(add_user(server, "ana", disk_mb=30), "large").problem(507)
    os.truncate(folder / "large", 51_000_000)
    assert "upload_mb" in take(server, "large", name="larger").problem(413)
    eventually(lambda: stored_files(server) == [])
