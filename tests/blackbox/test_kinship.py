"""Mixed models in `genes`, `enrich`, `scan` and `explain`, against oracles and known biology."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import scan_oracle
from genes_oracle import allowed_error, gene_test, spectrum_of
from imputed import HEADER
from inputs import vcf
from make_cohort import MISSING, unpack, write_rows
from make_families import draw_odd_traits, make_families
from make_mice import make_mice
from null_oracle import linear_model, logistic_model
from scipy import linalg, special, stats
from studies import Study, as_flags, dropped, make_study, warnings_of

pytestmark = pytest.mark.numerical

ISAS = ["", "blas", *(["avx2"] if "avx512_vnni" in Path("/proc/cpuinfo").read_text() else [])]


@pytest.fixture(scope="module")
def families(tmp_path_factory):
    """Makes a study of relatives, with a heritable trait `y`, a binary `ill` and a covariate."""

    @cache
    def make(samples=300, variants=480, seed=1, missing=0.02) -> Study:
        folder, rng = tmp_path_factory.mktemp("families"), np.random.default_rng(seed)
        make_families(folder, samples, variants, seed)
        bim, genes = (scan_oracle.read_rows(folder / name) for name in ("cohort.bim", "genes.tsv"))
        counts = unpack((folder / "cohort.bed").read_bytes(), samples).copy()
        age = rng.normal(50, 10, samples)
        y = draw_odd_traits(rng, folder / "cohort.bed", 1)[:, 0] + 0.03 * age
        counts[rng.random(counts.shape) < missing] = MISSING
        study = Study(
            [f"s{i}" for i in range(samples)],
            [(row[1], row[0], int(row[3])) for row in bim],
            counts,
            {gene: (chrom, int(start), int(end)) for gene, chrom, start, end in genes[1:]},
            [],
            {"y": y, "ill": 1.0 * (y > np.quantile(y, 0.75))},
            {"age": age},
        )
        return study.with_variants(scan_oracle.varies(study.codes()))

    return make


@pytest.fixture
def genes(scan):
    def run(study, command="genes", **values):
        as_the_oracle = {"window": 0, "min_carriers": 1}
        return scan(study, command=command, **{"permutations": None, **as_the_oracle, **values})

    return run


def design_of(study):
    return np.column_stack([np.ones(len(study.samples)), *study.covariates.values()])


def columns_of(study):
    return scan_oracle.standardized(study.codes())


def fit(study, trait, kinship="genome", linear=False):
    z, values = columns_of(study), study.traits[trait]
    model = logistic_model if len(set(values)) == 2 and not linear else linear_model
    return model(values, design_of(study), z @ z.T / z.shape[1] if kinship == "genome" else None)


def assert_genes_agree(rows, study, model, columns=None):
    columns = columns_of(study) if columns is None else columns
    assert len(rows) == len(study.sets())
    for row in rows:
        genotypes = columns[:, study.variants_of(row["gene"])]
        v = model.unit_columns(genotypes)
        own, terms = model.corrected(genotypes, model.residual @ v).T
        test = gene_test(spectrum_of(v), terms)
        assert row["n_variants"] == test.n_variants
        assert row["effective_size"] == pytest.approx(test.effective_size, rel=0.01), row
        for shown, exact in (
            (row["neg_log10_p"], test.neg_log10_p),
            (-np.log10(row["top_p"]), -stats.chi2.logsf(own.max(), 1) / np.log(10)),
        ):
            assert shown == pytest.approx(exact, abs=allowed_error(exact)), row


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kinship", ["genome", "none"])
@pytest.mark.parametrize("trait", ["y", "ill"])
def test_genes_agree_with_the_oracle(genes, families, trait, kinship, seed):
    study = families(samples=[300, 101, 205][seed], seed=seed)
    result = genes(study, traits=trait, kinship=kinship, pcs=0)
    model = fit(study, trait, kinship)
    assert_genes_agree(result["rows"], study, model)
    report = result["summary"]["traits"][trait]
    assert ("kinship" in report) == (kinship == "genome")
    if kinship == "genome" and trait == "y":
        assert report["kinship"]["h2"] == pytest.approx(model.heritable, abs=0.002)


@pytest.mark.release_only
@pytest.mark.parametrize("isa", ISAS)
def test_a_matrix_of_several_bands_and_blocks(scan, families, isa):
    study = families(samples=1601, variants=1120)
    options = {"command": "genes", "window": 0, "traits": "y", "format": "json"}
    result = json.loads(scan.run(study, env={"LOCINET_ISA": isa}, **options).stdout)
    assert_genes_agree(result["rows"], study, fit(study, "y"))


@pytest.mark.parametrize("noise, h2", [(0, 0.99), (0.25, None), (np.inf, 0)])
def test_heritability_from_none_to_its_limit(genes, families, noise, h2):
    study, rng = families(), np.random.default_rng(3)
    z = columns_of(study)
    genetic = z @ rng.normal(size=z.shape[1]) / z.shape[1] ** 0.5
    # Relatives that differ more than strangers do have a heritability of 0.
    trait = rng.normal(size=len(z))
    trait = trait - z @ (z.T @ trait) / 20_000 if noise == np.inf else genetic + noise * trait
    study = replace(study, traits={"y": trait})
    result, model = genes(study), fit(study, "y")
    assert h2 is None or model.heritable == pytest.approx(h2, abs=1e-4)
    assert result["summary"]["traits"]["y"]["kinship"]["h2"] == pytest.approx(
        model.heritable, abs=0.002
    )
    assert_genes_agree(result["rows"], study, model)


def test_genes_with_more_variants_than_samples(genes, families):
    study = families(samples=60, variants=2400)
    study = replace(study, genes={f"chr{c}": (str(c), 1, 10**6) for c in range(1, 21)})
    assert_genes_agree(genes(study, traits="y")["rows"], study, fit(study, "y"))


def test_the_kinship_includes_variants_outside_genes(genes, families):
    study = families()
    some = replace(study, genes=dict(list(study.genes.items())[:5]))
    result = genes(some, traits="y")
    assert_genes_agree(result["rows"], some, fit(study, "y"))
    report = result["summary"]["traits"]["y"]
    assert report["kinship"]["variants"] == len(study.variants)
    assert report["variants"]["used"] == sum(row["n_variants"] for row in result["rows"])


def test_genotypes_agree_with_their_own_summary_statistics(genes, locinet, tmp_path):
    study = make_study(4, samples=400, missing=0)
    study = study.with_variants(scan_oracle.varies(study.codes()))
    model = fit(study, "y", "none")
    p_values = 2 * special.ndtr(-abs(model.residual @ model.unit_columns(columns_of(study))))
    ids = [name for name, _, _ in study.variants]
    write_rows(tmp_path / "y.tsv", [["SNP", "P"], *zip(ids, p_values)])
    inputs = study.write(tmp_path)
    flags = {"sumstats": tmp_path / "y.tsv", "panel": inputs["genotypes"], "genes": inputs["genes"]}
    rows = locinet("genes", *as_flags(flags), "--window=0").rows
    direct = genes(replace(study, edges=[]), kinship="none", pcs=0)["rows"]
    assert {row["gene"]: row["neg_log10_p"] for row in direct} == pytest.approx(
        {row["gene"]: float(row["neg_log10_p"]) for row in rows}, abs=0.01
    )


@pytest.mark.parametrize("trait", ["y", "ill"])
def test_dosages_are_used_as_they_are(genes, families, tmp_path, trait):
    study, rng = families(missing=0), np.random.default_rng(2)
    # In 128ths, which a file holds exactly, and near enough to the calls that make the kinship.
    dosages = abs(study.counts - rng.integers(60, size=study.counts.shape) / 128)
    records = [
        f"{c} {p} {name} G DS " + " ".join(map(str, row))
        for (name, c, p), row in zip(study.variants, dosages)
    ]
    (tmp_path / "a.vcf").write_text(vcf(" ".join(study.samples), *records, header=HEADER))
    columns = stats.zscore(dosages.T)
    result = genes(study, genotypes=tmp_path / "a.vcf", traits=trait)
    assert_genes_agree(result["rows"], study, fit(study, trait), columns)
    assert "rounded_to_nearest_call" not in result["summary"]["inputs"]["genotypes"]
    condition = {"traits": trait, "condition_on": study.variants[0][0]}
    result = genes(study, genotypes=tmp_path / "a.vcf", **condition)
    assert result["summary"]["traits"][trait]["explained_by_fixed_effects"] == 1


@pytest.mark.parametrize("trait", ["y", "ill"])
def test_a_gene_that_is_conditioned_on_has_nothing_left(genes, families, trait):
    study = families()
    name, chromosome, position = study.variants[7]
    study = replace(study, genes={"lone": (chromosome, position, position), "far": ("9", 1, 9000)})
    rows = {row["gene"]: row for row in genes(study, traits=trait, condition_on=name)["rows"]}
    assert (rows["lone"]["p"], rows["lone"]["statistic"]) == (1, 0)
    adjusted = replace(study, covariates={**study.covariates, "v": columns_of(study)[:, 7]})
    far = replace(adjusted, genes={"far": study.genes["far"]})
    assert_genes_agree([rows["far"]], far, fit(adjusted, trait))


def test_a_category_without_cases_adds_nothing(genes, families):
    study = families()
    is_empty = (np.arange(len(study.samples)) % 5 == 0) & (study.traits["ill"] == 0)
    plain = {"traits": "ill", "kinship": "none", "pcs": 0}
    complete = families(missing=0)
    rows = genes(replace(complete, covariates={"site": 1.0 * is_empty}), **plain)["rows"]
    others = replace(complete, covariates={}).with_samples(~is_empty)
    assert_genes_agree(rows, others, fit(others, "ill", "none"))


def test_a_covariate_that_tells_all_cases_is_refused(scan, families):
    study = families()
    study = replace(study, covariates={"y": study.traits["y"]})
    message = scan.refusal(study, command="genes", traits="ill")
    assert "tell all cases of the trait 'ill' from its controls" in message


def test_a_trait_does_not_depend_on_the_others_or_on_threads(genes, families):
    study = families()
    partial = np.where(np.arange(len(study.samples)) < 250, study.traits["y"], np.nan)
    study = replace(study, traits={"y": study.traits["y"], "some": partial, **study.traits})
    together = genes(study, threads=3)["rows"]
    assert list(dict.fromkeys(row["trait"] for row in together)) == list(study.traits)
    for trait in study.traits:
        alone = genes(study, traits=trait, threads=1)["rows"]
        assert [row["p"] for row in alone] == [r["p"] for r in together if r["trait"] == trait]


def test_enrich_from_genotypes_is_genes_and_then_enrich(locinet, root, tmp_path):
    example = root / "docs/example"
    sets = ["--genes", example / "genes.tsv", "--network", example / "network.tsv"]
    cohort = ["--genotypes", example / "cohort.bed", "--phenotypes", example / "traits.tsv"]
    cohort += ["--covariates", example / "covariates.tsv", "--traits=growth"]
    locinet("genes", *cohort, *sets[:2], "--output", tmp_path / "genes.tsv")
    rows = locinet("enrich", *cohort, *sets).rows
    later = locinet("enrich", "--gene-scores", tmp_path / "genes.tsv", *sets).rows
    assert {row["set"]: float(row["p"]) for row in rows} == pytest.approx(
        {row["set"]: float(row["p"]) for row in later}, rel=1e-5
    )
    assert (rows[0]["name"], rows[0]["significant"]) == ("DIMI8", "true")


@pytest.mark.parametrize(
    "flags, cause",
    [
        ("--genotypes=g", "'genotypes' needs the input 'phenotypes'"),
        ("--phenotypes=p", "the input 'sumstats' is missing, or else 'genotypes' and 'phenotypes'"),
        ("--genotypes=g --phenotypes=p --panel=g", "'panel' is for summary statistics"),
        ("--genotypes=g --phenotypes=p --p-column=P", "'p_column' is for summary statistics"),
        ("--genotypes=g --phenotypes=p --categorical=sex", "needs the input 'covariates'"),
        ("--sumstats=s --panel=g --kinship=none", "'kinship' is for a study of genotypes"),
        ("--sumstats=s --panel=g --keep=p", "'keep' is for a study of genotypes"),
    ],
)
def test_the_two_routes_do_not_mix(locinet, root, tiny_cohort, flags, cause):
    words = flags.replace("=g", "=cohort.bed").replace("=p", "=traits.tsv").split()
    words = [word.replace("=s", f"={root}/docs/example/stature.tsv") for word in words]
    assert cause in locinet("genes", "--genes=genes.tsv", *words, cwd=tiny_cohort, status=2).stderr


def test_defaults_follow_the_number_of_variants(genes, families):
    study = families()
    for count, kinship, warning in (200, "genome", "few_kinship_variants"), (
        199,
        "none",
        "no_kinship",
    ):
        result = genes(study.with_variants(slice(count)), traits="y")
        parameters = result["provenance"]["parameters"]
        assert (parameters["kinship"], parameters["pcs"]) == (kinship, 0)
        assert warning in warnings_of(result)
    assert genes(study, traits="y", kinship="none")["provenance"]["parameters"]["pcs"] == 10


def unlinked(counts, trait, per_gene=5, chromosomes=20) -> Study:
    """A study whose genes are runs of the variants."""
    size = len(counts) // chromosomes
    variants = [(f"v{v}", str(1 + v // size), 100 * (v + 1)) for v in range(len(counts))]
    firsts = enumerate(variants[::per_gene])
    places = {f"G{g}": (c, p, p + 100 * (per_gene - 1)) for g, (_, c, p) in firsts}
    samples = [f"s{i}" for i in range(len(trait))]
    return Study(samples, variants, counts.astype(np.uint8), places, [], {"y": trait})


def test_samples_that_are_given_their_lines_mean_count_once(genes, scan):
    rng = np.random.default_rng(1)
    lines, means = 2 * rng.binomial(1, 0.3, (1000, 80)), rng.normal(size=80)
    plants = np.tile(lines, 3)
    plants[:, 80:][rng.random((1000, 160)) < 0.02] = MISSING
    for trait in means, 1.0 * (means > 0):
        for run in genes, scan:
            result = run(unlinked(plants, np.tile(trait, 3)))
            assert result["rows"] == run(unlinked(lines, trait))["rows"]
            samples = result["summary"]["traits"]["y"]["samples"]
            assert dropped(samples) == {"same_genome_and_trait": 160}
    measured = np.tile(means, 3) + rng.normal(size=240)
    for trait in measured, 1.0 * (measured > 0):
        assert genes(unlinked(plants, trait))["summary"]["traits"]["y"]["samples"]["used"] == 240


@pytest.mark.parametrize("trait", ["y", "ill"])
def test_rare_variants_and_strong_ld(genes, families, trait):
    """Both are whitened from their few exceptions, in either allele's favour."""
    study, rng = families(samples=640, missing=0), np.random.default_rng(9)
    counts = study.counts.copy()
    for v in np.flatnonzero(rng.random(len(counts)) < 0.7)[1:]:
        pattern = counts[v - 1] % 3 if rng.random() < 0.8 else np.zeros_like(counts[v])
        counts[v] = pattern if rng.random() < 0.5 else 2 - pattern
        counts[v, rng.choice(640, 8, replace=False)] = [0, 1, 1, 1, 2, 2, MISSING, MISSING]
    study = replace(study, counts=counts)
    assert_genes_agree(genes(study, traits=trait)["rows"], study, fit(study, trait))


