"""Codes for missing values, columns that are no traits, and tables that lie the other way."""

import json

import numpy as np
import pytest
from test_formats_faults import N, Study


@pytest.fixture
def study(inputs, locinet):
    return Study(inputs, locinet)


def read_columns(inputs, columns) -> list:
    """What the reader makes of each column: its values, or why it cannot be used."""
    rows = [["IID", *(f"c{i}" for i in range(len(columns)))]]
    rows += [[f"s{i}", *row] for i, row in enumerate(zip(*columns))]
    text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    return list(inputs.parse("table", text)["columns"].values())


MEASURES = {
    "height": lambda rng, n: rng.normal(170, 9, n).round(1),
    "whole height": lambda rng, n: rng.normal(170, 9, n).round().astype(int),
    "bmi": lambda rng, n: (16 + rng.gamma(6, 1.8, n)).round(1),
    "z-score": lambda rng, n: rng.normal(0, 1, n).round(3),
    "case": lambda rng, n: rng.integers(1, 3, n),
    "rare case": lambda rng, n: (np.arange(n) % 20 == 19).astype(int),
    "grade": lambda rng, n: rng.integers(1, 6, n),
    "count": lambda rng, n: rng.poisson(4, n),
}
CODES = {
    "height": [999, 9999, 999.9, 888, 998, 555, 99, -666, -88, -99, -1, -3, 0],
    "whole height": [999, 9999, -88, -1, 0],
    "bmi": [999, -1, 0],
    "z-score": [99, 999, -77],
    "case": [9, 99, 98, -1],
    "rare case": [9, 99, -99],
    "grade": [9, 88],
    "count": [99, 999, -88],
}


@pytest.mark.parametrize("measure", CODES)
@pytest.mark.parametrize("n, n_coded", [(60, 1), (2000, 1), (500, 50), (500, 300)])
def test_a_code_is_found_however_often_it_stands(inputs, measure, n, n_coded):
    values = list(MEASURES[measure](np.random.default_rng(n), n))
    columns = [values[:3] + [code] * n_coded + values[3 + n_coded :] for code in CODES[measure]]
    for code, read in zip(CODES[measure], read_columns(inputs, columns)):
        assert isinstance(read, str) and "line 5: column" in read and f"holds {code} apart" in read


@pytest.mark.parametrize("others", [[0, 1], [0, 0, 0, 1], [0, 0, 0, 1, 2, 3, 6]])
def test_a_few_of_minus_one_beside_zeros(inputs, others):
    (read,) = read_columns(inputs, [[-1] * 5 + others * 30])
    assert "line 2: column c0 holds -1 apart" in read


@pytest.mark.parametrize("code", [-1, -3, -88, -999])
def test_a_negative_code_beside_counts_and_amounts(inputs, code):
    rng = np.random.default_rng(1)
    columns = [rng.poisson(4, 300), rng.lognormal(10, 0.7, 300).round(2), rng.integers(0, 999, 300)]
    for read in read_columns(inputs, [[code, *column] for column in columns]):
        assert "line 2: column" in read and f"holds {code} apart" in read


def test_minus_999_beside_large_gains_and_small_losses(inputs):
    (read,) = read_columns(inputs, [[-999, *range(-40, 30_000, 100)]])
    assert "holds -999 apart" in read


HONEST = {
    **MEASURES,
    "counts with zeros": lambda rng, n: rng.poisson(6, n) * (rng.random(n) < 0.4),
    "rare events": lambda rng, n: rng.poisson(0.3, n),
    "overdispersed": lambda rng, n: rng.negative_binomial(0.5, 0.2, n),
    "long tail": lambda rng, n: rng.lognormal(2, 1.5, n).round().astype(int),
    "longer tail": lambda rng, n: (rng.pareto(1, n) + 1).round(1),
    "amounts with zeros": lambda rng, n: (rng.lognormal(1, 1, n) * (rng.random(n) < 0.5)).round(2),
    "signs": lambda rng, n: rng.permutation(n) % 3 - 1,
    "changes": lambda rng, n: rng.binomial(6, 0.5, n) - 3,
    "anomalies": lambda rng, n: np.append(-2, rng.uniform(-1.4, 1, n).round(1)),
    "two signs": lambda rng, n: rng.choice([-1, 1], n),
    "no middle": lambda rng, n: rng.choice([-2, -1, 1, 2], n),
    "odd scores": lambda rng, n: rng.choice([1, 3, 5, 7, 9], n),
    "years at school": lambda rng, n: rng.choice([8, 12, 12, 13, 14, 16], n),
    "true as -1": lambda rng, n: -(np.arange(n) % 10 == 0).astype(int),
    "five each way": lambda rng, n: rng.choice([-5, 0, 5], n),
    "percent": lambda rng, n: (99 * rng.beta(5, 1, n)).round().astype(int),
    "quarters": lambda rng, n: rng.choice([0, 25, 50, 75, 100], n),
}


