"""Which allele an effect is for, with plink2's regression as the oracle."""

import csv
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from clients import on

pytestmark = pytest.mark.numerical

FORMATS = {"bed": "cohort.bed", "vcf": "cohort.vcf", "bcf": "cohort.bcf"}


def read_table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines(), delimiter="\t"))


def plink2(*arguments):
    subprocess.run(["plink2", "--bfile", "cohort", *arguments], check=True, capture_output=True)


@pytest.mark.parametrize("form", FORMATS)
def test_effects_name_their_alleles(locinet, server, tiny_cohort, tmp_path, monkeypatch, form):
    shutil.copytree(tiny_cohort, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    rng = random.Random(1)
    sites = [line.split()[:4] for line in Path("cohort.bim").read_text().splitlines()]
    alleles = {site[1]: rng.sample(["A", "C", "G", "T", "TTA"], 2) for site in sites}
    Path("cohort.bim").write_text("".join("\t".join(s + alleles[s[1]]) + "\n" for s in sites))
    plink2("--glm", "allow-no-covars", "--pheno", "traits.tsv", "--out", "oracle")
    oracle = {row["ID"]: row for row in read_table(next(Path().glob("oracle.*.glm.linear")))}
    if form != "bed":
        plink2("--export", form, "id-paste=iid", "--out", "cohort")

    line = ["explain", "--genotypes", FORMATS[form], "--phenotypes=traits.tsv", "--genes=genes.tsv"]
    line += ["--centers", *Path("causal_genes.txt").read_text().split()]
    line += ["--kinship=none", "--pcs=0", "--epistasis", "--max-pairs=20"]
    rows = locinet(*line, "--tables", "tables").rows
    for row in (row for row in rows if row["beta"] != "NA"):
        expected = oracle[row["variant"]]
        sign = {row["effect_allele"]: 1, row["other_allele"]: -1}[expected["A1"]]
        assert sign * float(row["beta"]) == pytest.approx(float(expected["BETA"]), rel=1e-4)
    for table, suffixes in {"results": [""], "lasso": [""], "epistasis": "12"}.items():
        named = [(row, n) for row in read_table(f"tables/{table}.tsv") for n in suffixes]
        assert named
        for row, n in named:
            assert [row[f"effect_allele{n}"], row[f"other_allele{n}"]] == alleles[
                row[f"variant{n}"]
            ]
    assert locinet(*line, env=on(server)).rows == rows  # by way of the stored index
