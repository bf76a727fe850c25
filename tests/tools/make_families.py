#!/usr/bin/python3
"""Write a seeded, made-up cohort of large families.

The folder gets cohort.bed, cohort.bim, cohort.fam, genes.tsv and traits.tsv. The traits have
heritability 0.5 from the odd chromosomes alone, so every gene of an even chromosome is null.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from make_cohort import BED_MAGIC, Integers, Numbers, gene_id, standardized, unpack, write_rows
from numpy.typing import NDArray
from scan_oracle import read_rows

CHROMOSOMES = 20  # of one Morgan each
SIBLINGS, DAMS_PER_SIRE = 50, 4
BLOCK = 8  # variants, each a byte of a word; there is no crossover within a block
SPACING, MAX_GENE_VARIANTS = 1000, 20
HERITABILITY, CAUSAL_VARIANTS = 0.5, 1000

Words = NDArray[np.uint64]
EACH_BYTE = np.uint64(0x0101010101010101)


def draw_haplotypes(rng: np.random.Generator, places: Numbers) -> Words:
    """A block's haplotype for each place from 0 to 1. The fewer kinds, the stronger its LD."""
    n_kinds = round(2 ** rng.uniform(1, 6))
    alleles = rng.random((n_kinds, BLOCK)) < rng.uniform(0.05, 0.5, BLOCK)
    alleles[rng.integers(n_kinds, size=BLOCK), range(BLOCK)] ^= alleles.all(0) | ~alleles.any(0)
    return alleles.view(np.uint64)[(places * n_kinds).astype(int), 0]


def pack_block(counts: Words) -> bytes:
    """The records of a .bed, from a word of allele counts for each sample."""
    one, two, three, four, six = np.array([1, 2, 3, 4, 6], np.uint64)
    codes = np.pad(three * EACH_BYTE - counts - (counts >> one & EACH_BYTE), (0, -len(counts) % 4))
    packed = codes[0::4] | codes[1::4] << two | codes[2::4] << four | codes[3::4] << six
    return packed.view(np.uint8).reshape(-1, BLOCK).T.tobytes()


def draw_chromosome(rng: np.random.Generator, parents: Integers, n_blocks: int) -> Iterator[bytes]:
    """`parents` has a row of sires and a row of dams."""
    places = rng.random(2 * (parents.max() + 1))
    inherited = (2 * parents + rng.integers(2, size=parents.shape)).ravel()
    for _ in range(n_blocks):
        # The parents' haplotypes that keep their place carry LD into the next block.
        is_new = rng.random(len(places)) < rng.uniform(0.05, 1)
        places[is_new] = rng.random(is_new.sum())
        inherited[rng.integers(len(inherited), size=rng.poisson(len(inherited) / n_blocks))] ^= 1
        paternal, maternal = draw_haplotypes(rng, places)[inherited].reshape(2, -1)
        yield pack_block(paternal + maternal)


def write_map(out: Path, rng: np.random.Generator, per_chromosome: int) -> None:
    """The genes tile the chromosomes."""
    genes: list[Sequence[object]] = [("gene", "chrom", "start", "end")]
    variants = []
    for chrom in range(1, CHROMOSOMES + 1):
        ends = rng.integers(1, MAX_GENE_VARIANTS + 1, per_chromosome).cumsum()
        edges = [0, *ends[ends < per_chromosome], per_chromosome]
        for start, end in zip(edges, edges[1:]):
            genes.append((gene_id(len(genes)), chrom, SPACING * start + 1, SPACING * end))
        variants += [
            (chrom, f"v{chrom}_{j}", 0, SPACING * j + SPACING // 2, "A", "G")
            for j in range(per_chromosome)
        ]
    write_rows(out / "genes.tsv", genes)
    write_rows(out / "cohort.bim", variants)


def draw_odd_traits(rng: np.random.Generator, bed: Path, n_traits: int) -> Numbers:
    """Samples x traits, for a PLINK set without missing calls.

    The traits share their causal variants, which are on odd chromosomes, but not the effects.
    """
    bim, n_samples = read_rows(bed.with_suffix(".bim")), len(read_rows(bed.with_suffix(".fam")))
    odd = np.flatnonzero([int(row[0]) % 2 for row in bim])
    records = np.memmap(bed, np.uint8, "r", len(BED_MAGIC)).reshape(len(bim), -1)
    genetic = np.zeros((n_samples, n_traits))
    for causal in np.array_split(rng.permutation(odd)[:CAUSAL_VARIANTS], 10):
        counts = unpack(BED_MAGIC + records[causal].tobytes(), n_samples)
        genetic += counts.T @ rng.normal(size=(len(causal), n_traits))
    noise = rng.normal(size=genetic.shape)
    return HERITABILITY**0.5 * standardized(genetic) + (1 - HERITABILITY) ** 0.5 * noise


def write_traits(path: Path, bed: Path, traits: Numbers) -> None:
    """Names the columns trait1, trait2 and so on."""
    names = [f"trait{t + 1}" for t in range(traits.shape[1])]
    fam = read_rows(bed.with_suffix(".fam"))
    rows = ([*sample[:2], *(f"{v:.6g}" for v in row)] for sample, row in zip(fam, traits))
    write_rows(path, [["FID", "IID", *names], *rows])


def make_families(out: Path, samples: int, variants: int, seed: int = 1, traits: int = 1) -> None:
    """The number of variants is rounded up, to whole blocks on each chromosome."""
    rng = np.random.default_rng(seed)
    out.mkdir(parents=True, exist_ok=True)
    dams = np.arange(samples) // SIBLINGS
    parents = np.array([dams[-1] + 1 + dams // DAMS_PER_SIRE, dams])
    fam = ((f"f{dam}", f"s{i}", 0, 0, 0, -9) for i, dam in enumerate(dams))
    write_rows(out / "cohort.fam", fam, separator=" ")
    n_blocks = -(-variants // (CHROMOSOMES * BLOCK))
    write_map(out, rng, n_blocks * BLOCK)
    bed = out / "cohort.bed"
    with open(bed, "wb") as file:
        file.write(BED_MAGIC)
        for _ in range(CHROMOSOMES):
            file.writelines(draw_chromosome(rng, parents, n_blocks))
    write_traits(out / "traits.tsv", bed, draw_odd_traits(rng, bed, traits))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--samples", type=int, default=30_000)
    parser.add_argument("--variants", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--traits", type=int, default=1)
    given = parser.parse_args()
    make_families(given.out, given.samples, given.variants, given.seed, given.traits)


if __name__ == "__main__":
    main()
