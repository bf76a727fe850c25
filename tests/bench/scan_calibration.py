"""Checks that a scan's p-values are calibrated, and that its waves lose no power.

yeast    On the yeast cross: the share of sets with p <= 0.05 by set size, for its 20 traits, and
         for polygenic traits whose causal genes are drawn evenly or in proportion to their degree.
hubs     The same for the polygenic traits of a made-up cohort, in which no LD joins two genes.
nulls    On small cohorts with traits of pure noise: the share with any significant row.
planted  How often a planted neighborhood is found in waves, and with 300 permutations.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import common
import numpy as np
import scan_oracle
from make_cohort import Integers, Numbers, Shape, make_cohort
from make_cohort import standardized, unpack, write_rows, write_sample_table

HERITABILITY = 0.5
CAUSAL_SHARE = 0.15  # as many causal variants as this share of the genes
FIFTH_BOUNDS, LARGEST_BOUND = (0.025, 0.065), 0.075
REAL_BOUNDS = 0.07, 0.10  # only 20 traits, whose signal may truly gather in the network
WITH_HUBS = Shape(samples=1000, genes=1500, variants_per_gene=6, edges=6000)
SMALL = Shape(samples=150, genes=60, variants_per_gene=8, edges=80)
SEVERAL_TRAITS, FAMILY_BOUND = 5, 0.06
PLANTED_SHARES = 0.05, 0.2  # of the variance, so that some are missed and many are borderline
POWER_BOUND = 0.02


class Cohort:
    """Draws traits from the genotypes of a scan's inputs."""

    def __init__(self, inputs: dict[str, Path], seed: int):
        self.rng = np.random.default_rng([seed, 3])
        fam = scan_oracle.read_rows(inputs["genotypes"].with_suffix(".fam"))
        self.samples = [row[:2] for row in fam]
        self.counts = unpack(inputs["genotypes"].read_bytes(), len(fam))
        bim, usable = inputs["genotypes"].with_suffix(".bim"), np.ones(len(self.counts), bool)
        owned = scan_oracle.read_owned(bim, inputs["genes"], usable)
        self.owned = {gene: np.array(list(own)) for gene, own in owned.items() if len(own) > 0}
        self.edges = scan_oracle.read_rows(inputs["network"])

    def trait(self, causal: Integers, share: float, effects: Numbers | None = None) -> Numbers:
        effects = self.rng.normal(size=len(causal)) if effects is None else effects
        genetic = standardized(effects @ self.counts[causal])
        return share**0.5 * genetic + (1 - share) ** 0.5 * self.rng.normal(size=len(genetic))

    def variants_in(self, genes: list[str]) -> Integers:
        return np.array([self.rng.choice(self.owned[gene]) for gene in genes])

    def polygenic_traits(self, count: int) -> dict[str, Numbers]:
        degree = Counter(gene for edge in self.edges for gene in edge[:2])
        pull = np.array([degree[gene] for gene in self.owned], float)
        n_causal = round(CAUSAL_SHARE * len(self.owned))
        traits = {}
        for t in range(count):
            anywhere = self.rng.choice(len(self.counts), n_causal, replace=False)
            genes = self.rng.choice(list(self.owned), n_causal, p=pull / pull.sum())
            traits[f"even_{t}"] = self.trait(anywhere, HERITABILITY)
            traits[f"degree_{t}"] = self.trait(self.variants_in(list(genes)), HERITABILITY)
        return traits

    def write(self, path: Path, traits: dict[str, Numbers]) -> None:
        rows = ([*ids, *values] for ids, values in zip(self.samples, zip(*traits.values())))
        write_rows(path, [["FID", "IID", *traits], *rows])


