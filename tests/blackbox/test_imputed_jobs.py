"""Jobs on one imputed cohort in each format, here and on a server."""

import json
from dataclasses import replace

import genes_oracle as oracle
import numpy as np
import pytest
from clients import on, without_notes
from daemon import PATIENCE_SECONDS
from imputed import HEADER, plink2
from inputs import vcf
from make_cohort import MISSING, write_rows
from scipy import special
from studies import as_flags, assert_agrees, dropped, make_study, warnings_of

# The suffixes of each format's files, and how plink2 writes them.
FORMATS = {
    "pgen": ("pgen pvar.zst psam", "--make-pgen vzs"),
    "bgen": ("bgen sample", "--export bgen-1.2 ref-first"),
    "bgen_ref_last": ("bgen sample", "--export bgen-1.3"),
    "bcf": ("bcf", "--export bcf vcf-dosage=DS"),
    "vcf": ("vcf", "--export vcf vcf-dosage=DS-only"),
}
each_format = pytest.mark.parametrize("form", FORMATS)


class Imputed:
    """A study whose `counts` are the calls nearest to `dosages`. The VCF's GT is all 0/0."""

    def __init__(self, folder):
        rng = np.random.default_rng(5)
        study = make_study(21)
        true = np.where(study.counts == MISSING, np.nan, study.counts)
        certainty = rng.choice([0.45, 0.7, 0.9, 1], (len(true), 1))
        guesses = np.nanmean(true, 1, keepdims=True) * rng.uniform(0.8, 1.2, true.shape)
        # In odd 256ths or whole, so that every format holds them exactly and none is a tie.
        mixed = np.minimum(certainty * true + (1 - certainty) * guesses, 1.99)
        self.dosages = np.where(certainty == 1, true, (np.floor(128 * mixed) + 0.5) / 128)
        nearest = np.nan_to_num(np.round(self.dosages), nan=MISSING).astype(np.uint8)
        self.study, self.folder = replace(study, counts=nearest), folder
        records = [
            f"{c} {p} {name} G GT:DS " + " ".join("./.:." if x != x else f"0/0:{x}" for x in row)
            for (name, c, p), row in zip(study.variants, self.dosages)
        ]
        self.source = folder / "source.vcf"
        self.source.write_text(vcf(" ".join(study.samples), *records, header=HEADER))
        self.inputs = self.study.write(folder)
        self.files = {}
        for form, (suffixes, flags) in FORMATS.items():
            plink2(folder / form, "--vcf", self.source, "dosage=DS", *flags.split())
            self.files[form] = [folder / f"{form}.{suffix}" for suffix in suffixes.split()]


@pytest.fixture(scope="module")
def imputed(tmp_path_factory):
    return Imputed(tmp_path_factory.mktemp("imputed"))


@pytest.mark.numerical
@each_format
def test_scan_and_explain_take_the_nearest_call(scan, imputed, form):
    study, genotypes = imputed.study, imputed.files[form][0]
    result = scan(study, genotypes=genotypes)
    assert_agrees(result["rows"], study.solve("y"))
    assert result["summary"]["inputs"]["genotypes"]["rounded_to_nearest_call"]
    plain = {"centers": [result["rows"][0]["gene"]], "kinship": "none"}
    explained = scan.explain(study, genotypes=genotypes, **plain)
    effects = [
        [(row["variant"], row["p"]) for row in each["rows"]]
        for each in (explained, scan.explain(study, **plain))
    ]
    assert [name for name, _ in effects[0]] == [name for name, _ in effects[1]]
    assert [p for _, p in effects[0]] == pytest.approx([p for _, p in effects[1]])
    assert explained["summary"]["inputs"]["genotypes"]["rounded_to_nearest_call"]


def test_the_summary_says_what_a_vcf_gave(scan, imputed, tmp_path):
    def summary(genotypes):
        return scan.run(imputed.study, genotypes=genotypes, permutations=0).stderr

    assert "variants, dosages rounded to the nearest call" in summary(imputed.source)
    plink2(
        tmp_path / "calls", "--bfile", imputed.folder / "study", "--export", "vcf", "id-paste=iid"
    )
    assert "variants, calls from GT" in summary(tmp_path / "calls.vcf")


def test_min_info_is_plink2s_mach_r2(scan, imputed, tmp_path):
    plink2(tmp_path / "a", "--vcf", imputed.source, "dosage=DS", "--freq", "cols=machr2")
    lines = (tmp_path / "a.afreq").read_text().splitlines()[1:]
    is_certain = np.nansum(imputed.dosages % 1, axis=1) == 0
    is_good = is_certain | np.array([float(line.split()[-1]) >= 0.85 for line in lines])
    result = scan(imputed.study, genotypes=imputed.source, min_info=0.85)
    assert result["rows"] == scan(imputed.study.with_variants(is_good))["rows"]
    assert dropped(result["summary"]["traits"]["y"]["variants"])["below_min_info"] > 30
    assert "no dosages" in warnings_of(scan(imputed.study, min_info=0.85))["unused_parameter"]


