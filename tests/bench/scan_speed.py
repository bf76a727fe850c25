"""Times the scan beside its baseline, the NumPy oracle, on one thread each.

Our time for a test is that of the whole process over sets x (1 + permutations) x traits. The
baseline's is that of its loop over the sets. The observed statistics of the two are compared.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import scans
from daemon import Daemon
from make_cohort import SHAPES, make_cohort

KINDS = {"genotypes": "genotypes", "phenotypes": "table", "genes": "genes", "network": "network"}


@dataclass(frozen=True)
class Workload:
    shape: str
    permutations: int
    traits: tuple[str, ...] = ("trait1",)
    kernel: str = "linear"
    every: int = 1  # the baseline tests only each Nth set

    def parameters(self) -> dict[str, object]:
        return {"traits": self.traits, "permutations": self.permutations, "kernel": self.kernel}


WORKLOADS = {
    "plant": Workload("plant", 10),
    "yeast": Workload("yeast", 5, ("ManganeseSulfate",)),
    "dense": Workload("dense", 0),
    "biobank": Workload("biobank", 0, every=10),
    "poly": Workload("plant", 0, kernel="poly", every=13),
    "traits": Workload("plant", 5, tuple(f"trait{t + 1}" for t in range(20))),
}


@dataclass(frozen=True)
class Timed:
    seconds: float
    rows: list[scans.Row]
    peak_bytes: int = 0


def time_baseline(inputs: dict[str, Path], workload: Workload) -> Timed:
    command = [sys.executable, str(scans.ROOT / "tests" / "tools" / "scan_oracle.py")]
    command += [str(inputs[name]) for name in ("genotypes", "genes", "network", "phenotypes")]
    command += ["--trait", workload.traits[0], "--kernel", workload.kernel]
    command += ["--every", str(workload.every)]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
    return Timed(float(re.findall(r"in (\S+) s", done.stderr)[0]), scans.read_tsv(done.stdout))


def time_command(command: list[str], folder: Path) -> Timed:
    # A child of this process would count this process's memory as its own.
    report = folder / "time.txt"
    measured = ["/usr/bin/time", "--format=%e %M", f"--output={report}", *command]
    done = subprocess.run(measured, capture_output=True, text=True, check=True)
    seconds, kilobytes = report.read_text().split()
    return Timed(float(seconds), scans.read_tsv(done.stdout), 1024 * int(kilobytes))


def time_http(build: Path, inputs: dict[str, Path], workload: Workload, folder: Path) -> Timed:
    """From submitting the job to having its table."""
    server = Daemon(build, folder / "daemon", workers=1)
    try:
        for name, path in inputs.items():
            is_plink = name == "genotypes"
            paths = [path.with_suffix(s) for s in (".bed", ".bim", ".fam")] if is_plink else [path]
            server.upload(name, KINDS[name], *paths)
        began = time.perf_counter()
        job = server.submit("scan", {name: name for name in inputs}, **workload.parameters())
        while server.get(f"/v1/jobs/{job['id']}", wait=60).json["status"] in ("queued", "running"):
            pass
        table = server.tsv(job)
        return Timed(time.perf_counter() - began, scans.read_tsv(table))
    finally:
        server.stop()


def worst_error(ours: Timed, baseline: Timed, trait: str) -> float:
    found = {row["gene"]: float(row["lrt"]) for row in ours.rows if row["trait"] == trait}
    exact = {row["gene"]: float(row["lrt"]) for row in baseline.rows}
    return max(abs(found[gene] - lrt) / (1 + lrt) for gene, lrt in exact.items())


def measure(name: str, build: Path, inputs: dict[str, Path], folder: Path, http: bool) -> bool:
    workload = WORKLOADS[name]
    values = {**inputs, **workload.parameters(), "traits": ",".join(workload.traits), "threads": 1}
    command = scans.scan_command(build, values)
    plan = subprocess.run([*command, "--dry-run", "--format", "json"], capture_output=True)
    estimate = json.loads(plan.stdout)["summary"]["estimate"]
    baseline = time_baseline(inputs, workload)
    ours = time_command(command, folder)
    served = time_http(build, inputs, workload, folder) if http else None
    their_ms = 1e3 * baseline.seconds / len(baseline.rows)
    our_ms = 1e3 * ours.seconds / len(ours.rows) / (1 + workload.permutations)
    error = worst_error(ours, baseline, workload.traits[0])
    cells = [
        name,
        f"{their_ms:.3g}",
        f"{our_ms:.3g}",
        f"{their_ms / our_ms:.1f}",
        f"{served.seconds / ours.seconds:.2f}" if served else "-",
        f"{ours.peak_bytes / 1e6:.0f} ({inputs['genotypes'].stat().st_size / 1e6:.0f})",
        f"{error:.1e}",
        f"{estimate['seconds'] / ours.seconds:.2f}, "
        f"{estimate['memory_bytes'] / ours.peak_bytes:.2f}",
    ]
    print("|", " | ".join(cells), "|", flush=True)
    return error <= 1e-3 and (not served or served.rows == ours.rows)


def main() -> int:
    parser = scans.argument_parser(__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--seed", type=int, default=time.time_ns() % 10**6, help="default: fresh")
    parser.add_argument("--no-http", action="store_true")
    given = parser.parse_args()
    print(f"seed {given.seed}")
    print(
        "| Workload | Baseline, ms a test | locinet, ms a test | Ratio | HTTP over command line "
        "| Peak MB (genotypes) | Worst error over 1 + lrt | Estimate over actual: time, memory |"
    )
    all_agree = True
    for name in given.workloads or WORKLOADS:
        workload = WORKLOADS[name]
        if workload.shape == "yeast" and not given.yeast.is_dir():
            print(f"| {name} | skipped: there is no {given.yeast} |")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            inputs = scans.yeast_inputs(given.yeast)
            if workload.shape != "yeast":
                make_cohort(SHAPES[workload.shape], folder, given.seed, len(workload.traits))
                inputs = scans.cohort_inputs(folder)
            all_agree &= measure(name, given.build, inputs, folder, not given.no_http)
    if not all_agree:
        print("the statistics differ")
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
