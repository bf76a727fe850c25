"""The gene test from summary statistics, against the oracle, MAGMA and known biology."""

from functools import cache
from pathlib import Path

import genes_oracle
import numpy as np
import pytest
from genes_oracle import MIN_P, allowed_error, gene_test, gene_tests, ld_spectrum, read_panel
from make_cohort import BED_MAGIC, MISSING, make_gene, pack, write_map, write_rows
from make_sumstats import draw_z_scores, make_sumstats

pytestmark = pytest.mark.numerical

# The default is the fastest that the processor has.
ISAS = ["", "blas", *(["avx2"] if "avx512_vnni" in Path("/proc/cpuinfo").read_text() else [])]
# Each trait adds this many times a gene's largest eigenvalue to its null statistic. That takes p
# from near 1 to beyond 1e-300.
SIGNALS = {
    "null": 0,
    "weak": 6,
    "clear": 20,
    "strong": 70,
    "huge": 400,
    "limit": 1350,
    "past": 4000,
}


def independent(rng, samples, variants, frequency=0.3):
    return rng.binomial(2, frequency, (variants, samples)).astype(np.uint8)


def rare(rng, samples, variants):
    return independent(rng, samples, variants, 1.5 / samples)


def mosaic(rng, samples, variants):
    return make_gene(rng, rng.integers(3, size=samples), variants)


def perfect_ld(rng, samples, variants):
    counts = independent(rng, samples, 1)
    return np.where(rng.random((variants, 1)) < 0.5, counts, 2 - counts)


def equal_blocks(rng, samples, variants):
    """Eigenvalues that are nearly repeated, which a Krylov method finds late."""
    return independent(rng, samples, 8)[np.arange(variants) % 8]


def block_among_noise(rng, samples, variants):
    """One eigenvalue just above a crowd of small ones."""
    return np.r_[perfect_ld(rng, samples, 6), independent(rng, samples, variants)][:variants]


def decaying_ld(rng, samples, variants):
    haplotypes = np.cumsum(rng.random((2, variants, samples)) < 0.02, 1) + rng.integers(
        2, size=(2, 1, samples)
    )
    return (haplotypes % 2).sum(0).astype(np.uint8)


KINDS = [independent, rare, mosaic, perfect_ld, equal_blocks, block_among_noise, decaying_ld]
# Samples, the share of missing calls, and the sizes of the genes of each kind.
PANELS = {
    "ordinary": (503, 0, (1, 2, 3, 9, 33, 130)),
    "some missing calls": (343, 0.02, (1, 2, 17, 70, 260)),
    "many missing calls": (200, 0.5, (2, 5, 40, 150)),
    "more variants than samples": (41, 0.01, (40, 41, 42, 300)),
    "many samples": (2600, 0.001, (4, 50)),
}
LARGE_PANELS = {
    "thousands of variants": (503, 0, (480, 1100, 5000)),
    "thousands with missing calls": (503, 0.03, (700, 3000)),
    "thousands of samples": (3000, 0.001, (900,)),
}


def write_panel(folder, genes, samples):
    """`genes` holds each gene's allele counts. Returns the panel, and each gene's variants."""
    sizes = np.array([len(counts) for counts in genes])
    write_map(folder, sizes, spacing=1_000_000)
    (folder / "cohort.bed").write_bytes(BED_MAGIC + b"".join(map(pack, genes)))
    write_rows(folder / "cohort.fam", ((f"s{i}", f"s{i}", 0, 0, 0, -9) for i in range(samples)))
    return read_panel([folder / "cohort.bed"]), np.split(
        np.arange(sizes.sum()), sizes.cumsum()[:-1]
    )


@pytest.fixture(scope="session")
def made_up(tmp_path_factory):
    """Gives a case's flags, and the exact test by trait and gene."""

    @cache
    def make(samples, missing, sizes, seed):
        rng = np.random.default_rng([seed, samples])
        folder = tmp_path_factory.mktemp("panel")
        genes = [kind(rng, samples, size) for kind in KINDS for size in sizes]
        for counts in genes:
            counts[rng.random(counts.shape) < missing] = MISSING
        panel, owned = write_panel(folder, genes, samples)
        varies = panel.varies()
        squares = {trait: np.ones(len(varies)) for trait in SIGNALS}
        exact = {}
        for gene, variants in enumerate(variants[varies[variants]] for variants in owned):
            if len(variants) == 0:
                continue
            weights = ld_spectrum(panel, variants)
            for trait, signal in SIGNALS.items():
                drawn = draw_z_scores(rng, panel, variants, np.zeros(len(variants))) ** 2
                drawn[0] += signal * weights.max()
                squares[trait][variants] = drawn
                exact[trait, f"G{gene:05d}"] = gene_test(weights, drawn)
        flags = ["--panel", folder / "cohort.bed", "--genes", folder / "genes.tsv", "--window", 0]
        for trait in SIGNALS:
            rows = zip((row[1] for row in panel.bim), np.sqrt(squares[trait]))
            write_rows(folder / f"{trait}.tsv", [("variant", "z"), *rows])
            flags += ["--sumstats", folder / f"{trait}.tsv"]
        return flags, exact

    return make


