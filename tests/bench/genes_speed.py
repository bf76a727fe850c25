"""The benchmark's rows that time `genes` and `enrich` beside their baselines."""

import math
import re
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import enrich_oracle
import genes_oracle
from common import Row, lines_of, output_of
from make_cohort import SHAPES, write_rows
from make_sumstats import make_sumstats
from make_whole_study import make_whole_study
from scan_oracle import read_rows
from timing import ALLOWED_MEGABYTES, Bench, Inputs, Target, Timed, files_of, time_job

RUNS = 3  # of which the median counts
WINDOW = 10_000
WHOLE_STUDY_WINDOW = "35000,10000"
WHOLE_STUDY_MEGABYTES, WHOLE_STUDY_GOAL_SECONDS = 1000, 20
MAX_TENFOLD_RATIO = 12
ALLOWED_SET_ERROR, ALLOWED_SMALL_SET_ERROR, SMALL_SET_LOCI = 0.02, 0.2, 3  # in log10 p


# The baselines, and the errors against them as shares of what is allowed.


def time_oracle(script: str, *arguments: object) -> Timed:
    """By its own clock, which leaves out starting Python and importing SciPy."""
    command = ["env", "OPENBLAS_NUM_THREADS=1", sys.executable, script, *map(str, arguments)]
    done = output_of(command)
    return Timed(float(re.findall(r"in (\S+) s", done.stderr)[0]), done.stdout)


def time_genes_oracle(inputs: Inputs, genes: Path, window: int) -> Timed:
    files = genes, inputs["sumstats"], *files_of(inputs["panel"])
    return time_oracle(genes_oracle.__file__, *files, "--window", window)


def worst_gene_error(ours: list[Row], exact: list[Row]) -> float:
    found = {row["gene"]: float(row["neg_log10_p"]) for row in ours}
    expected = {row["gene"]: float(row["neg_log10_p"]) for row in exact}
    if found.keys() != expected.keys():
        return math.inf
    return max(abs(found[gene] - e) / genes_oracle.allowed_error(e) for gene, e in expected.items())


def worst_set_error(ours: list[Row], exact: list[Row]) -> float:
    found = {row["name"]: float(row["p"]) for row in ours}
    if found.keys() != {row["set"] for row in exact}:
        return math.inf
    return max(
        abs(math.log10(found[row["set"]] / float(row["p"])))
        / (ALLOWED_SET_ERROR if int(row["n_loci"]) > SMALL_SET_LOCI else ALLOWED_SMALL_SET_ERROR)
        for row in exact
    )


def time_both_ways(
    bench: Bench, job_type: str, inputs: Inputs, parameters: Mapping[str, object]
) -> tuple[Timed, Timed]:
    """On the command line and through HTTP. Each job gets a new daemon, so nothing is cached."""
    ours, served = [], []
    for _ in range(RUNS):
        ours.append(bench.run(job_type, **inputs, **parameters))
        with bench.serve(inputs) as server:
            served.append(time_job(server, job_type, inputs, parameters))
    return Timed.median(ours), Timed.median(served)


def compare(
    bench: Bench,
    name: str,
    baseline_seconds: float,
    runs: tuple[Timed, Timed],
    target: Target,
    error: float,
    megabytes: float = ALLOWED_MEGABYTES,
) -> None:
    ours, served = runs
    bench.check(served.output == ours.output, f"{name}: HTTP and the command line differ")
    bench.check(error <= 1, f"{name}: a p-value differs from the baseline's")
    ratios = [baseline_seconds / run.seconds for run in runs]
    required = f"{name}: the ratio should be at least {target.required:g}"
    shown = [bench.marked(f"{r:.1f}", r >= target.required, required) for r in ratios]
    bench.add_row(
        "Gene scores beside the baselines",
        {
            "Workload": f"`{name}`",
            "Baseline, seconds": f"{baseline_seconds:.3g}",
            "locinet, seconds": f"{ours.seconds:.3g}",
            "Ratio": shown[0],
            "Through HTTP": shown[1],
            "Required": f"{target.required:g}",
            "Goal": f"{target.goal:g}" + (" (reached)" if min(ratios) >= target.goal else ""),
            "Peak MB": bench.peak(name, ours, megabytes),
            "Worst error over the allowed": f"{error:.2f}",
        },
    )


