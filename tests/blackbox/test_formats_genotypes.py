"""PLINK sets, VCF and BCF, with plink2 as the oracle and bcftools as the writer of BCF."""

import gzip
import random
import subprocess

import pytest
from daemon import eventually
from inputs import bgzip_blocks, calls_of, plink2_calls, vcf

HEADER = (
    '##contig=<ID=1>\n##contig=<ID=2>\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    '##FORMAT=<ID=DP,Number=1,Type=Integer,Description="">\n'
)


def random_vcf(rng, n_records=60) -> str:
    """Records of plain calls among records with every other form of call."""
    n_samples = rng.choice([1, 3, 4, 5, 16, 17, 130])
    records = []
    for i in range(n_records):
        n_alts = rng.choice([1, 1, 1, 2, 11])
        alts = ",".join("G" + "T" * k for k in range(n_alts))
        forms = rng.choice([["a|a"], ["a/a"], ["a/a", "a|a", "./."], ["a/a", "a", ".", "a/."]])
        depth = rng.choice(["", "", ":17"])
        calls = [
            "".join(str(rng.randint(0, n_alts)) if c == "a" else c for c in rng.choice(forms))
            + rng.choice([depth, depth, ""])
            for _ in range(n_samples)
        ]
        site = f"{1 + 2 * i // n_records} {i + 1} v{i} {alts} {'GT:DP' if depth else 'GT'}"
        records.append(" ".join([site, *calls]))
    return vcf(" ".join(f"s{i}" for i in range(n_samples)), *records, header=HEADER)


def as_bcf(path, flag):
    return subprocess.run(["bcftools", "view", flag, path], capture_output=True, check=True).stdout


@pytest.mark.parametrize("seed", range(12))
def test_vcf_and_bcf_equal_plink2(inputs, seed):
    text = random_vcf(random.Random(seed))
    path = inputs.write("a.vcf", text)
    plain = inputs.read("genotypes", path)
    assert calls_of(plain) == plink2_calls(path, inputs.folder)
    for name, content in [
        ("a.vcf.gz", gzip.compress(text.encode())),
        ("b.vcf.gz", b"".join(bgzip_blocks(text.encode(), 999))),
        ("crlf.vcf", text.replace("\n", "\r\n")),
        ("a.bcf", as_bcf(path, "-Ob")),
        ("plain.bcf", as_bcf(path, "-Ou")),
        ("small_blocks.bcf", b"".join(bgzip_blocks(gzip.decompress(as_bcf(path, "-Ob")), 37))),
    ]:
        other = inputs.parse("genotypes", content, name)
        assert {**other, "summary": {**other["summary"], "format": "VCF"}} == plain


@pytest.mark.parametrize("seed", range(8))
def test_plink_round_trip_in_parts(inputs, seed):
    rng = random.Random(seed)
    samples = [f"f s{i}" for i in range(rng.randint(1, 13))]
    parts = {
        c: [[f"v{c}_{i}", c, i + 1, "".join(rng.choices("012.", k=len(samples)))] for i in range(5)]
        for c in ["1", "2", "10"]
    }
    paths = [path for c, part in parts.items() for path in inputs.plink(samples, part, f"chr{c}")]
    paths[seed] = inputs.write(paths[seed].name + ".gz", gzip.compress(paths[seed].read_bytes()))
    rng.shuffle(paths)
    assert inputs.read("genotypes", *paths)["variants"] == sum(parts.values(), [])


def test_unusual_calls(inputs):
    text = vcf(
        "a b c d",
        "X 1 . G GT 0 1 0/. 0/1/1",
        "X 2 . G,T GT 1/2 0/2 |0|1 ./.",
        "X 3 . G DP:GT 3:0/1 4 5:1/1 .:0/0",
        "X 4 . G DP 1 2 3 4",
    )
    genotypes = inputs.parse("genotypes", text)
    assert calls_of(genotypes) == ["02..", "211.", "1.20", "...."]
    assert {key: n for key, n in genotypes["summary"].items() if "read_as" in key} == {
        "records_without_gt_read_as_missing": 1,
        "multiallelic_records_read_as_ref_or_other": 1,
        "haploid_calls_read_as_homozygous": 2,
        "half_calls_read_as_missing": 1,
        "polyploid_calls_read_as_missing": 1,
    }


def test_any_call_is_read_as_from_a_bcf(inputs):
    rng = random.Random(1)

    def call():
        alleles = rng.choices([".", "0", "0", "1", "9", "10", "12"], k=rng.choice([1, 2, 2, 2, 5]))
        return rng.choice("/|").join(alleles)

    alt = ",".join("G" * length for length in range(1, 13))
    records = [f"1 {i + 1} . {alt} GT " + " ".join(call() for _ in range(7)) for i in range(200)]
    text = inputs.write("a.vcf", vcf("a b c d e f g", *records, header=HEADER))
    binary = text.with_suffix(".bcf")
    subprocess.run(["bcftools", "view", "-Ob", "-o", binary, text], check=True)
    ours, theirs = (inputs.read("genotypes", path) for path in (text, binary))
    assert calls_of(ours) == calls_of(theirs)
    assert set("".join(calls_of(ours))) == set("012.")
    for kind in "haploid_calls_read_as_homozygous", "polyploid_calls_read_as_missing":
        assert ours["summary"][kind] == theirs["summary"][kind] > 0


