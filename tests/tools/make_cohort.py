#!/usr/bin/python3
"""Write a seeded, made-up cohort for timing and checking a neighborhood scan.

The folder gets cohort.bed, cohort.bim, cohort.fam, genes.tsv, network.tsv, traits.tsv,
covariates.tsv, and in causal_genes.txt the neighborhood that was planted for trait1.
"""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.uint8]  # copies of allele 1, variants by samples
Numbers = NDArray[np.float64]
Integers = NDArray[np.int64]
Edge = tuple[int, int]


@dataclass(frozen=True)
class Shape:
    samples: int
    genes: int
    variants_per_gene: int  # on average
    edges: int


SHAPES = {
    "tiny": Shape(301, 80, 6, 120),
    "plant": Shape(2029, 1327, 28, 1900),  # like A. thaliana with the TAIR network
    "dense": Shape(1000, 4500, 13, 90000),  # like yeast with STRING >= 700
    "biobank": Shape(100_000, 1000, 12, 10000),
    "imputed": Shape(5000, 400, 150, 4000),  # a slice of a human study on imputed genotypes
    "panel": Shape(503, 1000, 450, 10000),  # a slice of an LD panel as dense as 1000 Genomes
}
POPULATIONS, FOUNDERS, CHROMOSOMES = 3, 24, 5
HAPLOTYPE_BLOCK = 10  # variants
MISSING = 3  # in place of a count
BED_MAGIC = b"\x6c\x1b\x01"
BED_CODE_OF_COUNT = np.array([3, 2, 0, 1], np.uint8)


def make_network(rng: np.random.Generator, genes: int, edges: int) -> list[Edge]:
    """Edges with heavy-tailed degrees, at least one for each gene."""
    pull = rng.lognormal(0, 1.0, genes)
    pull /= pull.sum()
    pairs: set[Edge] = set()
    ends = np.c_[np.arange(genes), rng.choice(genes, genes, p=pull)]
    while True:
        for a, b in ends.tolist():
            b = (b + 1) % genes if a == b else b
            pairs.add((min(a, b), max(a, b)))
            if len(pairs) == edges:
                return sorted(pairs)
        ends = rng.choice(genes, (edges, 2), p=pull)


def neighborhoods(network: Iterable[Edge], genes: int) -> list[set[int]]:
    """Each gene with its neighbors."""
    members = [{gene} for gene in range(genes)]
    for a, b in network:
        members[a].add(b)
        members[b].add(a)
    return members


def make_gene_sizes(rng: np.random.Generator, shape: Shape) -> Integers:
    """The number of variants in each gene."""
    sizes = rng.lognormal(np.log(shape.variants_per_gene) - 0.32, 0.8, shape.genes)
    return np.maximum(1, sizes.round()).astype(int)


def make_gene(rng: np.random.Generator, population: Integers, variants: int) -> Counts:
    """Each sample is a mosaic of related founder haplotypes, so the variants are in LD."""
    samples = len(population)
    founders = np.zeros((FOUNDERS, variants), np.uint8)
    founders[0] = rng.random(variants) < 0.3
    for founder in range(1, FOUNDERS):
        founders[founder] = founders[rng.integers(founder)] ^ (rng.random(variants) < 0.15)
    shares = rng.dirichlet(np.full(FOUNDERS, 3.0), POPULATIONS).cumsum(1)
    ladder = (shares + np.arange(POPULATIONS)[:, None]).ravel()
    counts = np.zeros((variants, samples), np.uint8)
    for _haplotype in range(2):
        for start in range(0, variants, HAPLOTYPE_BLOCK):
            block = slice(start, start + HAPLOTYPE_BLOCK)
            pick = np.searchsorted(ladder, population + rng.random(samples)) % FOUNDERS
            alleles = founders.T[block][:, pick]
            counts[block] += alleles ^ (rng.random(alleles.shape, np.float32) < 0.02)
    return counts


def pack(counts: Counts) -> bytes:
    """The variants as the records of a .bed."""
    codes = np.pad(BED_CODE_OF_COUNT[counts], ((0, 0), (0, -counts.shape[1] % 4)))
    packed = codes[:, 0::4] | codes[:, 1::4] << 2 | codes[:, 2::4] << 4 | codes[:, 3::4] << 6
    return packed.tobytes()


def unpack(bed: bytes, samples: int) -> Counts:
    """The variants of a whole .bed."""
    packed = np.frombuffer(bed, np.uint8, offset=len(BED_MAGIC)).reshape(-1, (samples + 3) // 4)
    codes = packed[:, :, None] >> np.arange(0, 8, 2, dtype=np.uint8) & 3
    counts = np.argsort(BED_CODE_OF_COUNT).astype(np.uint8)[codes]
    return counts.reshape(len(packed), -1)[:, :samples]


def standardized(columns: Numbers) -> Numbers:
    return (columns - columns.mean(0)) / columns.std(0)


def write_rows(path: Path, rows: Iterable[Iterable[object]], separator: str = "\t") -> None:
    path.write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))


