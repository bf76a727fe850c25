"""What the ranking's readers make of files as people have them."""

import gzip
import json

import pytest
from inputs import dropped, vcf

CATALOG = "PUBMEDID | DISEASE/TRAIT | CHR_ID | CHR_POS | SNPS | P-VALUE\n"
PAIRS = "variant_id | gene_id | pval_nominal | pval_nominal_threshold\n"
VEP = "## assembly version GRCh38.p14\n#Uploaded_variation | Location | Allele | Gene | Consequence"


def places(read):
    return [(chromosome, position) for _, chromosome, position in read["variants"]]


@pytest.mark.parametrize(
    "text, chromosome",
    [
        ("chr10_1500", "chr10"),
        ("10_1500", "10"),
        ("10:1500", "10"),
        ("chr10:1500:A:G", "chr10"),
        ("chr10:1500_A/G", "chr10"),
        ("chr10:1,500", "chr10"),
        ("chr10:1500-1500", "chr10"),
        ("10-1500-A-G", "10"),
        ("10 1500", "10"),
        ("chr10:g.1500A>G", "chr10"),
        ("NC_000010.11:g.1500A>G", "NC_000010.11"),
        ("chr10_1500_A_G_b38", "chr10"),
        ("10_1500_1_2", "10"),
        ("X_1500_T/C", "X"),
        ("chr1H_1500", "chr1H"),
        ("scaffold_12_1500", "scaffold_12"),
        ("chr1_KI270706v1_random_1500_A_G_b38", "chr1_KI270706v1_random"),
    ],
)
def test_spellings_of_a_position(inputs, text, chromosome):
    assert places(inputs.parse("variants", f"{text}\n")) == [(chromosome, 1500)]


@pytest.mark.parametrize(
    "text",
    "rs12 RS12 rs12:1500:A:G kgp12 AX-11086525 HLA-A*01:01 1:100-90000 1:0 0:15 1:1e5 1:1.5e6 "
    "1:99999999999999999999 2E-25 5e-08 1.5e-8 5x10-8 1.2-3".split(),
)
def test_ids_that_are_no_position(inputs, text):
    assert inputs.parse("variants", f"{text}\n")["variants"] == [[text, None, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff1:100\r\n\r\n2:5000 \r\n",
        "My hits\n\nSNP\n1:100\n2:5000",
        "1:100, 2:5000\n",
        "1:100;2:5000\n",
        '["1:100", "2:5000"]\n',
        "['1:100','2:5000']\n",
        "SNP | gene\n1:100, 2:5000 | ABC\n",
        "1:100\n2:5,000\n",
        "1 | 100\n2 | 5000\n",
        "1 100 A G\n2 5000 C T\n",
        "rs1 | 1 | 100\nrs2 | 2 | 5000\n",
        "rs1 | 1:100\nrs2 | 2:5000\n",
        "1 | rs1 | 0 | 100 | A | G\n2 | rs2 | 0.5 | 5000 | A | G\n",
        "1 | rs1 | 100 | A | G\n2 | rs2 | 5000 | A | G\n",
        "1 | rs1 | 0 | 100\n2 | rs2 | 0 | 5000\n",
        "1 | 99 | 100 | rs1\n2 | 4999 | 5000 | rs2\n",
        "1 | 100 | 100 | A | G\n2 | 5000 | 5000 | C | T\n",
        "chrom | chromStart | chromEnd\n1 | 99 | 100\n2 | 4999 | 5000\n",
        "SNP,CHR,BP,P\nrs1,1,100,1e-9\nrs2,2,5000,2E-475\n",
        '"rsid";"Chr";"Position"\n"rs1";1;100\n"rs2";2;5000\n',
        "rsid | variant | beta\nrs1 | 1:100:A:G | 0.1\nrs2 | 2:5000:C:T | 0.2\n",
        "chr | pos\n1.0 | 100.0\n2.0 | 5000.0\n",
        "SNPS | CHR_ID | CHR_POS\nrs1 | 1.0 | 100.0\nrs2 | 2.0 | 5000.0\n",
        "1:100 1e-200\n2:5000 2E-25\n",
        "1:100, 1e-200\n2:5000, 5e-8\n",
        "2E-25 | 1:100\n5e-8 | 2:5000\n",
        "riskAllele | pValue | locations\nrs1-T | 2E-25 | 1:100\nrs2-? | 6E-12 | 2:5000\n",
        "riskAllele | pValue | locations\nrs1-T, rs2-A | 2E-25 | 1:100,2:5000\n",
        "hit | score\n1:100 | 0.5\n2:5000 | 0.7\n",
        vcf("a", "1 100 rs1 G GT 0/1", "2 5000 . G,T GT junk"),
        "##fileformat=VCFv4.2\n#CHROM | POS | ID | REF | ALT | QUAL | FILTER | INFO\n"
        "1 | 100 | . | A | G | . | . | .\n2 | 5000 | . | A | G | . | . | DP=1\n",
    ],
)
def test_layouts_of_a_list(inputs, text):
    assert places(inputs.parse("variants", text)) == [("1", 100), ("2", 5000)]


