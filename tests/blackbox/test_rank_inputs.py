"""How a ranking's inputs meet, and what it says when they do not."""

import gzip

import pytest
from inputs import dropped, vcf
from ranking import Outcome

PLAIN = {
    "variants": "chr1_100\nchr1_5100\nchrX_100\n",
    "pathways": "one | - | ABC | DEF\ntwo | - | DEF | GHI | OLD\n",
    "network": "ABC | GHI\nGHI | OLD\n",
    "eqtl": "chr1_100 | ABC\nchr1_5100 | DEF\nchrX_100 | GHI\nchr1_7 | GHI\n",
}
GENES = """ensgene | entrez | symbol | chr | start | end | strand
ENSG01 | 11 | ABC | 1 | 90 | 110 | 1
ENSG02 | 12 | DEF | 1 | 5000 | 5200 | -1
ENSG03 | 13 | GHI | X | 90 | 110 | 1
"""
GTEX = """variant_id | gene_id
chr1_100_A_G_b38 | ENSG01.12
chr1_5100_A_G_b38 | ENSG02.3
chrX_100_A_G_b38 | ENSG03.1
"""


@pytest.fixture
def flags(inputs):
    """The flags for PLAIN with some inputs replaced, or left out where they are None."""

    def make(**files):
        words = ["rank", "--min-pathway-size", 1, "--random-sets", 0]
        for name, content in {**PLAIN, **files}.items():
            if content is not None:
                words += ["--" + name.replace("_", "-"), inputs.write(f"{name}.txt", content)]
        return words

    return make


SAME = {
    "versioned ids": dict(eqtl=GTEX, genes=GENES),
    "entrez ids": dict(pathways="one | - | 11 | 12\ntwo | - | 12 | 13 | OLD\n", genes=GENES),
    "two names of one gene": dict(
        pathways=PLAIN["pathways"].replace("ABC", "ABC | ENSG01"), genes=GENES
    ),
    "another letter case": dict(eqtl=PLAIN["eqtl"].lower()),
    "proteins without an annotation": dict(
        network="9606.ENSP1 9606.ENSP3\n9606.ENSP3 9606.ENSP4\n",
        aliases="#string_protein_id | preferred_name\n"
        "9606.ENSP1 | ABC\n9606.ENSP3 | GHI\n9606.ENSP4 | OLD\n",
    ),
    "the symbols of egenes": dict(
        eqtl="gene_id | gene_name | variant_id | qval\nENSG01.1 | ABC | chr1_100 | 0\n"
        "ENSG02.1 | DEF | chr1_5100 | 0\nENSG03.1 | GHI | chrX_100 | 0\n"
    ),
    "proximity": dict(
        variants="chr1_100\nchr1_15150\nchrX_100\n",
        eqtl=None,
        genes=GENES.replace("5000 | 5200", "15100 | 15200"),
    ),
    "chromosome names": dict(variants="1:100\nchr1:5100\n23:100\n"),
    "rsIDs through a .bim": dict(
        variants="rs1\nRS2\nsnp_3\n",
        variant_ids="1 rs1 0 100 A G\n1 rs1 0 100 A T\n1 rs2 0 5100 A G\n23 snp_3 0 100 A G\n",
    ),
    "rsIDs through a VCF": dict(
        variants="rs1\nrs2\nrs3\n",
        variant_ids=vcf(
            "", "1 100 rs9;rs1 G", "1 5100 rs2 G", "Y 77 rs3 G", "X 100 rs3 G", "1 7 . G"
        ),
    ),
}


@pytest.mark.parametrize("case", SAME)
def test_other_spellings_give_the_same_result(locinet, flags, case):
    def probabilities(**files):
        rows = locinet(*flags(**files)).rows
        return {row["pathway"]: (row["n_genes"], float(row["probability"])) for row in rows}

    assert probabilities(**SAME[case]) == probabilities()


def test_dots_in_other_names_are_no_versions(locinet, flags, tmp_path):
    files = dict(pathways="one | - | SPAC1.02\ntwo | - | SPAC1.03\n", eqtl="chr1_100 | SPAC1.02\n")
    outcome = Outcome(locinet, tmp_path, *flags(network=None, **files))
    assert outcome.column("n_hit_genes") == {"one": 1, "two": 0}


def test_the_summary_accounts_for_all_that_is_left_out(locinet, flags, tmp_path):
    files = dict(
        variants=PLAIN["variants"] + "1:100\nchr1_9\nrs5\nrs6\nchr9_5\nchr1_8\n",
        variant_ids="1 rs5 0 100 A G\n1 rs5 0 5100 A G\n",
        pathways=PLAIN["pathways"] + "three | - | 2-Sep | NOWHERE\n",
        eqtl=PLAIN["eqtl"] + "chr1_8 | LONE\n",
        genes=GENES,
    )
    outcome = Outcome(locinet, tmp_path, *flags(**files), "--links", "eqtl")
    query, matching = outcome.summary["query"], outcome.summary["gene_matching"]
    assert dropped(query) == dict(repeated=1, unplaced=2, on_unknown_chromosomes=1, without_link=1)
    assert (query["linked_variants"], query["linked_genes_without_edge_or_pathway"]) == (4, 1)
    assert dropped(outcome.summary["inputs"]["variants"]) == {"ids_with_several_positions": 1}
    assert matching["pathways"]["without_partner"] == {"count": 1, "examples": ["NOWHERE"]}
    assert matching["eqtl"]["without_partner"] == {"count": 1, "examples": ["LONE"]}
    assert matching["network"]["not_in_annotation"] == 1
    assert "gene_names_are_dates" in outcome.warnings