@pytest.mark.parametrize("measure", HONEST)
@pytest.mark.parametrize("n", [50, 1000])
def test_honest_values_are_no_codes(inputs, measure, n):
    rng = np.random.default_rng(1)
    columns = [HONEST[measure](rng, n).tolist() for _ in range(40)]
    assert read_columns(inputs, columns) == columns


@pytest.mark.parametrize("name", ["yeast/bloom2015.pheno", "arabidopsis/avrRpm1.pheno"])
def test_real_traits_have_no_codes(inputs, shared_data, name):
    assert inputs.read("table", shared_data / name)["warnings"] == []


@pytest.mark.parametrize("code", [999, -88, -1, 0, "n.d."])
@pytest.mark.parametrize("slot", ["phenotypes", "covariates"])
def test_value_codes_say_what_a_code_is(study, code, slot):
    heights = [round(170 + 5 * y, 1) for y in (study.y if slot == "phenotypes" else study.noise)]

    def use(cell):
        study.files[slot] = study.table(height=heights[:2] + [cell] + heights[3:])

    use("NA")
    without = study.statistics()
    use(code)
    assert "line 4: column height holds" in study.refusal()
    for item in f"{code}=missing", f"Height:{code}=missing":
        assert study.statistics("--value-codes", item) == without
    assert '"declared_missing": 1' in study.account and "unusable" not in study.account
    if code != "n.d.":
        assert f"'height:{code}=missing' or 'height:{code}=real'" in study.refusal()
        real = study.statistics("--value-codes", f"height:{code}=real,{code}=missing")
        use(code + 1e-7)
        assert real == pytest.approx(study.statistics(), abs=1e-3) and real != without


def test_each_of_several_codes_is_asked_for(study):
    cases = [1 + (y > 1) for y in study.y]
    study.y = ["NA"] * 3 + cases[3:]
    expected = study.statistics()
    study.y = [9, 8, -1] + cases[3:]
    assert "holds 8 apart" in study.refusal("--value-codes", "9=missing")
    assert "holds -1 apart" in study.refusal("--value-codes", "9=missing,8=missing")
    assert study.statistics("--value-codes", "9=missing,8=missing,-1=missing") == expected


def test_minus_nine_may_be_real(study):
    study.y[0] = -9.0000001
    expected = study.statistics()
    study.y[0] = -9
    assert study.statistics("--value-codes", "-9=real") == pytest.approx(expected, abs=1e-3)
    assert study.statistics() != pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("item, words", [("999", "999=missing"), ("z:9=real", "a column 'z'")])
def test_mistaken_value_codes(study, item, words):
    assert words in study.refusal("--value-codes", item)


def test_numbered_categories(study):
    sites = [[1, 2, 3, 99][i % 4] for i in range(N)]
    study.files["covariates"] = study.table(site=[f"at{site}" for site in sites])
    expected = study.statistics()
    study.files["covariates"] = study.table(site=sites)
    assert study.statistics("--categorical", "site") == expected
    study.files["covariates"] = study.table(site_id=sites)
    assert study.statistics() == expected


@pytest.mark.parametrize("name", ["replicate_id", "PlotID", "obs.unit.id"])
def test_a_column_of_ids_is_a_trait_only_if_named(study, name):
    expected = study.statistics()
    study.files["phenotypes"] = study.table(**{name: range(500, 500 + N), "y": study.y})
    assert study.statistics() == expected and name in study.account
    assert {row["trait"] for row in study.scan("--traits", name)["rows"]} == {name}


def test_traits_that_end_in_id(study):
    counts = [i % 7 for i in range(N)]
    study.files["phenotypes"] = study.table(lipid=counts, ACID=counts, artery_ID=study.y)
    assert {row["trait"] for row in study.scan()["rows"]} == {"lipid", "ACID", "artery_ID"}


def test_numbered_replicates_do_not_pass_for_the_samples(study):
    study.ids = [str(100 + i) for i in range(N)]
    rows = "".join(f"{i + 110},{id_},{y}\n" for i, (id_, y) in enumerate(zip(study.ids, study.y)))
    study.files["phenotypes"] = "replicate_id,accession_id,y\n" + rows
    assert f"'accession_id' meets {N}" in study.refusal()
    for header, n_samples in ("replicate_id,IID,y\n", N), ("IID,accession_id,y\n", N - 10):
        study.files["phenotypes"] = header + rows
        assert study.scan()["summary"]["traits"]["y"]["samples"]["used"] == n_samples


