"""The benchmark's rows that time `genes` and `enrich` from genotypes, with a kinship term."""

import json
import shutil
from pathlib import Path

import genes_oracle
from common import gene_inputs, lines_of, yeast_inputs
from genes_speed import RUNS, compare, time_both_ways, time_oracle, worst_gene_error
from make_cohort import write_rows
from make_families import make_families
from make_mice import EXAMPLES, make_mice
from scan_oracle import read_rows
from timing import ALLOWED_MEGABYTES, Bench, Skipped, Target, Timed

TARGET = Target(10, 25)
YEAST_TRAITS_SECONDS = 300
BIOBANK_SAMPLES, BIOBANK_VARIANTS = 100_000, 100_000
BIOBANK_MEGABYTES = 1000  # beside the variants for kinship, which at this size are all


def allowed_megabytes(bed: Path) -> float:
    n_samples = len(read_rows(bed.with_suffix(".fam")))
    return ALLOWED_MEGABYTES + (bed.stat().st_size + 16 * n_samples**2) / 1e6


def scaled_yeast(bench: Bench) -> dict[str, Path]:
    bench.require(bench.yeast)
    inputs = yeast_inputs(bench.yeast)
    return inputs | {"phenotypes": bench.scaled_copy(inputs["phenotypes"])}


def time_trait_oracle(inputs: dict[str, Path], trait: str) -> Timed:
    files = inputs["genes"], inputs["phenotypes"], inputs["genotypes"]
    return time_oracle(genes_oracle.__file__, *files, "--trait", trait)


def compare_trait(
    bench: Bench, name: str, inputs: dict[str, Path], trait: str, exact: Timed, seconds: float
) -> None:
    """`seconds` are the baseline's."""
    runs = time_both_ways(bench, "genes", inputs, {"traits": [trait], "window": "0"})
    error = worst_gene_error(runs[0].rows, exact.rows)
    megabytes = allowed_megabytes(inputs["genotypes"])
    compare(bench, name, seconds, runs, TARGET.for_this_processor(), error, megabytes)


def genes_yeast(bench: Bench) -> None:
    """`genes` with kinship, for manganese in the yeast cross"""
    inputs = scaled_yeast(bench)
    del inputs["network"]
    exact = time_trait_oracle(inputs, "ManganeseSulfate")
    compare_trait(bench, "genes-yeast", inputs, "ManganeseSulfate", exact, exact.seconds)


def time_gemma(bench: Bench, inputs: dict[str, Path]) -> Timed:
    """Its two steps for the first trait: the standardized kinship, and the variants' tests."""
    folder = bench.new_folder()
    write_rows(folder / "trait.txt", (row[2:3] for row in lines_of(inputs["phenotypes"])[1:]))
    start = ["env", "OPENBLAS_NUM_THREADS=1", "gemma", "-outdir", str(folder)]
    start += ["-bfile", str(inputs["genotypes"].with_suffix("")), "-p", str(folder / "trait.txt")]
    steps = ["-gk", "2"], ["-lmm", "-k", str(folder / "result.sXX.txt")]
    return Timed(sum(bench.time(start + step).seconds for step in steps), "")


def genes_mice(bench: Bench) -> None:
    """`genes` with kinship beside GEMMA, for CD8 in 1,410 mice"""
    if not shutil.which("gemma") or not EXAMPLES.is_dir():
        raise Skipped("it needs the packages gemma and gemma-doc")
    folder = bench.new_folder()
    make_mice(folder, only_with="CD8")
    inputs = gene_inputs(folder)
    gemma = Timed.median(time_gemma(bench, inputs) for _ in range(bench.scaled(RUNS)))
    exact = time_trait_oracle(inputs, "CD8")
    compare_trait(bench, "genes-mice", inputs, "CD8", exact, gemma.seconds)


def add_long_job(
    bench: Bench, name: str, job_type: str, inputs: dict[str, Path], megabytes: float
) -> Timed:
    plan = bench.run(job_type, **inputs, dry_run=True, format="json")
    estimate = json.loads(plan.output)["summary"]["estimate"]
    ours = bench.run(job_type, **inputs)
    bench.add_row(
        "Long jobs from genotypes",
        {
            "Workload": f"`{name}`",
            "Seconds": f"{ours.seconds:.0f}",
            "Estimated seconds": f"{estimate['seconds']:.0f}",
            "Peak MB": bench.peak(name, ours, megabytes),
            "Estimated MB": f"{estimate['memory_bytes'] / 1e6:.0f}",
            "Limit, MB": f"{megabytes:.0f}",
        },
    )
    return ours


def yeast_traits(bench: Bench) -> None:
    """`enrich` for all 20 traits of the yeast cross, each on its own samples"""
    inputs = scaled_yeast(bench)
    megabytes = allowed_megabytes(inputs["genotypes"])
    ours = add_long_job(bench, "yeast-traits", "enrich", inputs, megabytes)
    traits = set(lines_of(inputs["phenotypes"])[0][2:])
    bench.check({row["trait"] for row in ours.rows} == traits, "yeast-traits: a trait is missing")
    target = f"yeast-traits: the seconds should be at most {YEAST_TRAITS_SECONDS}"
    bench.marked(f"{ours.seconds:.0f}", ours.seconds <= YEAST_TRAITS_SECONDS, target)


def genes_biobank(bench: Bench) -> None:
    """`genes` on 100,000 samples in large families, with 100,000 variants"""
    folder = bench.new_folder()
    sizes = bench.scaled(BIOBANK_SAMPLES, 500), bench.scaled(BIOBANK_VARIANTS, 2000)
    make_families(folder, *sizes, bench.seed)
    inputs = gene_inputs(folder)
    megabytes = BIOBANK_MEGABYTES + inputs["genotypes"].stat().st_size / 1e6
    ours = add_long_job(bench, "genes-biobank", "genes", inputs, megabytes)
    inputs["genotypes"].unlink()
    null = [float(row["p"]) <= 0.05 for row in ours.rows if int(row["chrom"]) % 2 == 0]
    bench.check(sum(null) <= 0.1 * len(null), "genes-biobank: too many null genes have a small p")


ROWS = {"genes-yeast": genes_yeast, "genes-mice": genes_mice}
NAMED_ROWS = {"yeast-traits": yeast_traits, "genes-biobank": genes_biobank}
