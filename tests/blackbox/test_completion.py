"""The completion scripts, typed into the real shells."""

import os
import pty
import re
import select
import signal

import pytest
from daemon import PATIENCE_SECONDS

# What is typed before Tab, and the arguments that Enter then gives.
CASES = {
    "sc": "scan",
    "users tokens rev": "users tokens revoke",
    "help jobs fol": "help jobs follow",
    "scan --permut": "scan --permutations",
    "scan --seed 1 --kernel po": "scan --seed 1 --kernel poly",
    "scan --kernel=po": "scan --kernel=poly",
    "scan --genes one.tsv two": "scan --genes one.tsv two.tsv",
    "scan --output two": "scan --output two.tsv",
    "scan --seed two": "scan --seed two",
    "datasets upload x --kind genot": "datasets upload x --kind genotypes",
    "datasets upload x --kind genes two": "datasets upload x --kind genes two.tsv",
}
SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source {}/locinet.bash"),
    "zsh": (["zsh", "-f", "-i"], "fpath=({} $fpath); autoload compinit; compinit -u -D"),
    "fish": (["fish", "--no-config", "-i"], "source {}/locinet.fish"),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab(build, root, tmp_path, shell):
    (tmp_path / "two.tsv").touch()
    (tmp_path / "bin").mkdir()
    stand_in = tmp_path / "bin/locinet"
    stand_in.write_text(
        f'#!/bin/sh\n[ "$1" = --complete ] && exec "{build}/locinet" "$@"\necho "<<$*>>"\n'
    )
    stand_in.chmod(0o755)
    command, setup = SHELLS[shell]
    environment = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "HOME": str(tmp_path)}
    environment |= {name: value for name, value in os.environ.items() if "SAN_OPTIONS" in name}
    process, terminal = pty.fork()
    if process == 0:
        os.chdir(tmp_path)
        os.execvpe(command[0], command, {**environment, "TERM": "xterm"})

    def enter(keys):
        os.write(terminal, f"{keys}\n".encode())
        shown = b""
        while not (found := re.search(rb"<<(.*)>>", shown)):
            assert select.select([terminal], [], [], PATIENCE_SECONDS)[0], shown
            shown += os.read(terminal, 1 << 16)
        return found[1].decode()

    try:
        enter(setup.format(root / "etc/completion") + "; locinet")
        assert {typed: enter(f"locinet {typed}\t") for typed in CASES} == CASES
    finally:
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
        os.close(terminal)