def shares_by_size(rows: list[common.Row], column: str) -> list[float]:
    """In each fifth by size, then in the largest 2%."""
    by_size = sorted(rows, key=lambda row: (int(row["n_variants"]), row["gene"]))
    is_small = np.array([float(row[column]) <= 0.05 for row in by_size])
    return [part.mean() for part in [*np.array_split(is_small, 5), is_small[-len(rows) // 50 :]]]


def report_sizes(kind: str, rows: list[common.Row]) -> list[float]:
    n_traits = len({row["trait"] for row in rows})
    for column in ("p_pooled", "p"):
        shares = shares_by_size(rows, column)
        cells = " | ".join(f"{share:.3f}" for share in shares)
        print(f"| {n_traits} {kind} traits, `{column}` | {cells} |")
    return shares


def check_sizes(given: argparse.Namespace, inputs: dict[str, Path], folder: Path) -> Iterator[bool]:
    cohort = Cohort(inputs, given.seed)
    cohort.write(folder / "polygenic.tsv", cohort.polygenic_traits(given.traits))
    settings = {"permutations": given.permutations, "seed": given.seed}
    by_kind = defaultdict(list)
    for row in common.scan(
        given.build, {**inputs, "phenotypes": folder / "polygenic.tsv", **settings}
    ):
        by_kind[row["trait"].split("_")[0]].append(row)
    print("| Share with p <= 0.05 | Smallest fifth | 2 | 3 | 4 | Largest fifth | Largest 2% |")
    for kind, rows in by_kind.items():
        *fifths, largest = report_sizes(kind, rows)
        yield all(FIFTH_BOUNDS[0] <= share <= FIFTH_BOUNDS[1] for share in fifths)
        yield largest <= LARGEST_BOUND


def check_yeast(given: argparse.Namespace, folder: Path) -> Iterator[bool]:
    common.require_data(given.yeast, "--yeast")
    inputs = common.yeast_inputs(given.yeast)
    if given.samples:
        fam = scan_oracle.read_rows(inputs["genotypes"].with_suffix(".fam"))
        inputs["keep"] = folder / "keep.tsv"
        write_rows(inputs["keep"], (row[:2] for row in fam[:: len(fam) // given.samples]))
    yield from check_sizes(given, inputs, folder)
    settings = {"complete_cases": True, "permutations": given.permutations, "seed": given.seed}
    *fifths, largest = report_sizes("real", common.scan(given.build, {**inputs, **settings}))
    yield max(fifths) <= REAL_BOUNDS[0] and largest <= REAL_BOUNDS[1]


def check_hubs(given: argparse.Namespace, folder: Path) -> Iterator[bool]:
    make_cohort(WITH_HUBS, folder, seed=given.seed)
    yield from check_sizes(given, common.cohort_inputs(folder), folder)


def check_nulls(given: argparse.Namespace, folder: Path) -> Iterator[bool]:
    with_network = common.cohort_inputs(folder)
    without = {name: path for name, path in with_network.items() if name != "network"}
    names = [f"t{t}" for t in range(SEVERAL_TRAITS)]
    hits = {"size_matched": np.zeros(2), "self_contained": np.zeros(2)}
    count = given.cohorts
    for cohort in range(given.seed * count, (given.seed + 1) * count):
        make_cohort(SMALL, folder, seed=cohort)
        noise = np.random.default_rng([cohort, 2]).normal(size=(SMALL.samples, SEVERAL_TRAITS))
        write_sample_table(with_network["phenotypes"], names, noise)
        for null_model, inputs in zip(hits, (with_network, without)):
            for at, traits in enumerate((names[:1], names)):
                values = {**inputs, "seed": cohort, "traits": traits, "threads": 1}
                rows = common.scan(given.build, values)
                hits[null_model][at] += any(row["significant"] == "true" for row in rows)
    print(f"| Share of {count} with a significant row | One trait | {SEVERAL_TRAITS} traits |")
    for null_model, counts in hits.items():
        print(f"| `{null_model}` | {counts[0] / count:.3f} | {counts[1] / count:.3f} |")
        yield counts.max() <= FAMILY_BOUND * count


def check_planted(given: argparse.Namespace, folder: Path) -> Iterator[bool]:
    shape = Shape(samples=500, genes=given.genes, variants_per_gene=4, edges=given.genes * 7 // 4)
    make_cohort(shape, folder, seed=given.seed)
    inputs = common.cohort_inputs(folder)
    cohort = Cohort(inputs, given.seed)
    members = defaultdict(list, {gene: [gene] for gene in cohort.owned})
    for one, other, *_ in cohort.edges:
        members[one].append(other)
        members[other].append(one)
    centers = [gene for gene, genes in members.items() if 4 <= len(genes) <= 12]
    planted = {f"planted_{t}": str(cohort.rng.choice(centers)) for t in range(given.traits)}
    traits = {}
    for name, center in planted.items():
        causal = cohort.variants_in(members[center])
        share = cohort.rng.uniform(*PLANTED_SHARES)
        traits[name] = cohort.trait(causal, share, 1 / cohort.counts[causal].std(axis=1))
    traits |= {f"noise_{t}": cohort.rng.normal(size=shape.samples) for t in range(given.traits)}
    names = cohort.rng.permutation(list(traits))
    cohort.write(inputs["phenotypes"], {name: traits[name] for name in names})
    print(f"| {len(traits)} traits | Planted found | Noise with a hit | Mean permutations |")
    found = []
    for label, permutations in ("Waves", None), ("300 permutations", 300):
        values = {**inputs, "seed": given.seed, "permutations": permutations, "format": "json"}
        result = json.loads(
            common.output_of(common.job_command(given.build, "scan", values)).stdout
        )
        hits = {(row["trait"], row["gene"]) for row in result["rows"] if row["significant"]}
        found.append(len(hits & set(planted.items())) / len(planted))
        false = len({trait for trait, _ in hits} - set(planted)) / given.traits
        mean = np.mean([trait["permutations"] for trait in result["summary"]["traits"].values()])
        print(f"| {label} | {found[-1]:.2f} | {false:.2f} | {mean:.0f} |")
    yield 0.2 < found[1] < 0.95  # or the comparison would say little
    yield round(abs(found[0] - found[1]), 9) <= POWER_BOUND


CHECKS = {"yeast": check_yeast, "hubs": check_hubs, "nulls": check_nulls, "planted": check_planted}


def main() -> int:
    parser = common.argument_parser(__doc__)
    parser.add_argument("checks", nargs="*", help="by default all")
    parser.add_argument("--traits", type=int, default=100, help="of each kind")
    parser.add_argument("--permutations", type=int, help="by default waves")
    parser.add_argument("--samples", type=int, help="about so many of the yeast's; by default all")
    parser.add_argument("--genes", type=int, default=2100, help="of the planted cohort")
    parser.add_argument("--cohorts", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    passed: list[bool] = []
    for name in given.checks or CHECKS:
        with tempfile.TemporaryDirectory() as folder:
            passed += CHECKS[name](given, Path(folder))
    print("calibrated" if all(passed) else "NOT calibrated")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
