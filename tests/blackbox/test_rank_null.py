"""The random sets: against exact enumeration, and for calibration."""

import itertools
import statistics

import numpy as np
import pytest
from pytest import approx
from random_queries import Queries
from ranking import N_SETS, Outcome, Study, check_against, position_of, write_rows

pytestmark = pytest.mark.numerical


def linked(problem, variants):
    found = {variant for variant, _ in problem.links(set(variants))}
    return sorted(found, key=position_of)


@pytest.mark.parametrize("n_tissues", [1, 3])
def test_variant_null_keeps_the_number_of_coding_variants(locinet, tmp_path, n_tissues):
    study = Study(2, n_variants=70, n_tissues=n_tissues)
    study.add_coding(13)
    problem = study.problem
    coding = sorted({variant for variant, _ in problem.coding})
    others = [variant for variant in linked(problem, study.variants) if variant not in coding]
    query = [coding[3], others[5]]
    flags = study.flags(tmp_path, query) + ["--null-model", "variant", "--random-sets", N_SETS]
    outcome = Outcome(locinet, tmp_path, *flags)
    check_against(outcome, problem, query, itertools.product(coding, others))
    pools = {name: pool["pool"] for name, pool in outcome.summary["null"]["universe"].items()}
    assert pools == {"coding": len(coding), "listed": len(others)}


def test_variant_null_draws_from_the_background_without_repeats(locinet, tmp_path):
    study = Study(4, n_variants=120)
    pool = linked(study.problem, study.variants)[::2][:21]
    query = [pool[2], pool[3]]
    background = write_rows(tmp_path / "background.txt", zip(pool[3:] + pool[:2] + ["chr1_9999"]))
    flags = study.flags(tmp_path, query) + ["--background", background, "--random-sets", N_SETS]
    outcome = Outcome(locinet, tmp_path, *flags, "--null-model", "variant")
    check_against(outcome, study.problem, query, itertools.combinations(pool, 2))


def moved(locus, pools, anchor):
    """Each variant goes to the one of its pool that is nearest to its distance from the first."""
    shift = position_of(anchor) - position_of(locus[0])
    return [
        min(pool, key=lambda other: abs(position_of(other) - position_of(variant) - shift))
        for variant, pool in zip(locus, pools)
    ]


def test_a_locus_keeps_its_distances_in_bases(locinet, tmp_path):
    study = Study(5, n_variants=120)
    pool = linked(study.problem, study.variants)
    query = [pool[7], pool[8], pool[11]]
    outcome = Outcome(locinet, tmp_path, *study.flags(tmp_path, query), "--random-sets", N_SETS)
    assert outcome.summary["query"]["loci"] == 1
    check_against(outcome, study.problem, query, [moved(query, [pool] * 3, a) for a in pool])


def test_a_locus_follows_its_coding_variant(locinet, tmp_path):
    study = Study(6, n_variants=120)
    study.add_coding(15)
    coding = sorted({variant for variant, _ in study.problem.coding}, key=position_of)
    others = [v for v in linked(study.problem, study.variants) if v not in coding]
    n_before = sum(position_of(v) < position_of(coding[7]) for v in others)
    query = [coding[7], others[n_before - 1], others[n_before + 1]]
    outcome = Outcome(locinet, tmp_path, *study.flags(tmp_path, query), "--random-sets", N_SETS)
    all_sets = [moved(query, [coding, others, others], anchor) for anchor in coding]
    check_against(outcome, study.problem, query, all_sets)


def test_without_a_background_a_locus_moves_over_all_linked_positions(locinet, tmp_path):
    study = Study(7, n_genes=12, n_tissues=0)
    study.variants = [f"chr1_{position}" for position in range(1, 1400)]
    study.add_proximity()
    pool = linked(study.problem, study.variants)
    query = [pool[300], pool[325]]
    outcome = Outcome(locinet, tmp_path, *study.flags(tmp_path, query), "--random-sets", N_SETS)
    assert outcome.summary["null"]["universe"]["nearby"]["pool"] == len(pool)
    check_against(outcome, study.problem, query, [moved(query, [pool] * 2, a) for a in pool])