# Inputs, and their clean forms for the baselines.


def real_panel_inputs(bench: Bench) -> dict[str, Path | list[Path]]:
    bench.require(bench.gwas)
    beds = sorted((bench.gwas / "panel").glob("*.bed"))
    beds = beds[-bench.scaled(len(beds)) :]
    sumstats = bench.new_folder() / "study.tsv"
    make_sumstats(genes_oracle.read_panel(beds), sumstats, bench.seed)
    return {"sumstats": sumstats, "panel": beds, "genes": bench.gwas / "NCBI37.3.gene.loc"}


def write_clean_genes(bench: Bench) -> Path:
    path = bench.new_folder() / "genes.tsv"
    rows = read_rows(bench.gwas / "NCBI37.3.gene.loc")
    write_rows(path, [("gene", "chrom", "start", "end", "strand", "symbol"), *rows])
    return path


def write_clean_scores(bench: Bench, rows: list[list[str]]) -> Path:
    """Names the genes as the network does: by the symbol, which must be one gene's alone."""
    genes = read_rows(bench.gwas / "NCBI37.3.gene.loc")
    owners = Counter(gene[5] for gene in genes)
    symbols = {gene[0]: gene[5] for gene in genes if owners[gene[5]] == 1}
    path = bench.new_folder() / "scores.tsv"
    header = "gene", "chrom", "start", "end", "n_variants", "effective_size", "p"
    write_rows(path, [header, *([symbols[row[0]], *row[1:]] for row in rows if row[0] in symbols)])
    return path


def time_enrich_oracle(bench: Bench, scores: list[list[str]], network: Path) -> Timed:
    return time_oracle(
        enrich_oracle.__file__, write_clean_scores(bench, scores), "--network", network
    )


# The rows.


def genes(bench: Bench) -> None:
    """`genes` on a real panel of 313,265 variants"""
    inputs = real_panel_inputs(bench)
    baseline = time_genes_oracle(inputs, write_clean_genes(bench), WINDOW)
    runs = time_both_ways(bench, "genes", inputs, {"window": str(WINDOW)})
    error = worst_gene_error(runs[0].rows, baseline.rows)
    compare(bench, "genes", baseline.seconds, runs, Target(10, 25), error)


def compare_on_dense_panel(bench: Bench, name: str, missing: float) -> None:
    cohort = bench.cohort(SHAPES["panel"], missing=missing)
    sumstats = bench.new_folder() / "study.tsv"
    make_sumstats(genes_oracle.read_panel([cohort["genotypes"]]), sumstats, bench.seed)
    inputs = {"sumstats": sumstats, "panel": cohort["genotypes"], "genes": cohort["genes"]}
    baseline = time_genes_oracle(inputs, cohort["genes"], 0)
    runs = time_both_ways(bench, "genes", inputs, {"window": "0"})
    error = worst_gene_error(runs[0].rows, baseline.rows)
    compare(bench, name, baseline.seconds, runs, Target(10, 30).for_this_processor(), error)


def genes_dense(bench: Bench) -> None:
    """`genes` on a made-up panel, with about 450 variants a gene"""
    compare_on_dense_panel(bench, "genes-dense", 0)


def genes_missing(bench: Bench) -> None:
    """the same with 2% of the calls missing"""
    compare_on_dense_panel(bench, "genes-missing", 0.02)