def test_a_narrow_extract_leaves_the_kinship_whole(genes, families, tmp_path):
    study = families()
    best = genes(study, traits="y")["rows"][0]
    write_rows(
        tmp_path / "few.txt", [study.variants[v][:1] for v in study.variants_of(best["gene"])]
    )
    [row] = genes(study, traits="y", extract=tmp_path / "few.txt")["rows"]
    assert row["statistic"] == pytest.approx(best["statistic"], rel=1e-3)
    write_rows(tmp_path / "half.txt", [variant[:1] for variant in study.variants[::2]])
    half = genes(study, traits="y", extract=tmp_path / "half.txt")
    assert half["summary"]["traits"]["y"]["kinship"]["variants"] == len(study.variants[::2])


def test_rare_variants_do_not_drown_the_kinship(genes, families):
    study, rng = families(), np.random.default_rng(5)
    singletons = np.eye(len(study.samples), dtype=np.uint8)[rng.integers(300, size=2000)]
    rare = [(f"rare{v}", "21", v + 1) for v in range(len(singletons))]
    sequenced = replace(
        study, variants=study.variants + rare, counts=np.r_[study.counts, singletons]
    )
    copies = np.ma.masked_equal(study.counts, MISSING).mean(1)
    common = study.with_variants(np.array(np.minimum(copies, 2 - copies) > 0.02))
    assert_genes_agree(genes(sequenced, traits="y")["rows"], study, fit(common, "y"))


