"""A file is accepted only as a kind that it can serve as, and no honest file is refused."""

import json
import random
import subprocess

import pytest
from inputs import vcf

KINDS = (
    "genotypes table genes variant_genes network aliases pathways eqtl coding variants variant_ids "
    "gene_scores sumstats"
).split()
LISTS = "variants variant_ids"
LINKS = "variant_genes eqtl coding"


def rows(template, header="", count=30):
    """In `template`, {i} counts from 1, {j} is the next, {x} is a measurement and {p} a p-value."""
    draw = random.Random(1)
    lines = [
        template.format(i=i, j=i + 1, x=f"{draw.gauss(0, 1):.4f}", p=f"{draw.random():.4f}")
        for i in range(1, count + 1)
    ]
    return "\n".join([header, *lines] if header else lines) + "\n"


@pytest.fixture
def verdicts(build):
    """For each kind, None if `inspect` accepts the file as that kind, or else its refusal."""

    def run(path):
        found = {}
        for kind in KINDS:
            flag = "--" + kind.replace("_", "-")
            done = subprocess.run([build / "locinet", "inspect", flag, path], capture_output=True)
            assert done.returncode in (0, 2), done.stderr
            found[kind] = done.stderr.decode() if done.returncode else None
        return found

    return run


def accepted(found):
    return {kind for kind, refusal in found.items() if refusal is None}


GMT = "".join(f"set {n} |  | " + " | ".join(f"G{i}" for i in range(n)) + "\n" for n in range(2, 9))
STRING_INFO = "#string_protein_id | preferred_name | protein_size"
EQTL_HEADER = "variant_id | gene_id | tss_distance | slope"
VEP_HEADER = "#Uploaded_variation | Location | Allele | Gene | Consequence"

# The text, what it is called, and the kinds that it serves as.
PLAIN_FILES = [
    (rows("9606.P{i} | G{i} | 35{i}", STRING_INFO), "a STRING file of protein names", "aliases"),
    (
        rows("9606.P{i} | G{i} | Ensembl_HGNC", "## string_protein_id ## alias ## source ##"),
        "a STRING file of protein names",
        "aliases",
    ),
    (rows("9.P{i} 9.P{j} 900", "protein1 protein2 combined_score"), "a STRING network", "network"),
    (rows("9.P{i} 9.P{j} 900"), "a STRING network", "network"),
    (rows("G{i} pp G{j}"), "a network in SIF", "network"),
    (rows("G{i},G{j}", "gene1,gene2"), "a list of edges", "network aliases"),
    (rows("1 | x | gene | {i}00 | {j}00 | . | + | . | ID=G{i}"), "a GFF3 or GTF", "genes"),
    (rows("chr1 | {i}00 | {j}00 | G{i}"), "a table of genes and their places", "genes"),
    (rows("7{i} 1 {i}00 {j}00 + G{i}"), "a table of genes and their places", "genes"),
    (rows("G{i},1,{i}00,{j}00", "gene,chr,start,end"), "a table of genes and their", "genes"),
    (rows("1 | v{i} | 0 | {i}00 | A | G"), "a PLINK .bim", LISTS),
    (rows("f{i} s{i} 0 0 1 -9"), "a PLINK .fam", "table"),
    (rows("f{i} s{i} {x}", "FID IID y"), "a table of samples", "table"),
    (rows("s{i},{x}", "sample,y"), "a table of samples", f"table {LISTS} sumstats"),
    (rows("{i} {i} {x}"), "a table of samples", "table"),
    (GMT, "a GMT file", "pathways"),
    (rows("G{i} | {p}", "gene | p"), "a table of results for genes", "gene_scores"),
    (rows("rs10{i} A G {p}", "SNP A1 A2 P"), "a table of GWAS results", f"sumstats {LISTS}"),
    (rows("rs10{i}"), "a list of variants", LISTS),
    (rows("chr1:{i}000 | G{i}"), "a list of variants", f"{LISTS} {LINKS}"),
    (
        rows("1_{i}00_A_G_b37 | G{i} | 5 | {x}", EQTL_HEADER),
        "a table of eQTLs",
        f"eqtl variant_genes {LISTS}",
    ),
    (rows("v{i} | 1:{i}00 | A | G{i} | stop_gained", VEP_HEADER), "of VEP", f"coding {LISTS}"),
    (vcf("a b", "1 100 v1 G GT 0/1 1/1"), "a VCF", f"genotypes {LISTS}"),
    (rows("rs10{i}, A, T" + ", {p}" * 20), "a BIMBAM genotype file; give", "sumstats"),
    (rows("{x} | NA | {p}"), "without sample ids", ""),
    (rows("{x}"), "without sample ids", ""),
    ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", "`git lfs pull`", ""),
    ('{\n  "source": "A",\n  "target": "B"\n}\n', "a JSON document", ""),
    (rows("G{i} | 1:{i}00:{j}00 | rs{i} | rs{j}"), "a MAGMA .genes.annot", "variant_genes"),
    ("<!DOCTYPE html>\n<html lang=en>\n<p>Not found</p>\n", "a web page", ""),
]