@pytest.mark.parametrize(
    "text, words",
    [
        ("", "empty"),
        ("\n\n", "empty"),
        ("SNP\n", "no rows"),
        ("1 | 100 | 9000\n2 | 5 | 700\n", "regions"),
        ("chr | pos\n1 | 1.23457E+07\n", "line 2"),
        ("chr | pos_hg19 | pos_hg38\n1 | 100 | 90\n", "both 'pos_hg19' and 'pos_hg38'"),
        ("1_5_A_G_b37\nchr1_9_A_G_b38\n", "GRCh37"),
    ],
)
def test_lists_that_are_refused(inputs, text, words):
    assert words in inputs.refuse("variants", text)


@pytest.mark.parametrize("mark", [",", ", ", ";", " "])
@pytest.mark.parametrize("prefix", ["rs", "1:"])
def test_any_line_may_have_several_variants(inputs, prefix, mark):
    names = [f"{prefix}{number}" for number in range(100, 106)]
    text = "\n".join([*names[:2], mark.join(names[2:4]), *names[4:]])
    assert [name for name, _, _ in inputs.parse("variants", text)["variants"]] == names


@pytest.mark.parametrize(
    "name, stated", [("pos_hg38", "GRCh38"), ("Position (GRCh37)", "GRCh37"), ("BP_b37", "GRCh37")]
)
def test_a_column_of_positions_may_state_their_build(inputs, name, stated):
    read = inputs.parse("variants", f"Locus | Chr | {name}\n1 | 5 | 100\n2 | 7 | 200\n")
    assert (places(read), read["build"]) == ([("5", 100), ("7", 200)], stated)


@pytest.mark.parametrize("kind", ["eqtl", "coding"])
def test_numbers_that_pandas_wrote_are_still_names(inputs, kind):
    (link,) = inputs.parse(kind, "chr | pos | entrez\n1.0 | 5.0 | 7105.0\n")["links"]
    assert link[:3] == ["1", 5, "7105"]


@pytest.mark.parametrize(
    "text",
    [
        "rs1 | 5e-08\nrs2 | 2e-10\n",
        "rs1 5E-8\nrs2 2E-10\n",
        "riskAllele | pValue | locations\nrs1-T | 2E-25 | -\nrs2-? | 6E-12 | -\n",
    ],
)
def test_a_p_value_beside_an_id_is_no_position(inputs, text):
    assert inputs.parse("variants", text)["variants"] == [["rs1", None, 0], ["rs2", None, 0]]


def test_reference_blocks_are_no_variants(inputs):
    alts = ["<NON_REF>", "G,<NON_REF>", "<*>", ".", "<DEL>"]
    records = [f"1 {100 + i} . {alt} GT 0/0" for i, alt in enumerate(alts)]
    read = inputs.parse("variants", vcf("a", *records))
    assert places(read) == [("1", 101), ("1", 104)]
    assert dropped(read["summary"]) == {"records_without_alt": 3}


