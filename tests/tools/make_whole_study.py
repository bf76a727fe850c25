#!/usr/bin/python3
"""Write a seeded, made-up GWAS of human size, with all that `enrich` needs beside it.

The folder gets study.fastGWA.gz (8 million rows), a panel of 503 samples as panel.1.bed to
panel.22.bed with their .bim and .fam, genes.tsv, network.tsv, and in planted.txt the center of the
neighborhood that has a signal. That is 1.5 GB at full size. To make it cheap, one tile of variants,
with its calls and its null statistics, repeats along the genome.
"""
import argparse
import gzip
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from genes_oracle import MIN_P, Panel
from make_cohort import (
    BED_MAGIC,
    Counts,
    Integers,
    Numbers,
    gene_id,
    make_network,
    neighborhoods,
    pack,
    write_rows,
)
from make_sumstats import draw_z_scores
from scipy import special

VARIANTS, GENES, EDGES = 8_000_000, 18_000, 230_000
PANEL_SAMPLES, STUDY_SAMPLES = 503, 400_000
CHROMOSOME_SHARES = np.linspace(5, 1, 22) / 66
MEAN_SPACING = 360  # bases between variants
MEDIAN_GENE, LONGEST_GENE = 27_000, 2_400_000  # bases
TILE, LD_BLOCK, FOUNDERS = 50_000, 125, 60
SHARE_OF_INDELS, SHARE_OFF_PANEL = 0.08, 0.02
PLANTED_Z = 7.0
ID_MODULUS, ID_FACTOR = 799_999_999, 493_827_157  # coprime, so ids are distinct and in no order
HEADER = "CHR\tSNP\tPOS\tA1\tA2\tN\tAF1\tBETA\tSE\tP\n"


@dataclass(frozen=True)
class Tile:
    panel: Panel
    alleles: list[str]  # with a tab between the two
    frequencies: Numbers
    z_scores: Numbers

    def row_ends(self, variants: Integers, z_scores: Numbers) -> list[str]:
        """The study's columns from A1 on."""
        frequencies = self.frequencies[variants]
        errors = (2 * STUDY_SAMPLES * frequencies * (1 - frequencies)) ** -0.5
        p_values = np.maximum(2 * special.ndtr(-abs(z_scores)), MIN_P)
        figures = np.c_[frequencies, z_scores * errors, errors, p_values].tolist()
        return [
            f"{self.alleles[v]}\t{STUDY_SAMPLES - v * v % 9973}\t"
            + "\t".join(f"{figure:.6g}" for figure in row)
            for v, row in zip(variants.tolist(), figures)
        ]


def make_ld_block(rng: np.random.Generator) -> Counts:
    """Haplotypes that descend from each other, so most variants are rare and many are in LD."""
    founders = np.zeros((FOUNDERS, LD_BLOCK), np.uint8)
    arises_in = (FOUNDERS ** rng.random(LD_BLOCK)).astype(int)
    for founder in range(1, FOUNDERS):
        founders[founder] = founders[rng.integers(founder)] | (arises_in == founder)
    haplotypes = founders.T[:, rng.integers(FOUNDERS, size=2 * PANEL_SAMPLES)]
    haplotypes ^= rng.random(haplotypes.shape, np.float32) < 0.002
    return haplotypes[:, 0::2] + haplotypes[:, 1::2]


def make_alleles(rng: np.random.Generator) -> str:
    first, second = rng.permutation(list("ACGT"))[:2]
    if rng.random() < SHARE_OF_INDELS:
        second = first + "".join(rng.choice(list("ACGT"), rng.geometric(0.3)))
    return f"{first}\t{second}"


def make_tile(rng: np.random.Generator, size: int) -> Tile:
    counts = np.concatenate([make_ld_block(rng) for _ in range(0, size, LD_BLOCK)])
    counts = counts[counts.min(1) < counts.max(1)]
    bed = np.frombuffer(pack(counts), np.uint8).reshape(len(counts), -1)
    panel = Panel([], bed, np.arange(PANEL_SAMPLES))
    z_scores = draw_z_scores(rng, panel, np.arange(len(bed)), np.zeros(len(bed)))
    frequencies = counts.mean(1) / 2 * rng.uniform(0.97, 1, len(bed))
    return Tile(panel, [make_alleles(rng) for _ in bed], frequencies, z_scores)


