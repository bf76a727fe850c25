"""The set test of `enrich` against its oracle, and what is behind its rows."""

import gzip
import json

import enrich_oracle as oracle
import numpy as np
import pytest
from gene_studies import HEADER, PLANTED, Enriched, GeneStudy, assert_agrees
from genes_oracle import read_panel
from make_sumstats import make_sumstats, write_sumstats
from ranking import read_rows


@pytest.fixture
def study(tmp_path):
    return GeneStudy(tmp_path)


@pytest.fixture
def enrich(locinet, tmp_path):
    return lambda *arguments: Enriched(locinet, tmp_path, *arguments)


def benjamini_hochberg(ascending):
    scaled = np.array(ascending) * len(ascending) / np.arange(1, len(ascending) + 1)
    return np.minimum.accumulate(scaled[::-1])[::-1]


@pytest.mark.numerical
@pytest.mark.parametrize("hops, gap", [(1, None), (1, 0), (1, 10**9), (2, None), (3, 5000)])
def test_neighborhoods_agree_with_the_oracle(study, enrich, hops, gap):
    flags = ["--hops", hops, *([] if gap is None else ["--locus-gap", gap])]
    found = enrich("--gene-scores", study.scores, "--network", study.network, *flags)
    sets = oracle.neighborhoods(study.edges, study.genes, hops)
    expected = oracle.enrich(study.genes, sets, gap, only=sorted(sets)[::3])
    assert sorted(row["set"] for row in found.rows) == sorted(sets)
    assert found.summary["traits"]["trait"]["neighborhoods"]["locus_gap"] == expected.locus_gap
    assert_agrees(found.rows, expected)
    scores = {row["gene"]: row["neighborhood_score"] for row in found.table("scores")}
    assert {gene: float(score) for gene, score in scores.items() if score != "NA"} == pytest.approx(
        expected.scores, abs=1e-7
    )


@pytest.mark.numerical
def test_too_few_genes_to_find_a_gap(enrich, tmp_path):
    study = GeneStudy(tmp_path, seed=2, n_genes=30)
    found = enrich("--gene-scores", study.scores, "--network", study.network)
    sets = oracle.neighborhoods(study.edges, study.genes)
    assert_agrees(found.rows, oracle.enrich(study.genes, sets))
    assert "no_locus_gap_found" in found.warnings


@pytest.mark.numerical
def test_each_kind_is_tested_and_corrected_on_its_own(study, enrich):
    scores, network = ("--gene-scores", study.scores), ("--network", study.network)
    pathways = ("--pathways", study.gmt, "--max-pathway-size", 50)
    both = enrich(*scores, *network, *pathways)
    assert both.rows == enrich(*scores, *network).rows + enrich(*scores, *pathways).rows

    sized = oracle.pathways(study.pathways, study.genes, 10)
    sets = {name: genes for name, genes in sized.items() if len(genes) <= 50}
    rows = [row for row in both.rows if row["kind"] == "pathway"]
    assert_agrees(rows, oracle.enrich(study.genes, sets))
    assert [rows[0][key] for key in ("set", "name", "significant")] == ["P0", "planted", "true"]
    summary = both.summary["traits"]["trait"]["pathways"]
    dropped = {reason: entry["count"] for reason, entry in summary["dropped"].items()}
    assert (summary["tested"], len(rows)) == (len(sets), len(sets))
    assert dropped == {
        "too_small": len(study.pathways) - len(sized),
        "too_large": len(sized) - len(sets),
        "genes_in_no_set": len(study.genes) - len(set().union(*sets.values())),
    }


def test_rank_q_top_genes_and_redundancy(study, enrich):
    rows = enrich("--gene-scores", study.scores, "--network", study.network).rows
    sets = oracle.neighborhoods(study.edges, study.genes)
    scores = oracle.enrich(study.genes, sets, only=[]).scores
    assert (rows[0]["set"], rows[0]["significant"]) == (PLANTED, "true")
    p = [float(row["p"]) for row in rows]
    assert p == sorted(p)
    assert [float(row["q"]) for row in rows] == pytest.approx(benjamini_hochberg(p), rel=1e-8)
    for rank, row in enumerate(rows):
        genes = sets[row["set"]]
        assert (row["rank"], row["significant"]) == (
            str(rank + 1),
            json.dumps(float(row["q"]) <= 0.05),
        )
        best = sorted((gene for gene in genes if scores[gene] > 0), key=scores.get, reverse=True)
        assert row["top_genes"] == (",".join(best[:5]) or "NA")
        above = (other["set"] for other in rows[:rank])
        alike = (s for s in above if 2 * len(sets[s] & genes) >= len(sets[s] | genes))
        assert row["redundant_with"] == next(alike, "NA")