def test_catalog_rows_account_for_every_id(inputs):
    rows = [
        '1 | a "trait | 23 | 100 | rs1 | 2E-475',
        "1 | b | 9;9 | 200;300 | rs2; rs3 | 1E-8",
        "1 | b | 4 x 5 | 400 x 500 | rs4 x rs5 | 1E-8",
        "1 | b | 6 | 600 | rs6 x rs7 | 1E-8",
        "1 | b |  |  | HLA-X*01:01, rs8 | 1E-8",
        "1 | b |  |  | chr3:100 | 1E-8",
    ]
    read = inputs.parse("variants", CATALOG + "\r\n".join(rows))
    assert read["variants"] == [
        *(["rs1", "23", 100], ["rs2", "9", 200], ["rs3", "9", 300]),
        *(["rs4", "4", 400], ["rs5", "5", 500]),
        *([id_, None, 0] for id_ in ("rs6", "rs7", "HLA-X*01:01", "rs8", "chr3:100")),
    ]
    assert dropped(read["summary"]) == {"positions_that_do_not_line_up_with_ids": 1}
    assert (read["build"], read["summary"]["traits"]) == ("GRCh38", 2)


def test_gmt(inputs):
    text = (
        "a set |  | A | B |  | A | \n\nb | about, b | C,1.0 | ARG5,6 | D\n"
        "empty | x\nb | NA | 7 | A\n"
    )
    read = inputs.parse("pathways", text)
    assert read["sets"] == [
        ["a set", None, "A", "B"],
        ["b", "about, b", "C", "ARG5,6", "D"],
        ["b (2)", None, "A", "7"],
    ]
    assert dropped(read["summary"]) == {"repeated_members": 1, "lines_without_genes": 1}
    assert [warning["code"] for warning in read["warnings"]] == ["repeated_set_names"]
    assert "expected GMT" in inputs.refuse("pathways", "set | A\nset | B\n")


def test_gmt_without_descriptions_would_lose_genes(inputs):
    text = "one | A | B | C\ntwo | B | C | D\nthree | C | A | D\n"
    assert "the second column holds genes" in inputs.refuse("pathways", text)
    for text in "A_up | A | B | C\nB_up | B | A | C\n", "x | 2 | 2 | 3\ny | 2 | 1 | 3\n":
        assert [len(one) for one in inputs.parse("pathways", text)["sets"]] == [4, 4]


@pytest.mark.parametrize(
    "text",
    [
        "chr1_5 | A\nchr1_9 | B\nchr1_5 | A\n",
        "A | chr1:5\nB | chr1:9\n",
        "chr1 5 A\nchr1 9 B\n",
        "gene,snp\nA,chr1:5\nB,chr1:9\n",
        "rsid | chr | pos | symbol\nrs1 | chr1 | 5 | A\nrs2 | chr1 | 9 | B\n",
        "SNP | SNPChr | SNPPos | Gene | GeneChr\nrs1 | chr1 | 5 | A | 2\nrs2 | chr1 | 9 | B | 2\n",
        PAIRS + "chr1_5_A_G_b38 | A | 1e-9 | 1e-5\nchr1_9_A_T_b38 | B | 1e-9 | 1e-5\n",
        "gene_id | variant_id | qval\nA | chr1_5 | 0.05\nB | chr1_9 | 0\nC | chr1_7 | 0.051\n",
        "SNP | gene | p-value | FDR\n"
        "chr1_5 | A | 0 | 0\nchr1_9 | B | 0 | 0\nchr1_7 | C | 0.01 | 0.9\n",
    ],
)
def test_layouts_of_eqtl_tables(inputs, text):
    read = inputs.parse("eqtl", text, "Whole_Blood.v8.txt")
    assert read["links"] == [["chr1", 5, "A", "Whole_Blood"], ["chr1", 9, "B", "Whole_Blood"]]


@pytest.mark.parametrize(
    "name, tissue",
    [
        ("eqtl.liver.tsv", "liver"),
        ("eqtl.liver", "liver"),
        ("GTEx_v8.Liver.cis_eQTLs.txt", "Liver"),
        ("Liver.v10.eQTLs.signif_pairs.txt", "Liver"),
        ("Brain_Spinal_cord_cervical_c-1.v8.egenes.txt", "Brain_Spinal_cord_cervical_c-1"),
        ("Liver_Analysis.v6p.signif_snpgene_pairs.txt", "Liver_Analysis"),
        ("Liver.chr1.txt", "Liver"),
        ("Liver_chrX.txt", "Liver"),
        ("chr2_Liver.txt", "Liver"),
        ("Liver.22.txt", "Liver"),
        ("study.liver.part3.csv", "study.liver"),
        ("monocytes.LPS.txt", "monocytes.LPS"),
        ("pairs.txt", "pairs"),
        ("chr1.txt", "eqtl"),
    ],
)
def test_a_files_name_gives_its_tissue(inputs, name, tissue):
    assert inputs.parse("eqtl", "1:5 | A\n", name)["links"] == [["1", 5, "A", tissue]]


