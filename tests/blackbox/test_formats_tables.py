"""Sample tables and lists, and with them the table reader that all text formats share."""

import gzip
import json
import random

import pytest
from inputs import bgzip_blocks, dropped


def save(rows, header, rng) -> bytes:
    """One of the many ways in which people and programs save a table. Cells are text or floats."""
    separator = rng.choice(["\t", " ", ",", ";", ", ", "  "])
    is_spaced = separator.isspace() and separator != "\t"
    has_decimal_comma = "," not in separator and rng.random() < 0.4
    quote_all = rng.random() < 0.2
    missing = rng.choice(["NA", "nan", ".", "N/A"] + ([] if is_spaced else [""]))

    def spell(cell):
        text = missing if cell is None else str(cell)
        if isinstance(cell, float) and has_decimal_comma:
            text = text.replace(".", ",")
        return f'"{text}"' if quote_all or separator[0] in text else text

    lines = [separator.join(map(spell, row)) for row in rows]
    if rng.random() < 0.3:
        lines.insert(rng.randrange(2, len(lines)), rng.choice(["", " ", separator * 2]))
    if header:
        case = rng.choice([str, str.upper, str.lower])
        lines.insert(0, rng.choice(["", "#"]) + separator.join(spell(case(n)) for n in header))
    if rng.random() < 0.3:
        lines[:0] = rng.choice([["# made on Monday"], ["Results", ""]])
    end = rng.choice(["\n", "\r\n", "\r"])
    data = (rng.choice(["", "\ufeff"]) + end.join(lines) + end * rng.randrange(3)).encode()
    return rng.choice([data, data, gzip.compress(data), b"".join(bgzip_blocks(data, 50))])


def number(rng):
    return rng.randrange(-500, 500) / 100 + 0.0001


@pytest.mark.parametrize("seed", range(60))
def test_sample_table_round_trip(inputs, seed):
    rng = random.Random(seed)
    n_ids, n_values = rng.randint(1, 2), rng.randint(1, 4)
    ids = [[f"f{i // 2}", f"s{i:03}"][-n_ids:] for i in range(rng.randint(6, 150))]
    values = [[number(rng) for _ in range(n_values)] for _ in ids]
    values[3][rng.randrange(n_values)] = None
    header = ["FID", "IID"][-n_ids:] + [f"y{i}" for i in range(n_values)] if seed % 3 else None
    table = inputs.parse("table", save([i + v for i, v in zip(ids, values)], header, rng))
    assert [sample[-n_ids:] for sample in table["samples"]] == ids
    assert list(table["columns"].values()) == [list(column) for column in zip(*values)]


@pytest.mark.parametrize("seed", range(30))
def test_gene_table_round_trip(inputs, seed):
    rng = random.Random(seed)
    starts = [rng.randrange(1, 10**9) for _ in range(rng.randint(4, 150))]
    rows = [[f"G{i}", rng.choice("12X"), s, s + rng.randrange(999)] for i, s in enumerate(starts)]
    header = ["Gene", "Chr", "Start", "End"] if seed % 3 else None
    genes = inputs.parse("genes", save(rows, header, rng))["genes"]
    assert [[gene[0], *gene[2:5]] for gene in genes] == rows