@pytest.mark.parametrize("samples", [3, 4, 6])
def test_a_handful_of_samples(genes, families, samples):
    study = replace(families(missing=0), covariates={}).with_samples(slice(0, 50 * samples, 50))
    assert all(0 < row["p"] <= 1 for row in genes(study, traits="y")["rows"])


# The scan and its explanation.


def whitening_of(study, trait):
    z, h2 = columns_of(study), fit(study, trait, linear=True).heritable
    covariance = h2 * z @ z.T / z.shape[1] + (1 - h2) * np.eye(len(z))
    return linalg.inv(linalg.cholesky(covariance, lower=True))


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("kernel, window", [("linear", 0), ("poly", 0), ("linear", 100_000)])
def test_the_scan_tests_whitened_sets(scan, families, kernel, window, isa):
    """The wide window and the larger sets under poly need a matrix of samples x samples."""
    study = families(samples=100, variants=2400)
    study = replace(study, genes=dict(list(study.genes.items())[::8]))
    strong = (
        study.traits["y"]
        + 100 * columns_of(study)[:, study.variants_of(next(iter(study.genes)))[0]] / 30
    )
    study = replace(study, traits={**study.traits, "strong": strong})
    options = {"kernel": kernel, "window": window, "permutations": 0, "format": "json"}
    rows = json.loads(scan.run(study, env={"LOCINET_ISA": isa}, **options).stdout)["rows"]
    z = columns_of(study)
    for trait, values in study.traits.items():
        whitening = whitening_of(study, trait)
        basis = linalg.orth(whitening @ design_of(study))
        r = scan_oracle.residual(whitening @ values, basis)
        own = [row for row in rows if row["trait"] == trait]
        assert len(own) == len(study.sets(window=window))
        for row in own:
            members = z[:, study.variants_of(row["gene"], window)]
            spectrum = scan_oracle.spectrum(members, basis, r, kernel, None, whitening)
            lrt, h2 = scan_oracle.likelihood_ratio(*spectrum, len(r) - 2)
            assert row["lrt"] == pytest.approx(lrt, abs=0.005 * (1 + lrt)), row
            assert lrt < 1 or row["h2"] == pytest.approx(h2, abs=0.01), row


