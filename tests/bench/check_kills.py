"""Kills the daemon COUNT times, at random moments, while three users upload, submit and delete.

A longer scan goes on from its checkpoint meanwhile. After every fifth kill, all that was
acknowledged must be there, every job must end with the bytes of an undisturbed run, no stray file
may be left, and the database must pass its integrity check.
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from checks import UNHURRIED, main, running
from daemon import Daemon, eventually
from ledger import CONNECTION_LOST, Baseline, Ledger

N_USERS = 3
KILLS_PER_AUDIT = 5
MOST_CHANGES = 90  # between two kills: a session of each user


def work_until_killed(ledger: Ledger, server: Daemon) -> None:
    with suppress(*CONNECTION_LOST):
        while True:
            ledger.session(server)


def kill_at_work(ledger: Ledger, server: Daemon, rng: random.Random) -> None:
    """The moment follows the work done, so that a slow machine is not killed only at its start."""
    goal = ledger.n_acknowledged + rng.randrange(MOST_CHANGES)
    with ThreadPoolExecutor(N_USERS) as threads:
        users = [threads.submit(work_until_killed, ledger, server) for _ in range(N_USERS)]
        eventually(lambda: ledger.n_acknowledged >= goal or any(user.done() for user in users))
        time.sleep(rng.uniform(0, 0.02))
        assert server.process.poll() is None, "the daemon ended by itself"
        server.kill()
    for user in users:
        user.result()


def check(build: Path, folder: Path, count: int, seed: int) -> str:
    rng = random.Random(seed)
    baseline = Baseline(build, folder, has_long_scan=True)
    ledger = Ledger(baseline)
    n_resumed = 0
    with running(Daemon(build, baseline.copy_to(folder / "killed"), config=UNHURRIED)) as server:
        for n_kills in range(1, count + 1):
            if n_kills % KILLS_PER_AUDIT == 1:
                ledger.start_long_scan(server)
            n_resumed += any((server.state / "checkpoints").iterdir())
            kill_at_work(ledger, server, rng)
            server.start()
            if n_kills % KILLS_PER_AUDIT == 0 or n_kills == count:
                ledger.audit(server)
                ledger.clear(server)
    return (
        f"{count} kills, {n_resumed} of them beside a checkpoint, interrupted "
        f"{server.log.count('was interrupted')} jobs and "
        f"{server.log.count('leftover')} writes of files; {ledger.n_acknowledged} acknowledged "
        f"changes were kept, and {ledger.n_compared} results had the same bytes"
    )


if __name__ == "__main__":
    main(check, __doc__, 200)
