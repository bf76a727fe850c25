"""Repeats the simulation of the networkGWAS paper, and prints the tables of docs/simulation.md.

    python3 tests/bench/simulate_scan.py [--locinet build/locinet] [--shape plant] [--replicates 20]

The made-up cohort has three populations and variants in LD, like A. thaliana in the paper. A trait
is c X b + (1 - c) X2 b2 + noise. X holds the standardized causal variants and X2 the products of
all pairs of them; the effects are normal, and each part is scaled to variance 1. The noise sets the
heritability. The causal genes grow from a random gene along the network's edges, and are then
traded in and out until the neighbor share is the one wanted; the tables show the share reached.

Every gene is scored by the `lrt` of its own row, with neither kinship nor principal components. A
cell is the area under the precision-recall curve for the causal genes, and its standard error.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))
import make_cohort as made  # noqa: E402
from make_cohort import Numbers  # noqa: E402

SHARE_TOLERANCE = 0.01
TRIES_A_GENE = 60  # without progress, before a share counts as out of reach
POLY_SAMPLES = 400


@dataclass(frozen=True)
class Setting:
    genes: int
    neighbor_share: float = 0.8
    variant_share: float = 0.5
    heritability: float = 0.3
    additive: float = 1.0  # the paper's c


@dataclass(frozen=True)
class Cohort:
    folder: Path
    values: Numbers  # standardized, variants by samples
    gene_of: made.Integers  # for each variant
    neighbors: list[set[int]]


def load_cohort(shape: made.Shape, folder: Path, seed: int) -> Cohort:
    made.make_cohort(shape, folder, seed)
    counts = made.unpack((folder / "cohort.bed").read_bytes(), shape.samples)
    ids = [line.split()[1] for line in (folder / "cohort.bim").read_text().splitlines()]
    gene_of = np.array([int(variant[1:].split("_")[0]) for variant in ids])
    edges = [(int(a[1:]), int(b[1:])) for a, b in np.loadtxt(folder / "network.tsv", str)]
    members = made.neighborhoods(edges, shape.genes)
    varies = counts.std(1) > 0
    values = made.standardized(counts[varies].T.astype(float)).T
    return Cohort(folder, values, gene_of[varies], [m - {g} for g, m in enumerate(members)])


def neighbor_share(causal: Sequence[int], neighbors: list[set[int]]) -> float:
    """The mean share of a causal gene's neighbors that are causal."""
    members = set(causal)
    return sum(len(neighbors[g] & members) / len(neighbors[g]) for g in causal) / len(causal)


def grow(
    rng: np.random.Generator, count: int, share: float, neighbors: list[set[int]]
) -> list[int]:
    """From a random gene on, each in turn makes `share` of its neighbors causal."""
    causal: list[int] = []
    for turn in range(count):
        if turn == len(causal):
            causal.append(int(rng.choice(np.setdiff1d(range(len(neighbors)), causal))))
        around = neighbors[causal[turn]]
        others = rng.permutation(sorted(around.difference(causal))).tolist()
        may_stay_out = len(around) - int(np.ceil(share * len(around)))
        causal += others[may_stay_out:]
    return causal[:count]


def trade(
    rng: np.random.Generator, causal: list[int], target: float, neighbors: list[set[int]]
) -> list[int]:
    """Replaces random genes, wherever that takes the neighbor share no farther from `target`."""
    excess = neighbor_share(causal, neighbors) - target
    tries = 0
    while abs(excess) > SHARE_TOLERANCE * target and tries < TRIES_A_GENE * len(causal):
        tries += 1
        nearby = sorted(neighbors[causal[rng.integers(len(causal))]])
        newcomer = int(rng.choice(nearby) if excess < 0 else rng.integers(len(neighbors)))
        if newcomer not in causal:
            traded = causal.copy()
            traded[rng.integers(len(causal))] = newcomer
            traded_excess = neighbor_share(traded, neighbors) - target
            if abs(traded_excess) < abs(excess) - 1e-9:
                tries = 0
            if abs(traded_excess) <= abs(excess):
                causal, excess = traded, traded_excess
    return causal


def simulate_trait(
    rng: np.random.Generator, cohort: Cohort, setting: Setting
) -> tuple[list[int], Numbers]:
    """The causal genes, and each sample's value."""
    causal = grow(rng, setting.genes, setting.neighbor_share, cohort.neighbors)
    # The last genes to join fall short of the share, and leaves exceed it.
    causal = trade(rng, causal, setting.neighbor_share, cohort.neighbors)
    variants = []
    for gene in causal:
        own = rng.permutation(np.flatnonzero(cohort.gene_of == gene))
        variants += own[: max(1, round(setting.variant_share * len(own)))].tolist()
    values = cohort.values[variants]
    signal = setting.additive * made.standardized(rng.normal(size=len(values)) @ values)
    if setting.additive < 1:
        pair_effects = np.triu(rng.normal(size=(len(values), len(values))), 1)
        products = (pair_effects @ values * values).sum(0)
        signal += (1 - setting.additive) * made.standardized(products)
    noise = rng.normal(size=len(signal)) * (1 - setting.heritability) ** 0.5
    return causal, made.standardized(signal) * setting.heritability**0.5 + noise