def test_a_competitive_null_has_no_kinship_term(scan):
    study = make_study(3, genes=40)
    result = scan(study, permutations=5, kinship="genome")
    assert result["rows"] == scan(study, permutations=5)["rows"]
    assert "'kinship' has no effect" in warnings_of(result)["unused_parameter"]


def least_squares(columns, trait):
    """The last column's effect and its standard error."""
    beta, (squares,), *_ = np.linalg.lstsq(columns, trait, rcond=None)
    variance = squares / (len(trait) - columns.shape[1]) * linalg.inv(columns.T @ columns)[-1, -1]
    return beta[-1], variance**0.5


def test_explain_fits_each_variant_by_generalized_least_squares(scan, families, tmp_path):
    study = families(missing=0)
    centers, tables = list(study.genes)[:3], tmp_path / "tables"
    rows = scan.explain(study, centers=centers, trait="y")["rows"]
    scan.run(study, command="explain", centers=centers, trait="y", epistasis=True, tables=tables)
    whitening, ids = whitening_of(study, "y"), [name for name, _, _ in study.variants]

    def effect(*terms):
        columns = np.column_stack([design_of(study), *terms])
        return least_squares(whitening @ columns, whitening @ study.traits["y"])

    assert len(rows) > 15
    for row in rows:
        beta, se = effect(study.counts[ids.index(row["variant"])])
        assert (row["beta"], row["se"]) == pytest.approx((beta, se), abs=0.005 * se), row
    # The pairs' tests are approximate, but follow the exact ones.
    shown, exact = [], []
    for pair in scan_oracle.read_rows(tables / "epistasis.tsv")[1:]:
        a, b = (1.0 * study.counts[ids.index(pair[column])] for column in (2, 5))
        beta, se = effect(a, b, a * b)
        shown.append(float(pair[11]))
        exact.append(beta / se)
    assert np.corrcoef(shown, exact)[0, 1] > 0.97
    assert np.std(shown) == pytest.approx(np.std(exact), rel=0.1)


