#!/usr/bin/python3
"""The scan's observed statistics by the textbook route, in double precision.

It is the tests' oracle and the benchmark's baseline. It reads clean files only, prints
`gene n_genes n_variants lrt h2`, and gives the seconds spent on the tests on standard error.
"""
import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize

Numbers = NDArray[np.float64]
Indexes = NDArray[np.int64]
Bytes = NDArray[np.uint8]

MAX_H2 = 0.99999
MISSING_CODE = 1


def codes_of(packed: Bytes, samples: Indexes) -> Bytes:
    """Variants x samples of .bed codes."""
    codes = packed[:, samples >> 2] >> (2 * (samples & 3)).astype(np.uint8) & 3
    return codes.astype(np.uint8, copy=False)


def varies(codes: Bytes) -> NDArray[np.bool_]:
    return np.sum([(codes == code).any(1) for code in (0, 2, 3)], axis=0) > 1


def standardized(codes: Bytes) -> Numbers:
    """Samples x variants: mean 0 and variance 1 over the called samples, 0 where uncalled."""
    called = codes != MISSING_CODE
    z = np.array([2.0, 0.0, 1.0, 0.0])[codes]
    n = called.sum(1, keepdims=True)
    z -= z.sum(1, keepdims=True) / n
    z *= called
    z /= np.sqrt(np.einsum("ij,ij->i", z, z)[:, None] / n)
    return z.T


def residual(trait: Numbers, basis: Numbers) -> Numbers:
    left = trait - basis @ (basis.T @ trait)
    return left / np.linalg.norm(left)


def eigenpairs(matrix: Numbers) -> tuple[Numbers, Numbers]:
    """SciPy's quickest driver fails on a matrix of one row."""
    return linalg.eigh(matrix, driver="evd" if len(matrix) > 1 else "ev")


def spectrum(
    z: Numbers,
    basis: Numbers,
    r: Numbers,
    kernel: str = "linear",
    poly_scale: float | None = None,
    whitening: Numbers | None = None,
) -> tuple[Numbers, Numbers]:
    """The eigenvalues of the projected unit-diagonal kernel, and r's energy on each.

    In a mixed model, `basis` and `r` have been multiplied by `whitening` already.
    """
    n, k = z.shape
    if kernel == "linear":
        norm = np.linalg.norm(z, axis=1, keepdims=True)
        v = z / np.where(norm > 0, norm, np.inf)
        v = v if whitening is None else whitening @ v
        v -= basis @ (basis.T @ v)
        if k < n:
            values, vectors = eigenpairs(v.T @ v)
            kept = values > 1e-8
            return values[kept], (vectors[:, kept].T @ (v.T @ r)) ** 2 / values[kept]
        gram = v @ v.T
    else:
        gram = (1 + z @ z.T * (poly_scale or 1 / k)) ** 2
        scale = np.diag(gram) ** -0.5
        gram *= np.outer(scale, scale)
        gram = gram if whitening is None else whitening @ gram @ whitening.T
        gram -= basis @ (basis.T @ gram)
        gram -= (gram @ basis) @ basis.T
    values, vectors = eigenpairs(gram)
    kept = values > 1e-8
    return values[kept], (vectors[:, kept].T @ r) ** 2


def likelihood_ratio(values: Numbers, energy: Numbers, dof: int) -> tuple[float, float]:
    """The global maximum of twice the restricted log-likelihood ratio, and its h2."""

    def gain(log_g: float | Numbers) -> Numbers:
        scaled = np.multiply.outer(np.exp(log_g), values)
        left = np.maximum(1 - (scaled / (1 + scaled)) @ energy, 1e-300)
        return -np.log1p(scaled).sum(-1) - dof * np.log(left)

    grid = np.linspace(-20, np.log(MAX_H2 / (1 - MAX_H2)), 160)
    at = int(np.argmax(gain(grid)))
    bounds = grid[max(at - 1, 0)], grid[min(at + 1, len(grid) - 1)]
    fit = optimize.minimize_scalar(
        lambda log_g: -gain(log_g), bounds=bounds, method="bounded", options={"xatol": 1e-8}
    )
    best = max(fit.x, grid[at], key=lambda log_g: float(gain(log_g)))
    return (float(gain(best)), 1 / (1 + np.exp(-best))) if gain(best) > 0 else (0.0, 0.0)


