"""Measures one test of a set at 400,000 samples, and works out the cost of a whole study.

A test's time is the CPU time that permutations add to a scan on one thread, over their tests.
"""

import resource
import tempfile
from pathlib import Path

import common
from make_cohort import Shape, make_cohort

SLICE = Shape(samples=400_000, genes=120, variants_per_gene=12, edges=1200)
MEASURED_PERMUTATIONS = 2
GENES, PERMUTATIONS = 18_000, 300


def cpu_seconds(build: Path, folder: Path, permutations: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    common.scan(build, {**common.cohort_inputs(folder), "permutations": permutations, "threads": 1})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    build = common.argument_parser(__doc__).parse_args().build
    with tempfile.TemporaryDirectory() as folder:
        sizes = make_cohort(SLICE, Path(folder))
        without, measured = (
            cpu_seconds(build, Path(folder), n) for n in (0, MEASURED_PERMUTATIONS)
        )
    seconds = (measured - without) / (MEASURED_PERMUTATIONS * SLICE.genes)
    hours = GENES * (1 + PERMUTATIONS) * seconds / 3600
    print(f"t = {seconds:.3f} s, at {sizes.mean():.0f} variants a set")
    print(f"{hours:.0f} CPU hours for {GENES} genes and {PERMUTATIONS} permutations")


if __name__ == "__main__":
    main()