def test_pairs_keep_their_power_where_lines_are_replicated(scan, tmp_path):
    rng = np.random.default_rng(7)
    lines = 2 * rng.binomial(1, 0.5, (1000, 150))
    genetic = stats.zscore(rng.normal(size=1000) @ lines) + 0.7 * (lines[1] - 1) * (lines[7] - 1)
    study = unlinked(np.tile(lines, 4), np.tile(genetic, 4) + 0.3 * rng.normal(size=600))
    options = {
        "centers": ["G0", "G1"],
        "lasso_folds": 0,
        "epistasis": True,
        "tables": tmp_path / "out",
    }
    scan.run(study, command="explain", **options)
    header, best, *_ = scan_oracle.read_rows(tmp_path / "out/epistasis.tsv")
    pair = dict(zip(header, best))
    assert (pair["variant1"], pair["variant2"]) == ("v1", "v7")
    assert float(pair["p"]) < 1e-8 and float(pair["beta"]) == pytest.approx(0.7, abs=0.2)


def test_the_scan_joins_hits_that_are_in_ld(scan):
    rng = np.random.default_rng(8)
    counts = rng.binomial(2, 0.4, (40, 500)).astype(np.uint8)
    for copy in 1, 2:
        counts[copy] = np.where(rng.random(500) < 0.9, counts[0], counts[copy])
    variants = [(f"v{v}", "1", 100 * (v + 1)) for v in range(40)]
    places = {f"G{v}": (c, p, p) for v, (_, c, p) in enumerate(variants)}
    trait = {"y": counts[0] + 0.8 * counts[3] + rng.normal(size=500)}
    study = Study([f"s{i}" for i in range(500)], variants, counts, places, [], trait)
    rows = scan(study, permutations=300, fdr=0.01)["rows"]
    hits = {row["gene"]: row["redundant_with"] for row in rows if row["significant"]}
    assert hits == {"G0": None, "G1": "G0", "G2": "G0", "G3": None}


