"""P-values, their calibration, and what is decided from them."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from make_cohort import Shape, make_cohort
from studies import Study, as_flags, make_study, plant, warnings_of

pytestmark = pytest.mark.numerical


def column(rows, name):
    return np.array([row[name] for row in rows], dtype=float)


def adjusted(p):
    """Benjamini-Hochberg, by its definition."""
    scaled = np.array([value * len(p) / np.sum(p <= value) for value in p])
    return np.array([scaled[p >= value].min() for value in p])


def test_pooled_p_counts_every_rotation(scan):
    """With no rewiring and all shifts, the null is known, and the oracle can list it."""
    study = make_study(21, samples=60, genes=6, per_gene=3, edges=9)
    sets = study.sets()
    study = study.with_variants(np.unique(np.concatenate([v for _, v in sets.values()])))
    shifts = range(1, len(study.variants))
    rotated = (replace(study, counts=np.roll(study.counts, shift, 0)) for shift in shifts)
    null = np.array([fit[2] for each in rotated for fit in each.solve("y").values()])
    result = scan(study, permutations=300, rewire=0, null_model="pooled")
    for row in result["rows"]:
        at_least = round(row["p"] * (1 + len(null))) - 1
        margin = 1e-3 * (1 + row["lrt"])
        assert np.sum(null > row["lrt"] + margin) <= at_least <= np.sum(null >= row["lrt"] - margin)
        assert row["p"] == row["p_pooled"] == pytest.approx((1 + at_least) / (1 + len(null)))
    summary = result["summary"]["traits"]["y"]
    assert summary["permutations"] == len(shifts) and "fewer_permutations" in warnings_of(result)
    assert summary["smallest_p"] == pytest.approx(1 / (1 + len(null)))
    quartiles = [
        np.quantile(values, 0.75, method="inverted_cdf")
        for values in (column(result["rows"], "lrt"), null)
    ]
    assert summary["lambda"] == pytest.approx(quartiles[0] / quartiles[1], rel=0.01)


def unlinked_study(seed, n_genes, samples=300):
    """Two variants a gene, no LD and no edges."""
    rng = np.random.default_rng(seed)
    counts = rng.binomial(2, 0.4, (2 * n_genes, samples)).astype(np.uint8)
    variants = [(f"rs{v}", "1", 1000 * (v // 2) + v % 2 + 1) for v in range(2 * n_genes)]
    genes = {f"G{g}": ("1", 1000 * g + 1, 1000 * g + 500) for g in range(n_genes)}
    return Study([f"s{i}" for i in range(samples)], variants, counts, genes, [], {}), rng


def random_edges(rng, genes):
    return [tuple(rng.choice(genes, 2, replace=False)) for _ in range(2 * len(genes))]


def trait_from(rng, genetic, share):
    noise = rng.normal(size=len(genetic))
    return share**0.5 * genetic / genetic.std() + (1 - share) ** 0.5 * noise


def test_a_complex_that_holds_all_hubs_is_still_found(scan):
    study, rng = unlinked_study(33, 400)
    complex_ = list(study.genes)[::20]
    others = [gene for gene in study.genes if gene not in complex_]
    study.edges = [*combinations(complex_, 2), *random_edges(rng, others)]
    study.traits["y"] = trait_from(rng, study.counts[::40].sum(0), 0.5)
    result = scan(study, permutations=20, pcs=0)
    assert {row["gene"] for row in result["rows"][:20] if row["significant"]} == set(complex_)


def test_hubs_that_mostly_stand_in_for_each_other_get_a_warning(scan):
    """Its 20 genes have a class of 32, so the larger clique keeps five eighths of them."""
    study, rng = unlinked_study(35, 400, samples=60)
    genes = list(study.genes)
    large, small = genes[::20], genes[10:250:20]
    ring = [gene for gene in genes if gene not in large + small]
    study.edges = [*combinations(large, 2), *combinations(small, 2), *zip(ring, ring[9:] + ring)]
    study.traits["y"] = rng.normal(size=60)
    warning = warnings_of(scan(study, permutations=1, pcs=0))["hubs_match_themselves"]
    assert warning.startswith("20 of the neighborhoods, such as that of G0,")


@pytest.mark.parametrize("kind", ["shared", "in_ld"])
def test_one_variant_does_not_make_a_cluster_of_linked_genes_significant(scan, kind):
    study, rng = unlinked_study(36, 600)
    firsts = range(0, 600, 60)
    clusters = [[f"G{g}" for g in range(first, first + 3)] for first in firsts]
    for first, cluster in zip(firsts, clusters):
        if kind == "shared":
            study.genes |= dict.fromkeys(cluster, ("1", 1000 * first + 1, 1000 * first + 2500))
        else:
            study.counts[2 * first : 2 * first + 6] = study.counts[2 * first]
        study.edges += combinations(cluster, 2)
        study.traits[f"t{first}"] = trait_from(rng, study.counts[2 * first], 0.3)
    study.edges += random_edges(rng, [g for g in study.genes if int(g[1:]) % 60 >= 3])
    rows = scan(study, permutations=40, pcs=0)["rows"]
    at_locus = [row for row in rows if row["gene"][1:] == row["trait"][1:]]
    assert len(at_locus) == 10 and min(column(at_locus, "lrt")) > 30
    assert min(column(at_locus, "q")) > 0.5


def test_a_gene_without_edges_does_not_beat_its_own_copies(scan):
    study, rng = unlinked_study(37, 300, samples=100)
    study.edges = [("G0", "G100")]
    study.traits = {f"t{t}": rng.normal(size=100) for t in range(20)}
    rows = scan(study, permutations=100, lone_genes=True, pcs=0)["rows"]
    assert min(column([row for row in rows if row["n_genes"] == 1], "p")) > 0.9 / 300


@pytest.mark.parametrize("null_model", ["size_matched", "pooled", "self_contained"])
def test_columns_follow_from_p(scan, null_model):
    study = make_study(22, genes=60, edges=90)
    rows = scan(study, permutations=30, null_model=null_model, fdr=0.6)["rows"]
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    assert rows == sorted(rows, key=lambda row: (row["p"], -row["lrt"]))
    assert column(rows, "q") == pytest.approx(adjusted(column(rows, "p")))
    sets = {center: set(variants) for center, (_, variants) in study.sets().items()}
    for rank, row in enumerate(rows):
        assert row["significant"] == (row["q"] <= 0.6)
        assert (row["p"] == 1) == (row["lrt"] == 0) or row["lrt"] < 0.1
        if null_model == "self_contained":
            assert row["p_pooled"] is None and row["p_size_matched"] is None
        else:
            assert row["p"] == row[f"p_{null_model}"] and row["p_pooled"] and row["p_size_matched"]
        own = sets[row["gene"]]
        above = (other["gene"] for other in rows[:rank])
        similar = (gene for gene in above if 2 * len(own & sets[gene]) >= len(own | sets[gene]))
        assert row["redundant_with"] == next(similar, None)
    assert any(row["redundant_with"] for row in rows)


def test_without_permutations_rows_go_by_statistic(scan):
    rows = scan(make_study(23))["rows"]
    assert rows == sorted(rows, key=lambda row: -row["lrt"])
    names = ["p", "q", "significant", "p_pooled", "p_size_matched"]
    assert all(row[name] is None for row in rows for name in names)


@pytest.mark.parametrize("null_model", ["size_matched", "self_contained"])
@pytest.mark.threads
def test_a_seed_gives_the_same_bytes_on_any_threads(scan, null_model):
    study = make_study(24, genes=80, edges=120)
    values = {"permutations": 40, "null_model": null_model}
    first = scan.run(study, threads=1, **values).stdout
    assert scan.run(study, threads=2, **values).stdout == first
    assert scan.run(study, threads=5, **values).stdout == first
    assert scan.run(study, seed=2, **values).stdout != first


@pytest.mark.parametrize("null_model", ["size_matched", "self_contained"])
def test_a_trait_does_not_depend_on_its_company(scan, null_model):
    study, rng = make_study(25), np.random.default_rng(25)
    gappy = np.where(rng.random(120) < 0.2, np.nan, rng.normal(size=120))
    study.traits = {"a": rng.normal(size=120), "gappy": gappy, **study.traits}
    values = {"permutations": 20, "null_model": null_model}
    together = scan(study, **values)["rows"]
    alone = [row for trait in study.traits for row in scan(study, traits=trait, **values)["rows"]]
    for row in together + alone:
        del row["significant"]
    assert together == alone


def test_shuffles_cut_into_passes_give_the_same_rows(scan):
    """The shuffles of one trait fit into one pass here, and those of two do not."""
    study = make_study(5, samples=6000, genes=6, per_gene=2, edges=0)
    noise = np.random.default_rng(6).normal(size=6000)
    study.traits["z"] = 0.05 * study.traits["y"] + noise
    both = scan(study, pcs=0, permutations=1000)["rows"]
    alone = scan(study, pcs=0, permutations=1000, traits="z")["rows"]
    assert any(0.001 < row["p"] < 1 for row in alone)
    assert list(column(both[len(alone) :], "p")) == list(column(alone, "p"))


def test_hierarchical_fdr_and_components(scan):
    study = make_study(26, samples=300, genes=80, edges=70)
    centers = sorted(study.sets())
    shares = [0.3, 0.2, 0.12, 0.08, 0, 0, 0, 0]
    study.traits = {f"t{t}": plant(study, centers[t], share, t) for t, share in enumerate(shares)}
    result = scan(study, permutations=200, null_model="self_contained", fdr=0.2, trait_fdr=0.1)
    rows = {t: [row for row in result["rows"] if row["trait"] == t] for t in study.traits}
    simes = np.array([adjusted(column(rows[trait], "p")).min() for trait in rows])
    selected = adjusted(simes) <= 0.1
    assert 1 < selected.sum() < len(shares)
    for trait, simes_p, is_selected in zip(rows, simes, selected):
        summary = result["summary"]["traits"][trait]
        assert (summary["simes_p"], summary["selected"]) == (pytest.approx(simes_p), is_selected)
        hits = [r["gene"] for r in rows[trait] if is_selected and r["q"] <= 0.2 * selected.mean()]
        assert [row["gene"] for row in rows[trait] if row["significant"]] == hits
        parts = [{gene} for gene in set().union(*(study.sets()[hit][0] for hit in hits))]
        for edge in study.edges:
            joined = [part for part in parts if part & set(edge)]
            parts = [part for part in parts if part not in joined] + [set().union(*joined)]
        components = summary["significant"]["components"]
        assert sorted(map(sorted, components)) == sorted(sorted(part) for part in parts if part)


@pytest.mark.release_only
def test_a_lone_neighborhood_can_be_significant_by_default(scan):
    study = make_study(27, samples=400, genes=200, edges=150)
    centers = [gene for gene, (members, _) in study.sets().items() if 4 <= len(members) <= 6][:12]
    study.traits = {center: plant(study, center, 0.3, 27) for center in centers}
    result = scan(study, permutations=None)
    rows = [row for row in result["rows"] if row["gene"] == row["trait"]]
    assert sum(row["q"] <= 0.05 for row in rows) >= 9
    best = min(rows, key=lambda row: row["p"])
    assert best["p"] == pytest.approx(result["summary"]["traits"][best["trait"]]["smallest_p"])


@pytest.mark.parametrize(
    "values, is_unused",
    [
        ({"rewire": 0.2, "null_model": "self_contained"}, True),
        ({"rewire": 0.2, "null_model": "pooled", "network": None}, True),
        ({"rewire": 0.2, "null_model": "pooled", "permutations": 0}, True),
        ({"rewire": 0.2}, True),
        ({"rewire": 0.5, "null_model": "self_contained"}, False),
        ({"rewire": 0.2, "null_model": "pooled"}, False),
    ],
)
def test_a_rewiring_that_has_no_effect_is_a_warning(scan, values, is_unused):
    result = scan(make_study(28), **{"permutations": 2, **values})
    assert ("unused_parameter" in warnings_of(result)) == is_unused


def test_warnings_about_the_null(scan):
    star = replace(make_study(28), edges=[("G0", f"G{leaf}") for leaf in range(1, 30)])
    result = scan(star, permutations=10, null_model="pooled")
    assert result["summary"]["traits"]["y"]["share_rewired"] == 0
    assert "that takes 20" in warnings_of(result)["too_few_permutations"]
    assert "rewiring_fell_short" in warnings_of(result)
    assert list(warnings_of(scan(make_study(28), permutations=20))) == ["build_unstated"]


def test_a_locus_that_fills_the_tail_is_named_and_can_be_removed(scan):
    study = make_study(29, samples=400, genes=150, edges=150, missing=0)
    study.counts[0] = np.random.default_rng(29).binomial(2, 0.4, 400)
    study.traits["y"] += study.counts[0]
    warning = warnings_of(scan(study, permutations=50))["locus_fills_null_tail"]
    assert "rs1 in G0" in warning and "condition_on" in warning
    study.traits["y"] = study.counts[0] + np.random.default_rng(30).normal(size=400)
    conditioned = scan(study, permutations=50, condition_on="rs1")
    assert "locus_fills_null_tail" not in warnings_of(conditioned)


@pytest.mark.parametrize("null_model", ["size_matched", "self_contained"])
@pytest.mark.release_only
@pytest.mark.long
def test_pure_noise_is_calibrated(locinet, tmp_path, null_model):
    make_cohort(Shape(samples=200, genes=150, variants_per_gene=5, edges=220), tmp_path, seed=31)
    noise = np.random.default_rng(31).normal(size=(200, 200))
    traits = replace(make_study(0), samples=[f"s{i}" for i in range(200)]).write_table(
        tmp_path / "noise.tsv", {f"t{t}": values for t, values in enumerate(noise)}
    )
    inputs = {name: tmp_path / f"{name}.tsv" for name in ("genes", "network")}
    inputs |= {"genotypes": tmp_path / "cohort.bed", "phenotypes": traits}
    rows = locinet("scan", *as_flags({**inputs, "permutations": 40, "null_model": null_model})).rows
    for name in ["p", "p_pooled"] if null_model == "size_matched" else ["p"]:
        assert 0.04 <= np.mean(column(rows, name) <= 0.05) <= 0.06
    assert len({row["trait"] for row in rows if float(row["q"]) <= 0.05}) <= 0.08 * 200


@pytest.mark.release_only
@pytest.mark.long
def test_manganese_points_to_pmr1_on_real_data(locinet, real_scans):
    rows = locinet("scan", *as_flags({**real_scans["yeast"], "permutations": 30})).rows
    row = next(row for row in rows if row["symbol"] == "PMR1")
    assert float(row["p"]) <= 0.02 and int(row["rank"]) <= 0.02 * len(rows)


@pytest.mark.release_only
@pytest.mark.long
def test_rpm1_fills_the_tail_on_real_data(locinet, real_scans):
    run = locinet("scan", *as_flags({**real_scans["arabidopsis"], "permutations": 40}))
    assert "one locus, around Chr3_" in run.stderr and "in AT3G07040" in run.stderr


@pytest.mark.parametrize("null_model", ["size_matched", "pooled"])
def test_a_set_of_all_variants_ties_with_its_permutations(scan, null_model):
    study = make_study(11)
    study.edges = [("G0", gene) for gene in study.genes]
    rows = scan(study, hops=2, permutations=20, null_model=null_model)["rows"]
    assert rows[0]["lrt"] > 1
    assert {(row["p_pooled"], row["p_size_matched"]) for row in rows} == {(1, 1)}


@pytest.mark.release_only
def test_traits_that_need_several_batches(scan):
    """So many values that a model cannot hold all traits at once."""
    study = make_study(32, samples=50_000, genes=6, per_gene=2, edges=10)
    rng = np.random.default_rng(32)
    study.traits = {f"t{t}": rng.integers(10, size=50_000) for t in range(175)}
    ends = ["t0", "t174"]
    together = [row for row in scan(study, permutations=3)["rows"] if row["trait"] in ends]
    study.traits = {trait: study.traits[trait] for trait in ends}
    assert [{**row, "significant": None} for row in together] == [
        {**row, "significant": None} for row in scan(study, permutations=3)["rows"]
    ]
