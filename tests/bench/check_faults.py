"""Fails each write, sync and rename in turn, or COUNT of them for each scene and kind of fault.

The scenes are a first start, an upgrade from format 1, a user's session, a scan that goes on from
its checkpoint, and a backup. Each must end in success or in a clear error, and must leave all that
was stored or acknowledged whole.
"""

import ctypes
import errno
import mmap
import os
import random
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from checks import UNHURRIED, main, running
from daemon import Daemon
from ledger import CONNECTION_LOST, Baseline, Ledger, ServerFault, Stalled, check_integrity
from make_fixture import check_answers, unpack

NEVER = 2**31 - 1
N_AT_ONCE = 6  # since after a fault, the daemon's queue pauses for seconds


@dataclass(frozen=True)
class Fault:
    name: str
    cause: int  # an errno, or 0 for a kill
    is_lasting: bool  # whether all later calls fail too
    statuses: tuple[int, ...]  # that a user may get


ERROR = Fault("one I/O error", errno.EIO, False, (500,))
BROKEN = Fault("I/O errors until a kill", errno.EIO, True, (500,))
FULL = Fault("no space for a while", errno.ENOSPC, True, (507,))
CRASH = Fault("a kill", 0, False, ())


class Disk:
    """The control of faulty_disk.c, for all that is written below `folder`."""

    def __init__(self, build: Path, folder: Path, fault: Fault, call: int) -> None:
        self.build, self.folder, self.fault, self.call = build, folder, fault, call
        folder.mkdir()
        with (folder / "plan").open("w+b") as file:
            file.truncate(5 * ctypes.sizeof(ctypes.c_int))
            self.plan = memoryview(mmap.mmap(file.fileno(), 0)).cast("i")
        self.n_calls = 0

    def launcher(self, watched: Path) -> list[str]:
        return [
            "env",
            f"LD_PRELOAD={self.build / 'tests/bench/faulty-disk.so'}",
            f"ASAN_OPTIONS={os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0",
            f"FAULTY_DISK_FOLDER={watched}",
            f"FAULTY_DISK_PLAN={self.folder / 'plan'}",
        ]

    def arm(self) -> None:
        self.plan[3], self.plan[2], self.plan[0] = 0, self.fault.cause, self.call
        self.plan[1] = NEVER if self.fault.is_lasting else self.call

    def has_failed(self) -> bool:
        return self.plan[3] >= self.call

    def mend(self) -> None:
        self.plan[1] = 0
        self.n_calls = self.plan[3]


class FaultyDaemon(Daemon):
    """Its first start is on the faulty disk."""

    def __init__(self, disk: Disk) -> None:
        self.launcher = disk.launcher(disk.folder / "state")
        super().__init__(disk.build, disk.folder, config=UNHURRIED)

    def start(self) -> None:
        plain = self.command
        self.command, self.launcher = self.launcher + plain, []
        try:
            super().start()
        finally:
            self.command = plain


def check_exit(disk: Disk, status: int, message: str) -> str:
    if status == 0:
        return "success"
    if disk.fault is CRASH:
        assert status == -9, message
        return "killed"
    assert status == 1 and message.splitlines()[-1].startswith("locinetd: "), message
    return "error"