def test_traits_are_selected_before_their_sets(study, enrich, tmp_path_factory):
    null = GeneStudy(tmp_path_factory.mktemp("null"), strength=0)
    files = [study.scores, study.write("null.genes.out", [HEADER, *null.rows[40:]])]
    found = enrich("--gene-scores", *files, "--network", study.network, "--fdr", 0.8)
    selected = {name: t["neighborhoods"]["selected"] for name, t in found.summary["traits"].items()}
    assert selected == {"trait": True, "null": False}
    for row in found.rows:
        is_significant = row["trait"] == "trait" and float(row["q"]) <= 0.8 / 2
        assert row["significant"] == json.dumps(is_significant)
    alone = enrich("--gene-scores", files[1], "--network", study.network).rows
    assert [row for row in found.rows if row["trait"] == "null"] == alone

    rows = [("trait", *row) for row in study.rows] + [("null", *row) for row in null.rows[40:]]
    joined = study.write("both.tsv", [("trait", *HEADER), *rows])
    assert (
        enrich("--gene-scores", joined, "--network", study.network, "--fdr", 0.8).rows == found.rows
    )


@pytest.mark.parametrize("name, hops", [(PLANTED, 1), (PLANTED, 2), ("P0", 1), ("P5", 1)])
def test_detail_has_the_genes_loci_and_edges(study, locinet, name, hops):
    flags = ["--gene-scores", study.scores, "--network", study.network, "--pathways", study.gmt]
    (detail,) = json.loads(locinet("enrich", *flags, "--hops", hops, "--detail", name).stdout)
    if name == PLANTED:
        sets = oracle.neighborhoods(study.edges, study.genes, hops)
        near = oracle.neighborhoods(study.edges, study.genes)[name]
        assert {gene["gene"]: gene["distance"] for gene in detail["genes"]} == {
            gene: (gene != name) + (gene not in near) for gene in sets[name]
        }
    else:
        sets = oracle.pathways(study.pathways, study.genes, 10)
    expected = oracle.enrich(study.genes, sets, only=[name])
    assert detail["locus_gap"] == expected.locus_gap
    loci = sorted(
        (sorted(locus, key=expected.scores.get)[::-1] for locus in expected.tests[name].loci),
        key=lambda locus: -np.mean([expected.scores[gene] for gene in locus]),
    )
    assert [
        (gene["locus"], gene["gene"], gene["p"], gene["score"]) for gene in detail["genes"]
    ] == [
        (number, gene, study.genes[gene].p, pytest.approx(expected.scores[gene], abs=1e-7))
        for number, locus in enumerate(loci, 1)
        for gene in locus
    ]
    edges = {tuple(sorted(edge)) for edge in study.edges if len(set(edge) & sets[name]) == 2}
    assert sorted(tuple(sorted(edge)) for edge in detail["edges"]) == sorted(edges)


@pytest.mark.threads
def test_the_daemon_gives_the_same_tables_and_detail(study, server, locinet, enrich):
    files = {"gene_scores": study.scores, "network": study.network, "pathways": study.gmt}
    for kind, path in files.items():
        server.upload(kind, kind, path)
    job = server.run("enrich", {kind: kind for kind in files}, hops=2)
    flags = ["--gene-scores", study.scores, "--network", study.network, "--pathways", study.gmt]
    for threads in 1, 3:
        local = enrich(*flags, "--hops", 2, "--threads", threads)
        for table in "results", "scores", "families", "neighbors", "pathways":
            assert server.tsv(job, table) == (local.folder / f"{table}.tsv").read_text()
    for name in PLANTED, "P0":
        detail = server.get(f"/v1/jobs/{job['id']}/results/detail", id=name).expect(200)
        assert [detail] == json.loads(
            locinet("enrich", *flags, "--hops", 2, "--detail", name).stdout
        )