def enrich(bench: Bench) -> None:
    """`enrich` from MAGMA's results for coronary disease"""
    bench.require(bench.gwas)
    bench.require(bench.human)
    scores = bench.gwas / "gene-results" / "coronary_disease.genes.out.gz"
    network = bench.scaled_copy(bench.human / "network.tsv")
    inputs = {"gene_scores": scores, "genes": bench.gwas / "NCBI37.3.gene.loc", "network": network}
    magma = [line.split() for line, in lines_of(scores)[1:]]
    baseline = time_enrich_oracle(bench, [[*row[:6], row[-1]] for row in magma], network)
    runs = time_both_ways(bench, "enrich", inputs, {})
    error = worst_set_error(runs[0].rows, baseline.rows)
    compare(bench, "enrich", baseline.seconds, runs, Target(50, 100), error)


def enrich_sumstats(bench: Bench) -> None:
    """`enrich` from summary statistics, on the real panel"""
    bench.require(bench.human)
    network = bench.human / "network.tsv"
    inputs = real_panel_inputs(bench)
    first = time_genes_oracle(inputs, write_clean_genes(bench), WINDOW)
    # Ranks would turn a small difference between two genes into a large one, so the baseline's
    # second step starts from our gene scores, once those are checked.
    scores = bench.run("genes", **inputs, window=WINDOW).rows
    columns = "gene", "chrom", "start", "end", "n_variants", "effective_size", "p"
    second = time_enrich_oracle(bench, [[row[c] for c in columns] for row in scores], network)
    runs = time_both_ways(bench, "enrich", {**inputs, "network": network}, {"window": str(WINDOW)})
    error = max(worst_gene_error(scores, first.rows), worst_set_error(runs[0].rows, second.rows))
    compare(bench, "enrich-sumstats", first.seconds + second.seconds, runs, Target(12, 30), error)


def time_whole_study(bench: Bench, name: str, scale: float) -> Timed:
    folder = bench.studies / f"{scale:g}" if bench.studies else bench.new_folder()
    if not (folder / "planted.txt").exists():
        make_whole_study(folder, bench.seed, scale)
    inputs = {"sumstats": folder / "study.fastGWA.gz", "panel": sorted(folder.glob("*.bed"))}
    inputs |= {"genes": folder / "genes.tsv", "network": folder / "network.tsv"}
    for path in folder.iterdir():
        path.read_bytes()  # into the page cache
    ours = bench.run("enrich", **inputs, window=WHOLE_STUDY_WINDOW)
    planted = (folder / "planted.txt").read_text().strip()
    found = [row["set"] for row in ours.rows if row["significant"] == "true"]
    bench.check(planted in found, f"{name}: the planted neighborhood is not significant")
    return ours


def whole_study(bench: Bench) -> None:
    """a made-up study of 8 million gzipped rows, to ranked neighborhoods"""
    tenth = time_whole_study(bench, "a tenth of whole-study", max(0.1 * bench.scale, 0.01))
    whole = time_whole_study(bench, "whole-study", max(bench.scale, 0.01))
    ratio = whole.seconds / tenth.seconds
    tenfold = (
        f"whole-study: ten times the input should take at most {MAX_TENFOLD_RATIO} times as long"
    )
    is_reached = whole.seconds <= WHOLE_STUDY_GOAL_SECONDS
    bench.add_row(
        "A whole study",
        {
            "Seconds": f"{whole.seconds:.3g}",
            "Goal": f"{WHOLE_STUDY_GOAL_SECONDS}" + (" (reached)" if is_reached else ""),
            "Peak MB": bench.peak("whole-study", whole, WHOLE_STUDY_MEGABYTES),
            "Limit, MB": f"{WHOLE_STUDY_MEGABYTES}",
            "Seconds at a tenth of the size": f"{tenth.seconds:.3g}",
            "Peak MB at a tenth": f"{tenth.megabytes:.0f}",
            "Ratio of the times": bench.marked(f"{ratio:.1f}", ratio <= MAX_TENFOLD_RATIO, tenfold),
        },
    )


ROWS = {
    "genes": genes,
    "genes-dense": genes_dense,
    "genes-missing": genes_missing,
    "enrich": enrich,
    "enrich-sumstats": enrich_sumstats,
    "whole-study": whole_study,
}
