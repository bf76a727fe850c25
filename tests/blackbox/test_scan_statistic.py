"""The observed statistics, against the published program and against the oracle."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from studies import ALLOWED_ERROR, as_flags, assert_agrees, make_study

pytestmark = pytest.mark.numerical


def assert_published(run, path):
    with path.open() as lines:
        expected = {row["gene"]: row for row in csv.DictReader(lines, delimiter="\t")}
    assert sorted(row["gene"] for row in run.rows) == sorted(expected)
    for row in run.rows:
        lrt = float(expected[row["gene"]]["lrt"])
        assert row["n_variants"] == expected[row["gene"]]["n_variants"]
        assert abs(float(row["lrt"]) - lrt) <= ALLOWED_ERROR * (1 + lrt)


@pytest.mark.parametrize("isa", ["", "blas"])
@pytest.mark.parametrize("case", ["", "-covariates", "-poly", "-covariates-poly"])
def test_published_values(locinet, root, case, isa):
    """The expected values are networkGWAS's (Muzio et al. 2023), on a made-up cohort."""
    folder = root / "tests/golden/scan"
    values = {
        "genotypes": folder / "cohort.bed",
        "phenotypes": folder / "traits.tsv",
        "genes": folder / "genes.tsv",
        "network": folder / "network.tsv",
        "covariates": folder / "covariates.tsv" if "covariates" in case else None,
        "kernel": "poly" if "poly" in case else None,
    }
    flags = as_flags({**values, "traits": "trait1", "permutations": 0})
    run = locinet("scan", *flags, env={"LOCINET_ISA": isa})
    assert_published(run, folder / f"scan-cohort{case}.tsv")


@pytest.mark.parametrize("case", ["yeast", "arabidopsis", "arabidopsis-poly"])
@pytest.mark.release_only
def test_published_values_on_real_data(locinet, shared_data, real_scans, case):
    species, _, kernel = case.partition("-")
    flags = as_flags({**real_scans[species], "kernel": kernel or None, "permutations": 0})
    assert_published(
        locinet("scan", *flags), shared_data.parent / f"golden/expected/scan-{case}.tsv"
    )


SHAPES = {
    "ordinary": {},
    "more variants than samples": {"samples": 25, "per_gene": 12},
    "sets of one": {"per_gene": 1, "edges": 0},
    "rare variants": {"samples": 400, "frequency": 0.01},
    "many missing calls": {"missing": 0.6},
    "several blocks of samples": {"samples": 2500, "genes": 10, "edges": 15},
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", SHAPES)
def test_odd_shapes(scan, shape, seed):
    study = make_study(seed, **SHAPES[shape])
    rng = np.random.default_rng(seed)
    members = max((variants for _, variants in study.sets().values()), key=len)
    genetic = rng.normal(size=len(members)) @ (study.counts[members] % 3)
    study.traits["binary"] = (study.traits["y"] > np.median(study.traits["y"])) * 1.0
    study.traits["huge"] = genetic + 1e-3 * rng.normal(size=len(genetic))
    study.traits["noise"] = rng.normal(size=len(genetic))
    study.covariates["age"] = rng.normal(50, 10, len(genetic))
    rows = scan(study, kinship="none", pcs=0)["rows"]
    for trait in study.traits:
        assert_agrees([row for row in rows if row["trait"] == trait], study.solve(trait))
    assert any(row["lrt"] == 0 and row["h2"] == 0 for row in rows)


@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_maxima_at_the_upper_bound(scan, kernel):
    study = make_study(5, samples=20, per_gene=15, missing=0)
    study.traits["y"] = study.counts[study.variants_of("G0")].sum(0) * 1.0
    rows = scan(study, kernel=kernel)["rows"]
    assert_agrees(rows, study.solve("y", kernel))
    assert any(row["h2"] == pytest.approx(0.99999, abs=1e-9) for row in rows)


def test_duplicated_variants(scan):
    study = make_study(6)
    twice = replace(
        study, variants=2 * study.variants, counts=np.concatenate([study.counts, study.counts])
    )
    solved = {gene: (a, 2 * b, *fit) for gene, (a, b, *fit) in study.solve("y").items()}
    assert_agrees(scan(twice)["rows"], solved)


@pytest.mark.parametrize("poly_scale", [None, 1, 0.01])
def test_polynomial_kernel(scan, poly_scale):
    study = make_study(7)
    study.covariates["age"] = np.random.default_rng(7).normal(size=len(study.samples))
    rows = scan(study, kernel="poly", poly_scale=poly_scale)["rows"]
    assert_agrees(rows, study.solve("y", "poly", poly_scale))


def test_unit_and_offset_do_not_matter(scan):
    study = make_study(8)
    moved = replace(study, traits={"y": 1e9 - 1e3 * study.traits["y"]})
    assert_agrees(scan(moved)["rows"], study.solve("y"))
