"""Made-up imputed cohorts, and plink2 as their converter and oracle."""

import random
import subprocess
from pathlib import Path

from inputs import vcf

ONE = 16384  # steps of a dosage in one copy
HEADER = (
    "##contig=<ID=1>\n##contig=<ID=X>\n"
    '##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    '##FORMAT=<ID=DS,Number=A,Type=Float,Description="">\n'
    '##FORMAT=<ID=HDS,Number=.,Type=Float,Description="">\n'
)

Dosages = list[list[int | None]]


def plink2(out: Path, *words: object) -> None:
    flags = ["--allow-extra-chr", "--memory", "700", "--threads", "1", "--out", out]
    done = subprocess.run(["plink2", *map(str, [*words, *flags])], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def plink2_dosages(folder: Path, *source: object) -> Dosages:
    """Of all alleles but REF, which is what plink2's export counts."""
    plink2(folder / "oracle", *source, "--export", "Av")
    rows = (folder / "oracle.traw").read_text().splitlines()[1:]
    return [
        [None if x == "NA" else round((2 - float(x)) * ONE) for x in row.split("\t")[6:]]
        for row in rows
    ]


def dosages_of(genotypes: dict) -> Dosages:
    """Also checks that the calls are the nearest ones."""
    calls = [variant[3] for variant in genotypes["variants"]]
    if genotypes["dosages"] is None:
        return [[None if call == "." else int(call) * ONE for call in row] for row in calls]
    assert calls == [
        "".join("." if x is None else "012"[(x >= ONE / 2) + (x > 1.5 * ONE)] for x in row)
        for row in genotypes["dosages"]
    ]
    return genotypes["dosages"]


def random_cohort(seed: int, n_samples: int, n_variants: int, with_dosages: bool) -> str:
    """A VCF from which plink2 makes each kind of record: rare and common variants, in LD or not,
    with some, all or none of them phased, missing or uncertain. The last are on X, where every
    other sample is haploid."""
    rng = random.Random(seed)
    haplotypes = [0] * 2 * n_samples
    records = []
    for v in range(n_variants):
        is_x = v >= 0.8 * n_variants
        n_alts = rng.choice([1, 1, 1, 2, 5]) if not with_dosages else 1
        frequency = rng.choice([0, 0.005, 0.03, 0.1, 0.5, 0.9, 0.995])
        renewed, flip = rng.choice([(1, 0), (1, 0), (0.01, 0), (0.01, 1)])
        haplotypes = [
            int(rng.random() < frequency) if rng.random() < renewed else allele ^ flip
            for allele in haplotypes
        ]
        missing = rng.choice([0, 0, 0, 0.01, 0.4, 0.99])
        phased = rng.choice([0, 0.5, 1])
        uncertain = rng.choice([0, 0.01, 0.4, 1, 1]) * with_dosages
        noise = rng.choice([0.04, 0.04, 0.7])
        columns = []
        for i in range(n_samples):
            alleles = haplotypes[2 * i : 2 * i + (1 if is_x and i % 2 else 2)]
            mark = "|" if rng.random() < phased else "/"
            column = mark.join(str(allele * rng.randint(1, n_alts)) for allele in alleles)
            if rng.random() < missing:
                column = "/".join("." for _ in alleles)
            elif rng.random() < uncertain:
                halves = [round(abs(allele - noise * rng.random()), 3) for allele in alleles]
                column += f":{sum(halves):.3f}:" + ",".join(map(str, halves))
            columns.append(column)
        alts = ",".join("G" + "T" * k for k in range(n_alts))
        site = f"{'X' if is_x else 1} {3_000_000 + 10 * v} v{v} {alts}"
        records.append(" ".join([site, "GT:DS:HDS" if uncertain else "GT", *columns]))
    return vcf(" ".join(f"s{i}" for i in range(n_samples)), *records, header=HEADER)
