"""P-values, their calibration, and what is decided from them."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from make_cohort import Shape, make_cohort
from studies import as_flags, make_study, plant, warnings_of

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


def test_a_gene_is_swapped_only_with_its_like(scan):
    """Two cliques and a ring differ in their numbers of edges, so no gene leaves its own."""
    study = make_study(33, genes=52, per_gene=3, edges=0, missing=0)
    study.counts = np.random.default_rng(33).binomial(2, 0.4, study.counts.shape).astype(np.uint8)
    study.genes = {gene: (c, start, start + 100) for gene, (c, start, _) in study.genes.items()}
    genes = list(study.genes)
    cliques, ring = (genes[:12], genes[12:32]), genes[32:]
    study.edges = [pair for clique in cliques for pair in combinations(clique, 2)]
    study.edges += zip(ring, ring[1:] + ring[:1])
    study.traits["y"] = study.counts[:48:4].sum(0) + np.random.default_rng(34).normal(size=120)
    rows = {row["gene"]: row for row in scan(study, permutations=20)["rows"]}
    assert rows["G0"]["lrt"] == max(row["lrt"] for row in rows.values()) > 20
    assert rows["G0"]["p_pooled"] == pytest.approx((1 + 20 * 12) / (1 + 20 * 52))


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
    is_found, is_smallest = [], []
    for seed in range(27, 31):
        study = make_study(seed, samples=400, genes=200, edges=150)
        centers = [gene for gene, (genes, _) in study.sets().items() if 4 <= len(genes) <= 6][:12]
        study.traits = {center: plant(study, center, 0.3, seed) for center in centers}
        result = scan(study, permutations=None)
        rows = [row for row in result["rows"] if row["gene"] == row["trait"]]
        is_found += [row["q"] <= 0.05 for row in rows]
        smallest = {name: t["smallest_p"] for name, t in result["summary"]["traits"].items()}
        is_smallest += [row["p"] == pytest.approx(smallest[row["trait"]]) for row in rows]
    assert np.mean(is_found) >= 9 / 12 and any(is_smallest)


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
