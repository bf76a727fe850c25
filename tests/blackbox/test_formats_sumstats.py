"""The reader of summary statistics, and how files are told to be of that kind."""

import csv
import json

import numpy as np
import pytest
from inputs import VCF_COLUMNS, dropped
from scipy import special


def chi_square(log10_p):
    return special.ndtri_exp(log10_p * np.log(10) - np.log(2)) ** 2


OF_5_PERCENT = pytest.approx(3.841459, rel=1e-5)


def statistics(study):
    return [row[5] for row in study["rows"]]


def codes(report):
    return [warning["code"] for warning in report["warnings"]]


@pytest.mark.parametrize(
    "columns, values, taken",
    [
        ("P_LINREG P_BOLT_LMM_INF P_BOLT_LMM", "0.9 0.8 5.0E-02", "P_BOLT_LMM"),
        ("p_wald p_lrt p_score", "0.9 0.05 0.8", "p_lrt"),
        ("Tstat p.value.NA p.value", "9 0.9 0.05", "p.value"),
        ("HetPVal P-value Zscore", "0.9 0.05 7", "P-value"),
        ("fg_pval all_inv_var_meta_mlogp all_inv_var_meta_p", "1 1 .05", "all_inv_var_meta_p"),
        ("CHISQ LOG10P", "1 1.30103", "LOG10P"),
        ("log10p", "-1.30103", "log10p"),
        ("BETA SE Z", "1 1 -1.959964", "Z"),
        ("BETA SE", "-0.1959964 0.1", "BETA"),
        ("OR SE", "1.2165225 0.1", "OR"),
        ("CHISQ", "3.841459", "CHISQ"),
        ("effect y.FarmCPU", "3 0.05", "y.FarmCPU"),
    ],
)
def test_the_best_statistic_is_taken(inputs, columns, values, taken):
    study = inputs.parse("sumstats", f"SNP {columns}\nrs1 {values}\n")
    assert statistics(study) == [OF_5_PERCENT]
    assert list(study["summary"]["columns"].values())[1] == taken


def test_p_values_of_any_size_and_spelling(inputs):
    rng = np.random.default_rng(1)
    digits, powers = rng.uniform(1, 10, 200), -np.ceil(10 ** rng.uniform(-1, 4, 200)).astype(int)
    spelled = [f"{d:.20f}{'eE'[i % 2]}{e}" for i, (d, e) in enumerate(zip(digits, powers))]
    spelled += [f"{d * 10.0**e:.45f}" for d, e in zip(digits, powers) if e > -30]
    logs = np.log10(digits) + powers
    expected = pytest.approx(chi_square(np.r_[logs, logs[powers > -30]]), rel=1e-6)
    text = "SNP;P\n" + "".join(f"rs{i};{p}\n" for i, p in enumerate(spelled))
    assert statistics(inputs.parse("sumstats", text)) == expected
    assert statistics(inputs.parse("sumstats", text.replace(".", ","))) == expected


def test_underflow_and_bad_values(inputs):
    rows = ["0 5 0.1", "4.94e-324 6 0.1", "<2e-16 2 0.1", "<0.05 NA NA", "0.0 NA 1", "1 9 1"]
    rows += ["NA 1 1", "-0.1 1 1", "1.5 1 1", "abc 1 1", "1e 1 1"]
    text = "SNP P BETA SE\n" + "".join(f"rs{i} {row}\n" for i, row in enumerate(rows))
    study = inputs.parse("sumstats", text + "NA 0.5 1 1\n")
    assert statistics(study) == [2500, 3600, 400, OF_5_PERCENT, None, 0]
    assert dropped(study["summary"]) == {
        "missing_p_values": 1,
        "invalid_p_values": 4,
        "rows_without_variant": 1,
    }
    assert codes(study) == ["p_values_of_zero"]


def test_a_column_of_something_else_is_refused(inputs):
    text = "SNP P\n" + "".join(f"rs{i} {i / 20}\n" for i in range(100))
    assert "neg_log10_p_column" in inputs.refuse("sumstats", text)


