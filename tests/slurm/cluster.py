"""A real Slurm cluster of one node, with all its files in one folder.

It changes the host's name and network, so it starts only inside the namespaces that
`./run test slurm` makes. Their end takes every process of the cluster with it.
"""

import os
import secrets
import socket
import subprocess
from pathlib import Path

from daemon import eventually

HOST = "node"
CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/controller
SlurmdSpoolDir={folder}/node
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MessageTimeout=4
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=main Nodes={host} Default=YES
PartitionName=short Nodes={host} MaxTime=5
PartitionName=brief Nodes={host} MaxTime=2
"""


def run(*words: object) -> str:
    return subprocess.run([*map(str, words)], check=True, text=True, stdout=subprocess.PIPE).stdout


class Cluster:
    def __init__(self, folder: Path) -> None:
        is_private = os.getpid() == 1 and [name for _, name in socket.if_nameindex()] == ["lo"]
        assert is_private, "start these tests with ./run test slurm"
        self.folder = folder
        self.services: dict[str, subprocess.Popen[bytes]] = {}
        socket.sethostname(HOST)
        run("ip", "link", "set", "lo", "up")
        # Slurm looks up even 127.0.0.1 only where there is some other address.
        run("ip", "address", "add", "192.0.2.1/32", "dev", "lo")
        (folder / "hosts").write_text(f"127.0.0.1 localhost {HOST}\n")
        run("mount", "--bind", folder / "hosts", "/etc/hosts")

        (folder / "slurm.conf").write_text(CONFIGURATION.format(host=HOST, folder=folder))
        os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
        self.start_munge()
        self.start_controller()
        self.start("slurmd", "-D")
        eventually(lambda: run("sinfo", "--noheader", "-p", "main", "--format=%T") == "idle\n")

    def start(self, program: str, *flags: str) -> None:
        with (self.folder / f"{program}.log").open("ab") as log:
            command = [f"/usr/sbin/{program}", *flags]
            self.services[program] = subprocess.Popen(command, stdout=log, stderr=log)

    def start_munge(self) -> None:
        (self.folder / "munge.key-file").write_bytes(secrets.token_bytes(128))
        files = [
            f"--{n}={self.folder}/munge.{n}"
            for n in ("socket", "key-file", "pid-file", "seed-file")
        ]
        self.start("munged", "--foreground", "--force", *files)
        eventually((self.folder / "munge.socket").exists)

    def start_controller(self) -> None:
        self.start("slurmctld", "-D")
        eventually(
            lambda: subprocess.run(["scontrol", "ping"], capture_output=True).returncode == 0
        )

    def stop(self, program: str) -> None:
        service = self.services.pop(program)
        service.terminate()
        service.wait()

    def tasks(self, *flags: str, field: str = "%i") -> list[str]:
        """A field of each task that waits or runs."""
        return run("squeue", "--noheader", "--array", f"--format={field}", *flags).split()

    def processes(self) -> list[int]:
        """The ids of the tasks' processes."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if b"\0--slurm-task\0" in (process / "cmdline").read_bytes():
                    found.append(int(process.name))
            except OSError:
                continue  # it has just ended
        return found
