"""What `enrich` makes of gene scores as users have them, and what it refuses."""

import json
import math

import pytest
from gene_studies import HEADER, Enriched, GeneStudy
from scipy import special


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return GeneStudy(tmp_path_factory.mktemp("gene_study"), n_genes=200)


@pytest.fixture
def enrich(locinet, study, tmp_path):
    def run(rows, *flags, name="trait.txt"):
        scores = study.write(name, rows)
        common = ["--network", study.network, "--locus-gap", 8000]
        return Enriched(locinet, tmp_path, "--gene-scores", scores, *common, *flags)

    return run


@pytest.fixture
def refuse(locinet, study):
    def run(rows, *flags):
        scores = study.write("bad.tsv", rows)
        return locinet("enrich", "--gene-scores", scores, *flags, status=2).stderr

    return run


def statistics(found, key="set"):
    return {row[key]: (row["n_loci"], pytest.approx(float(row["p"]))) for row in found.rows}


def entrez(gene):
    return 5000 + int(gene[1:])


def annotation(study, shift=0):
    rows = [(entrez(g), c, s + shift, e + shift, "+", g) for g, c, s, e, *_ in study.rows]
    return study.write("genes.loc", rows)


def dropped(section):
    return {reason: entry["count"] for reason, entry in section.get("dropped", {}).items()}


def test_magma_with_several_models_and_an_annotation_of_another_build(study, enrich):
    header = "GENE CHR START STOP NSNPS NPARAM N ZSTAT P_MULTI P_SNPWISE_MEAN P_SNPWISE_TOP1"
    lines = [
        f"{entrez(g)} {' '.join(map(str, row))} 900 0 {p} 0.5 0.5" for g, *row, p in study.rows
    ]
    rows = zip(["# MEAN_SAMPLE_SIZE = 900", "# TOTAL_GENES = 193", header, *lines])
    builds = ["--build", "gene_scores=GRCh37", "--build", "genes=GRCh38"]
    found = enrich(rows, "--genes", annotation(study, 10**6), *builds, name="ldl.genes.out")
    assert statistics(found, "name") == statistics(enrich([HEADER, *study.rows]))
    assert {row["trait"] for row in found.rows} == {"ldl"}
    assert found.summary["inputs"]["gene_scores"]["ldl.genes.out"]["score_column"] == "P_MULTI"
    assert found.warnings == {}


@pytest.mark.parametrize("with_annotation", [False, True])
def test_fumas_symbols_make_names_meet(study, enrich, with_annotation):
    rows = [(f"ENSG{entrez(g):011}", *row, g) for g, *row in study.rows]
    half = study.write("half.loc", [(g, c, s, e) for g, c, s, e, *_ in study.rows[::2]])
    found = enrich([(*HEADER, "SYMBOL"), *rows], *(["--genes", half] if with_annotation else []))
    by_symbol = {row["set"] if row["name"] == "NA" else row["name"]: row for row in found.rows}
    expected = enrich([HEADER, *study.rows]).rows
    assert {name: row["p"] for name, row in by_symbol.items()} == {
        row["set"]: row["p"] for row in expected
    }


@pytest.mark.parametrize(
    "column, spell",
    [
        ("pvalue", lambda p: p),
        ("Z", lambda p: -special.ndtri(p)),
        ("-log10(P)", lambda p: -math.log10(p)),
    ],
)
def test_a_table_of_two_columns_takes_the_annotations_positions(study, enrich, column, spell):
    kept = [row for row in study.rows if row[-1] < 1]
    rows = [("symbol", column), *((gene, spell(p)) for gene, *_, p in kept[::-1])]
    found = enrich([*rows, ("unknown", 0.5), ("G0", "NA")], "--genes", annotation(study))
    plain = [(*row[:4], row[-1]) for row in [HEADER, *kept]]
    assert statistics(found, "name") == statistics(enrich(plain))
    assert dropped(found.summary["traits"]["trait"]["scores"]) == {"genes_without_position": 1}
    assert dropped(found.summary["inputs"]["gene_scores"]["trait.txt"]) == {"rows_without_score": 1}