@pytest.mark.parametrize("text, what, kinds", PLAIN_FILES, ids=range(len(PLAIN_FILES)))
def test_made_up_files_in_every_slot(inputs, verdicts, text, what, kinds):
    found = verdicts(inputs.write("a.txt", text))
    assert accepted(found) == set(kinds.split())
    assert what in found["genes" if "genes" not in kinds.split() else "network"]


@pytest.mark.parametrize(
    "kind, text",
    [
        ("table", rows("RS{i} {x}")),
        ("table", rows("rs0{i} {x}")),
        ("table", rows("1:{i} {x}")),
        ("table", rows("{i}.1 {x}")),
        ("table", rows("2019.A{i} 2019.A{i} {x}")),
        ("table", rows("s{i} 7{i} 18{i}")),
        ("table", rows("s{i} 1 200101{i} 201501{i}")),
        ("table", rows("s{i} PD male")),
        ("table", rows("s{i} 12:30:45 male", "line time sex")),
        ("table", rows("s{i},{x},{p}", "name,N,P")),
        ("table", rows("s{i},G{i},{p}", "line,gene,P")),
        ("table", rows("s{i},{x},{p},G{i}", "line,yield,P,gene")),
        ("table", rows("s{i},{x},{p}", "accession,marker,P")),
        ("table", rows("s{i},{x},{p}", "id,gene1,gene2")),
        ("table", rows("s{i},1,{i}00,{x}", "id,chr,pos,height")),
        ("table", rows("f{i} s{i} {x}", "ID_1 ID_2 y")),
        ("table", rows("0 {i} 1")),
        ("network", rows("RS1 G{i}")),
        ("network", rows("1 {j} 900")),
        ("network", rows("0 {i}")),
        ("network", rows("7157 672")),
        ("network", rows("G{i} G{i} 1") + "G1 G2 0.5\n"),
        ("network", rows("G{i} H{i} {p}", "gene partner p")),
        ("network", rows("{p} {i} {j}", "weight gene1 gene2")),
        ("network", rows("G{i} H{i} s{i}", "tf gene sample")),
        ("network", rows("chr1:{i}000-{j}000 chr2:{i}000-{j}000")),
        ("aliases", rows("E{i} G{i} 1 {i}00 {j}00", "gene_id symbol chr start end")),
        ("aliases", rows("E{i} G{i}", "from to")),
        ("genes", rows("G{i} 1 {i}00 {j}00 {p}", "gene chr start end p")),
        ("genes", rows("1 {i}00 {j}00 G{i} {x} {x} {x}", "chr start end gene a b c")),
        ("gene_scores", rows("G{i} {p} rs10{i}", "gene p snp")),
        ("gene_scores", rows("G{i} {p} {p}", "gene p qval")),
        ("gene_scores", rows("G{i} {p}", "id p")),
        ("variants", rows("s{i} 1 {i}00", "IID chr pos")),
        ("variants", rows("chr1 | {i}00 | {i}01")),
        ("variants", rows("marker{i} {p}")),
        ("variant_genes", rows("v{i} G{i}", "source target").replace("v", "rs10")),
        ("eqtl", rows("chr1 | {i}00 | {i}01 | G{i}")),
        ("coding", rows("1 {i}00 G{i} 0.99", "chr pos name polyphen")),
        ("sumstats", rows("m{i} {p}")),
        ("sumstats", rows("1 {i}00 {i}01 {p}", "chr start end p")),
        ("sumstats", rows("rs10{i} A G {p} {x} {p}")),
        ("sumstats", rows("rs10{i} G{i} {p}", "snp gene p")),
    ],
    ids=lambda value: value.split("\n")[0],
)
def test_honest_files_that_look_like_others(locinet, inputs, kind, text):
    locinet("inspect", "--" + kind.replace("_", "-"), inputs.write("a.txt", text))