def test_deflated_logarithms_are_not_taken_for_p_values(inputs):
    logs = -np.log10(np.linspace(1e-3, 1, 1000)) * 0.8
    assert 0.05 < np.mean(logs > 1) < 0.06
    assert "neg_log10_p_column" in inputs.refuse("sumstats", table("SNP P", "rs{0} {1}", logs))


def test_an_infinite_z_is_a_p_of_zero(inputs):
    study = inputs.parse("sumstats", "SNP Z\nrs1 Inf\nrs2 -inf\nrs3 2\n")
    assert (statistics(study), codes(study)) == ([None, None, 4], ["p_values_of_zero"])
    assert statistics(inputs.parse("sumstats", "SNP Z BETA SE\nrs1 Inf 50 1\n")) == [2500]


@pytest.mark.parametrize(
    "p_of_z, warnings",
    [
        (lambda z: 2 * special.ndtr(-abs(z)), []),
        (lambda z: 2 * special.ndtr(-abs(z) / 1.3**0.5), []),
        (lambda z: special.ndtr(-z), ["p_values_disagree"]),
        (lambda z: np.minimum(200 * special.ndtr(-abs(z)), 1), ["p_values_disagree"]),
    ],
    ids=["two-sided", "genomic control", "one-sided", "adjusted"],
)
def test_p_is_held_against_the_effect(inputs, p_of_z, warnings):
    scores = np.random.default_rng(1).normal(0, 1.5, 1000)
    values = [f"{p_of_z(z)} {z / 10:.3f} 0.1" for z in scores]
    assert codes(inputs.parse("sumstats", table("SNP P BETA SE", "rs{0} {1}", values))) == warnings


@pytest.mark.parametrize(
    "columns, values, variant",
    [
        ("SNP", "1:12345:A:G", ["1:12345:A:G", "1", 12345, "A", "G"]),
        ("SNP", "1:12345_AT/G_1:12345", ["1:12345_AT/G_1:12345", "1", 12345, "AT", "G"]),
        ("SNP", "chrX_12345_A_G_b38", ["chrX_12345_A_G_b38", "chrX", 12345, "A", "G"]),
        ("SNP", "snp_12345", ["snp_12345", None, 0, None, None]),
        ("SNP rsid", "1:12345:A:G rs7", ["rs7", "1", 12345, "A", "G"]),
        ("SNP CHR BP GENPOS", "1:12345 1 500 0.4", ["1:12345", "1", 500, None, None]),
        ("CHROM POS REF ALT A1", "2 9 C T C", [None, "2", 9, "C", "T"]),
        ("CHR POS", '2 "1 234 567"', [None, "2", 1234567, None, None]),
        ("CHR POS", "2 2:1234", ["2:1234", "2", 1234, None, None]),
        ("chr rs ps", "-9 rs7 -9", ["rs7", None, 0, None, None]),
        ("chromosome hm_chrom base_pair_location hm_pos", "1 2 3 4", [None, "2", 4, None, None]),
    ],
)
def test_variants(inputs, columns, values, variant):
    assert inputs.parse("sumstats", f"{columns} P\n{values} 0.5\n")["rows"][0][:5] == variant


def test_only_the_additive_test(inputs):
    rows = [f"rs{i} {test}\n" for i in (1, 2) for test in ("AGE 0.9", "ADD 0.05", "ADDxAGE 0.9")]
    study = inputs.parse("sumstats", "SNP TEST P\n" + "".join(rows))
    assert statistics(study) == [OF_5_PERCENT] * 2
    assert dropped(study["summary"]) == {"rows_of_other_tests": 4}
    assert len(inputs.parse("sumstats", "SNP TEST P\nrs1 ADD 0.5\nrs2 add 0.5\n")["rows"]) == 2
    assert codes(inputs.parse("sumstats", "SNP TEST P\nrs1 DOM 0.5\n")) == ["test_is_not_additive"]


