"""A scan without a number of permutations gives each trait as many as it needs."""

import json

import numpy as np
import pytest
from studies import as_flags, make_study, plant, study_with_a_hit, warnings_of

pytestmark = pytest.mark.numerical

WAVE_ENDS = {
    "size_matched": {10, 20, 40, 80, 160, 300},
    "pooled": {10, 20, 40, 80, 160, 300},
    "self_contained": {30, 120, 300},
}


def mixed_study(seed=42):
    """Traits with and without a planted neighborhood, in two groups of samples."""
    study = make_study(seed, samples=200, genes=400, per_gene=2, edges=500)
    rng = np.random.default_rng(seed)
    centers = [gene for gene, (members, _) in study.sets().items() if 4 <= len(members) <= 6]
    study.traits = {f"noise{t}": rng.normal(size=200) for t in range(3)}
    study.traits |= {center: plant(study, center, 0.4, seed) for center in centers[:3]}
    study.traits["noise1"][:5] = study.traits[centers[1]][:5] = np.nan
    return study


def permutations_of(result):
    return {name: trait["permutations"] for name, trait in result["summary"]["traits"].items()}


def rows_of(result, trait):
    return [{**row, "significant": None} for row in result["rows"] if row["trait"] == trait]


@pytest.mark.parametrize("null_model", WAVE_ENDS)
def test_a_trait_has_the_rows_of_its_number_of_permutations(scan, null_model):
    study, values = mixed_study(), {"null_model": null_model, "kinship": "none"}
    result = scan(study, permutations=None, **values)
    counts = permutations_of(result)
    assert len(set(counts.values())) > 1 and set(counts.values()) <= WAVE_ENDS[null_model]
    assert "too_few_permutations" not in warnings_of(result)
    assert result["provenance"]["parameters"]["permutations"] is None
    for count in set(counts.values()):
        traits = [trait for trait in counts if counts[trait] == count]
        fixed = scan(study, permutations=count, traits=traits, **values)
        for trait in traits:
            assert rows_of(result, trait) == rows_of(fixed, trait)
            summary = result["summary"]["traits"][trait]
            assert summary["smallest_p"] == pytest.approx(
                1 / (1 + count * summary["sets"]["tested"])
            )


@pytest.mark.threads
def test_waves_give_the_same_bytes_on_any_threads(scan):
    outputs = {scan.run(mixed_study(), threads=threads).stdout for threads in (1, 2, 5)}
    assert len(outputs) == 1


def test_a_lone_hit_among_many_traits_goes_as_far_as_it_needs(scan):
    study, values = study_with_a_hit(49), {"kinship": "none", "pcs": 0}
    result = scan(study, permutations=None, **values)
    counts = permutations_of(result)
    assert counts["hit"] == 1000 and np.median(list(counts.values())) == 30
    assert [(r["trait"], r["gene"]) for r in result["rows"] if r["significant"]] == [("hit", "G0")]
    assert "too_few_permutations" not in warnings_of(result)
    alone = scan(study, permutations=1000, traits="hit", **values)
    assert rows_of(result, "hit") == rows_of(alone, "hit")
    usual = scan(study, permutations=300, **values)
    assert set(permutations_of(usual).values()) == {300}
    assert not any(row["significant"] for row in usual["rows"])
    assert "that takes 1000" in warnings_of(usual)["too_few_permutations"]


def test_permutations_beyond_the_reference_are_counted_once_each(scan):
    """With the pooled null and no rewiring, all rotations together are one known null."""
    study = make_study(43, samples=40, genes=100, per_gene=10, edges=300, missing=0)
    values = {"null_model": "pooled", "rewire": 0, "permutations": 10**6}
    first, second = (scan(study, seed=seed, **values) for seed in (1, 2))
    assert permutations_of(first)["y"] > 600
    assert [row["p"] for row in first["rows"]] == [row["p"] for row in second["rows"]]


def test_the_estimate_gives_the_likely_and_the_largest_cost(scan):
    study = make_study(44, samples=2000, genes=300, per_gene=5, edges=900)
    study.traits = {f"t{t}": study.traits["y"] + t for t in range(20)}

    def summary_for(permutations):
        return scan(study, permutations=permutations, dry_run=True)["summary"]

    summary = summary_for(None)
    assert summary["traits"]["t0"]["max_permutations"] == 400
    assert "permutations" not in summary["traits"]["t0"]
    least, most = (summary_for(count)["estimate"] for count in (10, 400))
    estimate = summary["estimate"]
    assert least["cpu_seconds"] < estimate["cpu_seconds"] < most["cpu_seconds"] / 2
    assert estimate["max_cpu_seconds"] == pytest.approx(most["cpu_seconds"], rel=0.05)
    assert "max_seconds" not in most
    assert "up to " in scan.run(study, dry_run=True).stderr


def test_a_part_needs_a_number(scan, tmp_path):
    refusal = scan.refusal(mixed_study(), part="1/2", output=tmp_path / "1.part")
    assert "--part needs a number for --permutations" in refusal
    assert not (tmp_path / "1.part").exists()


def test_parts_beyond_the_reference_give_the_bytes_of_one_run(locinet, tmp_path):
    inputs = study_with_a_hit(1).write(tmp_path)
    scan = ["scan", *as_flags({**inputs, "kinship": "none", "permutations": 700})]
    for number in 1, 2:
        locinet(*scan, f"--part={number}/2", f"--output={tmp_path}/{number}")
    assert locinet("merge", "1", "2", cwd=tmp_path).stdout == locinet(*scan).stdout


@pytest.mark.release_only
@pytest.mark.long
def test_a_settled_yeast_trait_stops_early_and_no_locus_is_blamed_in_error(locinet, real_scans):
    result = json.loads(locinet("scan", *as_flags(real_scans["yeast"]), "--format=json").stdout)
    assert permutations_of(result)["ManganeseSulfate"] <= 80
    # The ribosome's genes are in the sets with the highest statistics, whatever the trait.
    assert "(RP" not in warnings_of(result).get("locus_fills_null_tail", "")