def neighborhoods(
    owned: Mapping[str, Indexes], edges: Iterable[Iterable[str]], hops: int, lone_genes: bool
) -> Iterator[tuple[str, set[str], Indexes]]:
    """The center, member genes and variants of each set, from each gene's variants."""
    owned = {gene: variants for gene, variants in owned.items() if len(variants)}
    linked = defaultdict(set)
    for a, b in edges:
        if a != b and a in owned and b in owned:
            linked[a].add(b)
            linked[b].add(a)
    for center in sorted(owned.keys() if lone_genes else linked.keys()):
        members = {center}
        for _ in range(hops):
            members = members.union(*(linked[member] for member in members))
        yield center, members, np.unique(np.concatenate([owned[member] for member in members]))


def read_rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if line.strip()]


def read_trait(path: Path, name: str | None, fam: list[list[str]]) -> Numbers:
    header, *body = read_rows(path)
    column = header.index(name) if name else 2
    values = {(row[0], row[1]): row[column] for row in body if row[column] != "NA"}
    return np.array([float(values.get((row[0], row[1]), "nan")) for row in fam])


def read_owned(bim: Path, genes: Path, usable: NDArray[np.bool_]) -> dict[str, Indexes]:
    rows = read_rows(bim)
    chromosomes = np.array([row[0] for row in rows])
    positions = np.array([int(row[3]) for row in rows])
    on = {name: np.flatnonzero((chromosomes == name) & usable) for name in set(chromosomes)}
    return {
        gene: on[name][(positions[on[name]] >= int(start)) & (positions[on[name]] <= int(end))]
        for gene, name, start, end, *_ in read_rows(genes)[1:]
        if name in on
    }


def fair_sample(sizes: Sequence[int], count: int) -> list[int]:
    """Places in `sizes`: of each of `count` equal strata by size, the set nearest to its mean size.

    The sample's mean size is then close to that of all sets, however heavy their tail.
    """
    strata = np.array_split(np.argsort(sizes, kind="stable"), min(count, len(sizes)))
    of = np.array(sizes)
    return [int(stratum[np.argmin(abs(of[stratum] - of[stratum].mean()))]) for stratum in strata]


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    for name in ("bed", "genes", "network", "phenotypes"):
        cli.add_argument(name, type=Path)
    cli.add_argument("--trait")
    cli.add_argument("--kernel", choices=("linear", "poly"), default="linear")
    cli.add_argument("--sample", type=int, help="test only this many sets, stratified by size")
    cli.add_argument("--part", type=int, nargs=2, default=(0, 1), help="from set I, each Nth")
    given = cli.parse_args()

    trait = read_trait(given.phenotypes, given.trait, read_rows(given.bed.with_suffix(".fam")))
    samples = np.flatnonzero(np.isfinite(trait))
    basis = linalg.orth(np.ones((len(samples), 1)))
    r = residual(trait[samples], basis)
    bed = np.fromfile(given.bed, np.uint8, offset=3).reshape(-1, (len(trait) + 3) // 4)
    blocks = np.split(bed, range(256, len(bed), 256))
    usable = np.concatenate([varies(codes_of(block, samples)) for block in blocks])
    owned = read_owned(given.bed.with_suffix(".bim"), given.genes, usable)
    edges = (row[:2] for row in read_rows(given.network))
    sets = list(neighborhoods(owned, edges, hops=1, lone_genes=False))
    chosen = fair_sample([len(variants) for _, _, variants in sets], given.sample or len(sets))
    # Not by size: ever larger arrays would each take new pages, and slow the baseline unfairly.
    sets = [sets[place] for place in sorted(chosen[given.part[0] :: given.part[1]])]

    print("gene\tn_genes\tn_variants\tlrt\th2")
    began = time.perf_counter()
    for center, members, variants in sets:
        found = spectrum(standardized(codes_of(bed[variants], samples)), basis, r, given.kernel)
        lrt, h2 = likelihood_ratio(*found, len(samples) - 1)
        print(f"{center}\t{len(members)}\t{len(variants)}\t{lrt:.8g}\t{h2:.6g}")
    print(f"{len(sets)} tests in {time.perf_counter() - began:.3f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
