"""A query's genome build is told from `variant_ids`, and a cohort's from its chromosomes' ends."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from studies import make_study

RNG = random.Random(1)
KNOWN = [(f"rs{at}", at) for at in sorted(RNG.sample(range(1, 60_000_000), 20_000))]
HITS = KNOWN[::200]


@pytest.fixture
def rank(locinet, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("known.bim").write_text("".join(f"1 {name} 0 {at} A C\n" for name, at in KNOWN))
    Path("sparse.bim").write_text("".join(f"1 {name} 0 {at} A C\n" for name, at in KNOWN[5::200]))
    Path("genes.tsv").write_text(
        "".join(f"G{i} 1 {i * 10**6 + 1} {(i + 1) * 10**6}\n" for i in range(61))
    )
    Path("sets.gmt").write_text("set\t\t" + "\t".join(f"G{i}" for i in range(20)) + "\n")

    def run(lines, *flags, status=0, known="known.bim"):
        Path("query.txt").write_text("\n".join(lines) + "\n")
        inputs = ["--variants=query.txt", "--genes=genes.tsv", "--pathways=sets.gmt"]
        builds = "--build=genes=GRCh37,variant_ids=GRCh37"
        flags = [f"--variant-ids={known}", builds, "--dry-run", "--format=json", *flags]
        done = locinet("rank", *inputs, *flags, status=status)
        return done.stderr if status else json.loads(done.stdout)

    return run


def told_build(plan):
    is_warned = "build_unstated" in [warning["code"] for warning in plan["warnings"]]
    build = plan["provenance"]["inputs"]["variants"]["build"]
    assert is_warned == (build is None)
    return build


def positions(hits, shift):
    return [f"chr1:{at + shift}" for _, at in hits]


def test_positions_tell_the_build(rank):
    assert told_build(rank(positions(HITS, 0))) == "GRCh37"
    assert told_build(rank(positions(HITS[:50], 0) + positions(HITS[50:], 7))) == "GRCh37"
    assert told_build(rank([name for name, _ in HITS])) == "GRCh37"
    assert "another genome build than known.bim (GRCh37)" in rank(positions(HITS, 777), status=2)


def test_one_region_that_the_builds_share_does_not_hide_the_rest(rank):
    assert "in only 1 of" in rank(positions(KNOWN[:300], 0) + positions(HITS[2:], 777), status=2)


def test_too_little_evidence_refuses_nothing(rank):
    assert told_build(rank(positions(HITS[:10], 777))) is None
    assert told_build(rank(positions(HITS, 777), known="sparse.bim")) is None
    assert told_build(rank(positions(HITS, 777), "--build=variants=hg19")) == "hg19"


def test_rsids_at_other_positions_are_refused_whatever_is_stated(rank):
    def table(shift):
        return ["SNP CHR BP", *(f"{name} 1 {at + shift}" for name, at in HITS[:3])]

    rank(table(1))
    name, at = HITS[0]
    refusal = rank(table(777), "--build=variants=GRCh37", status=2)
    assert f"{name} is at 1:{at + 777}, and there at 1:{at}" in refusal


def test_the_background_is_checked_too(rank):
    Path("all.txt").write_text("\n".join(positions(KNOWN, 777)))
    assert "all.txt seems to be" in rank(positions(HITS, 0), "--background=all.txt", status=2)


def test_a_scan_refuses_genotypes_that_end_as_on_the_other_build(locinet, in_two_trait_cohort):
    rows = [line.split() for line in Path("cohort.bim").read_text().splitlines()]
    rows[0][0], rows[0][3] = "17", "83000000"
    Path("cohort.bim").write_text("".join(" ".join(row) + "\n" for row in rows))
    inputs = ["--genotypes=cohort.bed", "--phenotypes=traits.tsv", "--genes=genes.tsv"]
    refusal = locinet("scan", *inputs, "--build=genes=GRCh37", status=2).stderr
    assert "'genotypes' is on GRCh38 and genes.tsv on GRCh37" in refusal


def test_a_ranking_refuses_genes_that_end_as_on_the_other_build(locinet, rank):
    rank(positions(HITS, 0))
    with open("genes.tsv", "a") as genes:
        genes.write("LAST 1 249200000 249210000\n")
    inputs = ["rank", "--variants=query.txt", "--genes=genes.tsv", "--pathways=sets.gmt"]
    for flags in ["--build=variants=hg38"], ["--variant-ids=known.bim", "--build=variant_ids=hg38"]:
        assert "hg38 and genes.tsv on GRCh37" in locinet(*inputs, *flags, status=2).stderr
    locinet(*inputs, "--build=variants=hg19", "--dry-run")


@pytest.mark.parametrize(
    "first, last, is_refused",
    [(0.01, 0.1, True), (0.01, 1.2, True), (0.01, 1.02, False), (0.08, 0.1, False)],
)
def test_chromosomes_of_another_length_are_another_species(scan, first, last, is_refused):
    """The last case is a study of a few regions."""
    study = make_study(5, samples=30, genes=300, per_gene=1, edges=0)
    study.genes = {f"G{g}": (str(1 + g % 3), 1000 * g + 1, 1000 * g + 3000) for g in range(300)}
    positions = np.linspace(300000 * first, 300000 * last, 200).astype(int)
    study.variants = [(f"rs{c}_{at}", c, at) for c in "123" for at in positions]
    values = {"build": "genes=GRCm39", "dry_run": True}
    if is_refused:
        assert "'genotypes' is of another species" in scan.refusal(study, **values)
        values["build"] = "GRCm39"
    assert scan(study, **values)["summary"]["traits"]["y"]["sets"]["tested"] > 0