def test_excluded_regions_hold_for_the_query_and_the_random_sets(locinet, tmp_path):
    study = Study(5, n_variants=120)
    pool = linked(study.problem, study.variants)
    kept = next(
        v
        for v, gene in sorted(study.problem.links(set(pool[21:])))
        if gene in study.problem.pathways["P0"]
    )
    flags = study.flags(tmp_path, [pool[3], kept]) + ["--random-sets", N_SETS]
    region = f"1:1-{position_of(pool[20]):,}"
    outcome = Outcome(locinet, tmp_path, *flags, "--exclude-regions", region)
    assert [row["left_out"] for row in outcome.table("variants")] == ["NA", "in_excluded_regions"]
    check_against(outcome, study.problem, [kept], zip(pool[21:]))
    assert "leaves no variant" in locinet(*flags, "--exclude-regions", "chr1", status=2).stderr
    assert "on none of" in locinet(*flags, "--exclude-regions", "7:1-5", status=2).stderr


def test_a_pool_that_is_the_query_gives_way_to_gene_lengths(locinet, tmp_path):
    study = Study(8, n_tissues=0)
    problem = study.problem
    connected = sorted({gene for _, gene in problem.steps(set()) if gene in study.genes})
    problem.coding = {("chr1_5", connected[0])}
    flags = study.flags(tmp_path, ["chr1_5"]) + ["--random-sets", N_SETS]
    assert "more than a tenth" in locinet(*flags, status=2).stderr

    flags += ["--genes", study.write_genes(tmp_path), "--links", "none"]
    outcome = Outcome(locinet, tmp_path, *flags)
    assert "pool_is_mostly_query" in outcome.warnings
    problem.coding |= {(gene, gene) for gene in connected}
    lengths = [study.spans[gene][1] - study.spans[gene][0] + 1 for gene in connected]
    check_against(outcome, problem, ["chr1_5"], zip(connected), lengths)


def test_ties_count_against_the_query(locinet, tmp_path):
    study = Study(9, n_genes=30, n_networks=0, n_tissues=0)
    study.problem.pathways = {"all": set(study.genes), "unreached": {"U1", "U2"}}
    study.problem.tissues = [set(zip(study.variants, study.genes))]
    outcome = Outcome(locinet, tmp_path, *study.flags(tmp_path, study.variants[:2]))
    assert [(row["p"], row["z"]) for row in outcome.rows] == [("1", "NA")] * 2
    assert outcome.summary["pathways"]["nominal_hits"]["random_max"] == 0


@pytest.fixture(scope="module")
def genome():
    """Variants every few kilobases, near genes whose neighbors tend to share their pathways."""
    study = Study(1, n_genes=1500, n_variants=6000, n_pathways=0, n_tissues=0)
    rng, connected = study.rng, study.genes[:1000]
    study.variants = [f"chr1_{p}" for p in rng.sample(range(1, 300_000_000), 15000)]
    places = rng.sample(range(1, 300_000_000, 100_000), len(study.genes))
    study.spans = {g: (p, p + rng.randrange(150_000), "+") for g, p in zip(study.genes, places)}
    study.problem.pathways = {
        f"P{i}": set(rng.sample(connected, rng.randint(10, 80))) for i in range(100)
    }
    study.problem.weighting = "uniform"  # under which clumps matter most
    study.anchor = "gene"
    inside = sorted(study.spans, key=study.spans.get)[::3]
    study.problem.coding = {(f"chr1_{study.spans[gene][0] + 5}", gene) for gene in inside}
    study.variants += sorted(variant for variant, _ in study.problem.coding)
    return study


def nominal_share(locinet, folder, genome, kind, *flags):
    queries = Queries(genome.variants, seed=1)
    flags = [*genome.flags(folder, []), *flags, "--random-sets", 399, "--detail-rows", 0]
    flags += ["--background", write_rows(folder / "background.txt", zip(genome.variants))]
    shares = []
    for seed in range(50):
        write_rows(folder / "query.txt", zip(getattr(queries, kind)(200)))
        rows = locinet(*flags, "--seed", seed).rows
        shares.append(statistics.fmean(float(row["p"]) <= 0.05 for row in rows))
    return statistics.fmean(shares)