@pytest.mark.parametrize(
    "column, cells",
    [
        ("neg_log10_p", [("1e-300", 310), ("1e-300", 900), ("1e-300", 400)]),
        ("zscore", [(0, 40), (0, -60), (0, 50)]),
        ("note", [("1e-310", "a"), ("3.5E-900", "b"), ("2e-400", "c")]),
    ],
)
def test_genes_beyond_the_smallest_double_keep_their_order(study, enrich, column, cells):
    tiny = [(*row[:-1], *pair) for row, pair in zip(study.rows, cells)]
    found = enrich([(*HEADER, column), *tiny, *((*row, "NA") for row in study.rows[3:])])
    assert [row["gene"] for row in found.table("scores")[:3]] == ["G2", "G3", "G1"]


def test_signed_z_scores_get_a_warning(study, enrich):
    rows = [(*row[:4], (-1) ** i * i / 30) for i, row in enumerate(study.rows)]
    assert "signed_z_scores" in enrich([(*HEADER[:4], "z"), *rows]).warnings


def test_mostly_tied_p_values_make_no_hits_of_weak_sets(study, enrich):
    found = enrich([HEADER, *((*r[:-1], r[-1] if r[-1] < 0.02 else 1) for r in study.rows)])
    n_tied = sum(row[-1] >= 0.02 for row in study.rows)
    assert f"{n_tied} of the 193 genes have the same p-value, 1." in found.warnings["tied_p_values"]
    weak = [float(row["p"]) for row in found.rows if float(row["z"]) < 0]
    assert len(weak) > 50 and min(weak) > 0.05


def test_mostly_tied_p_values_need_a_locus_gap(study, refuse):
    rows = [HEADER, *((*r[:-1], r[-1] if r[-1] < 0.02 else 1) for r in study.rows)]
    assert "have the same p-value, 1, so" in refuse(rows, "--network", study.network)


def test_p_values_rounded_to_zero_get_a_warning(study, enrich):
    found = enrich([HEADER, *((*r[:-1], round(r[-1], 1)) for r in study.rows)])
    n_zeros = sum(round(row[-1], 1) == 0 for row in study.rows)
    assert f"{n_zeros} of the 193 genes" in found.warnings["tied_p_values"]


def test_a_locus_that_holds_most_of_the_strongest_genes_is_named(study, enrich):
    def rows(strong):
        for g in range(2000):
            p = (g * 761 % 2000 + 1) / 2000 * (1e-9 if g in strong else 1)
            yield f"G{g}", 1 + g // 1000, 5000 * g + 1, 5000 * g + 900, 9, 3, p

    warning = enrich([HEADER, *rows(range(1200, 1260))]).warnings["dominant_locus"]
    assert "60 of the 100 strongest genes lie in 2:6000001-6295900." in warning
    assert enrich([HEADER, *rows(range(1200, 1500, 5))]).warnings == {}


def test_a_strong_study_from_genes_is_not_refused_as_top_hits(study, enrich):
    strong = [(*row[:-1], row[-1] / 8) for row in study.rows]
    found = enrich([(*HEADER, "top_variant"), *((*row, "rs1") for row in strong)])
    assert statistics(found) == statistics(enrich([HEADER, *study.rows]))
    assert "0 of its 193 genes" in found.warnings["few_weak_genes"]
    one_weak = enrich([HEADER, *strong[1:], (*strong[0][:-1], 0.9)])
    assert "1 of its 193 genes" in one_weak.warnings["few_weak_genes"]


