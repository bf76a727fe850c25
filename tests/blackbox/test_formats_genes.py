"""Annotations, networks, aliases and tables of variants' genes."""

import json

import pytest
from inputs import dropped


def feature(chromosome, kind, start, end, attributes):
    return f"{chromosome} | x | {kind} | {start} | {end} | . | - | . | {attributes}\n"


@pytest.mark.parametrize(
    "name, text, symbol",
    [
        ("a", feature(2, "lincRNA_gene", 100, 900, "ID=gene:G1;Name=ARG5%2C6"), "ARG5,6"),
        ("a", feature(2, "RNA", 100, 900, "ID=gene:G1") + "##FASTA\n>2\nACGT\n", None),
        ("a", feature(2, "gene", 100, 900, "ID=G1;gene_name=AB;level=2"), "AB"),
        ("a", feature(2, "gene", 100, 900, 'gene_id "G1"; level 2; gene_name "A;B";'), "A;B"),
        (
            "a",
            feature(2, "exon", 700, 900, 'gene_id "G1";')
            + feature(2, "exon", 100, 200, 'gene_id "G1";'),
            None,
        ),
        ("a.bed", "track name=x\n2 | 99 | 900 | G1 | 0 | -\n", None),
        ("a", "2 99 900 G1 0 -\n", None),
        ("a", "#chrom txStart txEnd strand name\n2 99 900 - G1\n", "G1"),
        ("a", '"chr" "start" "end" "strand"\n"G1" 2 100 900 "-"\n', None),
        ("a", "gene_id,gene,chr,start,end,strand\nG1,AB,2,100,900,-\n", "AB"),
        ("a", "G1 | 2 | 100 | 900 | - | AB\n", "AB"),
        ("a", "G1 | 2 | 100 | 900 | - | protein_coding\n", None),
        ("a", "gene chr start end strand txStart\nG1 2 100 900 - 99\n", None),
        ("a", "Strand,Gene end (bp),Gene start (bp),Chr,Gene stable ID\n-1,900,100,2,G1\n", None),
        ("a", "gene,symbol,chr,start,end,strand\nG1,AB,2.0,900,1e+02,-\n", "AB"),
    ],
)
def test_one_gene_in_every_format(inputs, name, text, symbol):
    assert inputs.parse("genes", text, name)["genes"] == [["G1", symbol, "2", 100, 900, "-"]]


def test_bed_and_gene_loc_of_numbers_alone_are_told_apart(inputs):
    bed = inputs.parse("genes", "1 99 900 7157\n1 999 1900 7158\n")["genes"]
    loc = inputs.parse("genes", "7157 1 100 900\n7158 1 1000 1900\n")["genes"]
    assert bed == loc == [["7157", None, "1", 100, 900, "."], ["7158", None, "1", 1000, 1900, "."]]


def test_refseq(inputs):
    genes = inputs.parse(
        "genes",
        "##gff-version 3\n#!genome-build GRCh38.p7\n"
        + feature("NC_9.1", "region", 1, 999, "ID=id1;chromosome=21;genome=chromosome")
        + feature("NC_9.1", "CDS", 100, 200, "Parent=rna1;protein_id=NP_1.1")
        + feature("NC_9.1", "mRNA", 100, 900, "ID=rna1;Parent=gene4")
        + feature("NC_9.1", "gene", 100, 900, "ID=gene4;Dbxref=GeneID:77,X:1;Name=AB;gbkey=Gene"),
    )
    assert genes["genes"] == [["77", "AB", "21", 100, 900, "-"]]
    assert genes["aliases"] == [["77", "NP_1.1"]]
    assert genes["summary"]["build"] == "GRCh38"


@pytest.mark.parametrize("is_reversed", [False, True])
def test_a_gene_may_have_a_parent_that_is_no_gene(inputs, is_reversed):
    features = [
        feature(1, "operon", 100, 900, "ID=op"),
        feature(1, "gene", 100, 200, "ID=A;Parent=op"),
        feature(1, "pseudogene", 300, 400, "ID=B;Parent=op"),
        feature(1, "pseudogene", 300, 400, "ID=B-RA;Parent=B"),
        feature(1, "tRNA_gene", 500, 600, "ID=C;Parent=other,op"),
        feature(1, "gene", 700, 800, "ID=gene:D;Parent=op"),
        feature(1, "gene", 700, 800, "ID=transcript:T;Parent=gene:D"),
        feature(1, "gene", 850, 900, "."),
        feature(1, "mRNA", 100, 200, "ID=A.1;Parent=A"),
        feature(1, "CDS", 100, 200, "Parent=A.1;protein_id=P"),
    ]
    genes = inputs.parse("genes", "".join(features[::-1] if is_reversed else features))
    found = [(gene[0], gene[3]) for gene in genes["genes"]]
    assert (sorted(found) if is_reversed else found) == list(zip("ABCD", [100, 300, 500, 700]))
    assert genes["aliases"] == [["A", "P"]]
    assert dropped(genes["summary"]) == {"features_without_gene_id": 1}