@pytest.mark.parametrize("seed", range(30))
def test_edge_list_round_trip(inputs, seed):
    rng = random.Random(seed)
    names = [f"G{i}" for i in range(20)] + ["ARG5,6", "7157"]
    rows = [[*rng.sample(names, 2), rng.choice([0.25, 0.5, 812.5])] for _ in range(40)]
    width = rng.randint(2, 3)
    header = ["Source", "Target", "Weight"][:width] if seed % 3 else None
    edges = inputs.parse("network", save([row[:width] for row in rows], header, rng))["edges"]
    assert edges == [row if width == 3 else row[:2] + [None] for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "strain,y\na,1.5\nb,2\n",
        "y,Sample ID\n1.5,a\n2,b\n",
        '"y"\n"a" 1.5\n"b" 2\n',
        '"IID" "y"\n"1" "a" 1.5\n"2" "b" 2\n',
        ",IID,y\n0,a,1.5\n1,b,2\n",
        '"","strain","y"\n"4","a",1.5\n"9","b",2\n',
        '"strain" "y"\n"1" "a" 1.5\n"2" "b" 2\n',
        "Unnamed: 0,IID,y\n0,a,1.5\n1,b,2\n",
        "X,strain,y\n1,a,1.5\n2,b,2\n",
        "id,sample_id,y\n7,a,1.5\n8,b,2\n",
        "FID IID | y\na a | 1.5\nb b | 2\n",
        "#FID IID PAT MAT y\na a 0 0 1.5\nb b 0 0 2\n",
        "ID_1 ID_2 missing y\n0 0 0 P\na a 0 1.5\nb b 0 2\n",
        "sep=;\nIID;y\na;1,5\nb;2\nTotal;3,5\n",
        "Exported by,me\nDate,today\n\nIID,y\na,1.5\nIID,y\nb,2\n",
        "IID,y,\n,cm,\na,1.5,\nb,2,\n,,\n",
        "IID,y\na,1.5\n#c,7\nb,2\n",
    ],
)
def test_layouts(inputs, text):
    table = inputs.parse("table", text)
    assert [sample[1] for sample in table["samples"]] == ["a", "b"]
    assert table["columns"] == {"y": [1.5, 2]}


def test_what_is_passed_over_is_counted(inputs):
    table = inputs.parse("table", "Trial\nIID,y\n,cm\na,1\n#c,7\nIID,y\nb,2\nTotal,3\n")
    assert dropped(table["summary"]) == dict.fromkeys(
        ["title_lines", "rows_without_id", "comment_lines", "repeated_headers", "totals_rows"], 1
    )


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["1", "-9", "NA", "-2.5"], [1, None, None, -2.5]),
        (["-8.5", "-9.0", "3"], [-8.5, -9, 3]),
        (["-99", "-80", "3"], [-99, -80, 3]),
        (["TRUE", "FALSE", ""], [1, 0, None]),
        (["Urban", "urban.", "NONE", "rural", "3"], ["Urban", "Urban", None, "rural", "3"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["18-25", "26-40", "18-25"], ["18-25", "26-40", "18-25"]),
        (['"two\nlines"', "one", "one"], ["two lines", "one", "one"]),
        (["1,234.5", "2.5"], [1234.5, 2.5]),
    ],
)
def test_values(inputs, cells, expected):
    text = "IID | y\n" + "".join(f"s{i} | {cell}\n" for i, cell in enumerate(cells))
    assert inputs.parse("table", text)["columns"]["y"] == expected


@pytest.mark.parametrize(
    "cells, message",
    [
        (["1.5", "2.5", "<0.1"], "line 4: column y holds '<0.1'"),
        (["1.5", "inf", "2"], "line 3: column y holds 'inf'"),
        (["1.5", "1,234", "2"], "groups thousands"),
        (["1,234", "2,345", "3,456"], "groups thousands"),
        (["987", "1.234", "2.500"], "groups thousands"),
        (["1.5", "-999", "-20"], "line 3: column y holds -999 apart from"),
        (["-99.0", "0", "1"], "line 2: column y holds -99 apart from"),
        (["170 cm", "181 cm", "165 cm"], "line 2: column y holds '170 cm'"),
        (["-8", "-9", "-10"], "line 3: column y holds -9 beside values near it"),
    ],
)
def test_a_doubtful_column_cannot_be_used_but_the_others_can(inputs, cells, message):
    text = "IID | y | z\n" + "".join(f"s{i} | {cell} | {i}\n" for i, cell in enumerate(cells))
    table = inputs.parse("table", text)
    assert message in table["columns"]["y"]
    assert table["columns"]["z"] == [0, 1, 2]
    assert [warning["code"] for warning in table["warnings"]] == ["unusable_column"]


