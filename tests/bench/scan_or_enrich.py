"""Compares `scan` with `enrich` from genotypes, and prints that table of docs/simulation.md.

A neighborhood is planted in the traits of a made-up cohort, alone or beside a few large loci.
Both jobs run with their default settings, but for the scan's number of permutations.
"""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import common
from make_cohort import SHAPES, Numbers, gene_id, standardized, write_sample_table
from simulate_scan import Cohort, load_cohort, mean_and_error

FDR = 0.05
PLANTED_SIZES = range(6, 31)  # genes
BACKGROUND, LARGE_LOCUS = 0.1, 0.05  # shares of the variance


@dataclass(frozen=True)
class Setting:
    planted: float  # the neighborhood's share of the variance
    large_loci: int = 0
    causal_members: float = 1.0


SETTINGS = {
    "5%": Setting(0.05),
    "10%": Setting(0.1),
    "10%, in half of its genes": Setting(0.1, causal_members=0.5),
    "10%, beside five large loci": Setting(0.1, large_loci=5),
}


def simulate_trait(
    rng: np.random.Generator, cohort: Cohort, setting: Setting
) -> tuple[int, Numbers]:
    """The planted neighborhood's center, and each sample's value."""

    def effect(genes: Sequence[int], share: float) -> Numbers:
        variants = [rng.choice(np.flatnonzero(cohort.gene_of == gene)) for gene in genes]
        return share**0.5 * standardized(rng.normal(size=len(genes)) @ cohort.values[variants])

    genes = np.unique(cohort.gene_of).tolist()
    center = rng.choice([g for g in genes if len(cohort.neighbors[g]) + 1 in PLANTED_SIZES])
    members = rng.permutation(np.intersect1d([center, *cohort.neighbors[center]], genes)).tolist()
    values = effect(genes, BACKGROUND)
    noise = rng.normal(size=len(values))
    values += effect(members[: round(setting.causal_members * len(members))], setting.planted)
    for gene in rng.permutation(np.setdiff1d(genes, members))[: setting.large_loci]:
        values += effect([gene], LARGE_LOCUS)
    rest = 1 - BACKGROUND - setting.planted - setting.large_loci * LARGE_LOCUS
    return int(center), values + rest**0.5 * noise


def outcome(rows: list[common.Row], center: int, cohort: Cohort) -> tuple[bool, bool, bool]:
    """Whether the planted neighborhood is significant, is among the first ten, and whether one that
    shares no gene with it is significant. A trait's q does not depend on the job's other traits."""
    planted = cohort.neighbors[center] | {center}
    centers = [row.get("set") or row["gene"] for row in rows]
    hits = [int(gene[1:]) for gene, row in zip(centers, rows) if float(row["q"]) <= FDR]
    is_misled = any(planted.isdisjoint(cohort.neighbors[hit] | {hit}) for hit in hits)
    return center in hits, gene_id(center) in centers[:10], is_misled


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--shape", choices=SHAPES, default="plant")
    parser.add_argument("--replicates", type=int, default=30)
    parser.add_argument("--permutations", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cohort = load_cohort(SHAPES[given.shape], Path(folder), given.seed)
        traits = [
            simulate_trait(np.random.default_rng([given.seed, 3, replicate]), cohort, setting)
            for setting in SETTINGS.values()
            for replicate in range(given.replicates)
        ]
        inputs = common.cohort_inputs(cohort.folder)
        inputs["covariates"] = cohort.folder / "covariates.tsv"
        names = [f"t{t}" for t in range(len(traits))]
        write_sample_table(inputs["phenotypes"], names, np.array([y for _, y in traits]).T)
        outcomes = {}
        jobs = {"scan": {**inputs, "permutations": given.permutations}, "enrich": {**inputs}}
        for job, values in jobs.items():
            done = common.output_of(common.job_command(given.build, job, values))
            rows = defaultdict(list)
            for row in common.read_tsv(done.stdout):
                rows[row["trait"]].append(row)
            each = [outcome(rows[name], center, cohort) for name, (center, _) in zip(names, traits)]
            outcomes[job] = np.reshape(each, (len(SETTINGS), given.replicates, -1))

    print("| Planted | Job | It is significant | It is in the top ten | A stray hit |")
    print("|---|---|---|---|---|")
    for index, name in enumerate(SETTINGS):
        for job, found in outcomes.items():
            print("|", " | ".join([name, f"`{job}`", *map(mean_and_error, found[index].T)]), "|")


if __name__ == "__main__":
    main()