def test_a_gene_in_several_rows(inputs):
    genes = inputs.parse(
        "genes",
        "gene entrez chr start end\nA 7.0 1 100 900\nA 8 1 100 950\nA 8 1 9000000 9000100\n"
        "B NA chr1 5 6\nC NA NA NA NA\n",
    )
    assert [gene[2:5] for gene in genes["genes"]] == [["1", 100, 950], ["1", 5, 6], [None, 0, 0]]
    assert genes["aliases"] == [["A", "7"], ["A", "8"]]
    assert dropped(genes["summary"]) == {"second_places": 1}


@pytest.mark.parametrize(
    "text, edges, min_score",
    [
        ("A pp B C\nD\nB pp C\n", [["A", "B"], ["A", "C"], ["B", "C"]], None),
        ("A B physical\nB C genetic\n", [["A", "B"], ["B", "C"]], None),
        ("gene1 gene2\ngene2 gene3\n", [["gene2", "gene3"], ["gene1", "gene2"]], None),
        ("MYC MAX\nID1 ID2\n", [["MYC", "MAX"], ["ID1", "ID2"]], None),
        ("from,to,source\nA,B,intact\n", [["A", "B"]], None),
        ("left right strength\n1 2 0.5\n", [["1", "2", 0.5]], None),
        ("protein1 protein2 fusion combined_score\n9.A 9.B 1 712\n", [["9.A", "9.B", 712]], 700),
        ("9.A 9.B 1 712\n", [["9.A", "9.B", 712]], 700),
        ("#node1 | node2 | combined_score\nA | B | 0.75\n", [["A", "B", 0.75]], 0.7),
    ],
)
def test_networks(inputs, text, edges, min_score):
    network = inputs.parse("network", text)
    assert [[cell for cell in edge if cell is not None] for edge in network["edges"]] == edges
    assert network["usual_min_score"] == min_score


@pytest.mark.parametrize("layout", ["{} | {}", "{},{},regulation", "{} pp {}"])
@pytest.mark.parametrize(
    "first", ["TF TFRC", "ID1 TCF3", "TCF3 ID2", "Tf Tfrc", "per to", "TG TSHR"]
)
def test_a_first_edge_may_look_like_a_header(inputs, first, layout):
    edges = [first.split(), ["TP53", "MDM2"], ["EGFR", "GRB2"]]
    network = inputs.parse("network", "\n".join(layout.format(*edge) for edge in edges))
    assert [edge[:2] for edge in network["edges"]] == edges


@pytest.mark.parametrize(
    "header", ["TF target", "TF TG", "TF Targets", "TF miRNA", "ID1 ID2", "from to", "source sink"]
)
def test_a_header_stays_one_where_genes_have_its_names(inputs, header):
    edges = [["TP53", "TF"], ["TG", "TF"], ["ID2", "ID1"]]
    network = inputs.parse("network", "\n".join([header, *map(" ".join, edges)]))
    assert [edge[:2] for edge in network["edges"]] == edges


def test_a_header_whose_first_name_goes_on_below_is_an_edge(inputs):
    edges = inputs.parse("network", "ID1 ID2\nID1 TCF3\n")["edges"]
    assert sorted(edge[:2] for edge in edges) == [["ID1", "ID2"], ["ID1", "TCF3"]]


def test_sif_with_tabs_has_names_with_spaces(inputs):
    network = inputs.parse("network", "a b | binds to | c d\n", "a.sif")
    assert network["edges"] == [["a b", "c d", None]]


def test_biogrid_keeps_one_species_and_falls_back_on_systematic_names(inputs, locinet):
    columns = ["Systematic Name", "Official Symbol", "Organism ID"]
    header = " | ".join(f"{column} Interactor {side}" for column in columns for side in "AB")
    rows = ["- - AB CD 9606 9606", "Y1 Y2 AB CD 559292 559292", "Y1 - AB EF 559292 9606"]
    rows += ["Y2 Y3 CD GH 559292 559292"]
    path = inputs.write("a.txt", f"#{header}\n" + "\n".join(rows).replace(" ", "\t"))
    network = inputs.read("network", path)
    assert network["edges"] == [["AB", "CD", None], ["CD", "GH", None]]
    assert dropped(network["summary"]) == {"rows_of_other_species": 2}
    genes = inputs.write("g.txt", "Y1 1 100 200\nY2 1 300 400\nY3 1 500 600\n")
    assert "edges used 2" in locinet("inspect", path, genes).stdout