def test_the_report_holds_no_values(inputs):
    text = "IID,y,site,z\na,31.25,clinic,77.5\nb,44.5,clinic,66.5?\nc,52.75,ward,55.5\n"
    table = inputs.parse("table", text)
    report = json.dumps([table["summary"], table["warnings"]])
    assert not any(value in report for value in ["31.25", "44.5", "clinic", "ward", "66.5"])


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "a.txt is empty"),
        ("IID,y\n", "has a header but no rows"),
        ("IID,y\na,1\nb,1,5\nc,2\n", "line 3: found 3 fields separated by commas"),
        ("IID y z\na 1 2\nb 1\nc 1 2\n", "line 3: found 2 fields separated by spaces"),
        ("IID,y\na,1\na,2\n", "line 3: the sample 'a' has a row already"),
        (",accession,y\n1,6909,1.5\n2,88,2\n", "name the right one IID"),
        ("No.,accession,y\n1,6909,1.5\n2,88,2\n", "name the right one IID"),
        ("IID,y,y\na,1,2\n", "two columns are named 'y'"),
        ('IID,y,z\na,1,2\nb,"1\nc,1,2\n', "line 3: a quote is opened and never closed"),
        ("IID,y\na,1\n".encode("utf-16"), "UTF-16"),
        (b"PK\x03\x04" + bytes(40), "Excel workbook"),
        (b"\x28\xb5\x2f\xfd" + bytes(40), "truncated or damaged"),
        (gzip.compress(gzip.compress(b"IID,y\na,1\n")), "compressed twice"),
    ],
)
def test_refusals(inputs, content, message):
    assert message in inputs.refuse("table", content)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("1\n2\n1\n", [[None, "1"], [None, "2"]]),
        ("#IID\n1\n2\n", [[None, "1"], [None, "2"]]),
        ("10 1\n20 2\n", [["10", "1"], ["20", "2"]]),
        ("IID FID\n1 f\n2 g\n", [["f", "1"], ["g", "2"]]),
        ("f 1 0 0 1 -9\ng 2 0 0 2 -9\n", [["f", "1"], ["g", "2"]]),
        ("a 0.5\nb 1.5\n", [[None, "a"], [None, "b"]]),
    ],
)
def test_sample_lists(inputs, text, expected):
    found = inputs.parse("list", text)
    assert (found["samples"], found["columns"]) == (expected, {})


def test_a_fam_as_phenotypes_gives_its_trait_alone(inputs):
    table = inputs.parse("table", "f a 0 0 1 2\nf b 0 0 2 -9\n", "a.fam")
    assert table["columns"] == {"column6": [2, None]}


@pytest.mark.parametrize("header", [",y,z", "strain,y,z"])
def test_samples_may_be_called_1_and_2(inputs, header):
    table = inputs.parse("table", f"{header}\n1,0.5,7\n2,1.5,8\n")
    assert table["samples"] == [[None, "1"], [None, "2"]]
    assert table["columns"] == {"y": [0.5, 1.5], "z": [7, 8]}


@pytest.mark.parametrize("ids", [["id1", "id2", "id3"], ["ID_2", "ID_7"], ["id7", "id2", "id3"]])
@pytest.mark.parametrize(
    "kind, row", [("table", "{0} {0} 0.5"), ("table", "{} 0.5"), ("list", "{}")]
)
def test_samples_named_like_columns_are_no_header(inputs, ids, kind, row):
    table = inputs.parse(kind, "\n".join(map(row.format, ids)))
    assert [sample[1] for sample in table["samples"]] == ids


def test_points_between_semicolons_may_group_thousands(inputs):
    assert "groups thousands" in inputs.parse("table", "IID;y\na;1.234\nb;2.500\n")["columns"]["y"]
    assert inputs.parse("table", "IID;y\na;1.234\nb;2.5\n")["columns"]["y"] == [1.234, 2.5]
    genes = inputs.parse("genes", "gene;chr;start;end\nA;1;1.200;34.000\n")["genes"]
    assert genes[0][3:5] == [1200, 34000]


def test_columns_that_are_passed_over_are_named(inputs):
    summary = inputs.parse("table", "X,id,IID,y\n1,7,a,1.5\n2,8,b,2\n")["summary"]
    assert summary["dropped"] == {
        "columns_that_are_no_trait": {"count": 2, "examples": ["X", "id"]}
    }


@pytest.mark.parametrize("kind", ["genes", "network", "aliases", "pathways", "coding"])
@pytest.mark.parametrize("content", ["\n", "# only a remark\n", "word\n"])
def test_no_refusal_names_a_line_0(inputs, kind, content):
    refusal = inputs.refuse(kind, content)
    assert "a.txt" in refusal and "line 0" not in refusal
