"""What the benchmark's rows share: their inputs, timing a job, and the tables and verdicts."""

import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from common import Row, cohort_inputs, job_command, output_of, read_tsv
from daemon import Daemon
from make_cohort import Shape, make_cohort

ALLOWED_MEGABYTES = 512  # beside the packed genotypes
# Of the inputs that are not named for their kind.
KINDS = {"phenotypes": "table", "covariates": "table", "panel": "genotypes"}

Inputs = Mapping[str, Path | list[Path]]


def files_of(given: Path | list[Path]) -> list[Path]:
    return given if isinstance(given, list) else [given]


def with_plink_set(path: Path) -> list[Path]:
    plink = [path.with_suffix(suffix) for suffix in (".bed", ".bim", ".fam")]
    return plink if path in plink else [path]


def has_vnni() -> bool:
    return "avx512_vnni" in Path("/proc/cpuinfo").read_text().split()


class Skipped(Exception):
    """Says what a row lacks."""


@dataclass(frozen=True)
class Target:
    """Times the speed of the baseline."""

    required: float
    goal: float

    def for_this_processor(self) -> "Target":
        """From one that is set for AVX-512 VNNI."""
        return self if has_vnni() else Target(self.required / 2, self.goal / 2)


@dataclass(frozen=True)
class Timed:
    seconds: float
    output: str
    megabytes: float = math.nan  # at the peak

    @property
    def rows(self) -> list[Row]:
        return read_tsv(self.output)

    @staticmethod
    def median(runs: Iterable["Timed"]) -> "Timed":
        ordered = sorted(runs, key=lambda run: run.seconds)
        return ordered[len(ordered) // 2]


def time_job(
    server: Daemon, job_type: str, inputs: Iterable[str], parameters: Mapping[str, object]
) -> Timed:
    """From submitting a job, on the datasets of Bench.serve(), to having its table."""
    request = {"type": job_type, "inputs": {n: n for n in inputs}, "parameters": parameters}
    began = time.perf_counter()
    job = server.post("/v1/jobs", request, wait=60).expect(201)
    while job["status"] in ("queued", "running"):
        job = server.get(f"/v1/jobs/{job['id']}", wait=60).expect(200)
    table = server.tsv(job)
    return Timed(time.perf_counter() - began, table)


@dataclass
class Bench:
    build: Path
    yeast: Path
    human: Path
    gwas: Path
    studies: Path | None  # keeps the made-up whole studies for later runs
    folder: Path
    seed: int
    scale: float
    in_turn: bool

    tables: dict[str, list[Row]] = field(default_factory=dict)
    missed: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    cohorts: dict[tuple[Shape, int, float], Path] = field(default_factory=dict)
    n_folders: Iterator[int] = field(default_factory=lambda: iter(range(sys.maxsize)))

    # Inputs.

    def new_folder(self) -> Path:
        folder = self.folder / str(next(self.n_folders))
        folder.mkdir()
        return folder

    def require(self, data: Path) -> None:
        if not data.is_dir():
            raise Skipped(f"there is no {data}")

    def scaled(self, count: int, least: int = 1) -> int:
        return max(least, round(count * self.scale))

    def scaled_copy(self, path: Path) -> Path:
        """Of a file's first lines."""
        lines = path.read_text().splitlines(keepends=True)
        copy = self.new_folder() / path.name
        copy.write_text("".join(lines[: self.scaled(len(lines))]))
        return copy

    def cohort(self, shape: Shape, traits: int = 1, missing: float = 0) -> dict[str, Path]:
        if (shape, traits, missing) not in self.cohorts:
            genes = self.scaled(shape.genes, 50)
            edges = min(shape.edges * genes // shape.genes, genes**2 // 8)
            samples = max(100, round(shape.samples * math.sqrt(self.scale)))
            folder = self.cohorts[shape, traits, missing] = self.new_folder()
            made = replace(shape, samples=samples, genes=genes, edges=edges)
            make_cohort(made, folder, self.seed, traits, missing)
        return cohort_inputs(self.cohorts[shape, traits, missing])

    # Timing.

    def time(self, command: list[str]) -> Timed:
        # A child of this process would count this process's memory as its own.
        report = self.new_folder() / "kilobytes"
        began = time.perf_counter()
        done = output_of(["/usr/bin/time", "--format=%M", f"--output={report}", *command])
        seconds = time.perf_counter() - began
        return Timed(seconds, done.stdout, int(report.read_text()) * 1024 / 1e6)

    def run(self, job_type: str, **values: object) -> Timed:
        """The whole process, on one thread unless `values` says otherwise."""
        return self.time(job_command(self.build, job_type, {"threads": 1, **values}))

    def both(self, first: Callable[[], Any], second: Callable[[], Any]) -> list[Any]:
        """Runs two things that use a core each."""
        with ThreadPoolExecutor(1 if self.in_turn else 2) as threads:
            return list(threads.map(lambda work: work(), (first, second)))

    @contextmanager
    def serve(self, inputs: Inputs, workers: int = 1) -> Iterator[Daemon]:
        """A new daemon that has a dataset of the same name for each input."""
        server = Daemon(self.build, self.new_folder(), workers)
        try:
            for name, given in inputs.items():
                files = [file for path in files_of(given) for file in with_plink_set(path)]
                server.upload(name, KINDS.get(name, name), *files)
            yield server
        finally:
            server.stop()

    # Reporting.

    def add_row(self, table: str, cells: Row) -> None:
        self.tables.setdefault(table, []).append(cells)
        print("  " + "; ".join(f"{k}: {v}" for k, v in cells.items() if v), file=sys.stderr)

    def check(self, is_right: bool, fault: str) -> None:
        if not is_right:
            self.wrong.append(fault)

    def marked(self, figure: str, is_met: bool, target: str) -> str:
        if not is_met:
            self.missed.append(f"{target}, and is {figure}")
        return figure if is_met else f"{figure} **missed**"

    def peak(self, name: str, ours: Timed, limit: float) -> str:
        target = f"{name}: peak memory should be at most {limit:.0f} MB"
        return self.marked(f"{ours.megabytes:.0f}", ours.megabytes <= limit, target)

    def compare(
        self,
        name: str,
        baseline_seconds: float,
        n_tests: int,
        ours: Timed,
        served: Timed,
        target: Target,
        megabytes_limit: float,
        error: float,
    ) -> None:
        """Adds a row to the main table. The baseline's seconds are for one test."""
        self.check(served.output == ours.output, f"{name}: HTTP and the command line differ")
        ratio = baseline_seconds * n_tests / ours.seconds
        required = f"{name}: the ratio should be at least {target.required:g}"
        self.add_row(
            "Beside the baselines",
            {
                "Workload": f"`{name}`",
                "Baseline, ms a test": f"{1e3 * baseline_seconds:.4g}",
                "locinet, ms a test": f"{1e3 * ours.seconds / n_tests:.3g}",
                "Ratio": self.marked(f"{ratio:.1f}", ratio >= target.required, required),
                "Through HTTP": f"{baseline_seconds * n_tests / served.seconds:.1f}",
                "Required": f"{target.required:g}",
                "Goal": f"{target.goal:g}" + (" (reached)" if ratio >= target.goal else ""),
                "Peak MB": self.peak(name, ours, megabytes_limit),
                "Limit, MB": f"{megabytes_limit:.0f}",
                "Worst error": f"{error:.0e}",
            },
        )
