#!/usr/bin/python3
"""The set test on gene scores by the textbook route: the oracle, and the benchmark's baseline.

GENE_SCORES has a header with `gene chrom start end p`, and perhaps `n_variants` and
`effective_size`. The network has two columns of genes and no header. Only clean files are read.
Prints `set n_genes n_loci z p`; the locus gap and the seconds taken go to standard error.
"""
import argparse
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

Numbers = NDArray[np.float64]
Sets = dict[str, set[str]]

MAX_CORRELATION, MIN_PAIRS, FIRST_GAP = 0.1, 200, 1000
MAX_TILT = 50


@dataclass(frozen=True)
class Gene:
    chrom: str
    start: int
    end: int
    p: float
    sizes: tuple[float, ...] = ()  # the number of variants and the effective size, where known


@dataclass(frozen=True)
class SetTest:
    loci: list[list[str]]
    z: float
    p: float

    @property
    def n_genes(self) -> int:
        return sum(map(len, self.loci))


@dataclass(frozen=True)
class Enrichment:
    scores: dict[str, float]
    locus_gap: int
    tests: dict[str, SetTest]


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()]


def read_genes(path: Path) -> dict[str, Gene]:
    header, *body = read_rows(path)
    sizes = [name for name in ("n_variants", "effective_size") if name in header]
    return {
        row["gene"]: Gene(
            row["chrom"],
            int(row["start"]),
            int(row["end"]),
            float(row["p"]),
            tuple(float(row[name]) for name in sizes),
        )
        for row in (dict(zip(header, fields)) for fields in body)
    }


def neighborhoods(edges: Iterable[Sequence[str]], known: Collection[str], hops: int = 1) -> Sets:
    near: Sets = defaultdict(set)
    for a, b, *_ in edges:
        if a != b and a in known and b in known:
            near[a] |= {a, b}
            near[b] |= {a, b}
    sets = dict(near)
    for _ in range(hops - 1):
        sets = {name: set().union(*(near[g] for g in genes)) for name, genes in sets.items()}
    return sets


def pathways(rows: Iterable[Sequence[str]], known: Collection[str], min_size: int = 2) -> Sets:
    sets = {name: {gene for gene in genes if gene in known} for name, _, *genes in rows}
    return {name: genes for name, genes in sets.items() if len(genes) >= min_size}


def adjusted_scores(genes: Sequence[Gene], n_holders: Sequence[int]) -> Numbers:
    score = -np.log((stats.rankdata([gene.p for gene in genes]) - 0.5) / len(genes))
    sizes = np.log([(gene.end - gene.start + 1, *gene.sizes) for gene in genes])
    popularity = np.log(n_holders)
    x = np.column_stack([np.ones(len(genes)), sizes, popularity, popularity**2])
    residual: Numbers = score - x @ np.linalg.lstsq(x, score, rcond=1e-9)[0]
    return residual / float(residual.std())


def find_gap(genes: Sequence[Gene], score: Numbers) -> int:
    """The first of 1, 2, 4, ... kb at which genes that far to twice as far apart score unalike."""
    chrom = np.array([gene.chrom for gene in genes])
    start, end = np.array([(gene.start, gene.end) for gene in genes]).T
    gap = FIRST_GAP
    while gap < end.max():
        firsts, seconds = [], []
        for name in np.unique(chrom):
            on = np.flatnonzero(chrom == name)
            low, high = (np.searchsorted(start[on], end[on] + d, "right") for d in (gap, 2 * gap))
            firsts.append(np.repeat(on, high - low))
            seconds += [on[a:b] for a, b in zip(low, high)]
        x, y = score[np.concatenate(firsts)], score[np.concatenate(seconds)]
        if len(x) >= MIN_PAIRS and np.corrcoef(x, y)[0, 1] < MAX_CORRELATION:
            break
        gap *= 2
    return gap