def test_a_scan_of_hours_points_to_enrich(scan):
    study = make_study(3, samples=3000, genes=200, per_gene=40, edges=4000)
    assert (
        "'enrich' takes the same inputs"
        in warnings_of(scan(study, permutations=5000, dry_run=True))["long_scan"]
    )
    assert "long_scan" not in warnings_of(scan(study, permutations=1, dry_run=True))


# More than 10,000 samples, where there is no matrix.


def solve_without(z, tau, basis, vectors):
    """P times the vectors, for the covariance I + tau zz' / m, by Woodbury's identity."""
    z, vectors = (a - basis @ (basis.T @ a) for a in (z, vectors))
    inner = z.T @ z + z.shape[1] / tau * np.eye(z.shape[1])
    return vectors - z @ linalg.solve(inner, z.T @ vectors, assume_a="pos")


@pytest.mark.long
@pytest.mark.parametrize("chromosomes", [20, 1])
def test_a_large_cohort_leaves_each_chromosome_out(genes, scan, families, chromosomes):
    study = families(samples=10_001, variants=480, missing=0.01)
    folds = np.array([int(chromosome) for _, chromosome, _ in study.variants])
    if chromosomes == 1:
        variants = [(name, "1", 10**6 * int(c) + p) for name, c, p in study.variants]
        study = replace(
            study, variants=variants, genes={name: ("1", p, p) for name, _, p in variants}
        )
        folds = np.arange(len(variants)) // (len(variants) // 8 + 1)
    result = genes(study, traits="y")
    assert result["rows"] == genes(study, traits="y", threads=1)["rows"]
    kinship = result["summary"]["traits"]["y"]["kinship"]
    assert kinship["leaves_chromosome_out"] and kinship["ancestry_axes"] == 0

    z, basis = columns_of(study), linalg.orth(design_of(study))
    r, freedom = scan_oracle.residual(study.traits["y"], basis), len(z) - 2
    projected = z - basis @ (basis.T @ z)
    values, vectors = scan_oracle.eigenpairs(projected.T @ projected)
    kept = values > 1e-6
    energy = (vectors[:, kept].T @ (projected.T @ r)) ** 2 / values[kept]
    h2 = scan_oracle.likelihood_ratio(values[kept] / z.shape[1], energy, freedom)[1]
    assert kinship["h2"] == pytest.approx(h2, abs=0.02)

    exact = np.empty(z.shape[1])
    for fold in set(folds):
        tested = np.c_[r, z[:, folds == fold]]
        forms = tested.T @ solve_without(z[:, folds != fold], h2 / (1 - h2), basis, tested)
        exact[folds == fold] = freedom * forms[0, 1:] ** 2 / forms[0, 0] / forms.diagonal()[1:]
    sums = np.array([exact[study.variants_of(row["gene"])].sum() for row in result["rows"]])
    ratios = np.array([row["statistic"] for row in result["rows"]])[sums > 4] / sums[sums > 4]
    assert np.median(ratios) == pytest.approx(1, abs=0.05)
    # At the end of a piece of a chromosome, LD with the next piece makes a statistic too small.
    assert np.quantile(ratios, 0 if chromosomes > 1 else 0.05) > 0.75 and ratios.max() < 1.25

    best = result["rows"][0]
    top = scan.explain(study, trait="y", centers=best["gene"], lasso_folds=0)["rows"][0]
    assert top["variant"] == best["top_variant"]
    assert top["t"] ** 2 == pytest.approx(stats.chi2.isf(best["top_p"], 1), rel=0.1)
    lrt = {row["gene"]: row["lrt"] for row in scan(study, traits="y")["rows"]}
    assert stats.spearmanr([(lrt[row["gene"]], -row["p"]) for row in result["rows"]])[0] > 0.7