def test_biogrid_names_a_gene_without_a_symbol_otherwise(inputs):
    columns = ["Entrez Gene", "Systematic Name", "Official Symbol", "Organism ID"]
    header = " | ".join(f"{column} Interactor {side}" for column in columns for side in "AB")
    rows = ["11 33 - Y3 AB - 9 9", "- 11 Y4 - - AB 9 9", "11 - - - AB - 9 9"]
    network = inputs.parse("network", f"#{header}\n" + "\n".join(rows).replace(" ", "\t"))
    assert network["edges"] == [["AB", "33", None], ["Y4", "AB", None]]
    assert dropped(network["summary"]) == {"rows_without_two_genes": 1}


@pytest.mark.parametrize(
    "header, protein",
    [
        ("#string_protein_id | alias | source\n", "9606.P"),
        ("## string_protein_id ## alias ## source ##\n", "9606.P"),
        ("protein | alias | source\n", "9606.P"),
        ("", "9606.P"),
        ("", "9606 | P"),
    ],
)
def test_the_sources_of_strings_aliases_count_in_every_layout(inputs, locinet, header, protein):
    """The HGNC id and the former name are C's, and A is current by one of its two sources."""
    rows = ["1 | A | BLAST_KEGG_NAME Ensembl_EntrezGene_synonym", "1 | 30 | Ensembl_HGNC_HGNC_ID"]
    rows += ["1 | C | Ensembl_EntrezGene_synonym Ensembl_HGNC_Previous_Symbols"]
    rows += ["2 | 20 | Ensembl_MIM Ensembl_EntrezGene", "2 | 30 | Ensembl_EntrezGene_synonym"]
    aliases = inputs.write("aliases.txt", header + "".join(f"{protein}{row}\n" for row in rows))
    genes = inputs.write("g.txt", "10 1 100 200 + A\n20 1 300 400 + B\n30 1 500 600 + C\n")
    links = inputs.write("n.txt", "9606.P1 9606.P2\n9606.P1 A\n9606.P2 B\n")
    done = locinet("inspect", genes, "--network", links, "--aliases", aliases, "--format=json")
    fit = json.loads(done.stdout)["fit"]["g.txt and n.txt"]
    assert (fit["edges_used"], dropped(fit)) == (1, {"loops": 2})


def test_aliases(inputs):
    text = (
        "#string_protein_id | alias | source\n9.P | AB | HGNC\n9.P | 12 | MIM\n9.P | 7 | Entrez\n"
    )
    assert inputs.parse("aliases", text)["aliases"] == [["9.P", "AB"], ["9.P", "7"]]
    assert inputs.parse("aliases", "G1,AB\nG2,\n")["aliases"] == [["G1", "AB"]]
    assert inputs.parse("aliases", "9.P 7 AB\n")["aliases"] == [["9.P", "7"]]


@pytest.mark.parametrize(
    "kind, key", [("network", "edges"), ("aliases", "aliases"), ("variant_genes", "links")]
)
@pytest.mark.parametrize(
    "text",
    [
        '"","V1","V2"\n"1","A","7157"\n"2","B","672"\n',
        '"V1" "V2"\n"5" "A" "7157"\n"3" "B" "672"\n',
        ",0,1\n0,A,7157\n1,B,672\n",
        "1 A 7157\n2 B 672\n",
    ],
)
def test_row_numbers_are_no_genes(inputs, kind, key, text):
    assert [pair[:2] for pair in inputs.parse(kind, text)[key]] == [["A", "7157"], ["B", "672"]]


@pytest.mark.parametrize("text", ["rs1 A\nrs2 B\nrs1 A\nrs1 B", "Gene,SNP\nA,rs1\nB,rs2\nB,rs1\n"])
def test_variant_genes(inputs, text):
    assert inputs.parse("variant_genes", text)["links"] == [
        ["rs1", "A"],
        ["rs1", "B"],
        ["rs2", "B"],
    ]


WHOLE_NAMES = (
    "ARG5,6 PIP1;2 PIP2;1A Su(H) l(2)gl tA(AGC)D Gt(ROSA)26Sor HLA-A zgc:153 LOF1 nan chr1:100-200"
).split() + ["set 1", "TRAV14/DV4", "TRAV38-2/DV8", "IGHV1/OR15-1"]


