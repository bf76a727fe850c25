"""What the checks of the daemon share: their command line, and what they read off a process."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests" / name) for name in ("blackbox", "fixtures", "tools")]

from daemon import Daemon  # noqa: E402

# Takes the build folder, a scratch folder, a count and a seed. It asserts, and reports in words.
Check = Callable[[Path, Path, int, int], str]
AnyDaemon = TypeVar("AnyDaemon", bound=Daemon)

# The checks send requests as fast as they can.
UNHURRIED = "[limits]\nrequests_per_minute = 1000000000\n"


def main(check: Check, description: str | None, count: int) -> None:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("count", type=int, nargs="?", default=count, help=f"default: {count}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    arguments = parser.parse_args()
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        print(check(arguments.build.resolve(), Path(folder), arguments.count, arguments.seed))
    print(f"passed in {time.monotonic() - began:.0f} s")


@contextmanager
def running(server: AnyDaemon) -> Iterator[AnyDaemon]:
    """Requires a clean stop. A failure gets the end of the daemon's log."""
    try:
        yield server
    except BaseException as failure:
        server.kill()
        failure.add_note("\n".join(server.log.splitlines()[-20:]))
        raise
    server.stop()


def cpu_seconds(server: Daemon) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def is_idle(server: Daemon) -> bool:
    used = cpu_seconds(server)
    time.sleep(0.1)
    return cpu_seconds(server) == used


def megabytes(server: Daemon, field: str) -> float:
    """A field of /proc/PID/status, such as VmHWM."""
    lines = Path(f"/proc/{server.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith(field))


def descriptors(server: Daemon) -> int:
    """Without those of the database, whose pool of readers grows with the threads that read.

    A count may include a file that the daemon is reading at that moment.
    """
    count = 0
    for link in Path(f"/proc/{server.process.pid}/fd").iterdir():
        try:
            count += "locinet.db" not in os.readlink(link)
        except FileNotFoundError:
            pass
    return count
