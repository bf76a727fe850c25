#!/usr/bin/python3
"""Write the made-up example that docs/example/ holds and describes."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import make_cohort as cohort
import numpy as np
from make_cohort import Counts, Integers, Numbers, standardized, write_rows
from make_gwas_example import TRAIT as GWAS_TRAIT
from make_gwas_example import Variant, write_gwas
from make_rank_example import write_ranking

SEED = 2
SHAPE = cohort.Shape(samples=1200, genes=500, variants_per_gene=7, edges=1000)
PLANTED_NEIGHBORS = 10
SITES = ["coast", "hills", "plain"]  # one for each population
MISSING_CALLS, MISSING_VALUES = 0.005, 0.02


@dataclass(frozen=True)
class Gene:
    id: str
    symbol: str
    chrom: int
    start: int
    end: int
    strand: str
    positions: list[int]  # of its variants


def make_symbols(rng: np.random.Generator) -> list[str]:
    """Distinct names that can be said aloud, such as KOBU3."""
    symbols: dict[str, None] = {}
    while len(symbols) < SHAPE.genes:
        parts = ("BDFGKLMNPRSTVZ", "AEIOU") * 2 + ("123456789",)
        symbols["".join(part[rng.integers(len(part))] for part in parts)] = None
    return list(symbols)


def make_genes(rng: np.random.Generator) -> list[Gene]:
    genes: list[Gene] = []
    sizes = cohort.make_gene_sizes(rng, SHAPE).tolist()
    for index, (symbol, size) in enumerate(zip(make_symbols(rng), sizes)):
        chrom = 1 + index * cohort.CHROMOSOMES // SHAPE.genes
        previous_end = genes[-1].end if genes and genes[-1].chrom == chrom else 0
        start = previous_end + int(rng.integers(100_000, 700_000))
        length = size * int(rng.integers(1000, 3000))
        positions = sorted((start + rng.choice(length, size, replace=False)).tolist())
        strand = "+-"[rng.integers(2)]
        gene_id = f"EXG{index + 1:04d}"
        genes.append(Gene(gene_id, symbol, chrom, start, start + length, strand, positions))
    return genes


def list_variants(genes: list[Gene]) -> list[Variant]:
    places = [(gene.chrom, position) for gene in genes for position in gene.positions]
    first_id = 9_000_000_001  # far past the real ones
    return [(chrom, position, f"rs{first_id + i}") for i, (chrom, position) in enumerate(places)]


def write_map(out: Path, genes: list[Gene]) -> None:
    rows = [(g.id, g.symbol, g.chrom, g.start, g.end, g.strand) for g in genes]
    write_rows(out / "genes.tsv", [("gene", "symbol", "chrom", "start", "end", "strand"), *rows])
    bim = [(c, name, 0, position, "A", "G") for c, position, name in list_variants(genes)]
    write_rows(out / "cohort.bim", bim)


def write_genotypes(out: Path, rng: np.random.Generator, ids: list[str], calls: Counts) -> None:
    with_gaps = np.where(rng.random(calls.shape) < MISSING_CALLS, cohort.MISSING, calls)
    (out / "cohort.bed").write_bytes(cohort.BED_MAGIC + cohort.pack(with_gaps))
    write_rows(out / "cohort.fam", ((name, name, 0, 0, 0, -9) for name in ids), separator=" ")


def genetic_value(rng: np.random.Generator, calls: list[Counts]) -> Numbers:
    """With variance 1: equal effects of the most variable variant in each gene."""
    causal = np.array([gene[gene.var(1).argmax()] for gene in calls], float).T
    return standardized(standardized(causal) @ rng.choice([-1, 1], len(calls)))


def write_samples(
    out: Path,
    rng: np.random.Generator,
    ids: list[str],
    population: Integers,
    planted: list[Numbers],
    background: Numbers,
) -> None:
    age = rng.integers(20, 70, SHAPE.samples)
    is_female = rng.random(SHAPE.samples) < 0.5
    sexes, sites = np.where(is_female, "female", "male"), np.array(SITES)[population]
    write_rows(
        out / "covariates.tsv", [("IID", "age", "sex", "site"), *zip(ids, age, sexes, sites)]
    )

    shared = 0.2 * background + 0.02 * (age - 45) + 0.4 * is_female + 0.3 * population
    noise = rng.normal(size=(3, SHAPE.samples))
    growth = [f"{value:.2f}" for value in 50 + 5 * (0.4 * planted[0] + shared + noise[0])]
    for sample in np.flatnonzero(rng.random(SHAPE.samples) < MISSING_VALUES):
        growth[sample] = "NA"
    resistance = (0.55 * planted[1] + shared + noise[1] > 0.8).astype(int)
    rows = zip(ids, growth, resistance, (f"{value:.3f}" for value in noise[2]))
    write_rows(out / "traits.tsv", [("IID", "growth", "resistance", "noise"), *rows])


def write_answers(
    path: Path, centers: dict[str, int], genes: list[Gene], members: list[set[int]]
) -> None:
    rows = [
        (trait, genes[c].id, genes[c].symbol, ",".join(genes[g].id for g in sorted(members[c])))
        for trait, c in centers.items()
    ]
    write_rows(path, [("trait", "gene", "symbol", "members"), *rows])


def make_example(out: Path) -> None:
    rng = np.random.default_rng(SEED)
    out.mkdir(parents=True, exist_ok=True)
    genes = make_genes(rng)
    write_map(out, genes)
    network = cohort.make_network(rng, SHAPE.genes, SHAPE.edges)
    edges = [(genes[a].symbol, genes[b].symbol) for a, b in network]
    write_rows(out / "network.tsv", [("gene1", "gene2"), *edges])

    ids = [f"S{sample + 1:04d}" for sample in range(SHAPE.samples)]
    population = rng.integers(cohort.POPULATIONS, size=SHAPE.samples)
    calls = [cohort.make_gene(rng, population, len(gene.positions)) for gene in genes]
    write_genotypes(out, rng, ids, np.concatenate(calls))

    members = cohort.neighborhoods(network, SHAPE.genes)
    candidates = [g for g in range(SHAPE.genes) if len(members[g]) == 1 + PLANTED_NEIGHBORS]
    centers = rng.choice(candidates, 2, replace=False)
    planted = [genetic_value(rng, [calls[g] for g in sorted(members[c])]) for c in centers]
    write_samples(out, rng, ids, population, planted, background=genetic_value(rng, calls))
    write_answers(out / "planted.tsv", dict(zip(["growth", "resistance"], centers)), genes, members)

    variants = [[f"chr{gene.chrom}:{position}" for position in gene.positions] for gene in genes]
    write_ranking(out, [gene.symbol for gene in genes], variants, members)

    center = write_gwas(out, list_variants(genes), calls, members)
    write_answers(out / "planted_gwas.tsv", {GWAS_TRAIT: center}, genes, members)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    make_example(parser.parse_args().out)