def test_an_fid_alone_meets_only_a_sample_with_that_iid_too(study):
    expected = study.statistics()
    study.files["phenotypes"] = study.table(y=study.y).replace("IID", "FID")
    assert study.statistics() == expected
    study.samples = [f"{id_} {id_}" for id_ in study.ids]
    assert study.statistics() == expected
    study.samples = [f"{family} {id_}" for family, id_ in zip(study.ids[::-1], study.ids)]
    assert "no sample id is shared" in study.refusal()


@pytest.mark.parametrize("tag", ["<Phenotype>\n", "<Phenotype> |  |  | \n", ""])
def test_tassel_s_types_tell_traits_from_covariates(study, tag):
    blocks = [i % 3 for i in range(N)]
    study.files["covariates"] = study.table(pc=study.noise, block=blocks)
    expected = study.statistics("--categorical", "block")
    table = study.table(y=study.y, pc=study.noise, block=blocks).replace("IID", "Taxa")
    for types in "taxa data covariate factor\n", "Taxa data covariate Factor\n":
        text = tag + (types + table).replace(" ", "\t")
        study.files.update(phenotypes=text, covariates=text)
        assert study.statistics() == expected


def test_taxa_are_ids_only_in_tassel_s_layout(inputs):
    table = inputs.parse("table", "line taxa y\na indica 1.5\nb indica 2.5\nc japonica 3.5\n")
    assert list(table["columns"]) == ["taxa", "y"]


def test_a_column_without_one_of_tassel_s_types(inputs):
    text = (
        "<Phenotype>\ntaxa | data | data | notes\nTaxa | a | b | c\nx | 1 | 2 | 3\ny | 4 | 5 | 6\n"
    )
    assert inputs.parse("table", text)["columns"] == {"a": [1, 4], "b": [2, 5], "c": [3, 6]}


def test_parents_are_no_traits_but_maturity_is(inputs):
    for names, expected in ("PAT MAT y", ["y"]), ("MAT yield y", ["MAT", "yield", "y"]):
        text = f"#IID {names}\na 0 0 1.5\nb 0 0 2\n"
        assert list(inputs.parse("table", text)["columns"]) == expected


def across(study, first, rows, pad="") -> str:
    lines = [[first, *study.ids]] + [[pad.format(name) or name, *row] for name, row in rows.items()]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines).replace(" ", "\t")


@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.parametrize(
    "first, pad",
    [
        ("#Chr start end pid gid strand", "1 100 101 {} g +"),
        ("#chr start end gene_id", "chr1 100 101 {}"),
        ("id", ""),
        ("SampleID", ""),
    ],
)
def test_samples_may_be_the_columns(study, first, pad, numbered):
    study.ids = [str(1000 + i) for i in range(N)] if numbered else study.ids
    traits = dict(y=["NA", -9, *study.y[2:]], z=study.noise[::-1])
    covariates = dict(pc=study.noise, sex=["male", "female"] * (N // 2))
    study.files.update(phenotypes=study.table(**traits), covariates=study.table(**covariates))
    expected = study.scan()["rows"]
    study.files["phenotypes"] = across(study, first, traits, pad)
    study.files["covariates"] = across(study, "id", covariates)
    result = study.scan()
    assert result["rows"] == expected and "unusable" not in study.account
    assert result["summary"]["inputs"]["covariates"]["samples"] == N
    traits["z"][5] = 999
    study.files["phenotypes"] = across(study, first, traits, pad)
    assert "line 3: column z holds 999" in study.refusal()


def test_inspect_finds_the_samples_in_the_columns(study, inputs, locinet):
    bed = inputs.plink([f"0 {id_}" for id_ in study.ids], study.variants)[0]
    rows = dict(a=study.y, b=study.noise, sex=["male", "female"] * (N // 2))
    table = inputs.write("c.txt", across(study, "id", rows))
    done = locinet("inspect", bed, "--table", table, "--format", "json")
    assert "unusable" not in done.stdout
    assert f'"genotyped_samples": {N}' in json.dumps(json.loads(done.stdout)["fit"])


def test_a_column_s_own_numbers_show_its_decimal_mark(inputs):
    commas, late = ["-1,743"] * 150 + ["-0,602"], ["1,743"] * 150 + ["NA"]
    read = read_columns(inputs, [commas, [1.5] * 151, late])
    assert read[:2] == [[-1.743] * 150 + [-0.602], [1.5] * 151] and "groups thousands" in read[2]
