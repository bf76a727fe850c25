"""Real files of each format, against counts that other programs took."""

import json
from collections import Counter

import pytest
from imputed import dosages_of, plink2_dosages
from inputs import calls_of, plink2_calls

COUNTS = {
    "bcf/multi-contig.bcf": dict(samples=3, variants=9),
    "bcf/test.snpeff.bcf": dict(samples=4, variants=10),
    "bed/pyranges_ucsc.head.bed": dict(rows=300, genes=70),
    "biogrid/sample.tab3.txt": dict(rows=50, edges=23, taxon="559292"),
    "geneloc/NCBI37.3.subset.gene.loc": dict(genes=330, chromosomes=3),
    "gff3/ensembl_human_chr21.head.gff3": dict(genes=21),
    "gff3/ensembl_yeast_r81.subset.gff3": dict(genes=663, chromosomes=17, build="R64"),
    "gff3/gencode_v28.head.gff3": dict(genes=10, build="GRCh38"),
    "gff3/refseq_human.gff.gz": dict(genes=38, build="GRCh38"),
    "gtf/ensembl_grch37.head.gtf.gz": dict(genes=69, build="GRCh37"),
    "gtf/gencode_human.head.gtf": dict(genes=31, build="GRCh38"),
    "gtf/ucsc_refgene.gtf": dict(genes=2),
    "pheno/fastlmm_cov.txt": dict(samples=500, columns=1, header=False),
    "pheno/fastlmm_pheno_10_causals.txt": dict(samples=500, columns=1, header=False),
    "pheno/networkgwas_y_50.pheno": dict(samples=2029, columns=1, header=False),
    "pheno/regenie_covariates.txt.gz": dict(samples=500, columns=3, header=True),
    "pheno/regenie_covariates_wBin.txt": dict(samples=500, columns=5, header=True),
    "pheno/regenie_phenotype.txt": dict(samples=500, columns=2, header=True),
    "pheno/regenie_phenotype_bin_wNA.txt": dict(samples=500, columns=2, header=True),
    "sif/galFiltered.sif": dict(edges=359, nodes=330),
    "string/10090.info.v12.head.txt": dict(rows=199, aliases=199),
    "string/4932.aliases.v12.head.txt": dict(rows=299, format="STRING aliases"),
    "string/4932.info.v12.head.txt": dict(rows=299, aliases=299),
    "string/7227.links.v12.head.txt.gz": dict(edges=25, nodes=27),
    "string/9606.links.detailed.v12.head.txt.gz": dict(edges=5000, nodes=4168),
    "string/9606.links.full.head.txt.gz": dict(edges=9, nodes=10),
    "string/9606.links.v12.head.txt.gz": dict(edges=49, nodes=50),
    "vcf/complexfile_passed_000.vcf": dict(samples=100, variants=27),
    "vcf/passed_body_alt.vcf": dict(samples=2, variants=26),
    "vcf/passed_body_chrom.vcf": dict(samples=2, variants=5),
    "vcf/passed_body_id.vcf": dict(samples=2, variants=4),
    "vcf/passed_body_pos.vcf": dict(samples=2, variants=3),
    "vcf/passed_body_samples.vcf": dict(samples=2, variants=6),
    "vcf/passed_ploidy_000.vcf": dict(variants=2, polyploid_calls_read_as_missing=1),
    "vcf/passed_ploidy_001.vcf": dict(variants=4, haploid_calls_read_as_homozygous=2),
    "vcf/test-hemi.vcf": dict(samples=27, variants=2, half_calls_read_as_missing=3),
    "vep/tvtb_moderate.csq.vcf.gz": dict(samples=176, variants=29),
}


@pytest.mark.parametrize("name", COUNTS)
def test_counts(locinet, shared_data, name):
    report = json.loads(locinet("inspect", shared_data / "formats" / name, "--format=json").stdout)
    [summary] = report["files"].values()
    assert {key: summary.get(key) for key in COUNTS[name]} == COUNTS[name]


@pytest.mark.parametrize(
    "pattern, message",
    [
        ("plink1/smallmode0.*", "sample-major"),
        ("vcf/passed_fileformat_header_000.vcf", "has no variant"),
    ],
)
def test_refusals(locinet, shared_data, pattern, message):
    paths = list((shared_data / "formats").glob(pattern))
    assert paths and all(message in locinet("inspect", path, status=2).stderr for path in paths)


