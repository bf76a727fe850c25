"""Measures one test at 400,000 samples, and works out the cost of a whole study.

A set's time is the CPU time that permutations add to a scan on one thread, over their tests. A
gene's is that of `genes` without a kinship term, which at this size changes only the null model.
"""

import resource
import tempfile
from collections.abc import Mapping
from pathlib import Path

import common
from common import Row
from make_cohort import Shape, make_cohort

SLICE = Shape(samples=400_000, genes=120, variants_per_gene=12, edges=1200)
IMPUTED_SLICE = Shape(samples=400_000, genes=8, variants_per_gene=435, edges=20)
MEASURED_PERMUTATIONS = 2
GENES, PERMUTATIONS = 18_000, 300


def cpu_seconds(
    build: Path, job_type: str, values: Mapping[str, object]
) -> tuple[float, list[Row]]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = common.output_of(common.job_command(build, job_type, {**values, "threads": 1}))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, common.read_tsv(done.stdout)


def print_cost(what: str, seconds: float, rows: list[Row], n_tests: int) -> None:
    size = sum(int(row["n_variants"]) for row in rows) / len(rows)
    hours = n_tests * seconds / 3600
    print(f"{what} of {size:.0f} variants: {seconds:.3f} s, or {hours:.2f} hours for {n_tests}")


def time_sets(build: Path, folder: Path) -> None:
    (without, rows), (measured, _) = (
        cpu_seconds(build, "scan", {**common.cohort_inputs(folder), "permutations": n})
        for n in (0, MEASURED_PERMUTATIONS)
    )
    seconds = (measured - without) / (MEASURED_PERMUTATIONS * len(rows))
    print_cost("A scan's set", seconds, rows, GENES * (1 + PERMUTATIONS))


def time_genes(build: Path, folder: Path) -> None:
    values: dict[str, object] = {"kinship": "none", "pcs": 0, "window": 0}
    values.update(common.gene_inputs(folder), covariates=folder / "covariates.tsv")
    planning, _ = cpu_seconds(build, "genes", {**values, "dry_run": True})
    whole, rows = cpu_seconds(build, "genes", values)
    print_cost("A gene", (whole - planning) / len(rows), rows, GENES)


def main() -> None:
    build = common.argument_parser(__doc__).parse_args().build
    for shape, steps in (SLICE, [time_sets, time_genes]), (IMPUTED_SLICE, [time_genes]):
        with tempfile.TemporaryDirectory() as folder:
            make_cohort(shape, Path(folder))
            for step in steps:
                step(build, Path(folder))


if __name__ == "__main__":
    main()