def test_summary_statistics_give_the_same_as_both_jobs_in_turn(
    tiny_cohort, locinet, enrich, tmp_path
):
    panel, files = read_panel([tiny_cohort / "cohort.bed"]), [
        tmp_path / "a.tsv",
        tmp_path / "b.tsv",
    ]
    make_sumstats(panel, files[0], seed=1, causal=10)
    variants = np.flatnonzero(panel.varies())
    z = np.random.default_rng(2).normal(size=len(variants))
    z[100:140] += 30
    write_sumstats(files[1], panel, variants, z)
    test = ["--sumstats", *files, "--panel", tiny_cohort / "cohort.bed", "--window", 100]
    test += ["--genes", tiny_cohort / "genes.tsv"]
    sets = ["--network", tiny_cohort / "network.tsv", "--locus-gap", 1000]
    locinet("genes", *test, "--tables", tmp_path / "genes")
    direct = enrich(*test, *sets)
    for ours, theirs in ("genes", "results"), ("variants", "variants"):
        assert direct.table(ours) == read_rows(tmp_path / f"genes/{theirs}.tsv")
    assert sum(float(row["neg_log10_p"]) > 300 for row in direct.table("genes")) > 1

    def parsed(rows):
        return [
            {k: float(v) if k in ("z", "p", "q") else v for k, v in row.items()} for row in rows
        ]

    in_turn = enrich("--gene-scores", tmp_path / "genes/results.tsv", *sets).rows
    assert {row["trait"] for row in in_turn} == {"a", "b"}
    assert parsed(in_turn) == [pytest.approx(row, abs=1e-7) for row in parsed(direct.rows)]


@pytest.fixture(scope="module")
def real_flags(shared_data):
    return [
        *("--genes", shared_data / "gwas/NCBI37.3.gene.loc"),
        *("--network", shared_data / "human/network.tsv"),
        *("--pathways", shared_data / "human/ReactomePathways.gmt"),
    ]


BIOLOGY = {
    "coronary_disease": {"APOB", "LIPC", "CETP", "PLTP", "R-HSA-174824"},
    "alzheimers": {"APP", "CLU", "APOE"},
    "menopause": {"BLM", "RAD52", "ATM"},
    "eosinophils": {"IL2RA", "RUNX1", "IL2"},
    "platelets": {"GATA2"},
    "parkinsons": set(),
    "urine_creatinine": set(),
}


@pytest.mark.long
@pytest.mark.release_only
@pytest.mark.parametrize("trait", BIOLOGY)
def test_finds_the_known_biology(locinet, shared_data, real_flags, trait):
    scores = shared_data / f"gwas/gene-results/{trait}.genes.out.gz"
    rows = locinet("enrich", "--gene-scores", scores, *real_flags).rows
    hits = [row for row in rows if row["significant"] == "true"]
    assert {row["name"] for row in hits} >= BIOLOGY[trait]
    assert BIOLOGY[trait] or [row for row in hits if row["kind"] == "neighborhood"] == []


@pytest.mark.long
@pytest.mark.release_only
@pytest.mark.parametrize("trait", ["coronary_disease", "height"])
def test_real_studies_agree_with_the_oracle(locinet, shared_data, tmp_path, trait):
    symbols = {row[0]: row[5] for row in oracle.read_rows(shared_data / "gwas/NCBI37.3.gene.loc")}
    with gzip.open(shared_data / f"gwas/gene-results/{trait}.genes.out.gz", "rt") as file:
        rows = {symbols[row[0]]: [*row[1:6], row[8]] for row in map(str.split, list(file)[1:])}
    scores = tmp_path / "scores.tsv"
    lines = [HEADER, *((symbol, *row) for symbol, row in rows.items())]
    scores.write_text("".join("\t".join(line) + "\n" for line in lines))
    genes = oracle.read_genes(scores)
    network, gmt = shared_data / "human/network.tsv", shared_data / "human/ReactomePathways.gmt"
    # Reactome has a few viral genes, whose names meet human ones in another letter case.
    spelled = {gene.upper(): gene for gene in genes}
    listed = [
        [*row[:2], *(spelled.get(g.upper()) for g in row[2:])] for row in oracle.read_rows(gmt)
    ]
    for flag, path, sets in (
        ("--network", network, oracle.neighborhoods(oracle.read_rows(network), genes)),
        ("--pathways", gmt, oracle.pathways(listed, genes, 10)),
    ):
        found = locinet("enrich", "--gene-scores", scores, flag, path).rows
        assert len(found) == len(sets)
        sample = [row["set"] for row in found[:100] + found[100 :: len(found) // 200]]
        assert_agrees(found, oracle.enrich(genes, sets, only=sample))