@pytest.mark.parametrize(
    "name, counts",
    [
        ("plink_sim_10s_100v_10pmiss", [329, 297, 263, 111]),
        ("regenie_example", [12381, 124950, 362669, 0]),
        ("small", [3, 2, 5, 2]),
        ("some_missing", [7392, 392, 34, 2182]),
    ],
)
def test_plink_calls(inputs, shared_data, name, counts):
    genotypes = inputs.read("genotypes", *(shared_data / "formats/plink1").glob(f"{name}.*"))
    found = Counter("".join(calls_of(genotypes)))
    assert [found[call] for call in "210."] == counts


@pytest.mark.parametrize(
    "name",
    [
        "bcf/multi-contig.bcf",
        "bcf/test.snpeff.bcf",
        "vcf/complexfile_passed_000.vcf",
        "vcf/passed_body_chrom.vcf",
        "vcf/passed_body_id.vcf",
        "vcf/passed_body_pos.vcf",
        "vcf/passed_body_samples.vcf",
        "vcf/test-hemi.vcf",
        "vep/tvtb_moderate.csq.vcf.gz",
    ],
)
def test_calls_equal_plink2(inputs, shared_data, name):
    path = shared_data / "formats" / name
    # plink2 refuses a file in which a chromosome comes back after another.
    sorted_copy = inputs.write(path.name, path.read_bytes().replace(b"\n<1>\t", b"\n1\t"))
    if b":DS" in path.read_bytes():  # plink2 reads GT here
        path = inputs.write("calls.vcf", path.read_bytes().replace(b":DS", b":XX"))
    assert calls_of(inputs.read("genotypes", path)) == plink2_calls(sorted_copy, inputs.folder)


def test_values(inputs, shared_data):
    folder = shared_data / "formats"
    table = inputs.read("table", folder / "pheno/regenie_phenotype_bin_wNA.txt")
    assert Counter(table["columns"]["Y1"]) == {0: 339, 1: 111, None: 50}
    table = inputs.read("table", folder / "pheno/regenie_covariates_wBin.txt")
    assert Counter(table["columns"]["V5"]) == {"urban": 177, "other": 168, "rural": 155}
    network = inputs.read("network", folder / "string/9606.links.detailed.v12.head.txt.gz")
    assert sum(score >= 700 for *_, score in network["edges"]) == 115


def test_yeast_annotations_agree(inputs, shared_data):
    gff3, gtf = sorted((shared_data / "yeast").glob("Saccharomyces*"))
    spans = [
        sorted([gene[0], *gene[3:5]] for gene in inputs.read("genes", path)["genes"])
        for path in [gff3, gtf, shared_data / "yeast/plain_genes.tsv"]
    ]
    assert spans[0] == spans[1] == spans[2]


@pytest.mark.parametrize(
    "pattern, kind",
    [
        ("formats/gmt/*", "pathways"),
        ("formats/gtex/*v8*", "eqtl"),
        ("formats/gwascatalog/*", "variants"),
        ("formats/variantlist/*", "variants"),
        ("formats/vep/vep84*", "coding"),
        ("human/coding.tsv", "coding"),
        ("human/eqtl-lead/Liver*", "eqtl"),
        ("human/gtex/*egenes*", "eqtl"),
    ],
)
def test_inputs_of_a_ranking_are_recognized(locinet, shared_data, pattern, kind):
    paths = list(shared_data.glob(pattern))
    report = json.loads(locinet("inspect", *paths, "--format=json").stdout)
    assert {file["kind"] for file in report["files"].values()} == {kind}


@pytest.mark.parametrize("name", ["all_ploidy", "chr21_phase3_start", "regenie_example"])
def test_pgen_equals_plink2(inputs, shared_data, name):
    pgen, psam, pvar = sorted((shared_data / "formats/pgen").glob(f"{name}.*"))
    expected = plink2_dosages(inputs.folder, "--pgen", pgen, "--pvar", pvar, "--psam", psam)
    assert dosages_of(inputs.read("genotypes", pgen, pvar, psam)) == expected
