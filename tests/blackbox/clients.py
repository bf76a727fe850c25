"""Running the command line against a test's daemon."""

import os
import pty
import re
import select
import subprocess
import time
from pathlib import Path

from daemon import PATIENCE_SECONDS

SCAN = [
    *("scan", "--genotypes", "cohort.bed", "--phenotypes", "traits.tsv", "--genes", "genes.tsv"),
    *("--network", "network.tsv", "--permutations", "2"),
]
# A scan that no test outlasts.
ENDLESS_SCAN = [*SCAN, "--kernel=poly", "--permutations=50000", "--null-model=self_contained"]


def on(server) -> dict[str, str]:
    """The environment that names a daemon or a relay."""
    return {"LOCINET_SERVER": server.url, "LOCINET_TOKEN": server.token}


def without_notes(text: str) -> str:
    return re.sub(r"(?m)^locinet: note: .*\n", "", text)


class OnTerminal(subprocess.Popen):
    """The command line, with a terminal for all that it writes."""

    def __init__(self, build: Path, server, *arguments: str) -> None:
        self.terminal, follower = pty.openpty()
        self.shown = b""
        environment = {**os.environ, **on(server), "TERM": "xterm"}
        super().__init__(
            [build / "locinet", *arguments], stdout=follower, stderr=follower, env=environment
        )
        os.close(follower)

    def expect(self, pattern: bytes) -> re.Match:
        """Reads on until the terminal has shown this."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.search(pattern, self.shown)):
            left = deadline - time.monotonic()
            assert left > 0 and select.select([self.terminal], [], [], left)[0], self.shown
            self.shown += os.read(self.terminal, 1 << 16)
        return found

    def __exit__(self, *details) -> None:
        self.kill()
        os.close(self.terminal)
        super().__exit__(*details)
