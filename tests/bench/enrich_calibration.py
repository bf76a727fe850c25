"""Checks that the p-values of `enrich` are calibrated where no neighborhood is special.

    python3 tests/bench/enrich_calibration.py [--runs 500] [CASE...]

shuffled  Ten published studies, with the genes of the human network renamed at random.
rewired   The same, with the edges paired anew, so that each gene keeps its degree.
null      The real network, with summary statistics that have the panel's LD and no effect.

A run is one study with one network. Each share is printed with its standard error over the runs,
and is marked with `!` if it is outside its bounds; the script then fails.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import common
import numpy as np
from genes_oracle import read_panel
from make_sumstats import draw_z_scores, write_sumstats
from scan_oracle import Numbers

CASES = ("shuffled", "rewired", "null")
BOUNDS = {
    "p <= 0.05": (0.04, 0.055),
    "largest 2%": (0, 0.07),
    "p <= 0.001": (0, 1),
    "any significant": (0, 0.08),
}
NULL_STUDIES_PER_JOB = 25


def shares(sizes: Numbers, p: Numbers, q: Numbers) -> list[float]:
    """One run's value for each of BOUNDS."""
    largest = p[sizes >= np.quantile(sizes, 0.98)]
    return [(p <= 0.05).mean(), (largest <= 0.05).mean(), (p <= 0.001).mean(), q.min() <= 0.05]


def run_job(build: Path, values: Mapping[str, object]) -> Iterator[list[float]]:
    """The shares of each of the job's traits, judged as if it had been run alone."""
    command = common.job_command(build, "enrich", values)
    header, *lines = common.output_of(command).stdout.splitlines()
    size, p, q = (header.split("\t").index(name) for name in ("n_genes", "p", "q"))
    traits = defaultdict(list)
    for row in (line.split("\t", q + 1) for line in lines):
        traits[row[0]].append((float(row[size]), float(row[p]), float(row[q])))
    return (shares(*np.array(rows).T) for rows in traits.values())


def random_networks(
    build: Path, gwas: Path, network: Path, folder: Path, keeps_degrees: bool
) -> Iterator[list[float]]:
    rng = np.random.default_rng(1)
    genes, ends = np.unique([row[:2] for row in common.lines_of(network)], return_inverse=True)
    inputs = {
        "gene_scores": sorted(gwas.glob("gene-results/*.genes.out.gz")),
        "genes": gwas / "NCBI37.3.gene.loc",
        "network": folder / "network.tsv",
    }
    while True:
        names = genes[rng.permutation(ends)] if keeps_degrees else rng.permutation(genes)[ends]
        edges = names.reshape(-1, 2).tolist()
        (folder / "network.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in edges))
        yield from run_job(build, inputs)


def null_studies(build: Path, gwas: Path, network: Path, folder: Path) -> Iterator[list[float]]:
    rng = np.random.default_rng(1)
    beds = sorted(gwas.glob("panel/*.bed"))
    panel = read_panel(beds)
    variants = np.flatnonzero(panel.varies())
    files = [folder / f"null{i}.tsv" for i in range(NULL_STUDIES_PER_JOB)]
    inputs = {"panel": beds, "genes": gwas / "NCBI37.3.gene.loc", "network": network}
    while True:
        scores = draw_z_scores(rng, panel, variants, np.zeros((len(variants), len(files))))
        for file, column in zip(files, scores.T):
            write_sumstats(file, panel, variants, column)
        yield from run_job(build, {"sumstats": files, **inputs})


def main() -> int:
    parser = common.argument_parser(__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--runs", type=int, default=500)
    given = parser.parse_args()
    if not set(given.cases) <= set(CASES):
        parser.error(f"the cases are {', '.join(CASES)}")
    common.require_data(given.gwas, "--gwas")
    common.require_data(given.human, "--human")
    n_outside = 0
    print(f"{'case':10}", *(f"{heading:>17}" for heading in BOUNDS))
    for case in given.cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            places = given.build, given.gwas, given.human / "network.tsv", Path(folder)
            runs = (
                null_studies(*places)
                if case == "null"
                else random_networks(*places, keeps_degrees=case == "rewired")
            )
            values = np.array([next(runs) for _ in range(given.runs)])
        cells = []
        for column, (low, high) in zip(values.T, BOUNDS.values()):
            is_inside = low <= column.mean() <= high
            n_outside += not is_inside
            error = column.std(ddof=1) / len(column) ** 0.5
            cells.append(f"{column.mean():.4f} ± {error:.4f}{' ' if is_inside else '!'}")
        print(f"{case:10} ", *(f"{cell:>17}" for cell in cells), flush=True)
    return n_outside > 0


if __name__ == "__main__":
    sys.exit(main())