GWAS_VCF = (
    "##fileformat=VCFv4.2\n##FORMAT=<ID=LP,Number=A>\n##contig=<ID=1,length=248956422>\n"
    f"{VCF_COLUMNS}\tldl\n"
    "1 | 10 | rs1 | A | GT | . | . | . | ES:SE:LP | 1:1:1.30103\n"
    "1 | 20 | . | A | G | . | . | . | ES:SE:LP:ID | 3:2:.:rs2\n"
    "1 | 30 | rs3 | A | G | . | . | . | LP | .\n"
)


def test_gwas_vcf(inputs):
    study = inputs.parse("sumstats", GWAS_VCF)
    assert study["rows"] == [
        ["rs1", "1", 10, "GT", "A", OF_5_PERCENT],
        ["rs2", "1", 20, "G", "A", 2.25],
    ]
    assert (study["build"], dropped(study["summary"])) == ("GRCh38", {"missing_p_values": 1})


def test_a_gwas_vcf_is_held_against_its_effects_too(inputs):
    rows = [f"1 | {i} | . | A | G | . | . | . | ES:SE:LP | 3:1:0.1\n" for i in range(40, 80)]
    assert codes(inputs.parse("sumstats", GWAS_VCF + "".join(rows))) == ["p_values_disagree"]


def table(header, row, p_values):
    return header + "\n" + "".join(row.format(i + 1, p) + "\n" for i, p in enumerate(p_values))


WHOLE = np.linspace(1e-3, 1, 200)


@pytest.mark.parametrize(
    "text, kind",
    [
        (table("SNP CHR POS P", "rs{0} 1 {0} {1}", WHOLE), "sumstats"),
        (table("SNP CHR POS P", "rs{0} 1 {0} {1}", WHOLE / 20), "variants"),
        (table("SNP CHR POS P", "rs{0} 1 {0} {1}", [1e-9, 1e-5]), "variants"),
        (table("ID EA Z", "s{0} 12 {1}", WHOLE), "table"),
        (table("SNP GENE P", "rs{0} G{0} {1}", WHOLE), "variant_genes"),
        (table("GENE CHR START STOP P", "G{0} 1 100 200 {1}", WHOLE), "gene_scores"),
        (table("variant_id gene_id slope p", "1_{0}00_A_G_b37 G{0} 1 {1}", [0.02]), "eqtl"),
        (GWAS_VCF, "sumstats"),
    ],
    ids=range(8),
)
def test_kinds(locinet, inputs, text, kind):
    report = json.loads(locinet("inspect", "--format", "json", inputs.write("a", text)).stdout)
    assert report["files"]["a"]["kind"] == kind


# Both were filtered by p, so their content makes them lists of variants.
CUT_LAYOUTS = {"bolt-lmm_inf_subset.txt", "gwas-ssf_harmonised.h.tsv"}


@pytest.mark.release_only
def test_real_layouts(locinet, inputs, shared_data):
    """Python reads the column that the summary names."""
    paths = sorted((shared_data / "gwas/layouts").iterdir())
    files = json.loads(locinet("inspect", "--format", "json", *paths).stdout)["files"]
    assert {name for name, file in files.items() if file["kind"] != "sumstats"} == CUT_LAYOUTS
    for path in paths:
        study = inputs.read("sumstats", path)
        summary = study["summary"]
        assert not study["warnings"] and "invalid_p_values" not in dropped(summary), path
        assert summary["rows"] == summary["variants"] + sum(dropped(summary).values())
        if "p" not in summary["columns"]:
            continue
        lines = path.read_text().lstrip("#").splitlines()
        separator = "," if path.suffix == ".csv" else "\t" if "\t" in lines[0] else " "
        rows = csv.DictReader(map(str.strip, lines), delimiter=separator, skipinitialspace=True)
        used = [row for row in rows if row.get("TEST", "ADD") == "ADD" and row.get("POS") != "UR"]
        texts = [row[summary["columns"]["p"]] for row in used]
        p = np.array([float(text) for text in texts if text not in ("NA", "")])
        assert statistics(study) == pytest.approx(chi_square(np.log10(p)), rel=1e-6), path
