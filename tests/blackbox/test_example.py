"""The example in docs/example, and what its page says of it."""

import filecmp

import pytest
from make_example import make_example

pytestmark = pytest.mark.release_only


@pytest.fixture(scope="module")
def example(root):
    return root / "docs/example"


def test_it_is_small_and_comes_from_its_generator(example, tmp_path):
    make_example(tmp_path)
    names = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if path.is_file()]
    assert filecmp.cmpfiles(example, tmp_path, names, shallow=False) == (names, [], [])
    assert sum(path.stat().st_size for path in example.rglob("*")) < 2_000_000


def test_an_enrichment_finds_what_was_planted(locinet, example):
    rows = locinet(
        *("enrich", "--sumstats", "stature.tsv", "--panel", "cohort", "--genes", "genes.tsv"),
        *("--network", "network.tsv"),
        cwd=example,
    ).rows
    trait, gene, _, _ = (example / "planted_gwas.tsv").read_text().splitlines()[1].split("\t")
    hits = [(row["trait"], row["set"]) for row in rows if row["significant"] == "true"]
    assert hits == [(trait, gene)]


def test_a_scan_finds_what_was_planted(locinet, example):
    rows = locinet(
        *("scan", "--genotypes", "cohort", "--genes", "genes.tsv", "--network", "network.tsv"),
        *("--phenotypes", "traits.tsv", "--covariates", "covariates.tsv", "--permutations", 40),
        cwd=example,
    ).rows
    planted = [line.split("\t") for line in (example / "planted.tsv").read_text().splitlines()[1:]]
    first = [(row["trait"], row["gene"], row["significant"]) for row in rows if row["rank"] == "1"]
    assert first[:2] == [(trait, gene, "true") for trait, gene, _, _ in planted]
    assert {row["significant"] for row in rows if row["trait"] == "noise"} == {"false"}
