"""Titles above a table are passed over, and data never is."""

import itertools

import pytest
from inputs import dropped

SPELLINGS = ["16:50729867", "1 67240275", "rs2066847", "chrX_1500_A_G"]
TITLES = ["Results", "Table_1", "Table S1", "My hits of 2024", "2024-05-17"]
TABLES = {
    "variants": "1 | 1500\n2 | 2500\n",
    "network": "TP53 | MDM2\nMDM2 | CDKN2A\n",
    "genes": "G1 | 1 | 100 | 200\nG2 | 1 | 300 | 400\n",
    "table": "s1 | 1.5\ns2 | 2.5\n",
}


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_list_may_mix_spellings(inputs, gap):
    alone = {text: inputs.parse("variants", text)["variants"][0][1:] for text in SPELLINGS}
    for first, other in itertools.permutations(SPELLINGS, 2):
        read = inputs.parse("variants", f"{first}{gap}{other}\n{other}\n")
        assert [row[1:] for row in read["variants"]] == [alone[first], alone[other], alone[other]]
        assert not dropped(read["summary"])


@pytest.mark.parametrize(
    "kind, header, rows",
    [
        ("variants", "chr,pos", ["1,1500", "2,2500"]),
        ("variants", "SNP,CHR,BP", ["rs1,,", "rs2,2,2500"]),
        ("network", "source,target,score", ["EGFR,KRAS,0.5", "KRAS,EGFR,0.7"]),
        ("genes", "gene,chr,start,end", ["EGFR,7,100,200", "KRAS,12,300,400"]),
        ("table", "FID,IID,y", ["1,1,0.5", "2,2,0.7"]),
        ("table", "FID,IID,y", ["f1,s1,", "f2,s2,0.7"]),
    ],
)
def test_a_row_above_the_header_is_read(inputs, kind, header, rows):
    clean = inputs.parse(kind, "\n".join([header, *rows]))
    read = inputs.parse(kind, "\n".join(["Results", rows[0], "", header, rows[1]]))
    assert dropped(read.pop("summary")) == {"title_lines": 1, "repeated_headers": 1}
    assert read == {key: value for key, value in clean.items() if key != "summary"}


def test_a_first_sample_may_lack_its_value(inputs):
    assert inputs.parse("table", "s1,\ns2,1\ns3,2\n")["columns"].popitem()[1] == [None, 1, 2]


@pytest.mark.parametrize(
    "kind, row",
    [
        ("variants", "rs7"),
        ("variants", "X,3500,A"),
        ("network", "CDKN2A,RB"),
        ("network", "BRCA1 | BARD1 | 0.9"),
        ("genes", "EGFR 7 100 200"),
        ("table", "s3"),
        ("table", "s3 | 1 | 2"),
    ],
)
def test_a_first_row_that_does_not_fit_is_refused(inputs, kind, row):
    assert "line 1: found" in inputs.refuse(kind, f"{row}\n\n{TABLES[kind] * 2}")


@pytest.mark.parametrize("kind", TABLES)
def test_titles_are_passed_over(inputs, kind):
    for title in TITLES:
        read = inputs.parse(kind, f"{title}\n\n{TABLES[kind]}")
        assert dropped(read["summary"]) == {"title_lines": 1}, title