@pytest.mark.parametrize(
    "cell, genes",
    [
        ("OR4F5(ENSG00000186092) missense(0/5)", ["ENSG00000186092"]),
        ("ENSG00000186092 (OR4F5) M1", ["ENSG00000186092"]),
        ("l(2)gl(FBgn0002121)", ["FBgn0002121"]),
        *((f"A{note}", ["A"]) for note in (" LoF", " domain missense_variant", ":intron", "|LoF")),
        *((f"A{mark}B", ["A", "B"]) for mark in (",", ", ", ";", "|", "&", " /// ", " - ")),
        ("1,2", ["1", "2"]),
        ("OR4F5/OR4F29", ["OR4F5", "OR4F29"]),
        ("7157,672", ["7157", "672"]),
        ("ARG5,6,PIP1;2;7SK", ["ARG5,6", "PIP1;2", "7SK"]),
        ("NONE(dist=NONE),B(dist=4567)", ["B"]),
        ("A(NM_001:exon3:c.1+1G>A,NM_002:exon2:c.1+1G>A);B(NM_000546)", ["A", "B"]),
        ("A(0)|B(+12.3kb)|C(-1.5kb)", ["A", "B", "C"]),
        ("N/A", []),
        *((name, [name]) for name in WHOLE_NAMES),
    ],
)
def test_what_a_gene_cell_holds(inputs, cell, genes):
    table = inputs.parse("variant_genes", f"v1 | {cell}\nv2 | Y\nv3 | Z\n")
    assert [gene for variant, gene in table["links"] if variant == "v1"] == genes
    assert dropped(table["summary"]) == ({} if genes else {"rows_without_variant_or_gene": 1})


@pytest.mark.parametrize("head", ["", "# window_up = 0\n# window_down = 0\n"])
@pytest.mark.parametrize("first, later", ["\t\t", "\t ", "  ", ",,", ";;"])
def test_magmas_genes_annot(inputs, locinet, head, first, later):
    rows = [("7", "1:10:20", "NA"), ("8", "X:100:900", "rs1 1:5:A:G"), ("9.0", "2:1:1e+05", "rs1")]
    text = "".join(first.join([*row[:2], row[2].replace(" ", later)]) + "\n" for row in rows)
    path = inputs.write("a.txt", head + text)
    table = inputs.read("variant_genes", path)
    assert table["links"] == [["rs1", "8"], ["rs1", "9"], ["1:5:A:G", "8"]]
    assert dropped(table["summary"]) == {"rows_without_variant_or_gene": 1}
    assert "kind variant_genes" in locinet("inspect", path).stdout


def test_a_name_with_a_comma_in_genes_annot(inputs):
    assert inputs.parse("variant_genes", "ARG5,6 5:100:200 a;b\n")["links"] == [["a;b", "ARG5,6"]]


@pytest.mark.parametrize(
    "kind, text, message",
    [
        ("genes", "gene,chr,start\nA,1,5\n", "no column holds the gene's end"),
        ("genes", "gene,chr,start,end\nA,1,9,5\n", "line 2: the gene A runs from 9 to 5"),
        ("genes", "gene,chr,start,end\nA,1,5,1.23457E+07\n", "column end holds '1.23457E+07'"),
        ("genes", "A B\nB C\n", "expected GFF3, GTF, BED, or a table"),
        ("genes", feature(1, "exon", 1, 2, "Parent=t"), "holds no genes"),
        ("genes", feature(1, "gene", 1, 2, "ID=a") + "1 | x | ge", "line 2: found 3 fields"),
        ("genes", ",hgnc,chr,start,end\n1,A,1,5,9\n2,B,1,7,9\n", "no column holds the gene's id"),
        ("network", "gene1 gene2\n7157 672 900\n7157 675 800\n", "line 2: found 3 fields"),
        ("network", "A\nB\n", "found no edge"),
        ("pathways", 's | - | A\nt | "one\ntwo" | A | B\n', "line 2: a cell in quotes has a line"),
        ("variant_genes", "v1 | A M1\nv2 | A M2\n", "several words, such as 'A M1'"),
        ("variant_genes", "A 1:100:200 rs1\nrs2 rs3\n", "line 2: expected a gene, its place"),
        ("network", "A B 0.5\nB C 0.7\nC D high\n", "line 3: column 3 holds 'high'"),
    ],
)
def test_refusals(inputs, kind, text, message):
    assert message in inputs.refuse(kind, text)