def test_exclude_regions_leaves_out_the_genes_that_they_touch(study, enrich):
    start, end = study.rows[10][3], study.rows[30][2]
    kept = [r for r in study.rows if r[1] == "2" or (r[1] == "1" and (r[3] < start or r[2] > end))]
    found = enrich([HEADER, *study.rows], "--exclude-regions", f"chr1:{start:,}-{end:,},3,2:1-2")
    assert found.rows == enrich([HEADER, *kept]).rows
    assert dropped(found.summary["traits"]["trait"]["scores"]) == {
        "in_excluded_region": len(study.rows) - len(kept)
    }
    assert "2:1-2" in found.warnings["empty_region"]


def test_a_gene_counts_once(study, enrich):
    again = [(name, *study.rows[0][1:-1], 1e-9) for name in ("G1", entrez("G1"))]
    found = enrich([HEADER, *study.rows, *again], "--genes", annotation(study))
    assert statistics(found, "name") == statistics(enrich([HEADER, *study.rows]))
    assert dropped(found.summary["inputs"]["gene_scores"]["trait.txt"]) == {"repeated_genes": 1}
    assert dropped(found.summary["traits"]["trait"]["scores"]) == {"second_names_of_a_gene": 1}


def test_files_of_one_name_stay_apart(study, locinet, tmp_path):
    (tmp_path / study.scores.name).write_bytes(study.scores.read_bytes())
    files = [study.scores, tmp_path / study.scores.name]
    rows = locinet("enrich", "--gene-scores", *files, "--pathways", study.gmt).rows
    assert {row["trait"] for row in rows} == {"trait", "trait (2)"}


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda rows: [HEADER, *(r for r in rows if r[-1] < 0.05)], "a list of top hits"),
        (lambda rows: [("gene", "p"), *((r[0], r[-1]) for r in rows)], "give an annotation as"),
        (lambda rows: [HEADER, *rows, *rows], "in a column named 'trait'"),
        (lambda rows: [HEADER, (*rows[0][:-1], 7.3), *rows[1:]], "line 2: column p holds '7.3'"),
        (lambda rows: [HEADER, *((*r[:4], "1.191", *r[5:]) for r in rows)], "a whole number"),
        (lambda rows: [HEADER[:-1], *(r[:-1] for r in rows)], "p-value or z-score"),
        (lambda rows: [HEADER, *((*r[:-1], "NA") for r in rows)], "no row with a gene and a score"),
        (lambda rows: [HEADER, *((*r[:-1], 0.5) for r in rows)], "all have the same p-value"),
        (lambda rows: [HEADER, *((entrez(r[0]), *r[1:]) for r in rows)], "such as '5001'"),
        (
            lambda rows: [HEADER, *rows[:12], *((entrez(r[0]), *r[1:]) for r in rows[12:])],
            "name genes in different ways",
        ),
    ],
)
def test_scores_that_cannot_give_a_valid_answer_are_refused(study, refuse, change, message):
    assert message in refuse(change(study.rows), "--network", study.network)


def test_sets_and_settings_that_do_not_fit_are_refused(study, refuse):
    rows = [HEADER, *study.rows]
    assert "or else 'pathways'" in refuse(rows)
    assert "'hops' needs the input 'network'" in refuse(rows, "--pathways", study.gmt, "--hops", 2)
    assert "min_pathway_size (99)" in refuse(
        rows, "--pathways", study.gmt, "--min-pathway-size", 99
    )
    flags = ["--network", study.network, "--window", 5]
    assert "'window' is for testing genes" in refuse(rows, *flags)
    unnamed = [("gene", "p"), *((f"X{i}", row[-1]) for i, row in enumerate(study.rows))]
    flags = ["--network", study.network, "--genes", annotation(study)]
    assert "only 0 of its 193 genes are placed" in refuse(unnamed, *flags)


def test_inspect_tells_gene_scores_from_an_annotation(study, locinet):
    pairs = study.write("pairs.csv", [("symbol,pval",), ("A,0.5",), ("B,0.01",)])
    done = locinet("inspect", study.scores, pairs, annotation(study), "--format", "json")
    kinds = [file["kind"] for file in json.loads(done.stdout)["files"].values()]
    assert kinds == ["gene_scores", "gene_scores", "genes"]