def test_tissues_from_files_and_from_a_column(inputs):
    first = inputs.write("liver.txt", "1:5 | A\n")
    second = inputs.write("all.txt", "variant | gene | tissue\n1:5 | A | lung\n1:6 | A | liver\n")
    links = inputs.read("eqtl", first, second)["links"]
    assert links == [["1", 5, "A", "liver", "lung"], ["1", 6, "A", "liver"]]


@pytest.mark.parametrize(
    "content, words",
    [
        ("variant_id | gene_id | pval_nominal\n1_5 | A | 0.4\n", "all tested pairs"),
        ("rs1 | A\nrs2 | B\n", "not rsIDs alone"),
        ("snp | gene | chr | gene_pos_hg38\nrs1 | A | 1 | 900\n", "not rsIDs alone"),
        ("chr1_5\nchr1_6\n", "a variant and a gene"),
        (b"PAR1\x15\x04", "Parquet"),
        (gzip.compress(b"chr1_5\tA\n" * 9999)[:-9], "truncated"),
    ],
)
def test_eqtl_tables_that_are_refused(inputs, content, words):
    assert words in inputs.refuse("eqtl", content)


EFFECTS = [
    ("1:5", "G", "A", "missense_variant", "MODERATE", "probably_damaging(0.97)"),
    ("1:5", "G", "A", "missense_variant", "MODERATE", "possibly_damaging(0.5)"),
    ("1:6", "G", "B", "missense_variant", "MODERATE", "possibly_damaging"),
    ("1:7", "G", "C", "missense_variant", "MODERATE", "benign(0.01)"),
    ("1:8", "G", "D", "missense_variant", "MODERATE", "0.95"),
    ("1:10-11", "-", "E", "frameshift_variant", "HIGH", "-"),
    ("1:20", "G", "F", "intron_variant", "MODIFIER", "unknown(0)"),
]
DAMAGING = [
    ["1", 5, "A", "sure"],
    ["1", 6, "B", "possibly"],
    ["1", 8, "D", "sure"],
    ["1", 9, "E", "sure"],
]


@pytest.mark.parametrize(
    "columns, row",
    [
        (" | Extra", "v | {} | {} | {} | {} | IMPACT={};PolyPhen={}"),
        (" | IMPACT | PolyPhen", "v | {} | {} | {} | {} | {} | {}"),
        (" | PolyPhen", "v | {0} | {1} | {2} | {3} | {5}"),
    ],
)
def test_vep_text(inputs, columns, row):
    read = inputs.parse("coding", "\n".join([VEP + columns, *(row.format(*e) for e in EFFECTS)]))
    assert (read["links"], read["build"]) == (DAMAGING, "GRCh38")
    assert dropped(read["summary"]) == {"not_damaging": 2}


@pytest.mark.parametrize(
    "header, calls",
    [
        ("variant | gene | Polyphen2_HDIV_pred\n", ("B;D", "P;.", "B")),
        ("variant | gene | polyphen_score\n", (0.99, 0.5, 0.01)),
        ("variant | gene | polyphen_score\n", ("0,99", "0,5", "0,01")),
        ("variant | gene | Polyphen2_HVAR_score\n", ("0.5;0.99;0.6", ".,0.5,0.1", "0.1;.")),
        ("variant | gene | call\n", ("probably damaging", "possibly damaging", "benign")),
        ("", ("probably_damaging", "possibly_damaging", "benign")),
    ],
)
def test_benign_rows_of_a_plain_table_are_no_links(inputs, header, calls):
    text = header + "1:5 | A | {}\n1:6 | B | {}\n1:7 | C | {}\n".format(*calls)
    read = inputs.parse("coding", text)
    assert read["links"] == DAMAGING[:2] and dropped(read["summary"]) == {"not_damaging": 1}