def place_genes(rng: np.random.Generator, count: int, lengths: Integers) -> Integers:
    """Rows of chromosome (from 0), start and end."""
    chromosomes = np.sort(rng.choice(len(lengths), count, p=CHROMOSOME_SHARES))
    sizes = np.minimum(rng.lognormal(np.log(MEDIAN_GENE), 1.3, count), LONGEST_GENE).astype(int)
    starts = rng.integers(1, lengths[chromosomes])
    return np.c_[chromosomes, starts, starts + sizes]


def row_ends_with_signal(tile: Tile, variants: Integers, causal: int) -> list[str]:
    """For the variants around one that has an effect, all as indexes into the tile."""
    correlations = tile.panel.unit_columns(variants).T @ tile.panel.unit_columns(np.array([causal]))
    return tile.row_ends(variants, tile.z_scores[variants] + PLANTED_Z * correlations[:, 0])


def write_panel_part(prefix: str, tile: Tile, variants: Integers, sites: list[str]) -> None:
    Path(f"{prefix}.bed").write_bytes(BED_MAGIC + tile.panel.bed[variants].tobytes())
    rows = [f"{site}\t{tile.alleles[v]}\n" for site, v in zip(sites, variants.tolist())]
    Path(f"{prefix}.bim").write_text("".join(rows))
    fam = ((f"s{i}", f"s{i}", 0, 0, 0, -9) for i in range(PANEL_SAMPLES))
    write_rows(Path(f"{prefix}.fam"), fam, separator=" ")


def write_variants(
    rng: np.random.Generator, out: Path, counts: Integers, planted: Integers
) -> None:
    """The panel and the study. `planted` has the places of the genes that get a signal."""
    tile = make_tile(rng, min(TILE, counts.sum()))
    size = len(tile.alleles)
    null_ends = tile.row_ends(np.arange(size), tile.z_scores)
    with gzip.open(out / "study.fastGWA.gz", "wt", compresslevel=1) as study:
        study.write(HEADER)
        for index, numbers in enumerate(np.split(np.arange(counts.sum()), counts.cumsum()[:-1])):
            chrom, variants = index + 1, numbers % size
            ids = (2 * numbers + 1) * ID_FACTOR % ID_MODULUS
            positions = rng.integers(2, 2 * MEAN_SPACING - 1, len(numbers)).cumsum()
            sites = [f"{chrom}\trs{i}\t0\t{at}" for i, at in zip(ids.tolist(), positions.tolist())]
            write_panel_part(f"{out}/panel.{chrom}", tile, variants, sites)

            ends = [null_ends[v] for v in variants.tolist()]
            for _, start, end in planted[planted[:, 0] == index]:
                middle = int(np.searchsorted(positions[:-1], (start + end) // 2))
                near = slice(max(0, middle - LD_BLOCK), middle + LD_BLOCK)
                ends[near] = row_ends_with_signal(tile, variants[near], variants[middle])
            is_off_panel = rng.random(len(numbers)) < SHARE_OFF_PANEL
            ids = (2 * numbers + 1 + is_off_panel) * ID_FACTOR % ID_MODULUS
            rows = zip(ids.tolist(), (positions + is_off_panel).tolist(), ends)
            study.write("".join([f"{chrom}\trs{i}\t{at}\t{end}\n" for i, at, end in rows]))


def make_whole_study(out: Path, seed: int = 1, scale: float = 1) -> None:
    """`scale` multiplies the numbers of variants, genes and edges."""
    rng = np.random.default_rng(seed)
    out.mkdir(parents=True, exist_ok=True)
    counts = (scale * VARIANTS * CHROMOSOME_SHARES).round().astype(int)
    genes = place_genes(rng, round(scale * GENES), MEAN_SPACING * counts)
    rows = [
        (gene_id(gene), index + 1, start, end, rng.choice(["+", "-"]))
        for gene, (index, start, end) in enumerate(genes)
    ]
    write_rows(out / "genes.tsv", [("gene", "chrom", "start", "end", "strand"), *rows])
    network = make_network(rng, len(genes), min(round(scale * EDGES), len(genes) ** 2 // 16))
    write_rows(out / "network.tsv", (map(gene_id, edge) for edge in network))
    members = neighborhoods(network, len(genes))
    center = min(range(len(genes)), key=lambda gene: abs(len(members[gene]) - 20))
    write_variants(rng, out, counts, genes[sorted(members[center])])
    (out / "planted.txt").write_text(f"{gene_id(center)}\n")  # last, as the sign of a whole folder


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("out", type=Path)
    cli.add_argument("--seed", type=int, default=1)
    cli.add_argument("--scale", type=float, default=1, help="of the variants, genes and edges")
    given = cli.parse_args()
    make_whole_study(given.out, given.seed, given.scale)


if __name__ == "__main__":
    main()
