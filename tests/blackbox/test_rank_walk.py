"""The walk and the tables around it, against a plain walk and the published program's values."""

import json
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest
from pytest import approx
from ranking import Outcome, Study, position_of, read_rows, write_rows
from scipy import stats

pytestmark = pytest.mark.numerical

GOLDEN = {
    "rank-graph": "--eqtl T1.tsv --network network.tsv",
    "rank-graph-uniform": "--eqtl T1.tsv --network network.tsv --weighting uniform",
    "rank-graph-no-network": "--eqtl T1.tsv",
    "rank-graph-pan-tissue": "--eqtl T1.tsv T2.tsv T3.tsv --network network.tsv",
}


@pytest.mark.parametrize("case", GOLDEN)
def test_gives_the_published_programs_values(locinet, root, case):
    folder = root / "tests/analyses/rank/golden"
    flags = "--variants query.txt --pathways pathways.gmt --coding coding.tsv --min-pathway-size 1"
    rows = locinet("rank", *f"{flags} {GOLDEN[case]} --random-sets 0".split(), cwd=folder).rows
    expected = {
        row["pathway"]: float(row["probability"]) for row in read_rows(folder / f"{case}.tsv")
    }
    # That program prints five digits, and stops its walk early.
    found = {row["pathway"]: float(row["probability"]) for row in rows}
    assert found == approx(expected, rel=6e-5, abs=1e-7)
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert {row[c] for row in rows for c in ("z", "p", "q", "significant")} == {"NA"}


@pytest.mark.release_only
def test_gives_the_published_programs_values_on_real_data(build, shared_data):
    checker = shared_data.parent / "tools/check_golden.py"
    subprocess.run([sys.executable, checker, build / "locinet", "rank-*"], check=True)