def assert_agrees(rows, exact):
    """`exact` is by trait and gene."""
    assert sorted((row["trait"], row["gene"]) for row in rows) == sorted(exact)
    for row in rows:
        test = exact[row["trait"], row["gene"]]
        allowed = allowed_error(test.neg_log10_p)
        assert int(row["n_variants"]) == test.n_variants, row
        assert float(row["statistic"]) == pytest.approx(test.statistic, rel=1e-5, abs=1e-9), row
        assert float(row["effective_size"]) == pytest.approx(test.effective_size, rel=0.01), row
        assert float(row["neg_log10_p"]) == pytest.approx(test.neg_log10_p, abs=allowed), row
        if test.log_p > np.log(MIN_P):
            assert -np.log10(float(row["p"])) == pytest.approx(test.neg_log10_p, abs=allowed), row


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("case", PANELS)
def test_made_up_panels(locinet, made_up, case, isa):
    flags, exact = made_up(*PANELS[case], seed=1)
    assert_agrees(locinet("genes", *flags, env={"LOCINET_ISA": isa}).rows, exact)
    strengths = [test.neg_log10_p for test in exact.values()]
    assert min(strengths) < 0.2 and max(strengths) > 300
    assert any(280 < strength < 300 for strength in strengths)


@pytest.mark.long
@pytest.mark.release_only
@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("case", LARGE_PANELS)
def test_large_genes(locinet, made_up, case, isa):
    flags, exact = made_up(*LARGE_PANELS[case], seed=2)
    assert_agrees(locinet("genes", *flags, env={"LOCINET_ISA": isa}).rows, exact)


def exact_tests(panel, genes, sumstats, *window):
    chi_squares = genes_oracle.read_chi_squares(sumstats, panel)
    tests = gene_tests(panel, genes, chi_squares, *window)
    return {(sumstats.stem, gene[0]): test for gene, test in tests}


@pytest.mark.parametrize("window", [(0, 0), (500, 500), (900, 100), (0, 700)])
def test_windows_go_by_strand(locinet, tmp_path, window):
    """Genes overlap, start and end on variants, and some variants are not in the study."""
    rng = np.random.default_rng(3)
    panel, _ = write_panel(tmp_path, [mosaic(rng, 120, 1500)], 120)
    sumstats, genes = tmp_path / "study.tsv", tmp_path / "stranded.tsv"
    make_sumstats(panel, sumstats, causal=10, strength=6)
    header, *lines = sumstats.read_text().splitlines(keepends=True)
    sumstats.write_text(header + "".join(line for line in lines if rng.random() < 0.9))
    starts = int(panel.bim[0][3]) + 10 * rng.integers(-100, 3100, 60)
    rows = [
        (f"G{gene}", 1, start, start + 10 * rng.integers(60), "+-"[gene % 2])
        for gene, start in enumerate(starts)
    ]
    write_rows(genes, [("gene", "chrom", "start", "end", "strand"), *rows])
    flags = ["--panel", tmp_path / "cohort.bed", "--genes", genes, "--sumstats", sumstats]
    run = locinet("genes", *flags, "--window", "{}bp,{}bp".format(*window))
    assert_agrees(run.rows, exact_tests(panel, genes, sumstats, *window))


def on_real_panel(locinet, gwas, sumstats, chromosome, *flags):
    panel, genes = gwas / f"panel/1000G.EUR.{chromosome}.bed", gwas / "NCBI37.3.gene.loc"
    return locinet("genes", "--sumstats", sumstats, "--panel", panel, "--genes", genes, *flags).rows


@pytest.mark.long
@pytest.mark.release_only
@pytest.mark.parametrize("chromosome, window", [(16, (10000, 10000)), (22, (35000, 10000))])
def test_real_ld(locinet, shared_data, tmp_path, chromosome, window):
    gwas, sumstats, genes = shared_data / "gwas", tmp_path / "study.tsv", tmp_path / "genes.tsv"
    panel = read_panel([gwas / f"panel/1000G.EUR.{chromosome}.bed"])
    make_sumstats(panel, sumstats, causal=100, strength=5)
    genes.write_text("gene chrom start end strand\n" + (gwas / "NCBI37.3.gene.loc").read_text())
    flags = "--window", ",".join(map(str, window))
    rows = on_real_panel(locinet, gwas, sumstats, chromosome, *flags)
    assert_agrees(rows, exact_tests(panel, genes, sumstats, *window))


@pytest.mark.release_only
def test_height_agrees_with_magma(locinet, shared_data):
    """MAGMA is exact from 1e-2 to 1e-5. It is rough for a few genes above, and erratic below."""
    gwas = shared_data / "gwas"
    header, *lines = genes_oracle.read_rows(gwas / "magma/height_chr22.genes.out")
    magma = {line[0]: dict(zip(header, line)) for line in lines}
    sumstats = gwas / "sumstats/height_ukb_chr22.fastGWA.gz"
    rows = on_real_panel(locinet, gwas, sumstats, 22, "--window", 10000)
    assert sorted(row["gene"] for row in rows) == sorted(magma)
    assert all(row["n_variants"] == magma[row["gene"]]["NSNPS"] for row in rows)
    found = np.array([float(row["neg_log10_p"]) for row in rows])
    expected = -np.log10([float(magma[row["gene"]]["P"]) for row in rows])
    agrees = abs(found - expected) <= allowed_error(expected)
    assert agrees[(expected >= 2) & (expected < 5)].all()
    assert agrees[expected < 2].mean() > 0.97
    assert np.array_equal(found > 5, expected > 5)


@pytest.mark.release_only
def test_ldl_finds_cetp_and_hpr(locinet, shared_data):
    gwas = shared_data / "gwas"
    rows = on_real_panel(locinet, gwas, gwas / "sumstats/ldl_ukb_chr16.z.tsv.gz", 16)
    top = {row["symbol"]: row for row in rows[:10]}
    assert top["CETP"]["significant"] == top["HPR"]["significant"] == "true"
    assert top["CETP"]["locus"] != top["HPR"]["locus"]