def test_polyphen_decides_which_calls_count(locinet, flags, tmp_path):
    coding = "variant | gene | polyphen\n1:100 | GHI | probably_damaging\n"
    coding += "1:5100 | ABC | possibly_damaging\n"
    for polyphen, count in ("possibly", 2), ("probably", 1):
        outcome = Outcome(locinet, tmp_path, *flags(coding=coding), "--polyphen", polyphen)
        assert outcome.summary["query"]["coding_variants"] == count


REFUSED = [
    (dict(variants=""), [], "variants.txt is empty"),
    (dict(variants="chr1_1\nchr1_2\n"), [], "another genome build"),
    (dict(variants="rs1\nrs2\nchr1_100\n"), [], "give variant_ids"),
    (dict(variants="scaffold_1_5\n", genes=GENES), [], "chromosomes that the other inputs lack"),
    (dict(variants="chr1_8\n", eqtl=PLAIN["eqtl"] + "chr1_8 | LONE\n"), [], "only to genes"),
    (dict(eqtl=GTEX, genes=GENES), ["--build", "variants=hg19"], "genome build hg19"),
    (dict(variants="1_100_A_G_b37\n", eqtl=GTEX), [], "GRCh37, but eqtl.txt is on GRCh38"),
    (dict(pathways="one | - | 11 | 12\n"), [], "genes of pathways.txt, which is too few"),
    (dict(eqtl=GTEX), [], "no gene of eqtl.txt (names such as 'ENSG01.12')"),
    (dict(network="9606.ENSP1 9606.ENSP2\n"), [], "0 of the 2 gene names in network.txt"),
    (dict(pathways=gzip.compress(PLAIN["pathways"].encode())[:-12]), [], "truncated"),
    (dict(background="rs1\n"), [], "no variant of the background"),
    (dict(eqtl=None), [], "nothing links variants to genes"),
    ({}, ["--links", "both"], "needs the input 'genes'"),
    ({}, ["--max-pathway-size", 1], "its sets have 2 to 3 genes"),
    ({}, ["--links", "none"], "needs the input 'coding'"),
    (dict(genes=GENES), ["--links", "eqtl", "--window", 50000], "'window' needs proximity links"),
    ({}, ["--anchor", "tss"], "'anchor' needs proximity links"),
    ({}, ["--polyphen", "probably"], "'polyphen' needs the input 'coding'"),
    (
        dict(eqtl=None, genes="gene | chr | start | end\nABC | 1 | 90 | 110\n"),
        ["--anchor", "tss"],
        "gives no gene a strand",
    ),
    (dict(network=None), ["--min-score", 1], "'min_score' needs the input 'network'"),
]


@pytest.mark.parametrize("files, more, words", REFUSED)
def test_errors_name_the_likely_cause(locinet, flags, files, more, words):
    assert words in locinet(*flags(**files), *more, status=2).stderr


@pytest.mark.parametrize(
    "query, name", [("crohns", "Cytokine-Signaling"), ("ldl", "Plasma-lipoprotein")]
)
@pytest.mark.release_only
@pytest.mark.long
def test_known_biology_is_in_the_top_ten_on_real_data(locinet, shared_data, query, name):
    human = shared_data / "human"
    rows = locinet(
        *("rank", "--variants", human / f"queries/{query}.txt"),
        *("--pathways", human / "reactome_min30.gmt", "--network", human / "network.tsv"),
        *("--genes", human / "ensembl_genes_grch38.tsv.gz"),
    ).rows
    assert any(row["name"].startswith(name) for row in rows[:10])


def test_eqtls_add_to_the_proximity_links(locinet, flags, tmp_path):
    words = flags(variants=PLAIN["variants"] + "chr1_5300\n", genes=GENES)
    for more, links, count in ([], "both", 4), (["--links", "eqtl"], "eqtl", 3):
        outcome = Outcome(locinet, tmp_path, *words, *more)
        assert outcome.parameters["links"] == links
        assert outcome.summary["query"]["linked_variants"] == count


@pytest.mark.release_only
@pytest.mark.long
def test_all_evidence_together_keeps_most_of_crohns(locinet, shared_data, tmp_path):
    human = shared_data / "human"
    outcome = Outcome(
        *(locinet, tmp_path, "rank", "--variants", human / "queries/crohns.txt"),
        *("--pathways", human / "reactome_min30.gmt", "--network", human / "network.tsv"),
        *("--genes", human / "ensembl_genes_grch38.tsv.gz"),
        *("--eqtl", *sorted(human.glob("eqtl-lead/*.gz"))),
    )
    query = outcome.summary["query"]
    assert query["linked_variants"] >= 0.9 * query["variants"] and query["tissues"] == 49
    significant = [row["name"] for row in outcome.rows if row["significant"] == "true"]
    assert "Cytokine-Signaling-in-Immune-system" in significant
    assert "Eukaryotic-Translation-Termination" not in significant


