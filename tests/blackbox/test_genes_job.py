"""The job `genes`: which variants a gene gets, its traits, loci and tables."""

import json

import numpy as np
import pytest
from make_cohort import write_rows
from scipy import special
from studies import as_flags, dropped, make_study, warnings_of

STUDY = make_study(3, samples=240, genes=60, missing=0.01)
N_VARIANTS = len(STUDY.variants)


def noise(seed: int) -> np.ndarray:
    return np.random.default_rng(seed).normal(size=N_VARIANTS)


@pytest.fixture
def genes(locinet, tmp_path):
    """Runs the job on a trait for each keyword of `traits`: z-scores, with NaN for none."""

    def run(traits, study=STUDY, status=0, **values):
        inputs = study.write(tmp_path)
        for name, scores in traits.items():
            rows = [[v[0], z] for v, z in zip(study.variants, scores) if not np.isnan(z)]
            write_rows(tmp_path / f"{name}.tsv", [["SNP", "Z"], *rows])
        values = {"panel": inputs["genotypes"], "genes": inputs["genes"], **values}
        files = [tmp_path / f"{name}.tsv" for name in traits]
        flags = ["--sumstats", *files, *as_flags(values), "--format", "json"]
        done = locinet("genes", *flags, status=status)
        return done.stderr if status else json.loads(done.stdout)

    return run


def column(result, name, trait=None) -> dict:
    return {row["gene"]: row[name] for row in result["rows"] if trait in (None, row["trait"])}


def test_a_window_may_be_spelled_in_several_ways(genes):
    expected = {gene: len(STUDY.variants_of(gene, 2000)) for gene in STUDY.genes}
    for window in ("2000", "2kb", "2 KB", "2e3", "2000bp,0.002Mb"):
        assert column(genes({"a": noise(1)}, window=window), "n_variants") == expected


@pytest.mark.parametrize("window", ["10,000", "2.500", "-5", "1.5", "5 miles", "1,2,3", "1e9"])
def test_an_unclear_window_is_refused(genes, window):
    assert "window" in genes({"a": noise(1)}, window=window, status=2)