@pytest.mark.parametrize("cell", ["#DIV/0!", "about 0.99", "99"])
def test_an_unreadable_score_is_not_counted_as_benign(inputs, cell):
    read = inputs.parse("coding", f"variant | gene | polyphen\n1:5 | A | 0.99\n1:6 | B | {cell}\n")
    assert read["links"] == DAMAGING[:1]
    assert dropped(read["summary"]) == {"unreadable_polyphen_calls": 1}


@pytest.mark.parametrize(
    "id_, location, alleles",
    [
        ("A>G", "100", "G"),
        ("AT>GC", "100-101", "GC"),
        ("A>AG", "100-101", "G"),
        ("A>AG,AGGG", "100-101", "G GGG"),
        ("ATG>A", "101-102", "-"),
        ("ATT>AT,A", "101-102", "T -"),
        ("ATTT>A,ATT", "101-103", "- TT"),
        ("ATTT>ATT,AGGG,A", "101-103", "TT GGG -"),
        ("AT>AGC", "101", "GC"),
        ("A>AT,G", "100", "AT G"),
        ("ATT>A,GTT", "100-102", "A GTT"),
        ("long", "101-1600", "-"),
        ("structural", "101-90000", "deletion"),
        ("1_101_TG/-", "101-102", "-"),
        ("1:100:T:GC", "100", "GC"),
        ("1_100_ATT_AG", "101-102", "G"),
    ],
)
def test_vep_text_has_indels_where_their_vcf_does(inputs, id_, location, alleles):
    rows = ["before | 1:50 | G | Z | stop_gained"]
    rows += [f"{id_} | 1:{location} | {one} | G{one} | stop_gained" for one in alleles.split()]
    links = inputs.parse("coding", "\n".join([VEP, *rows]))["links"]
    assert [link[1] for link in links] == [50] + [100] * len(alleles.split())


def test_vep_s_text_links_each_indel_of_a_query(inputs, locinet):
    alleles = [("ATG", "A"), ("ATTT", "A,ATT"), ("AT", "AGC"), ("A" + "T" * 61, "A"), ("A", "AG")]
    query = "##fileformat=VCFv4.2\n#CHROM | POS | ID | REF | ALT | QUAL | FILTER | INFO\n"
    for i, (ref, alt) in enumerate(alleles, 1):
        query += f"1 | {i}00 | v{i} | {ref} | {alt} | . | . | .\n"
    rows = ["1:101-102 | -", "1:201-203 | -", "1:201-203 | TT", "1:301 | GC", "1:401-461 | -"]
    rows = [f"v{row[2]} | {row} | G{row[2]} | stop_gained" for row in [*rows, "1:500-501 | G"]]
    done = locinet(
        "rank",
        *("--variants", inputs.write("query.vcf", query)),
        *("--coding", inputs.write("vep.txt", "\n".join([VEP, *rows]))),
        *("--pathways", inputs.write("a.gmt", "P1 | na | G1 | G2 | G3\nP2 | na | G4 | G5\n")),
        *"--links none --min-pathway-size 1 --random-sets 0 --format json".split(),
    )
    assert json.loads(done.stdout)["summary"]["query"]["linked_variants"] == 5


def test_many_vep_records_in_any_order(inputs):
    positions = range(200_000, 100, -10)
    row = "v | 1:{0}-{1} | T | A | stop_gained\nv | 1:{0}-{1} | - | B | stop_gained\n"
    text = (
        VEP
        + "\nv | 1:5 | G | A | stop_gained\n"
        + "".join(row.format(p + 1, p + 2) for p in positions)
    )
    assert {link[1] for link in inputs.parse("coding", text)["links"]} == {5, *positions}


@pytest.mark.parametrize(
    "name, probably, possibly",
    [
        ("Polyphen2_HDIV_score", 0.957, 0.453),
        ("dbNSFP_Polyphen2_HDIV_score", 0.957, 0.453),
        ("PolyPhen HumDiv", 0.957, 0.453),
        ("Polyphen2_HVAR_score", 0.909, 0.447),
    ],
)
def test_each_model_of_polyphen_has_its_cutoffs(inputs, name, probably, possibly):
    scores = [probably, probably - 0.001, possibly, possibly - 0.001]
    table = f"variant | gene | {name}\n"
    calls = f'##fileformat=VCFv4.2\n##INFO=<ID=CSQ,Description="Format: Gene|{name}">\n'
    calls += "#CHROM | POS | ID | REF | ALT | QUAL | FILTER | INFO\n"
    for position, score in enumerate(scores, 1):
        table += f"1:{position} | A | {score:.3f}\n"
        calls += f"1 | {position} | . | A | G | . | . | CSQ=A|{score:.3f}\n"
    for text in table, calls:
        kinds = [link[3] for link in inputs.parse("coding", text)["links"]]
        assert kinds == ["sure", "possibly", "possibly"]