def merge_loci(members: Iterable[str], genes: dict[str, Gene], gap: int) -> list[list[str]]:
    """`members` are in genome order."""
    loci: list[list[str]] = []
    chrom, reach = None, 0
    for name in members:
        gene = genes[name]
        if gene.chrom != chrom or gene.start - reach > gap:
            loci.append([])
            chrom, reach = gene.chrom, gene.end
        loci[-1].append(name)
        reach = max(reach, gene.end)
    return loci


def tail(score: Numbers, draws: int, total: float) -> float:
    """P(the sum of `draws` draws from `score` >= total), by Lugannani and Rice's saddlepoint."""
    if draws == 1:
        return float((score >= total - 1e-9).mean())
    mean, floor = total / draws, float(max(len(score) ** -float(draws), 1e-300))

    def tilt(s: float) -> tuple[float, float, float]:
        """The cumulant function and its first two derivatives."""
        log_weight = s * score
        cumulant = special.logsumexp(log_weight)
        weight = np.exp(log_weight - cumulant)
        center = float(weight @ score)
        return cumulant - np.log(len(score)), center, float(weight @ (score - center) ** 2)

    if not tilt(-MAX_TILT)[1] < mean < tilt(MAX_TILT)[1]:
        return floor if mean > 0 else 1.0
    s = optimize.brentq(lambda s: tilt(s)[1] - mean, -MAX_TILT, MAX_TILT)
    if abs(s) < 1e-4:
        return float(0.5 - (score**3).mean() / (6 * np.sqrt(2 * np.pi * draws)))
    cumulant, _, variance = tilt(s)
    w, u = np.sign(s) * np.sqrt(2 * draws * (s * mean - cumulant)), s * np.sqrt(draws * variance)
    p = special.ndtr(-w) + np.exp(-w * w / 2) / np.sqrt(2 * np.pi) * (1 / u - 1 / w)
    return float(np.clip(p, floor, 1))


def enrich(
    genes: dict[str, Gene],
    sets: Sets,
    locus_gap: int | None = None,
    only: Iterable[str] | None = None,
) -> Enrichment:
    """`only` names the sets whose tests are wanted, which saves time and changes none."""
    n_holders = Counter(gene for members in sets.values() for gene in members)
    names = sorted(n_holders, key=lambda name: (genes[name].chrom, genes[name].start, name))
    place = {name: index for index, name in enumerate(names)}
    universe = [genes[name] for name in names]
    score = adjusted_scores(universe, [n_holders[name] for name in names])
    gap = find_gap(universe, score) if locus_gap is None else locus_gap
    tests = {}
    for name in sets if only is None else only:
        loci = merge_loci(sorted(sets[name], key=place.__getitem__), genes, gap)
        total = sum(score[[place[gene] for gene in locus]].mean() for locus in loci)
        tests[name] = SetTest(loci, total / np.sqrt(len(loci)), tail(score, len(loci), total))
    return Enrichment(dict(zip(names, score.tolist())), gap, tests)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("gene_scores", type=Path)
    source = cli.add_mutually_exclusive_group(required=True)
    source.add_argument("--network", type=Path)
    source.add_argument("--pathways", type=Path)
    cli.add_argument("--locus-gap", type=int)
    given = cli.parse_args()
    began = time.perf_counter()
    genes = read_genes(given.gene_scores)
    if given.network:
        sets = neighborhoods(read_rows(given.network), genes)
    else:
        sets = pathways(read_rows(given.pathways), genes)
    found = enrich(genes, sets, given.locus_gap)
    print("set\tn_genes\tn_loci\tz\tp")
    for name, test in found.tests.items():
        print(f"{name}\t{test.n_genes}\t{len(test.loci)}\t{test.z:.6g}\t{test.p:.6g}")
    seconds = time.perf_counter() - began
    print(f"locus gap {found.locus_gap}; {len(sets)} tests in {seconds:.3f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
