"""The benchmark's rows that time the scan beside its baseline, and beside SKAT."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import scan_oracle
from common import ROOT, Row, output_of, read_tsv, yeast_inputs
from make_cohort import SHAPES, write_rows
from timing import ALLOWED_MEGABYTES, Bench, Skipped, Target, Timed, time_job

ALLOWED_ERROR = 1e-3  # over 1 + lrt
SAMPLED_SETS = 100
SKAT_ENVIRONMENT = ROOT / "build-tools" / "skat"


@dataclass(frozen=True)
class Workload:
    shape: str
    target: Target  # with AVX-512 VNNI
    permutations: int = 0
    traits: tuple[str, ...] = ("trait1",)
    kernel: str = "linear"
    is_sampled: bool = False  # the baseline tests only SAMPLED_SETS
    missing: float = 0  # the share of the calls


WORKLOADS = {
    "plant": Workload("plant", Target(25, 40), 30),
    "plant-missing": Workload("plant", Target(25, 40), 30, missing=0.02),
    "yeast": Workload("yeast", Target(20, 50), 10, ("ManganeseSulfate",)),
    "dense": Workload("dense", Target(20, 65)),
    "biobank": Workload("biobank", Target(28, 50), is_sampled=True),
    "biobank-missing": Workload("biobank", Target(28, 50), is_sampled=True, missing=0.02),
    "poly": Workload("plant", Target(20, 100), kernel="poly", is_sampled=True),
    "traits": Workload("plant", Target(170, 400), 10, tuple(f"trait{t + 1}" for t in range(20))),
}


def memory_limit(inputs: dict[str, Path]) -> float:
    return ALLOWED_MEGABYTES + inputs["genotypes"].stat().st_size / 1e6


def inputs_of(bench: Bench, workload: Workload) -> dict[str, Path]:
    if workload.shape != "yeast":
        return bench.cohort(SHAPES[workload.shape], len(workload.traits), workload.missing)
    bench.require(bench.yeast)
    inputs = yeast_inputs(bench.yeast)
    inputs["network"] = bench.scaled_copy(inputs["network"])
    return inputs


def time_baseline(
    bench: Bench, inputs: dict[str, Path], workload: Workload
) -> tuple[float, list[Row]]:
    """The seconds of one test of the last trait, and the rows. Two processes share the sets."""
    command = ["env", "OPENBLAS_NUM_THREADS=1", sys.executable, scan_oracle.__file__]
    command += [str(inputs[name]) for name in ("genotypes", "genes", "network", "phenotypes")]
    command += ["--trait", workload.traits[-1], "--kernel", workload.kernel]
    command += ["--sample", str(bench.scaled(SAMPLED_SETS, 4))] if workload.is_sampled else []
    halves = bench.both(*(partial(output_of, [*command, "--part", i, "2"]) for i in "01"))
    rows = [row for half in halves for row in read_tsv(half.stdout)]
    seconds = sum(float(re.findall(r"in (\S+) s", half.stderr)[0]) for half in halves)
    return seconds / len(rows), rows


def worst_error(ours: list[Row], exact: list[Row], trait: str) -> float:
    """Not a number if any statistic is none."""
    found = {row["gene"]: float(row["lrt"]) for row in ours if row["trait"] == trait}
    errors = [(found[row["gene"]] - float(row["lrt"])) / (1 + float(row["lrt"])) for row in exact]
    return float(np.abs(errors).max())


def compare_estimate(bench: Bench, name: str, values: dict[str, object], ours: Timed) -> None:
    plan = bench.run("scan", **values, dry_run=True, format="json")
    estimate = json.loads(plan.output)["summary"]["estimate"]
    cells = {
        "Time": f"{estimate['seconds'] / ours.seconds:.2f}",
        "Memory": f"{estimate['memory_bytes'] / 1e6 / ours.megabytes:.2f}",
    }
    bench.add_row("A dry run's estimate over the actual", {"Workload": f"`{name}`", **cells})


def compare(name: str, bench: Bench) -> None:
    workload = WORKLOADS[name]
    inputs = inputs_of(bench, workload)
    baseline_seconds, exact = time_baseline(bench, inputs, workload)
    parameters = {"permutations": workload.permutations, "kernel": workload.kernel}
    values: dict[str, object] = {**inputs, **parameters, "traits": ",".join(workload.traits)}
    with bench.serve(inputs) as server:
        ours, served = bench.both(
            lambda: bench.run("scan", **values),
            lambda: time_job(server, "scan", inputs, {**parameters, "traits": workload.traits}),
        )
    error = worst_error(ours.rows, exact, workload.traits[-1])
    bench.check(error <= ALLOWED_ERROR, f"{name}: a statistic differs from the baseline's")
    target = workload.target.for_this_processor()
    n_tests = len(ours.rows) * (1 + workload.permutations)
    limit = memory_limit(inputs)
    bench.compare(name, baseline_seconds, n_tests, ours, served, target, limit, error)
    compare_estimate(bench, name, values, ours)


def find_skat() -> Path:
    """An Rscript that has it."""
    rscript = SKAT_ENVIRONMENT / "bin" / "Rscript"
    if rscript.exists():
        return rscript
    if not shutil.which("micromamba"):
        raise Skipped("SKAT is installed with micromamba, which is missing")
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(SKAT_ENVIRONMENT)]
    command += ["--override-channels", "--channel", "conda-forge", "r-skat"]
    if subprocess.run(command, stdout=sys.stderr).returncode != 0:
        raise Skipped("micromamba could not install r-skat")
    return rscript


def write_sample_of_sets(inputs: dict[str, Path], count: int, path: Path) -> None:
    """A line for each set, with the numbers of its variants."""
    bim = inputs["genotypes"].with_suffix(".bim")
    usable = np.ones(len(scan_oracle.read_rows(bim)), bool)
    owned = scan_oracle.read_owned(bim, inputs["genes"], usable)
    found = scan_oracle.neighborhoods(owned, scan_oracle.read_rows(inputs["network"]), 1, False)
    sets = [variants for _, _, variants in found]
    chosen = scan_oracle.fair_sample([len(variants) for variants in sets], count)
    write_rows(path, (sets[place] + 1 for place in chosen), separator=" ")


def skat(bench: Bench) -> None:
    """SKAT's score test on `plant`, as a peer"""
    rscript = find_skat()
    workload = WORKLOADS["plant"]
    inputs = inputs_of(bench, workload)
    sets = bench.new_folder() / "sets.txt"
    write_sample_of_sets(inputs, bench.scaled(3 * SAMPLED_SETS, 4), sets)
    files = Path(__file__).with_name("skat.R"), inputs["genotypes"], inputs["phenotypes"], sets
    done = output_of(["env", "OPENBLAS_NUM_THREADS=1", str(rscript), *map(str, files)])
    version, seconds = done.stdout.split()[-2:]
    permutations = 10
    ours = bench.run("scan", **inputs, permutations=permutations)
    our_seconds = ours.seconds / len(ours.rows) / (1 + permutations)
    bench.add_row(
        "Beside a peer",
        {
            "Peer": f"SKAT {version}, on `plant`",
            "Peer, ms a test": f"{1e3 * float(seconds):.3g}",
            "locinet, ms a test": f"{1e3 * our_seconds:.3g}",
            "Ratio": f"{float(seconds) / our_seconds:.1f}",
        },
    )


def tiles(bench: Bench) -> None:
    """the Gram tiles beside the processor's peak"""
    output_of(["ninja", "-C", str(bench.build), "tests/bench/tile-peak"])
    rows = read_tsv(output_of([str(bench.build / "tests" / "bench" / "tile-peak")]).stdout)
    if not rows:
        raise Skipped("this processor uses BLAS, and no tiles")
    for row in rows:
        bench.add_row("Gram tiles", row)
