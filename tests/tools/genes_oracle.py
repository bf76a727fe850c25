#!/usr/bin/python3
"""The gene test by the textbook route, in double precision.

It is the tests' oracle and the benchmark's baseline. It reads clean files only: under a header,
`gene chrom start end` and perhaps `strand` for the genes, and for the study either `variant p`, or
with --trait, `FID IID` and the traits. It prints
`gene chrom start end n_variants effective_size statistic p neg_log10_p`, and gives the seconds
taken on standard error.
"""
import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from null_oracle import NullModel, linear_model, logistic_model
from numpy.typing import NDArray
from scan_oracle import Bytes, Indexes, Numbers, codes_of, read_rows, read_trait, standardized
from scan_oracle import varies
from scipy import optimize, special

MIN_P = 1e-300


@dataclass(frozen=True)
class Panel:
    bim: list[list[str]]
    bed: Bytes  # a record for each variant
    samples: Indexes

    def varies(self) -> NDArray[np.bool_]:
        blocks = np.split(self.bed, range(256, len(self.bed), 256))
        return np.concatenate([varies(codes_of(block, self.samples)) for block in blocks])

    def columns(self, variants: Indexes) -> Numbers:
        """Samples x variants, standardized, with missing calls at the mean."""
        return standardized(codes_of(self.bed[variants], self.samples))

    def unit_columns(self, variants: Indexes) -> Numbers:
        """Their products are correlations."""
        columns = self.columns(variants)
        columns /= np.linalg.norm(columns, axis=0)
        return columns

    def kinship(self) -> Numbers:
        columns = self.columns(np.flatnonzero(self.varies()))
        return columns @ columns.T / columns.shape[1]


@dataclass(frozen=True)
class GeneTest:
    n_variants: int
    effective_size: float
    statistic: float
    log_p: float

    @property
    def neg_log10_p(self) -> float:
        return abs(self.log_p) / np.log(10)


def allowed_error(neg_log10_p: float) -> float:
    """How far locinet's -log10 p may be from this exact one."""
    return 0.01 + 0.005 * neg_log10_p


def read_panel(beds: Sequence[Path]) -> Panel:
    """PLINK sets of the same samples, joined in the order given."""
    n_samples = len(read_rows(beds[0].with_suffix(".fam")))
    bim = [row for bed in beds for row in read_rows(bed.with_suffix(".bim"))]
    packed = np.concatenate([np.fromfile(bed, np.uint8, offset=3) for bed in beds])
    return Panel(bim, packed.reshape(len(bim), -1), np.arange(n_samples))


def read_chi_squares(sumstats: Path, panel: Panel) -> Numbers:
    """For each of the panel's variants; not a number where the study has none."""
    p_of = {row[0]: float(row[1]) for row in read_rows(sumstats)[1:]}
    return special.ndtri(np.array([p_of.get(row[1], np.nan) for row in panel.bim]) / 2) ** 2


def log_tail(weights: Numbers, statistic: float) -> float:
    """ln P(sum of weights x chi-square(1) > statistic).

    It inverts the moment generating function along a hyperbola through the saddlepoint.
    """
    if statistic <= 1e-12:
        return 0.0
    pole = 0.5 / weights.max()

    def slope(s: float) -> float:
        return (weights / (1 - 2 * s * weights)).sum() - statistic - 1 / s

    def exponent(s: NDArray[Any]) -> NDArray[Any]:
        cumulant = -0.5 * np.log(1 - 2 * np.multiply.outer(s, weights)).sum(-1)
        return cumulant - s * statistic - np.log(s)

    center = optimize.brentq(slope, pole * 1e-9, pole * (1 - 1e-12))
    width = (2 * ((weights / (1 - 2 * center * weights)) ** 2).sum() + center**-2) ** -0.5
    step = 0.1
    u = np.arange(step / 2, 16, step)
    path = center + width * (1j * np.sinh(u) + 0.5 * (np.cosh(u) - 1))
    speed = width * (1j * np.cosh(u) + 0.5 * np.sinh(u))
    peak = exponent(np.array(center))
    integral = (np.exp(exponent(path) - peak) * speed).imag.sum() * step / np.pi
    return min(0.0, float(peak + np.log(integral)))


def spectrum_of(v: Numbers) -> Numbers:
    """The eigenvalues of the products of the columns, without those that are 0."""
    weights = np.linalg.eigvalsh(v.T @ v if v.shape[1] < len(v) else v @ v.T)
    return weights[weights > 1e-10]


def ld_spectrum(panel: Panel, variants: Indexes) -> Numbers:
    return spectrum_of(panel.unit_columns(variants))


def gene_test(weights: Numbers, chi_squares: Numbers) -> GeneTest:
    size = weights.sum() ** 2 / (weights**2).sum()
    statistic = chi_squares.sum()
    return GeneTest(len(chi_squares), size, statistic, log_tail(weights, statistic))