def average_precision(scores: Numbers, causal: Sequence[int]) -> float:
    """The area under the precision-recall curve, as steps. Tied genes are called together."""
    found = (scores[causal][:, None] >= scores[causal]).sum(0)
    called = (scores[:, None] >= scores[causal]).sum(0)
    return float((found / called).mean())


def scan(locinet: Path, cohort: Cohort, n_traits: int, flags: Sequence[str]) -> Numbers:
    """Each gene's statistic, by trait; 0 for a gene that was not tested."""
    command = [str(locinet.resolve()), "scan", "--genotypes", "cohort", "--genes", "genes.tsv"]
    command += ["--phenotypes", "simulated.tsv", "--covariates", "covariates.tsv", "--pcs", "0"]
    command += ["--kinship", "none", "--permutations", "0", *flags]
    done = subprocess.run(command, cwd=cohort.folder, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    scores = np.zeros((n_traits, len(cohort.neighbors)))
    for row in csv.DictReader(done.stdout.splitlines(), delimiter="\t"):
        scores[int(row["trait"][1:]), int(row["gene"][1:])] = float(row["lrt"])
    return scores


def mean_and_error(areas: Numbers) -> str:
    return f"{areas.mean():.2f} ± {areas.std(ddof=1) / len(areas) ** 0.5:.2f}"


def compare(
    args: argparse.Namespace,
    shape: made.Shape,
    settings: dict[str, Setting],
    methods: dict[str, list[str]],
) -> None:
    """Prints a table with a row for each setting, and a column for each method's flags."""
    with tempfile.TemporaryDirectory() as folder:
        cohort = load_cohort(shape, Path(folder), args.seed)
        traits = [
            simulate_trait(np.random.default_rng([args.seed, 2, replicate]), cohort, setting)
            for setting in settings.values()
            for replicate in range(args.replicates)
        ]
        names = [f"t{trait}" for trait in range(len(traits))]
        columns = np.array([values for _, values in traits]).T
        made.write_sample_table(cohort.folder / "simulated.tsv", names, columns)
        scores = [scan(args.locinet, cohort, len(traits), flags) for flags in methods.values()]

    print(f"\n{shape.samples} samples, {shape.genes} genes, {args.replicates} traits a row\n")
    print("| Setting | Neighbor share | " + " | ".join(methods) + " |")
    print("|---" * (len(methods) + 2) + "|")
    for index, name in enumerate(settings):
        own = range(index * args.replicates, (index + 1) * args.replicates)
        share = np.mean([neighbor_share(traits[t][0], cohort.neighbors) for t in own])
        areas = np.array([[average_precision(s[t], traits[t][0]) for t in own] for s in scores])
        cells = [name, f"{share:.2f}", *map(mean_and_error, areas)]
        print("| " + " | ".join(cells) + " |", flush=True)


def vary(base: Setting, label: str, field: str, values: Sequence[Any]) -> dict[str, Setting]:
    return {label.format(value): replace(base, **{field: value}) for value in values}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locinet", type=Path, default=Path("build/locinet"))
    parser.add_argument("--shape", choices=made.SHAPES, default="plant")
    parser.add_argument("--causal-genes", type=int, default=50, help="in the base case")
    parser.add_argument("--replicates", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    shape, base = made.SHAPES[args.shape], Setting(args.causal_genes)
    network = ["--network", "network.tsv"]
    few = max(2, base.genes // 5)

    settings = {"Base case": base}
    settings |= vary(base, "Neighbor share {}", "neighbor_share", [0.6, 0.4, 0.2, 0])
    settings |= vary(base, "{} causal genes", "genes", [few, base.genes * 3])
    settings |= vary(base, "{:.0%} of their variants", "variant_share", [0.1, 1])
    settings |= vary(base, "Heritability {}", "heritability", [0.1, 0.6])
    settings |= vary(base, "c = {}", "additive", [0.5, 0])
    compare(args, shape, settings, {"Neighborhoods": network, "Genes": []})

    # So few samples need a stronger signal, in fewer genes, for any method to find it.
    settings = {}
    for genes in (few, 3):
        strong = replace(base, genes=genes, heritability=0.8)
        settings |= vary(strong, f"{genes} causal genes, c = {{}}", "additive", [1, 0.5, 0.25, 0])
    methods: dict[str, list[str]] = {
        "Poly": [*network, "--kernel", "poly"],
        "Poly, s = 1": [*network, "--kernel", "poly", "--poly-scale", "1"],
        "Linear": network,
        "Genes": [],
    }
    compare(args, replace(shape, samples=min(shape.samples, POLY_SAMPLES)), settings, methods)


if __name__ == "__main__":
    main()