def assert_same_genes(rows, expected, form):
    if form != "bgen_ref_last":
        assert rows == expected
    # Counting the other allele changes how LD is rounded.
    p_values = [{row["gene"]: float(row["p"]) for row in each} for each in (rows, expected)]
    assert p_values[0] == pytest.approx(p_values[1], rel=1e-3)


@pytest.fixture
def p_values(imputed):
    return np.random.default_rng(6).random(len(imputed.dosages)) ** 2


@pytest.fixture
def line(imputed, p_values, tmp_path):
    rows = [[*variant, p] for variant, p in zip(imputed.study.variants, p_values)]
    write_rows(tmp_path / "y.tsv", [["SNP", "CHR", "BP", "P"], *rows])
    genes = ["--genes", imputed.inputs["genes"], "--window=0"]
    return ["genes", "--sumstats", tmp_path / "y.tsv", *genes]


@pytest.mark.numerical
@pytest.mark.parametrize("min_info", [0, 0.6])
def test_a_panels_ld_is_that_of_its_dosages(locinet, imputed, p_values, line, min_info):
    dosages = imputed.dosages
    mean, variance = np.nanmean(dosages, 1), np.nanvar(dosages, 1)
    is_good = (variance >= min_info * mean * (1 - mean / 2)) | (np.nansum(dosages % 1, 1) == 0)
    rows = locinet(*line, "--panel", imputed.files["bgen"][0], "--min-info", min_info).rows
    assert len(rows) > 20
    for row in rows:
        variants = [v for v in imputed.study.variants_of(row["gene"]) if is_good[v] and variance[v]]
        centered = np.nan_to_num(dosages[variants].T - mean[variants])
        weights = oracle.spectrum_of(centered / np.linalg.norm(centered, axis=0))
        expected = oracle.gene_test(weights, special.ndtri(p_values[variants] / 2) ** 2)
        assert int(row["n_variants"]) == len(variants)
        assert float(row["effective_size"]) == pytest.approx(expected.effective_size, rel=1e-3)
        exact = -expected.log_p / np.log(10)
        assert abs(-np.log10(float(row["p"])) - exact) <= oracle.allowed_error(exact)


def test_a_panel_gives_the_same_genes_in_each_format(locinet, imputed, line):
    expected = locinet(*line, "--panel", imputed.source).rows
    assert len(expected) > 20
    for form, files in imputed.files.items():
        assert_same_genes(locinet(*line, "--panel", files[0]).rows, expected, form)


def test_a_cohort_gives_the_same_genes_in_each_format(locinet, imputed):
    def run(genotypes):
        flags = as_flags({**imputed.inputs, "genotypes": genotypes, "network": None})
        return locinet("genes", *flags)

    expected = run(imputed.source)
    assert len(expected.rows) > 20 and "variants, dosages\n" in expected.stderr
    assert expected.rows != run(imputed.inputs["genotypes"]).rows  # the nearest calls
    for form, files in imputed.files.items():
        assert_same_genes(run(files[0]).rows, expected.rows, form)


@each_format
def test_a_server_gives_the_same(locinet, server, imputed, form):
    values = {**imputed.inputs, "genotypes": imputed.files[form][0], "min_info": 0.5}
    line = ["scan", *as_flags(values), "--permutations=2"]
    here, there = locinet(*line), locinet(*line, env=on(server))
    assert (there.stdout, without_notes(there.stderr)) == (here.stdout, here.stderr)


def test_a_data_root_gives_a_whole_set_for_any_of_its_files(start_server, imputed):
    server = start_server(config=f"[data_roots]\n{imputed.folder} = *")
    for files in imputed.files["pgen"], imputed.files["bgen"]:
        for path in *files, files[0].with_suffix(""):
            request = {"name": path.name, "kind": "genotypes", "paths": [str(path)]}
            dataset = server.post("/v1/datasets", request, wait=PATIENCE_SECONDS).expect(201)
            assert [file["name"] for file in dataset["files"]] == [file.name for file in files]
            assert (dataset["status"], dataset["summary"]["has_dosages"]) == ("ready", True)


@each_format
def test_inspect_joins_the_files(locinet, imputed, form):
    paths = [*imputed.files[form], imputed.inputs["phenotypes"]]
    report = json.loads(locinet("inspect", *paths, "--format=json").stdout)
    assert [file["kind"] for file in report["files"].values()] == ["genotypes", "table"]
    assert len(report["fit"]) == 1


def test_inspect_takes_a_lone_list_of_samples_for_a_table(locinet, imputed, tmp_path):
    for form in "pgen", "bgen":
        lone = tmp_path / imputed.files[form][-1].name
        lone.write_bytes(imputed.files[form][-1].read_bytes())
        report = json.loads(locinet("inspect", lone, "--format=json").stdout)
        assert [(file["kind"], file["samples"]) for file in report["files"].values()] == [
            ("table", 120)
        ]