def gene_variants(
    panel: Panel, genes: Path, usable: NDArray[np.bool_], upstream: int, downstream: int
) -> Iterator[tuple[list[str], Indexes]]:
    """The row and the variants of each gene that has one."""
    chromosomes = np.array([row[0] for row in panel.bim])
    positions = np.array([int(row[3]) for row in panel.bim])
    on = {name: np.flatnonzero(usable & (chromosomes == name)) for name in np.unique(chromosomes)}
    for gene in read_rows(genes)[1:]:
        _, chromosome, start, end, *rest = gene
        before, after = (downstream, upstream) if rest[:1] == ["-"] else (upstream, downstream)
        near = on.get(chromosome, np.empty(0, int))
        low, high = int(start) - before, int(end) + after
        variants = near[(positions[near] >= low) & (positions[near] <= high)]
        if len(variants):
            yield gene, variants


def gene_tests(
    panel: Panel, genes: Path, chi_squares: Numbers, upstream: int = 0, downstream: int = 0
) -> Iterator[tuple[list[str], GeneTest]]:
    """From summary statistics: the row and the test of each gene that has a variant."""
    usable = panel.varies() & ~np.isnan(chi_squares)
    for gene, variants in gene_variants(panel, genes, usable, upstream, downstream):
        yield gene, gene_test(ld_spectrum(panel, variants), chi_squares[variants])


def fit_study(
    beds: Sequence[Path],
    phenotypes: Path,
    trait: str | None = None,
    covariates: Path | None = None,
    kinship: bool = True,
) -> tuple[Panel, NullModel]:
    """The samples that have the trait and all covariates, and their null model.

    The trait is by default the first. The model is logistic if it has two values.
    """
    fam = read_rows(beds[0].with_suffix(".fam"))
    columns = [read_trait(phenotypes, trait, fam), np.ones(len(fam))]
    if covariates:
        columns += [read_trait(covariates, name, fam) for name in read_rows(covariates)[0][2:]]
    panel = replace(read_panel(beds), samples=np.flatnonzero(np.isfinite(columns).all(0)))
    values = np.transpose(columns)[panel.samples]
    fit = logistic_model if len(set(values[:, 0])) == 2 else linear_model
    return panel, fit(values[:, 0], values[:, 1:], panel.kinship() if kinship else None)


def genotype_gene_tests(
    panel: Panel,
    model: NullModel,
    genes: Path,
    upstream: int = 0,
    downstream: int = 0,
    corrects: bool = True,
) -> Iterator[tuple[list[str], GeneTest]]:
    """As gene_tests(), from what fit_study() gives. `corrects` is for a binary trait's scores."""
    for gene, variants in gene_variants(panel, genes, panel.varies(), upstream, downstream):
        genotypes = panel.columns(variants)
        v = model.unit_columns(genotypes)
        z = model.residual @ v
        terms = model.corrected(genotypes, z)[:, 1] if corrects else z ** 2
        yield gene, gene_test(spectrum_of(v), terms)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("genes", type=Path)
    cli.add_argument("study", type=Path, help="summary statistics, or with --trait, phenotypes")
    cli.add_argument("beds", type=Path, nargs="+", metavar="bed")
    cli.add_argument("--window", default="0", metavar="BASES|UP,DOWN")
    cli.add_argument("--trait")
    cli.add_argument("--covariates", type=Path)
    cli.add_argument("--kinship", choices=("genome", "none"), default="genome")
    cli.add_argument("--uncorrected", action="store_true", help="sum a binary trait's plain z^2")
    given = cli.parse_args()
    window = [int(bases) for bases in given.window.split(",")]
    up, down = window[0], window[-1]

    began = time.perf_counter()
    if given.trait:
        has_kinship = given.kinship == "genome"
        study = fit_study(given.beds, given.study, given.trait, given.covariates, has_kinship)
        tests = genotype_gene_tests(*study, given.genes, up, down, not given.uncorrected)
    else:
        panel = read_panel(given.beds)
        tests = gene_tests(panel, given.genes, read_chi_squares(given.study, panel), up, down)
    print("gene\tchrom\tstart\tend\tn_variants\teffective_size\tstatistic\tp\tneg_log10_p")
    n_tests = 0
    for gene, test in tests:
        p = max(np.exp(test.log_p), MIN_P)
        figures = (
            f"{test.effective_size:.6g}\t{test.statistic:.8g}\t{p:.6g}\t{test.neg_log10_p:.8g}"
        )
        print("\t".join([*gene[:4], str(test.n_variants), figures]))
        n_tests += 1
    print(f"{n_tests} tests in {time.perf_counter() - began:.3f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