@pytest.mark.parametrize("kind", ["independent", "clumped"])
@pytest.mark.release_only
@pytest.mark.long
def test_the_default_null_is_calibrated(locinet, tmp_path, genome, kind):
    assert 0.04 <= nominal_share(locinet, tmp_path, genome, kind) <= 0.065


@pytest.mark.release_only
@pytest.mark.long
def test_the_papers_null_is_not_calibrated_for_clumps(locinet, tmp_path, genome):
    assert nominal_share(locinet, tmp_path, genome, "clumped", "--null-model", "variant") > 0.09


def test_order_fdr_and_summary(locinet, tmp_path, genome):
    planted = genome.problem.pathways["P7"]
    query = [f"chr1_{genome.spans[gene][0] + 1}" for gene in planted] + genome.variants[:100]
    flags = genome.flags(tmp_path, query)
    outcome = Outcome(locinet, tmp_path, *flags)
    assert outcome.parameters["random_sets"] == 10000
    assert (outcome.rows[0]["pathway"], float(outcome.rows[0]["p"])) == ("P7", approx(1 / 10001))
    keys = [(float(row["p"]), -float(row["z"])) for row in outcome.rows]
    assert keys == sorted(keys)
    p = np.array([key[0] for key in keys])
    q = np.minimum.accumulate((p * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]
    assert [float(row["q"]) for row in outcome.rows] == approx(list(q))
    assert [row["significant"] == "true" for row in outcome.rows] == list(q <= 0.05)
    hits = outcome.summary["pathways"]["nominal_hits"]
    assert hits["query"] == sum(p <= 0.05) and hits["random_mean"] == approx(5, abs=0.05)
    assert "too_few_random_sets" not in outcome.warnings
    assert "too_few_random_sets" in Outcome(locinet, tmp_path, *flags, "--random-sets", 99).warnings
    hopeless = Outcome(locinet, tmp_path, *flags, "--random-sets", 99, "--fdr", 0)
    assert "too_few_random_sets" not in hopeless.warnings


def test_pathways_with_the_same_genes_tie_and_keep_their_order(locinet, tmp_path):
    study = Study(1, n_genes=60, n_variants=400)
    twins = [f"T{i}" for i in range(8)]
    study.problem.pathways |= {twin: study.problem.pathways["P0"] for twin in twins}
    flags = study.flags(tmp_path, linked(study.problem, study.variants)[::20])
    rows = Outcome(locinet, tmp_path, *flags).rows
    rows = [row for row in rows if row["pathway"] in ["P0", *twins]]
    assert [row["pathway"] for row in rows] == ["P0", *twins]
    assert len({(row["probability"], row["z"], row["p"]) for row in rows}) == 1


def test_waves_draw_the_same_sets_and_reach_the_same_verdicts(locinet, tmp_path, genome):
    planted = genome.problem.pathways["P7"]
    query = [f"chr1_{genome.spans[gene][0] + 1}" for gene in planted] + genome.variants[:30]
    flags = [*genome.flags(tmp_path, query), "--fdr", 0.2, "--detail-rows", 0, "--random-sets"]
    early = Outcome(locinet, tmp_path, *flags, 30000, "--stop-early")
    counts = early.column("n_random_sets")
    assert statistics.median(counts.values()) == 1000 and len(set(counts.values())) > 2
    assert counts["P7"] == early.summary["null"]["random_sets"] < 30000
    for count in {*map(int, counts.values()), 30000}:
        fixed = Outcome(locinet, tmp_path, *flags, count)
        assert set(fixed.column("n_random_sets").values()) == {count}
        for name, row in early.by_pathway.items():
            if counts[name] == count:
                assert row["p"] == fixed.by_pathway[name]["p"]
                assert float(row["z"]) == approx(float(fixed.by_pathway[name]["z"]))
            if count == 30000:
                assert row["significant"] == fixed.by_pathway[name]["significant"]


@pytest.mark.threads
def test_threads_do_not_matter_and_seeds_do(locinet, tmp_path, genome):
    flags = genome.flags(tmp_path, genome.variants[:150]) + ["--random-sets", 6500, "--stop-early"]
    one = locinet(*flags, "--threads", 1).stdout
    assert locinet(*flags, "--threads", 5).stdout == one
    assert locinet(*flags, "--seed", 2).stdout != one