def test_vep_vcf(inputs):
    text = (
        '##fileformat=VCFv4.2\n##INFO=<ID=CSQ,Description="By VEP. Format: PolyPhen|Gene|IMPACT">\n'
    )
    text += "#CHROM | POS | ID | REF | ALT | QUAL | FILTER | INFO\n"
    for location, _, gene, _, impact, call in EFFECTS:
        position = 9 if gene == "E" else location[2:]
        text += (
            f"1 | {position} | . | A | G | . | . | AC=1;CSQ=|Z|LOW,{call}|{gene}|{impact};DP=2\n"
        )
    assert inputs.parse("coding", text)["links"] == DAMAGING
    assert "without VEP's CSQ" in inputs.refuse("coding", vcf("a", "1 5 . G GT 0/1"))


def test_polyphen(inputs):
    header = "#o_acc    |  o_pos |          prediction |  pph2_prob\n"
    rows = "P1    |  7 |   probably damaging |  1 | # chr1:5|AG|uc001.1+|A|NP_1\n"
    rows += "P2    |  7 |   possibly damaging |  0.6 | # chr1:6|AG|uc002.1-|B|NP_2\n"
    rows += "P3    |  7 |              benign |  0 | # chr1:7|AG|uc003.1+|C|NP_3\n## Sources:\n"
    links = inputs.parse("coding", header + rows)["links"]
    assert links == [["chr1", 5, "A", "sure"], ["chr1", 6, "B", "possibly"]]
    by_protein = header + "P1 | 7 | probably damaging | 1\n"
    assert "no genomic position" in inputs.refuse("coding", by_protein)


# Counted with other programs.
REAL = {
    "pathways gmt/enrichr_GO_BP_2021.head.gmt": dict(sets=200, memberships=5458, genes=3164),
    "eqtl gtex/Brain_Amygdala.v8.signif_pairs.head.txt.gz": dict(rows=100, variants=100, genes=3),
    "eqtl gtex/Liver.v7.signif_variant_gene_pairs.txt": dict(rows=9, variants=9, genes=1),
    "eqtl gtex/Liver.v7.egenes.txt": "none of its rows has qval <= 0.05",
    "eqtl ../human/gtex/Whole_Blood.v8.egenes.txt.gz": dict(rows=20315, genes=12360),
    "variants variantlist/varsan_SampleQuery.txt": dict(variants=798, with_position=798),
    "variants gwascatalog/associations_2015_shapes.tsv": dict(rows=71, with_position=13),
    "variants gwascatalog/associations_38col_crlf.tsv": dict(variants=499, with_position=491),
    "variants gwascatalog/haplotype_row.tsv": dict(rows=1, variants=4, with_position=4),
    "variants plink1/regenie_example.bim": dict(variants=1000, with_position=1000),
    "variants bcf/test.snpeff.bcf": dict(rows=10),
    "variants vep/tvtb_moderate.csq.vcf.gz": dict(rows=29),
    "coding vep/tvtb_moderate.csq.vcf.gz": dict(rows=29, variants=15),
    "coding vep/vep84_polyphen_grch37.chr4.sites.vcf.gz": dict(rows=389, variants=11),
    "coding vep/vep_default_a.txt": "no PolyPhen call",
    "coding vep/vep_default_quoted.txt": "no PolyPhen call",
}


@pytest.mark.parametrize("case", REAL)
def test_real_files(inputs, shared_data, case):
    kind, name = case.split()
    path, expected = shared_data / "formats" / name, REAL[case]
    if isinstance(expected, str):
        assert expected in inputs.refusal(kind, path)
    else:
        summary = inputs.read(kind, path)["summary"]
        assert {key: summary[key] for key in expected} == expected
