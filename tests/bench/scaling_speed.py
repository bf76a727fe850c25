"""The benchmark's rows on how the time changes with workers, the way in, and the size of a scan."""

from dataclasses import replace
from pathlib import Path

from common import first_column
from make_cohort import SHAPES, Shape, write_rows
from scan_speed import memory_limit
from timing import Bench, Timed, time_job

TABLE = "Scaling"
TENFOLD_LIMIT = 12
SMALL = Shape(2000, 300, 12, 900)


def judge(bench: Bench, label: str, figure: float, least: float = 0, most: float = 1e9) -> None:
    target = f"at least {least:g}" if least else f"at most {most:g}"
    cell = bench.marked(f"{figure:.2f}", least <= figure <= most, f"{label}: should be {target}")
    bench.add_row(TABLE, {"What": label, "Measured": cell, "Required": target})


def workers(bench: Bench) -> None:
    """two workers against one"""
    inputs = bench.cohort(SHAPES["plant"])
    one, two = (bench.run("scan", **inputs, permutations=20, threads=n) for n in (1, 2))
    bench.check(one.output == two.output, "workers: the number of threads changed the result")
    judge(bench, "Speed of two workers over one", one.seconds / two.seconds, least=1.8)


def http(bench: Bench) -> None:
    """HTTP against the command line, and a tiny job's round trip"""
    inputs = bench.cohort(SHAPES["plant"])
    parameters = {"permutations": 5}
    with bench.serve(inputs) as server:
        pairs = [
            (
                bench.run("scan", **inputs, **parameters),
                time_job(server, "scan", inputs, parameters),
            )
            for _ in range(3)
        ]
    local, served = (Timed.median(runs) for runs in zip(*pairs))
    bench.check(local.output == served.output, "http: HTTP and the command line differ")
    judge(
        bench, "Time through HTTP over the command line", served.seconds / local.seconds, most=1.05
    )
    inputs = bench.cohort(SHAPES["tiny"])
    with bench.serve(inputs) as server:
        trips = (time_job(server, "scan", inputs, {"permutations": 0}) for _ in range(21))
        judge(bench, "A tiny job's round trip, ms", 1e3 * Timed.median(trips).seconds, most=50)


def ring_cohort(bench: Bench, shape: Shape) -> dict[str, Path]:
    """Every neighborhood has seven genes, so that the sets do not grow with the network."""
    inputs = bench.cohort(shape)
    genes = [gene for gene in first_column(inputs["genes"]) if gene != "gene"]
    edges = ((gene, genes[i - step]) for i, gene in enumerate(genes) for step in (1, 2, 3))
    inputs["network"] = bench.new_folder() / "ring.tsv"
    write_rows(inputs["network"], edges)
    return inputs


def tenfold(bench: Bench) -> None:
    """ten times the samples, the genes and the permutations"""

    def seconds(shape: Shape, permutations: int = 9) -> float:
        return bench.run("scan", **ring_cohort(bench, shape), permutations=permutations).seconds

    small = sorted(seconds(SMALL) for _ in range(3))[1]
    larger = {
        "samples": seconds(replace(SMALL, samples=10 * SMALL.samples)),
        "genes": seconds(replace(SMALL, genes=10 * SMALL.genes, edges=10 * SMALL.edges)),
        "permutations": seconds(SMALL, 99),
    }
    for name, large in larger.items():
        judge(bench, f"Time with ten times the {name}", large / small, most=TENFOLD_LIMIT)


def memory(bench: Bench) -> None:
    """a cohort of 200,000 samples within the memory limit"""
    inputs = bench.cohort(Shape(200_000, 100, 12, 1000))
    peak = bench.run("scan", **inputs, permutations=1, threads=2).megabytes
    label = "Peak MB with 200,000 samples and two workers"
    judge(bench, label, peak, most=round(memory_limit(inputs)))