def test_one_vcf_a_chromosome(inputs):
    ten = inputs.write("chr10.vcf", vcf("a b", "10 5 . G GT 0/0 0/1"))
    two = inputs.write("chr2.vcf", vcf("a b", "2 5 . G GT 1/1 0/1"))
    empty = inputs.write("chrY.vcf", vcf("a b"))
    assert calls_of(inputs.read("genotypes", ten, empty, two)) == ["21", "01"]
    swapped = inputs.write("chr3.vcf", vcf("b a", "3 5 . G GT 1/1 0/1"))
    assert "same samples in the same order" in inputs.refusal("genotypes", two, swapped)
    again = inputs.write("chr2.vcf.gz", gzip.compress(two.read_bytes()))
    assert "which another of the files has too" in inputs.refusal("genotypes", two, again)


@pytest.mark.parametrize(
    "header, expected",
    [
        ("##reference=file:///ref/hs37d5.fa\n", "GRCh37"),
        ("##contig=<ID=2,assembly=b38>\n", "GRCh38"),
        ("##reference=hg19.fa\n##contig=<ID=chr1,length=248956422>\n", "GRCh38"),
        ("##reference=genome.fa\n##source=hg19tool\n", None),
    ],
)
def test_build(inputs, header, expected):
    text = vcf("a", "1 5 . G GT 0/1", header=header)
    assert inputs.parse("genotypes", text)["summary"]["build"] == expected


@pytest.mark.parametrize(
    "content, message",
    [
        (vcf("a b", "1 5 . G GT 0/1"), "line 3: found 1 samples, where the header has 2"),
        (vcf("a", "1 5 . G GT 0/1 0/1"), "line 3: found 2 samples, where the header has 1"),
        (vcf("a b", "1 5 . G GT 0/1 0/"), "line 3: the GT of sample b is malformed"),
        (vcf("a", "1 5 . G GT 0/1234567"), "line 3: the GT of sample a is malformed"),
        (vcf("a", "1 5 . G GT 0/10"), "line 3: a call names an allele that ALT does not list"),
        (vcf("a", "1 5 . G GT 0/2"), "line 3: a call names an allele that ALT does not list"),
        (vcf("a", "1 5x . G GT 0/1"), "line 3: POS holds '5x'"),
        (vcf("a a", "1 5 . G GT 0/1 0/1"), "none twice"),
        (vcf("a", "1 5 . G GP 0,0.97,0.03"), "GP and HDS are not read"),
        (vcf("a", "1 5 . G GT 0/0/1/1"), "more than two alleles"),
        (vcf(""), "has no samples"),
        (vcf("a"), "holds no variants"),
        (b"\x6c\x1b\x10" + bytes(30), "comes without its .pvar"),
        (b"\x6c\x1b\x00" + bytes(30), "sample-major"),
        (bytes(16) + b"bgen" + bytes(30), "its header is damaged"),
        ('{"htsget": {"format": "VCF", "urls": []}}', "holds no genotypes"),
        (b"BCF\2\2\xff\xff\xff\x7f" + bytes(30), "past the limit"),
    ],
)
def test_refusals(inputs, content, message):
    assert message in inputs.refuse("genotypes", content)


def test_a_cut_bcf_is_refused(inputs):
    path = inputs.write("a.vcf", random_vcf(random.Random(1)))
    packed = as_bcf(path, "-Ob")
    for content in [packed[:-28], packed[:-40], gzip.decompress(packed)[:-3]]:
        assert "truncated or damaged" in inputs.refuse("genotypes", content, "a.bcf")


def test_faults_of_a_plink_set(inputs):
    bed, bim, fam = inputs.plink(["f a", "f #b"], [("v", "1", 5, "01"), ("w", "1", 6, "2.")])
    assert inputs.read("genotypes", fam, bim, bed)["samples"] == [["f", "a"], ["f", "#b"]]
    assert "comes without its .fam" in inputs.refusal("genotypes", bed, bim)
    inputs.write("a.bim", "1 v 5 G A\n1 w 6 G A\n")
    assert [v[2] for v in inputs.read("genotypes", bed, bim, fam)["variants"]] == [5, 6]
    inputs.write("a.bed", bed.read_bytes()[:-1])
    assert "a.bed has 4 bytes" in inputs.refusal("genotypes", bed, bim, fam)
    inputs.write("a.bim", "1 v 0 5 G A\n1 w 0 1.23457E+07 G A\n")
    assert "a.bim, line 2: column 4 holds" in inputs.refusal("genotypes", bed, bim, fam)


def test_the_daemon_keeps_an_index_and_removes_it(server, inputs):
    path = inputs.write("a.vcf", vcf("a b", "1 5 . G GT 0/0 0/1"))
    dataset = server.upload("cohort", "genotypes", path)
    assert dataset["summary"]["variants"] == 1
    assert len(list(server.state.rglob("*.index"))) == 1
    server.delete(f"/v1/datasets/{dataset['id']}")
    eventually(lambda: not list(server.state.rglob("*.index")))