@pytest.mark.long
def test_ancestry_becomes_a_fixed_effect_in_a_large_cohort(genes):
    """Every other gene differs greatly between two peoples, and so does the trait."""
    rng, people = np.random.default_rng(4), np.arange(10_001) % 2
    differs = np.arange(600)[:, None] % 2 == 0
    counts = rng.binomial(2, np.where(differs, 0.05 + 0.9 * people, 0.4))
    result = genes(unlinked(counts, people + rng.normal(size=len(people)), per_gene=1))
    assert result["summary"]["traits"]["y"]["kinship"]["ancestry_axes"] == 1
    for parity in 0, 1:
        own = [row["statistic"] for row in result["rows"] if int(row["gene"][1:]) % 2 == parity]
        assert np.mean(own) == pytest.approx(1, abs=0.25)


# Real data.


@pytest.mark.release_only
def test_cd8_in_mice_is_led_by_the_mhc(locinet, tmp_path):
    make_mice(tmp_path)
    flags = "--genotypes=cohort.bed --phenotypes=traits.tsv --genes=genes.tsv --traits=CD8".split()
    for command in "genes", "scan":
        rows = locinet(command, *flags, cwd=tmp_path).rows
        hits = [row for row in rows if row["significant"] == "true"]
        assert hits[0]["gene"] in {f"chr17_{megabase}" for megabase in range(32, 38)}
        assert 5 <= len(hits) <= 25
        assert sum(row["redundant_with"] == "NA" for row in hits) <= 0.6 * len(hits)


@pytest.mark.release_only
@pytest.mark.parametrize("name, gene", [("yeast", "YGL167C"), ("arabidopsis", "AT3G07040")])
def test_the_known_gene_comes_first(locinet, real_scans, name, gene):
    """PMR1 for manganese, and RPM1."""
    rows = locinet("genes", *as_flags({**real_scans[name], "network": None})).rows
    assert (rows[0]["gene"], rows[0]["significant"], rows[0]["locus"]) == (gene, "true", "1")
