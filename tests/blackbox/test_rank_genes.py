"""A ranking that starts from a list of genes."""

import itertools
import json
import random
import statistics
from collections import Counter

import pytest
from inputs import dropped
from pytest import approx
from random_queries import toward_hubs
from rank_oracle import GeneProblem
from ranking import N_SETS, Outcome, Study, check_against, write_rows
from scipy import stats


def gene_study(seed, **sizes):
    study = Study(seed, n_tissues=0, **sizes)
    study.problem = GeneProblem(study.problem.pathways, study.problem.networks)
    study.connected = sorted(name for kind, name in study.problem.steps(set()) if kind == "gene")
    return study


def flags_of(study, folder, query):
    return ["--query-genes" if w == "--variants" else w for w in study.flags(folder, query)]


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_a_matrix_inverse(locinet, tmp_path, seed):
    study = gene_study(seed, n_networks=seed % 3)
    study.problem.restart = [0.5, 0.2][seed % 2]
    query = study.rng.sample(study.connected, 5)
    flags = flags_of(study, tmp_path, [*query, query[0].lower(), "G23", "NOWHERE"])
    outcome = Outcome(locinet, tmp_path, *flags, "--genes", study.write_genes(tmp_path))
    assert outcome.column("probability") == approx(
        study.problem.probabilities(query), rel=1e-8, abs=1e-12
    )
    reasons = dict(repeated=1, without_edge_or_pathway=1, unknown_or_ambiguous=1)
    assert dropped(outcome.summary["query"]) == reasons
    assert Counter(row["left_out"] for row in outcome.table("query_genes")) == {"NA": 5, **reasons}
    for pathway, genes in study.problem.pathways.items():
        p = stats.hypergeom.sf(len(genes & set(query)) - 1, len(study.connected), len(genes), 5)
        assert outcome.column("p_hypergeometric")[pathway] == approx(p)


@pytest.mark.parametrize("n_query, n_background", [(3, 10), (14, 16)])
def test_random_sets_are_any_subset_of_the_background(locinet, tmp_path, n_query, n_background):
    study = gene_study(2, n_genes=36)
    pool = study.connected[:n_background]
    background = write_rows(tmp_path / "background.txt", zip(pool[1:]))
    flags = flags_of(study, tmp_path, pool[:n_query]) + ["--background-genes", background]
    outcome = Outcome(locinet, tmp_path, *flags, "--random-sets", N_SETS)
    check_against(outcome, study.problem, pool[:n_query], itertools.combinations(pool, n_query))
    assert ("pool_is_mostly_query" in outcome.warnings) == (n_query == 14)