def write_sample_table(path: Path, names: Sequence[str], values: Numbers) -> None:
    rows = ([f"s{i}", f"s{i}", *(f"{v:.6f}" for v in row)] for i, row in enumerate(values))
    write_rows(path, [["FID", "IID", *names], *rows])


def gene_id(gene: int) -> str:
    return f"G{gene:05d}"


def write_map(out: Path, sizes: Integers, spacing: int = 50_000) -> None:
    """Places the genes' starts `spacing` apart, and their variants 20 bases apart."""
    genes: list[Sequence[object]] = [("gene", "chrom", "start", "end")]
    variants = []
    for gene, size in enumerate(sizes):
        chrom, start = 1 + gene * CHROMOSOMES // len(sizes), spacing * (gene + 1)
        genes.append((gene_id(gene), chrom, start, start + 20 * (size - 1)))
        variants += [(chrom, f"v{gene}_{j}", 0, start + 20 * j, "A", "G") for j in range(size)]
    write_rows(out / "genes.tsv", genes)
    write_rows(out / "cohort.bim", variants)


def write_calls(
    path: Path,
    rng: np.random.Generator,
    population: Integers,
    sizes: Integers,
    causal: Sequence[set[int]],
    missing: float,
) -> tuple[Numbers, Numbers]:
    """Returns, by sample and trait, the effects of the trait's `causal` genes and of all genes."""
    focal, background = np.zeros((2, len(population), len(causal)))
    with open(path, "wb") as bed:
        bed.write(BED_MAGIC)
        for gene, size in enumerate(sizes):
            counts = make_gene(rng, population, size)
            effects = np.outer(counts[rng.integers(size)], rng.normal(size=len(causal)))
            background += effects
            focal += effects * [gene in genes for genes in causal]
            if missing:
                counts[rng.random(counts.shape, np.float32) < missing] = MISSING
            bed.write(pack(counts))
    return focal, background


def make_cohort(
    shape: Shape, out: Path, seed: int = 1, traits: int = 1, missing: float = 0.0
) -> Integers:
    """Writes the files to `out`, and returns the number of variants in each neighborhood."""
    layout, rng = (np.random.default_rng([seed, stream]) for stream in (0, 1))
    out.mkdir(parents=True, exist_ok=True)

    network = make_network(layout, shape.genes, shape.edges)
    sizes = make_gene_sizes(layout, shape)
    members = neighborhoods(network, shape.genes)
    centers = [gene for gene in range(shape.genes) if 6 <= len(members[gene]) <= 30]
    causal = [members[layout.choice(centers)] for _ in range(traits)]
    write_map(out, sizes)
    write_rows(out / "network.tsv", (map(gene_id, edge) for edge in network))
    write_rows(out / "causal_genes.txt", ([gene_id(gene)] for gene in sorted(causal[0])))

    population = rng.integers(POPULATIONS, size=shape.samples)
    focal, background = write_calls(out / "cohort.bed", rng, population, sizes, causal, missing)
    fam = ((f"s{i}", f"s{i}", 0, 0, 0, -9) for i in range(shape.samples))
    write_rows(out / "cohort.fam", fam, separator=" ")

    covariates = np.c_[rng.normal(50, 10, shape.samples), population == 1, population == 2]
    values = (
        0.1**0.5 * standardized(focal)
        + 0.1**0.5 * standardized(background)
        + 0.2 * standardized(covariates[:, :1])
        + 0.8**0.5 * rng.normal(size=focal.shape)
    )
    write_sample_table(out / "traits.tsv", [f"trait{t + 1}" for t in range(traits)], values)
    write_sample_table(out / "covariates.tsv", ["age", "pop1", "pop2"], covariates)
    return np.array([sizes[list(genes)].sum() for genes in members])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--traits", type=int, default=1)
    parser.add_argument("--missing", type=float, default=0.0, help="share of missing calls")
    parser.add_argument("--samples", type=int, help="in place of the shape's number")
    args = parser.parse_args()
    shape = SHAPES[args.shape]
    shape = replace(shape, samples=args.samples or shape.samples)
    sizes = make_cohort(shape, args.out, args.seed, args.traits, args.missing)
    print(
        f"{shape.samples} samples, {shape.genes} genes, {shape.edges} edges; variants per "
        f"neighborhood: median {np.median(sizes):.0f}, mean {sizes.mean():.0f}, max {sizes.max()}"
    )


if __name__ == "__main__":
    main()