def start_and_stop(disk: Disk) -> str:
    state = disk.folder / "state"
    command = [str(disk.build / "locinetd"), "--state-dir", str(state), "--listen", "127.0.0.1:0"]
    disk.arm()
    with subprocess.Popen(
        disk.launcher(state) + command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout
        if process.stdout.readline():
            process.terminate()
        message = process.communicate()[1]
    disk.mend()
    return check_exit(disk, process.returncode, message)


def first_start(disk: Disk, baseline: Baseline) -> str:
    outcome = start_and_stop(disk)
    with running(Daemon(disk.build, disk.folder)) as server:
        baseline.study.upload(server, "genes")
        check_integrity(server.state)
    return outcome


def upgrade(disk: Disk, _baseline: Baseline) -> str:
    answers = unpack(1, disk.folder)
    outcome = start_and_stop(disk)
    with running(Daemon(disk.build, disk.folder, workers=1, config=UNHURRIED)) as server:
        check_answers(server, answers)
        check_integrity(server.state)
    return outcome


def outcome_of(work: Callable[[], None], disk: Disk) -> str:
    try:
        work()
    except ServerFault:
        return "error"
    except Stalled:
        return "held up"
    except CONNECTION_LOST:
        assert disk.fault is CRASH
        return "killed"
    return "success"


def serve(disk: Disk, ledger: Ledger, work: Callable[[Daemon], None]) -> str:
    ledger.is_hopeless = lambda: disk.fault.is_lasting and disk.has_failed()
    with running(FaultyDaemon(disk)) as server:
        disk.arm()
        outcome = outcome_of(lambda: work(server), disk)
        if disk.fault in (BROKEN, CRASH):
            server.kill()
            server.start()
        disk.mend()
        if disk.fault is FULL and "stays until the next start" in server.log:
            server.stop()
            server.start()
        ledger.audit(server)
    return outcome


def session(disk: Disk, baseline: Baseline) -> str:
    baseline.copy_to(disk.folder)
    ledger = Ledger(baseline, disk.fault.statuses)
    return serve(disk, ledger, ledger.session)


@cache
def interrupt_a_scan(build: Path, baseline: Baseline) -> tuple[Path, str]:
    """Gives a state folder that has a checkpoint, and the path of its job."""
    with running(Daemon(build, baseline.copy_to(baseline.folder / "interrupted"))) as server:
        return server.state, Ledger(baseline).start_long_scan(server)


def resumed_scan(disk: Disk, baseline: Baseline) -> str:
    state, path = interrupt_a_scan(disk.build, baseline)
    shutil.copytree(state, disk.folder / "state", ignore=shutil.ignore_patterns("reserve"))
    ledger = Ledger(baseline, disk.fault.statuses)
    ledger.created.add(path)
    return serve(disk, ledger, lambda server: ledger.await_end(server, path))


def backup(disk: Disk, baseline: Baseline) -> str:
    source, copy = baseline.copy_to(disk.folder / "source") / "state", disk.folder / "state"
    command = [str(disk.build / "locinetd"), "--state-dir", str(source), "--backup", str(copy)]
    disk.arm()
    done = subprocess.run(disk.launcher(copy) + command, capture_output=True, text=True)
    disk.mend()
    outcome = check_exit(disk, done.returncode, done.stderr)
    if outcome == "error":
        assert not list(copy.glob("*"))
    elif outcome == "success" or (copy / "locinet.db").exists():
        with running(Daemon(disk.build, disk.folder, config=UNHURRIED)) as server:
            Ledger(baseline).audit(server)
    return outcome


Scene = Callable[[Disk, Baseline], str]
SCENES: dict[Scene, list[Fault]] = {
    first_start: [ERROR, FULL, CRASH],
    upgrade: [ERROR, FULL, CRASH],
    session: [ERROR, BROKEN, FULL, CRASH],
    resumed_scan: [ERROR, BROKEN, FULL, CRASH],
    backup: [ERROR, FULL, CRASH],
}


def check(build: Path, folder: Path, count: int, seed: int) -> str:
    rng = random.Random(seed)
    baseline = Baseline(build, folder, has_long_scan=True)

    def play(scene: Scene, fault: Fault, call: int) -> tuple[str, int]:
        disk = Disk(build, folder.resolve() / f"call-{call}", fault, call)
        try:
            return scene(disk, baseline), disk.n_calls
        except BaseException as failure:
            failure.add_note(f"in the scene {scene.__name__}, with {fault.name} at call {call}")
            raise
        finally:
            shutil.rmtree(disk.folder)

    lines = []
    for scene, faults in SCENES.items():
        outcome, n_calls = play(scene, ERROR, NEVER)
        assert outcome == "success" and n_calls > 10, "the disk is not under control"
        for fault in faults:
            calls = rng.sample(range(1, n_calls + 1), min(count, n_calls))
            with ThreadPoolExecutor(N_AT_ONCE) as threads:
                outcomes = Counter(threads.map(lambda call: play(scene, fault, call)[0], calls))
            lines.append(f"{scene.__name__}, {n_calls} calls, {fault.name}: {dict(outcomes)}")
    return "\n".join(lines)


if __name__ == "__main__":
    main(check, __doc__, NEVER)