def test_lists_that_favor_hubs_are_calibrated(locinet, tmp_path):
    study, rng = gene_study(1, n_genes=1500, n_networks=0), random.Random(1)
    fame = {gene: 1 + 3000 // (i + 20) for i, gene in enumerate(study.genes)}
    ends = rng.choices(study.genes, list(fame.values()), k=16000)
    study.problem.networks = [set(zip(ends[::2], ends[1::2]))]
    study.problem.pathways = {f"P{i}": set(toward_hubs(fame, 40, rng)) for i in range(60)}
    flags = flags_of(study, tmp_path, []) + ["--random-sets", 399, "--detail-rows", 0]
    rows = []
    for seed in range(25):
        write_rows(tmp_path / "query.txt", zip(toward_hubs(Counter(ends), 100, rng)))
        rows += locinet(*flags, "--seed", seed).rows
    assert 0.03 < statistics.fmean(float(row["p"]) <= 0.05 for row in rows) < 0.07
    assert statistics.fmean(float(row["p_hypergeometric"]) <= 0.05 for row in rows) > 0.3


LAYOUTS = {
    "a heading": "Gene\nG1\nG2\nG3\n",
    "one line": "G1, G2, G3\n",
    "spaces": "G1 G2 G3\n",
    "tabs": "G1\tG2\tG3\n",
    "uneven lines": "G1 G2\nG3\n",
    "from Python": "['G1', 'G2', 'G3']\n",
    "from R": '"","x"\n"1","G1"\n"2","G2"\n"3","G3"\n',
    "with values": "G1\t12\nG2\t-3\nG3\t4\n",
    "without the first value": "G1,\nG2,-3.5\nG3,4.5\n",
    "with a spreadsheet's error": "G1\t#DIV/0!\nG2\t-3.5\nG3\t4.5\n",
    "a table": "logFC,symbol,note\n1.5,G1,up\n-2,G2,down\n3,G3,up\n4,,up\n",
    "top genes": "gene\tpvalue\nG1\t0.001\nG2\t2e-5\nG3\t0.004\n",
    "with places": "gene chrom start end\nG1 1 10 90\nG2 1 200 290\nG3 2 10 50\n",
    "with measurements": "G1\t1.5\t0.25\nG2\t-2.1\t0.5\nG3\t0.7\t0.75\n",
    "from Windows": "\ufeffG1\r\n\r\nG2 \r\nG3\r\nG1",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_genes(locinet, tmp_path, layout):
    flags = flags_of(gene_study(1), tmp_path, [])
    (tmp_path / "query.txt").write_bytes(LAYOUTS[layout].encode())
    outcome = Outcome(locinet, tmp_path, *flags, "--random-sets", 0)
    assert sorted(row["id"] for row in outcome.table("query_genes")) == ["G1", "G2", "G3"]


def test_detail_and_plots(locinet, tmp_path):
    study = gene_study(1)
    flags = flags_of(study, tmp_path, study.connected[:4])
    (detail,) = json.loads(locinet(*flags, "--detail", "P0", "--plots", tmp_path / "plots").stdout)
    assert sum(gene["share"] for gene in detail["genes"]) == approx(1)
    assert detail["variants"] == [] and detail["paths"][0]["gene"] in study.connected[:4]
    assert detail["genes"][0]["gene"] in (tmp_path / "plots/network.svg").read_text()


def test_excluded_regions_hold_for_the_query_and_the_random_sets(locinet, tmp_path):
    study = gene_study(3)
    outside = [gene for gene in study.connected if study.spans[gene][1] < 1200]
    query = [outside[0], next(gene for gene in study.connected if gene not in outside)]
    flags = flags_of(study, tmp_path, query) + ["--genes", study.write_genes(tmp_path)]
    flags += ["--exclude-regions", "1:1200-9000", "--random-sets", N_SETS]
    check_against(Outcome(locinet, tmp_path, *flags), study.problem, query[:1], zip(outside))


def test_refusals(locinet, tmp_path):
    def refusal(*words):
        return locinet(*words, status=2).stderr

    study = gene_study(1)
    annotation = ["--genes", study.write_genes(tmp_path)]
    as_variants = study.flags(tmp_path, study.connected[:4])
    assert "give a list of genes as 'query_genes'" in refusal(*as_variants)
    assert "lists genes, such as 'G" in refusal(*as_variants, *annotation)
    flags = flags_of(study, tmp_path, ["G1", "ENSG01", "ENSG02"])
    assert "only 1 of the 3 names" in refusal(*flags)
    assert "needs a query of variants" in refusal(*flags, "--null-model", "variant")
    assert "every row of 'query_genes' counts" in refusal(*flags, "--p-column", "padj")
    assert "has no use with 'query_genes'" in refusal(*flags, "--background", flags[2])
    assert "in a pathway or a network" in refusal(*flags_of(study, tmp_path, ["G23"]), *annotation)


def test_a_table_of_all_tested_genes_is_no_query(locinet, tmp_path):
    genes = [f"G{i}" for i in range(6000)]
    sets = write_rows(tmp_path / "sets.gmt", [(f"P{i}", "", *genes[i::20]) for i in range(20)])
    rows = [("gene", "pvalue"), *((gene, (i + 1) / 6001) for i, gene in enumerate(genes))]
    whole = write_rows(tmp_path / "whole.tsv", rows)
    flags = ["rank", "--pathways", sets, "--random-sets", 0, "--query-genes"]
    assert "has 6000 of the 6000 genes" in locinet(*flags, whole, status=2).stderr
    most = write_rows(tmp_path / "most.tsv", rows[:5501])
    outcome = Outcome(locinet, tmp_path, *flags, most, "--background-genes", whole)
    assert outcome.summary["query"]["used_genes"] == 5500