def test_the_default_window_is_half_the_median_distance_between_genes(genes):
    midpoints = sorted((c, (start + end) // 2) for c, start, end in STUDY.genes.values())
    distances = [b[1] - a[1] for a, b in zip(midpoints, midpoints[1:]) if a[0] == b[0]]
    window = sorted(distances)[len(distances) // 2] // 2
    result = genes({"a": noise(1)})
    assert result["provenance"]["parameters"]["window"] == str(window)
    assert column(result, "n_variants") == {
        gene: len(STUDY.variants_of(gene, window)) for gene in STUDY.genes
    }


def test_a_window_meant_in_kilobases_gets_a_warning(genes):
    sparse = make_study(3, samples=240, genes=60)
    sparse.variants = [(name, c, 1000 * p) for name, c, p in sparse.variants]
    sparse.genes = {g: (c, 1000 * a, 1000 * b) for g, (c, a, b) in sparse.genes.items()}
    assert genes({"a": noise(1)}, sparse)["provenance"]["parameters"]["window"] == "10000"
    assert "window_in_bases" in warnings_of(genes({"a": noise(1)}, sparse, window="35,10"))
    assert "window_in_bases" not in warnings_of(genes({"a": noise(1)}, sparse, window="35kb,10kb"))


def test_the_api_takes_a_window_as_a_number(server, tmp_path):
    inputs = STUDY.write(tmp_path)
    rows = [[variant[0], z] for variant, z in zip(STUDY.variants, noise(1))]
    write_rows(tmp_path / "a.tsv", [["SNP", "Z"], *rows])
    server.upload("sumstats", "sumstats", tmp_path / "a.tsv")
    server.upload("panel", "genotypes", *tmp_path.glob("study.*"))
    server.upload("genes", "genes", inputs["genes"])
    job = server.run("genes", {name: name for name in ("sumstats", "panel", "genes")}, window=500)
    assert job["provenance"]["parameters"]["window"] == "500"


@pytest.mark.numerical
@pytest.mark.threads
def test_a_trait_does_not_depend_on_the_others_or_on_threads(genes):
    sparse = np.where(np.random.default_rng(4).random(N_VARIANTS) < 0.2, np.nan, noise(2))
    sparse[STUDY.variants_of("G7")] = np.nan
    traits = {"a": noise(1), "b": sparse, "c": noise(3)}
    together = genes(traits, window=0, threads=3)
    for name, scores in traits.items():
        alone = genes({name: scores}, window=0, threads=1)
        for key in ("n_variants", "effective_size", "p", "q", "rank"):
            assert column(together, key, name) == column(alone, key)
    assert "G7" not in column(together, "p", "b")
    assert dropped(together["summary"]["traits"]["b"]["genes"])["no_variant"] >= 1


def test_filters_count_what_they_leave_out(genes):
    result = genes({"a": noise(1)}, window=0, exclude_regions="2", min_maf=0.1)
    counts = np.ma.masked_equal(STUDY.counts, 3).mean(1) / 2
    on_first = np.array([chromosome == "1" for _, chromosome, _ in STUDY.variants])
    kept = on_first & (np.minimum(counts, 1 - counts) >= 0.1)
    expected = {gene: kept[STUDY.variants_of(gene)].sum() for gene in STUDY.genes}
    assert column(result, "n_variants") == {gene: n for gene, n in expected.items() if n}
    panel = result["summary"]["panel_variants"]
    assert panel["used"] + sum(dropped(panel).values()) == N_VARIANTS
    assert dropped(panel)["in_excluded_region"] == (~on_first).sum()


def test_a_table_can_assign_the_variants(genes, tmp_path):
    pairs = [["rs1", "A"], ["rs300", "A"], ["rs300", "B"]]
    write_rows(tmp_path / "map.tsv", [["variant", "gene"], *pairs])
    scores = noise(1)
    result = genes({"a": scores}, genes=None, variant_genes=tmp_path / "map.tsv")
    assert column(result, "statistic")["A"] == pytest.approx((scores[[0, 299]] ** 2).sum(), 1e-5)
    assert column(result, "p")["B"] == pytest.approx(2 * special.ndtr(-abs(scores[299])), 1e-3)


def test_genes_in_ld_are_one_locus_and_huge_signals_keep_their_order(genes):
    study = make_study(3, samples=240, genes=60, missing=0)
    study.genes = {f"G{g}": (c, p, p) for g, (_, c, p) in enumerate(study.variants)}
    rng = np.random.default_rng(5)
    lead, twin, other, far = 10, 90, 130, 300
    study.counts[[lead, other]] = rng.binomial(2, 0.4, (2, 240))
    study.counts[twin] = study.counts[far] = study.counts[lead]
    scores = noise(1).clip(-2, 2)
    scores[[lead, twin, other, far]] = 60, -50, 45, 8
    result = genes({"a": scores}, study, window=0)
    top = [(row["gene"], row["locus"], row["redundant_with"]) for row in result["rows"][:5]]
    assert top[:4] == [("G10", 1, None), ("G90", 1, "G10"), ("G130", 2, None), ("G300", 3, None)]
    assert top[4][1:] == (None, None)
    assert result["summary"]["traits"]["a"]["genes"]["loci"] == 3
    first = result["rows"][0]
    assert (first["p"], first["top_variant"]) == (1e-300, "rs11")
    exact = -(np.log(2) + special.log_ndtr(-60)) / np.log(10)
    assert first["neg_log10_p"] == pytest.approx(exact, abs=0.01)


def test_the_strongest_variants_are_listed(genes, tmp_path):
    scores = noise(1)
    hit = STUDY.variants_of("G20", 500)
    scores[hit] *= 10
    result = genes({"a": scores}, window=500, tables=tmp_path / "tables")
    rows = json.loads((tmp_path / "tables/variants.json").read_text())["rows"]
    assert column(result, "significant")["G20"] and len(hit) > 3
    for gene, is_significant in column(result, "significant").items():
        ranked = sorted(STUDY.variants_of(gene, 500), key=lambda v: -abs(scores[v]))
        expected = [STUDY.variants[v][0] for v in ranked[: 100 if is_significant else 3]]
        assert [row["variant"] for row in rows if row["gene"] == gene] == expected


@pytest.mark.parametrize(
    "last_gene, differs", [(83_000_000, True), (81_000_000, False), (90_000_000, False)]
)
def test_human_builds_are_told_by_where_chromosomes_end(genes, last_gene, differs):
    """Chromosome 22 is longer on GRCh37, and 17 on GRCh38, where it has 83.3 million bases."""
    human = make_study(3, samples=240, genes=60)
    human.variants[-1] = (human.variants[-1][0], "22", 51_200_000)
    human.genes["last"] = ("17", last_gene - 1000, last_gene)
    if differs:
        assert "is on GRCh37 and genes.tsv on GRCh38" in genes({"a": noise(1)}, human, status=2)
    assert genes({"a": noise(1)}, human, build="GRCh37" if differs else None)["rows"]


@pytest.mark.parametrize("missing, warns", [(0.02, False), (0.05, True)])
def test_many_missing_calls_in_the_panel_get_a_warning(genes, missing, warns):
    result = genes({"a": noise(1)}, make_study(3, samples=240, genes=60, missing=missing))
    assert ("panel_has_missing_calls" in warnings_of(result)) == warns