def test_warns_where_hardly_any_variant_is_linked(locinet, flags, tmp_path):
    variants = "".join(f"chr1_{position}\n" for position in range(100, 130))
    assert "few_variants_linked" in Outcome(locinet, tmp_path, *flags(variants=variants)).warnings


def test_genes_that_all_overlap_are_refused(locinet, flags):
    genes = GENES + "".join(f"G{i} | {i + 99} | S{i} | 2 | 1 | 9 | 1\n" for i in range(10001))
    assert "overlap too much" in locinet(*flags(eqtl=None, genes=genes), status=2).stderr


def test_a_vcf_may_come_through_a_pipe(locinet, flags):
    query = vcf("", "1 100 . G", "1 5100 . G", "X 100 . G")
    piped = locinet(*flags(variants=None), "--variants", "/dev/stdin", input=query)
    assert piped.stdout == locinet(*flags()).stdout


def test_min_score_needs_a_network_with_scores(locinet, flags, inputs, tmp_path):
    words = [*flags(), "--min-score", 2, "--network"]
    unscored = inputs.write("unscored.txt", "ABC | DEF\n")
    assert "no network has scores" in locinet(*words, unscored, status=2).stderr
    scored = inputs.write("scored.txt", "ABC | DEF | 3\nDEF | GHI | 1\n")
    networks = Outcome(locinet, tmp_path, *words, scored).summary["inputs"]["network"]
    assert [network["edges_used"] for network in networks.values()] == [2, 1]


def test_variant_ids_are_read_once_for_query_and_background(locinet, flags):
    ids = "1 rs1 0 100 A G\n1 rs2 0 5100 A G\nX rs3 0 100 A G\n1 rs4 0 7 A G\n"
    by_id = flags(variants="rs1\nrs2\nrs3\n", background="rs1\nrs4\n")
    piped = locinet(*by_id, "--variant-ids", "/dev/stdin", input=ids)
    assert piped.stdout == locinet(*flags(background="1:100\n1:7\n")).stdout


def test_two_spellings_of_a_tissue_are_one(locinet, flags, tmp_path):
    eqtl = "variant | gene | tissue\n1:100 | ABC | Whole_Blood\n1:5100 | DEF | whole blood\n"
    outcome = Outcome(locinet, tmp_path, *flags(eqtl=eqtl + "X:100 | GHI | Whole\n"))
    sizes = {row["tissue"]: row["n_variants"] for row in outcome.table("tissues")}
    assert sizes == {"Whole_Blood": "2", "Whole": "1"}


def test_files_whose_names_start_alike_are_two_tissues(locinet, inputs, flags, tmp_path):
    liver = inputs.write("study.liver.tsv", PLAIN["eqtl"])
    lung = inputs.write("study.lung.tsv", "chr1_100 | GHI\n")
    both = [*flags(eqtl=None), "--eqtl", liver, "--eqtl", lung]
    outcome = Outcome(locinet, tmp_path, *both)
    sizes = {row["tissue"]: row["n_variants"] for row in outcome.table("tissues")}
    assert sizes == {"study.liver": "4", "study.lung": "1"}
    assert locinet(*both, "--tissue", "liver").stdout == locinet(*flags()).stdout


def test_files_of_one_name_are_not_taken_for_one_tissue(locinet, inputs, flags):
    (inputs.folder / "lung").mkdir()
    lung = inputs.write("lung/eqtl.txt", "chr1_100 | GHI\n")
    assert "are called eqtl.txt" in locinet(*flags(), "--eqtl", lung, status=2).stderr


def test_each_network_must_meet_the_other_inputs(locinet, inputs, flags):
    other = inputs.write("other.txt", "P1 | P2\n")
    refusal = locinet(*flags(), "--network", other, status=2).stderr
    assert "0 of the 2 gene names in other.txt" in refusal


def test_warns_where_most_of_the_background_has_no_position(locinet, flags, tmp_path):
    outcome = Outcome(locinet, tmp_path, *flags(background="1:7\nrs1\nrs2\n"))
    assert outcome.warnings["background_mostly_unplaced"].startswith("2 of the 3 variants")


def test_examples_of_genes_have_the_name_that_the_file_uses(locinet, flags, tmp_path):
    genes = GENES + "ENSG04 | 14 | JKL | 1 | 900 | 910 | 1\n"
    words = flags(genes=genes, eqtl=PLAIN["eqtl"] + "chr1_8 | JKL\n")
    matching = Outcome(locinet, tmp_path, *words).summary["gene_matching"]
    assert matching["eqtl"]["without_partner"]["examples"] == ["JKL (ENSG04)"]
