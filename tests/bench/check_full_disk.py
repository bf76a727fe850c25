"""Works on a disk that is really full: a small tmpfs that only this check's processes can see.

COUNT times, a random amount of space is left for a user's sessions, which go on until one is
refused. The refusal must be 507, and once there is room again, all that was acknowledged is whole.
At the end, a disk without a free byte must still let the daemon start, cancel and delete.
"""

import errno
import os
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from checks import UNHURRIED, main, running
from daemon import Daemon, Part, form
from ledger import Baseline, Ledger, ServerFault, Stalled, all_tables
from served_cohort import under_way
from tiny_study import ENDLESS, SCAN, SCAN_INPUTS

IN_PRIVATE = ["unshare", "--map-root-user", "--mount"]
MOUNT = ["mount", "-t", "tmpfs", "-o", "size=32m,mode=0700", "tmpfs"]
MOST_ROOM_BYTES = 2_400_000  # for about two sessions


def fill(server: Daemon, room: int = 0) -> None:
    with (server.state / "filler").open("ab", buffering=0) as filler:
        try:
            while True:
                filler.write(bytes(1 << 20))
        except OSError as failure:
            assert failure.errno == errno.ENOSPC
        filler.truncate(filler.tell() - room)


def run_out_of_room(ledger: Ledger, server: Daemon, room: int) -> None:
    server.stop()  # which gives back the space of the database's log
    server.start()
    fill(server, room)
    n_pauses = server.log.count("held up")
    ledger.is_hopeless = lambda: server.log.count("held up") > n_pauses
    with suppress(ServerFault, Stalled):
        while True:
            ledger.session(server)
    (server.state / "filler").unlink()
    ledger.audit(server)
    ledger.clear(server)


def clear_a_full_disk(server: Daemon, baseline: Baseline) -> None:
    (kept,) = server.get("/v1/jobs", name="scan").json["jobs"]
    deleted = server.run("scan", SCAN_INPUTS, permutations=0)
    endless = under_way(server, server.submit("scan", SCAN_INPUTS, **ENDLESS))
    server.stop()
    server.start()
    under_way(server, endless)

    fill(server)
    parts: list[Part] = [("name", "x"), ("kind", "genes"), ("file", ("x.tsv", bytes(100_000)))]
    assert "has only 0 MB free" in server.post_form(parts).problem(507)
    body, headers = form(parts)
    server.request("POST", "/v1/datasets", iter([body]), headers).problem(507)
    server.post("/v1/jobs", SCAN).problem(507)
    assert os.listdir(server.state / "tmp") == []

    server.post(f"/v1/jobs/{endless['id']}/cancel").expect(200)
    fill(server)
    server.delete(f"/v1/jobs/{deleted['id']}").expect(204)
    server.stop()
    fill(server)
    server.start()
    fill(server)
    server.delete("/v1/datasets/plink").expect(204)
    assert all_tables(server, kept) == baseline.tables["scan"]


def check(build: Path, folder: Path, count: int, seed: int) -> str:
    rng = random.Random(seed)
    baseline = Baseline(build, folder)
    ledger = Ledger(baseline, faults=(507,))
    disk = folder / "full" / "state"
    disk.mkdir(parents=True)
    subprocess.run([*MOUNT, str(disk)], check=True)
    try:
        with running(Daemon(build, baseline.copy_to(disk.parent), config=UNHURRIED)) as server:
            for _ in range(count):
                run_out_of_room(ledger, server, rng.randrange(MOST_ROOM_BYTES))
            clear_a_full_disk(server, baseline)
    finally:
        subprocess.run(["umount", str(disk)], check=True)
    return (
        f"the disk ran full {count} times; {ledger.n_acknowledged} acknowledged changes were kept, "
        f"and {ledger.n_compared} results had the same bytes"
    )


if __name__ == "__main__":
    if "LOCINET_OWN_MOUNTS" not in os.environ:
        command = [*IN_PRIVATE, sys.executable, *sys.argv]
        os.execvpe(command[0], command, {**os.environ, "LOCINET_OWN_MOUNTS": "1"})
    main(check, __doc__, 100)