def test_a_bed_of_traits_is_no_network(inputs, verdicts):
    text = rows("1 {i}00 {i}01 P{i} G{i} + {x} {x} {x}", "#Chr start end pid gid strand a b c")
    found = verdicts(inputs.write("a.txt", text))
    assert found["table"] is None and "a BED of traits" in found["network"]


def test_a_job_and_an_import_refuse_alike(locinet, inputs, server, root):
    info = inputs.write("info.txt", PLAIN_FILES[0][0])
    refusal = (
        "info.txt is a STRING file of protein names, so it is of the kind aliases, not network"
    )
    example = root / "docs/example"
    flags = ["--genotypes", example / "cohort", "--phenotypes", example / "traits.tsv"]
    flags += ["--genes", example / "genes.tsv", "--network", info]
    assert f"--network: {refusal}" in locinet("scan", *flags, status=2).stderr
    record = server.upload("info", "network", info, status="failed")
    assert refusal in json.dumps(record["error"])


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.pgen", b"\x6c\x1b\x10\0"),
        ("a.pvar", "#CHROM POS ID REF ALT\n1 100 v1 A G\n"),
        ("a.psam", "#IID SEX\ns1 1\n"),
        ("a.bgen", bytes(24)),
    ],
)
def test_the_files_of_imputed_genotypes_are_known(locinet, inputs, name, content):
    refusal = locinet("inspect", "--network", inputs.write(name, content), status=2).stderr
    assert "so it is of the kind genotypes" in refusal


@pytest.mark.parametrize("text", [rows("{x} | NA | {p}"), rows("rs10{i}, A, T" + ", {p}" * 20)])
def test_what_is_no_input_gets_no_kind(locinet, inputs, text):
    done = locinet("inspect", inputs.write("a.txt", text), status=2)
    assert "kind" not in done.stdout and ("GEMMA" in done.stderr or "BIMBAM" in done.stderr)


# The first pattern that fits gives the kinds that a real sample serves as.
REAL_FILES = {
    "plink1/smallmode0.bed": "",  # sample-major
    "plink1/smallmode0.bim": LISTS,
    "plink1/smallmode0.fam": "table",
    "plink1/*.bed": "genotypes",
    "plink1/*.bim": f"genotypes {LISTS}",
    "plink1/*.fam": "genotypes table",
    "pgen/*.psam": "genotypes table",
    "pgen/*.pvar*": f"genotypes {LISTS}",
    "pgen/*.pgen": "genotypes",
    "vcf/passed_fileformat_header_000.vcf": "",  # without a record
    "vcf/test-hemi.vcf": f"genotypes coding {LISTS}",
    "[bv]cf/*": f"genotypes {LISTS}",
    "vep/tvtb*": f"genotypes coding {LISTS}",
    "vep/vep84*": f"coding {LISTS}",
    "vep/vep_default*": LISTS,  # without PolyPhen's calls
    "gtex/*.egenes.txt": f"variant_genes {LISTS}",  # without a significant row
    "gtex/*": f"eqtl variant_genes {LISTS}",
    "string/*.links.*": "network",
    "string/*": "aliases",
    "layouts/saige_v1.txt": "sumstats",  # its rows are shorter than its header
    "layouts/*": f"sumstats {LISTS}",
    **{f"{folder}/*": "genes" for folder in ("bed", "geneloc", "gff3", "gtf")},
    **{f"{folder}/*": "network" for folder in ("biogrid", "sif")},
    **{f"{folder}/*": LISTS for folder in ("gwascatalog", "variantlist")},
    "gmt/*": "pathways",
    "pheno/*": "table",
}


@pytest.mark.release_only
def test_real_files_in_every_slot(shared_data, verdicts):
    paths = [*shared_data.glob("formats/*/*"), *shared_data.glob("gwas/layouts/*")]
    assert len(paths) > 100
    expected = {
        path: next(set(kinds.split()) for name, kinds in REAL_FILES.items() if path.match(name))
        for path in paths
    }
    assert {path: accepted(verdicts(path)) for path in paths} == expected