def random_study(seed):
    n_tissues = [1, 0, 3, 1, 70][seed % 5]  # 70 take more than one word of bits
    study = Study(seed, n_pathways=[6, 40][seed % 2], n_networks=seed % 3, n_tissues=n_tissues)
    if seed % 4:
        study.add_coding(12)
    if n_tissues == 0 or seed % 7 < 3:
        study.add_proximity(["gene", "tss"][seed // 5 % 2])
    study.problem.weighting = ["snp", "uniform"][seed // 3 % 2]
    study.problem.restart = [0.5, 0.5, 0.01, 0.2, 0.99, 0.7][seed % 6]
    study.problem.pathways["twin"] = study.problem.pathways["P0"]
    return study, study.rng.sample(study.variants, 30)


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_a_plain_walk(locinet, tmp_path, seed):
    study, query = random_study(seed)
    flags = study.flags(tmp_path, query + query[:3])
    outcome = Outcome(locinet, tmp_path, *flags, "--random-sets", 0)
    problem = study.problem
    assert outcome.column("probability") == approx(
        problem.probabilities(query), rel=1e-8, abs=1e-12
    )
    links = {(row["id"], row["gene"]): float(row["weight"]) for row in outcome.table("links")}
    assert links == approx(problem.links(set(query)), rel=1e-7, abs=1e-13)
    variants = [row for row in outcome.table("variants") if row["left_out"] == "NA"]
    weights = {row["id"]: float(row["weight"]) for row in variants}
    assert weights == approx(problem.restart_weights(set(query)))
    assert len(outcome.table("variants")) == len(query)


def entry_shares(problem, query):
    """For each pathway, the share of its probability that enters through each link."""
    walk = problem.walk(set(query))
    x, steps, onward = walk.settle(1e-14), walk.transition.toarray(), 1 - problem.restart
    visits = np.linalg.inv(np.eye(len(x)) - onward * steps)
    connected = {g for genes in problem.pathways.values() for g in genes}
    connected |= {g for edges in problem.networks for a, b in edges if a != b for g in (a, b)}
    shares = defaultdict(dict)
    for variant, gene in problem.links(set(query)):
        v, g = walk.index["variant", variant], walk.index["gene", gene]
        for pathway in problem.pathways:
            p = walk.index["pathway", pathway]
            if gene in connected and x[p] > 1e-9:
                shares[pathway][variant, gene] = x[v] * onward * steps[g, v] * visits[p, g] / x[p]
    return shares, walk, x, steps


@pytest.mark.parametrize("seed", [1, 2, 3, 5, 7, 11])
def test_shares_and_paths_agree_with_a_matrix_inverse(locinet, tmp_path, seed):
    study, query = random_study(seed)
    flags = study.flags(tmp_path, query) + ["--random-sets", 0, "--detail-rows", 1000]
    outcome = Outcome(locinet, tmp_path, *flags)
    shares, walk, x, steps = entry_shares(study.problem, query)
    for table, column, side in ("variant_shares", "id", 0), ("gene_shares", "gene", 1):
        errors = defaultdict(float)
        for pathway, links in shares.items():
            for link, share in links.items():
                errors[pathway, link[side]] += share
        for row in outcome.table(table):
            errors[row["pathway"], row[column]] -= float(row["share"]) * (row["pathway"] in shares)
        assert max(map(abs, errors.values())) < 2e-4

    for pathway, links in shares.items():
        row, by_gene = outcome.by_pathway[pathway], defaultdict(float)
        for (_, gene), share in links.items():
            by_gene[gene] += share
        assert by_gene[row["top_gene"]] == approx(max(by_gene.values()), abs=2e-4)
        assert float(row["top_gene_share"]) == approx(max(by_gene.values()), abs=2e-4)

    onward = 1 - study.problem.restart
    paths = [row for row in outcome.table("paths") if row["pathway"] in shares]
    for row in paths:
        gene, end = walk.index["gene", row["gene"]], walk.index["pathway", row["pathway"]]
        mass = onward * sum(
            x[i] * steps[gene, i] for n, i in walk.index.items() if n[0] == "variant"
        )
        via = gene if row["neighbor"] == "NA" else walk.index["gene", row["neighbor"]]
        mass *= onward * steps[end, via] * (1 if via == gene else onward * steps[via, gene])
        assert float(row["share"]) == approx(mass / x[end], rel=1e-3)
    assert any(row["neighbor"] != "NA" for row in paths) == bool(study.problem.networks)


def test_detail_splits_each_path_among_its_variants(locinet, tmp_path):
    study, query = random_study(1)
    flags = study.flags(tmp_path, query) + ["--random-sets", 0, "--detail-rows", 3]
    outcome = Outcome(locinet, tmp_path, *flags)
    pathway = outcome.rows[0]["pathway"]
    (detail,) = json.loads(locinet(*flags, "--detail", pathway).stdout)
    assert len(detail["genes"]) == len(detail["variants"]) == 3
    for gene in detail["genes"]:
        assert gene["is_member"] == (gene["gene"] in study.problem.pathways[pathway])
        assert sum(link["share_of_gene"] for link in gene["links"]) == approx(1)
    stored = [float(row["share"]) for row in outcome.table("paths") if row["pathway"] == pathway]
    assert sum(path["share"] for path in detail["paths"]) == approx(sum(stored))
    assert all(path["variant"].startswith("1:") for path in detail["paths"])


@pytest.mark.parametrize("has_background", [False, True])
def test_overlap_test_and_redundancy(locinet, tmp_path, has_background):
    study, _ = random_study(5)
    problem, query = study.problem, study.variants[::4]
    background = study.variants[:30] if has_background else study.variants
    flags = study.flags(tmp_path, query) + ["--random-sets", 0]
    if has_background:
        flags += ["--background", write_rows(tmp_path / "background.txt", zip(background))]
    outcome = Outcome(locinet, tmp_path, *flags)
    hit = {gene for _, gene in problem.links(set(query))}
    universe = hit | {gene for _, gene in problem.links(set(background))}
    for rank, row in enumerate(outcome.rows):
        genes = problem.pathways[row["pathway"]]
        assert (int(row["n_genes"]), int(row["n_hit_genes"])) == (len(genes), len(genes & hit))
        p = stats.hypergeom.sf(len(genes & hit) - 1, len(universe), len(genes & universe), len(hit))
        assert float(row["p_hypergeometric"]) == approx(p)
        above = ((r["pathway"], problem.pathways[r["pathway"]]) for r in outcome.rows[:rank])
        like = (name for name, other in above if 2 * len(genes & other) >= len(genes | other))
        assert row["redundant_with"] == next(like, "NA")


def test_counts_the_loci_that_reach_a_pathways_own_genes(locinet, tmp_path):
    study, query = random_study(2)
    flags = study.flags(tmp_path, query) + ["--random-sets", 0, "--locus-gap", 60]
    links = study.problem.links(set(query))
    places = sorted({position_of(variant) for variant, _ in links})
    locus = dict(zip(places, np.cumsum(np.diff(places, prepend=places[0]) > 60)))
    assert Outcome(locinet, tmp_path, *flags).column("n_loci") == {
        pathway: len({locus[position_of(variant)] for variant, gene in links if gene in genes})
        for pathway, genes in study.problem.pathways.items()
    }


def test_tissues(locinet, tmp_path):
    study = Study(3, n_tissues=4)
    query = study.variants[::2]
    flags = study.flags(tmp_path, query) + ["--random-sets", 0]
    rows = Outcome(locinet, tmp_path, *flags).table("tissues")
    expected = {f"eqtl{t}": w for t, w in enumerate(study.problem.tissue_weights(set(query)))}
    assert {row["tissue"]: float(row["relevance"]) for row in rows} == approx(expected)
    assert rows[0]["tissue"] == max(expected, key=expected.get)

    one = Outcome(locinet, tmp_path, *flags, "--tissue", "EQTL2")
    study.problem.tissues = study.problem.tissues[2:3]
    assert one.column("probability") == approx(study.problem.probabilities(query))
    assert "only eqtl0, eqtl1" in locinet(*flags, "--tissue", "liver", status=2).stderr


def test_relevance_has_no_cap(locinet, tmp_path):
    study = Study(1, n_genes=200, n_variants=6000, n_tissues=0)
    halves = study.variants[:3000], study.variants[3000:]
    study.problem.tissues = [{(v, study.rng.choice(study.genes)) for v in half} for half in halves]
    outcome = Outcome(locinet, tmp_path, *study.flags(tmp_path, halves[0]), "--random-sets", 0)
    expected = [-stats.hypergeom.logpmf(3000, 6000, 3000, 3000), 1e-12]
    assert [float(row["relevance"]) for row in outcome.table("tissues")] == approx(expected)
