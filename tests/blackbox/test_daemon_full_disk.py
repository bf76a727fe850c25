"""A disk that is really full: a small tmpfs that only this test's processes can see."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from daemon import Daemon, form
from served_cohort import ENDLESS, INPUTS, under_way, upload_cohort

IN_PRIVATE = ["unshare", "--map-root-user", "--mount"]
MOUNT = ["mount", "-t", "tmpfs", "-o", "size=32m,mode=0700", "tmpfs"]


def test_a_full_disk_harms_nothing_and_can_be_cleared(build, tiny_cohort, tmp_path):
    state = tmp_path / "state"
    state.mkdir()
    if subprocess.run([*IN_PRIVATE, *MOUNT, state], capture_output=True).returncode != 0:
        pytest.skip("needs user namespaces, to mount a small disk")
    command = [*IN_PRIVATE, sys.executable, __file__, build, tiny_cohort, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr


def fill(server):
    with pytest.raises(OSError, match="No space"), (server.state / "filler").open("ab") as filler:
        while True:
            filler.write(bytes(4096))


def use_a_full_disk(server, cohort):
    upload_cohort(server, cohort)
    kept, deleted = (server.run("scan", INPUTS, permutations=0) for _ in range(2))
    table = server.tsv(kept)
    running = under_way(server, server.submit("scan", INPUTS, **ENDLESS))

    fill(server)
    parts = [("name", "more"), ("kind", "genes"), ("file", ("genes.tsv", bytes(100_000)))]
    assert "has only 0 MB free" in server.post_form(parts).problem(507)
    body, headers = form(parts)
    server.request("POST", "/v1/datasets", iter([body]), headers).problem(507)
    server.post("/v1/jobs", {"type": "scan", "inputs": INPUTS}).problem(507)
    assert os.listdir(server.state / "tmp") == []

    server.post(f"/v1/jobs/{running['id']}/cancel").expect(200)
    fill(server)
    server.delete(f"/v1/jobs/{deleted['id']}").expect(204)
    server.stop()
    fill(server)
    server.start()
    fill(server)
    server.delete("/v1/datasets/genotypes").expect(204)
    assert server.tsv(kept) == table


if __name__ == "__main__":
    programs, cohort, folder = map(Path, sys.argv[1:])
    subprocess.run([*MOUNT, folder / "state"], check=True)
    daemon = Daemon(programs, folder)
    try:
        use_a_full_disk(daemon, cohort)
    finally:
        daemon.stop()
