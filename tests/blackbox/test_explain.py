"""Each analysis of `locinet explain` against its oracle, and the job's refusals."""

import csv
import json
from itertools import combinations
from pathlib import Path

import explain_oracle as oracle
import numpy as np
import pytest
from make_cohort import MISSING, SHAPES, make_cohort, pack, unpack, write_rows, write_sample_table
from scipy import stats
from studies import make_study

pytestmark = pytest.mark.numerical

CENTERS = ["G00003", "G00011"]


class Cohort:
    """The tiny cohort with missing calls, and a trait with one main effect and one interaction."""

    def __init__(self, folder: Path):
        self.folder = folder
        make_cohort(SHAPES["tiny"], folder, missing=0.02)
        self.ids = np.loadtxt(folder / "cohort.bim", str)[:, 1].tolist()
        self.counts = unpack((folder / "cohort.bed").read_bytes(), SHAPES["tiny"].samples)
        self.edges = [set(edge) for edge in np.loadtxt(folder / "network.tsv", str)]
        self.members = {gene for edge in self.edges if edge & set(CENTERS) for gene in edge}
        self.variants = [v for v in self.ids if gene_of(v) in self.members]

        rng = np.random.default_rng(5)
        covariates = np.loadtxt(folder / "covariates.tsv", skiprows=1, usecols=(2, 3, 4))
        self.samples = np.arange(len(covariates))
        common = sorted(self.variants, key=lambda v: -self.centered([v]).std())
        self.main, *self.pair = list({gene_of(v): v for v in common[:12]}.values())[:3]
        a, b, c = self.centered([self.main, *self.pair]).T
        traits = (
            100 + 0.05 * covariates[:, :1] + np.c_[a + 2 * b * c, b] + rng.normal(size=(301, 2))
        )
        traits[::17, 0] = np.nan
        write_sample_table(folder / "traits.tsv", ["y", "other"], traits)
        self.samples = np.flatnonzero(~np.isnan(traits[:, 0]))
        self.trait = traits[self.samples, 0].round(6)
        self.fixed = np.c_[np.ones(len(covariates)), covariates][self.samples]
        self.variants = [v for v in self.variants if self.centered([v]).any()]

    def centered(self, variants: list[str]) -> np.ndarray:
        """Copies of the first allele less their mean, samples by variants; 0 where missing."""
        counts = self.counts[[self.ids.index(v) for v in variants]][:, self.samples].T
        counts = np.ma.masked_equal(counts, MISSING)
        return (counts - counts.mean(0)).filled(0)

    def spread(self, variants: list[str]) -> np.ndarray:
        called = self.counts[[self.ids.index(v) for v in variants]][:, self.samples] != MISSING
        return np.sqrt((self.centered(variants) ** 2).sum(0) / called.sum(1))

    def flags(self, centers=CENTERS, genotypes="cohort") -> list:
        names = {"genotypes": genotypes, "phenotypes": "traits.tsv"}
        names |= {name: f"{name}.tsv" for name in ("genes", "network", "covariates")}
        flags = [f"--{name}={self.folder / file}" for name, file in names.items()]
        return flags + [f"--centers={center}" for center in centers]


def gene_of(variant: str) -> str:
    return f"G{int(variant[1:].split('_')[0]):05d}"


def numbers(rows: list[dict], *columns: str) -> np.ndarray:
    return np.array([[float(row[column]) for column in columns] for row in rows])


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    return Cohort(tmp_path_factory.mktemp("explained"))


@pytest.fixture
def explain(locinet, cohort, tmp_path_factory):
    """Gives the job's record, with the rows of each table added under its name."""

    def run(*flags, traits="y", **inputs):
        folder = tmp_path_factory.mktemp("tables")
        locinet("explain", *cohort.flags(**inputs), "--traits", traits, "--tables", folder, *flags)
        job = json.loads((folder / "job.json").read_text())
        for path in folder.glob("*.tsv"):
            job[path.stem] = list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))
        return job

    return run


def check_single_variants(rows, cohort, fixed):
    expected = [
        oracle.fit_last_term(np.c_[fixed, cohort.centered([row["variant"]])], cohort.trait)
        for row in rows
    ]
    np.testing.assert_allclose(numbers(rows, "beta", "se", "t", "p"), expected, rtol=1e-7)
    q = oracle.adjusted([test.p for test in expected])
    np.testing.assert_allclose(numbers(rows, "q")[:, 0], q, rtol=1e-7)
    assert q == sorted(q)


def test_single_variants(explain, cohort):
    job = explain()
    rows = job["results"]
    assert sorted(row["variant"] for row in rows) == sorted(cohort.variants)
    assert all(row["gene"] == gene_of(row["variant"]) for row in rows)
    assert rows[0]["variant"] == cohort.main
    check_single_variants(rows, cohort, cohort.fixed)
    assert {"epistasis", "pathways"}.isdisjoint(job)


def test_components_and_a_condition_are_adjusted_for(explain, cohort):
    *rows, last = explain("--pcs", 4, "--condition-on", cohort.main)["results"]
    assert (last["variant"], last["p"], last["q"]) == (cohort.main, "NA", "NA")
    varying = [v for v in cohort.ids if cohort.centered([v]).any()]
    components = np.linalg.svd(cohort.centered(varying) / cohort.spread(varying))[0][:, :4]
    fixed = np.c_[cohort.fixed, components, cohort.centered([cohort.main])]
    check_single_variants(rows, cohort, fixed)


@pytest.mark.parametrize("folds, seed", [(5, 1), (3, 77)])
def test_lasso(explain, cohort, folds, seed):
    job = explain("--lasso-folds", folds, "--seed", seed)
    spread = cohort.spread(cohort.variants)
    both = np.c_[cohort.centered(cohort.variants) / spread, cohort.trait]
    both -= cohort.fixed @ np.linalg.lstsq(cohort.fixed, both, rcond=None)[0]
    variants, trait = both[:, :-1], both[:, -1]
    penalties = abs(trait @ variants).max() / len(trait) * np.geomspace(1, 0.01, 60)
    parts = oracle.folds(len(trait), folds, seed)
    r2 = [oracle.cross_validated_r2(variants, trait, penalty, parts) for penalty in penalties]
    path = job["lasso_path"]
    np.testing.assert_allclose(numbers(path, "penalty", "cv_r2"), np.c_[penalties, r2], atol=1e-7)
    assert [row["chosen"] == "true" for row in path] == [value == max(r2) for value in r2]

    weights = oracle.lasso(variants, trait, penalties[np.argmax(r2)])
    kept = np.argsort(-abs(weights))[: np.count_nonzero(weights)]
    assert [row["variant"] for row in job["lasso"]] == [cohort.variants[v] for v in kept]
    np.testing.assert_allclose(numbers(job["lasso"], "beta")[:, 0], (weights / spread)[kept], 1e-6)
    genes = [gene_of(cohort.variants[v]) for v in kept]
    assert all(int(row["n_kept"]) == genes.count(row["gene"]) for row in job["genes"])
    assert set(job["summary"]["traits"]["y"]["lasso"]["genes"]) == set(genes)


def test_genes(explain, cohort):
    job = explain("--lasso-folds", 0)
    assert {row["gene"] for row in job["genes"]} == cohort.members
    assert {row["gene"] for row in job["genes"] if row["center"] == "true"} == set(CENTERS)
    for gene in job["genes"]:
        own = [row for row in job["results"] if row["gene"] == gene["gene"]]
        assert (gene["top_variant"], gene["top_p"]) == (own[0]["variant"], own[0]["p"])
        assert (int(gene["n_variants"]), gene["n_kept"]) == (len(own), "NA")
    assert "lasso" not in job


def check_pairs(job, cohort, variants):
    column = dict(zip(variants, cohort.centered(variants).T))
    tests = {
        (a, b): oracle.fit_last_term(
            np.c_[cohort.fixed, column[a], column[b], column[a] * column[b]], cohort.trait
        )
        for a, b in combinations(variants, 2)
    }
    calls = dict(zip(cohort.ids, cohort.counts[:, cohort.samples]))
    made = {
        (a, b): test
        for (a, b), test in tests.items()
        if test and oracle.pair_has_carriers(calls[a], calls[b])
    }
    q = dict(zip(made, oracle.adjusted([test.p for test in made.values()])))
    rows = job["epistasis"]
    pairs = [(row["variant1"], row["variant2"]) for row in rows]
    assert pairs == sorted(made, key=lambda pair: made[pair].p)[:1000]
    expected = [(*made[pair], q[pair]) for pair in pairs]
    np.testing.assert_allclose(numbers(rows, "beta", "se", "t", "p", "q"), expected, rtol=1e-6)
    summary = job["summary"]["traits"]["y"]["epistasis"]
    assert summary["pairs_tested"] == len(made) == len(tests) - summary["pairs_untestable"]


def test_epistasis(explain, cohort):
    job = explain("--epistasis")
    check_pairs(job, cohort, cohort.variants)
    top = job["epistasis"][0]
    assert {top["variant1"], top["variant2"]} == set(cohort.pair)
    assert "pairs_limited" not in str(job["warnings"])


def test_past_the_limit_the_strongest_variants_are_paired(explain, cohort):
    job = explain("--epistasis", "--max-pairs", 54)
    strongest = [row["variant"] for row in job["results"][:10]]
    check_pairs(job, cohort, sorted(strongest, key=cohort.ids.index))
    assert "pairs_limited" in str(job["warnings"])
    assert "unused_parameter" not in str(job["warnings"])


def test_a_limit_of_pairs_without_epistasis_is_a_warning(explain):
    assert "'max_pairs' has no effect" in str(explain("--max-pairs", 54)["warnings"])


def test_of_twins_the_first_takes_the_effect(explain, cohort, tmp_path):
    twin = cohort.variants[-1]
    counts = cohort.counts.copy()
    counts[cohort.ids.index(twin)] = counts[cohort.ids.index(cohort.main)]
    (tmp_path / "twins.bed").write_bytes(b"\x6c\x1b\x01" + pack(counts))
    for suffix in ("bim", "fam"):
        (tmp_path / f"twins.{suffix}").symlink_to(cohort.folder / f"cohort.{suffix}")
    job = explain("--epistasis", genotypes=tmp_path / "twins")
    assert [row["variant"] for row in job["results"][:2]] == [cohort.main, twin]
    assert {cohort.main, twin} & {row["variant"] for row in job["lasso"]} == {cohort.main}
    assert (cohort.main, twin) not in {(r["variant1"], r["variant2"]) for r in job["epistasis"]}


def test_pathways(explain, cohort, tmp_path):
    rng = np.random.default_rng(3)
    genes = [f"G{gene:05d}" for gene in range(80)]
    sets = {f"P{i}": set(rng.choice(genes, 3 * i + 1)) | {"UNKNOWN"} for i in range(12)}
    sets |= {"planted": set(sorted(cohort.members)[1:]) | {"G00079"}, "foreign": {"UNKNOWN"}}
    write_rows(tmp_path / "sets.gmt", ([name, f"of {name}", *sets[name]] for name in sets))
    job = explain("--pathways", tmp_path / "sets.gmt", "--exclude-regions", "5:3800000-3860000")
    tested = {gene for edge in cohort.edges if not edge & {"G00075", "G00076"} for gene in edge}
    assert job["summary"]["traits"]["y"]["genes"]["used"] == len(tested)
    rows, p = job["pathways"], []
    assert rows[0]["pathway"] == "planted" and len(rows) == len(sets) - 1
    for row in rows:
        inside = sets[row["pathway"]] & tested
        table = [
            [len(side & cohort.members), len(side - cohort.members)]
            for side in (inside, tested - inside)
        ]
        p.append(stats.fisher_exact(table, "greater")[1])
        assert (int(row["n_genes"]), int(row["n_members"])) == (len(inside), table[0][0])
        assert set(row["members"].split(",")) == (inside & cohort.members or {"NA"})
    np.testing.assert_allclose(numbers(rows, "p", "q"), np.c_[p, oracle.adjusted(p)], rtol=1e-8)


@pytest.mark.threads
def test_neither_threads_nor_other_traits_change_a_result(explain):
    every_gene = [f"G{gene:05d}" for gene in range(80)]
    alone = explain("--epistasis", "--threads", 1, centers=every_gene)
    together = explain("--epistasis", "--threads", 3, centers=every_gene, traits="other,y")
    for table in ("results", "genes", "lasso", "lasso_path", "epistasis"):
        assert [row for row in together[table] if row["trait"] == "y"] == alone[table]
        assert together[table][0]["trait"] == "other"


@pytest.mark.parametrize("one, zero", [("case", "Control"), ("yes", "no"), ("T", "F")])
@pytest.mark.parametrize("file_starts_with_one", [True, False])
def test_sign_of_a_trait_of_two_labels(scan, one, zero, file_starts_with_one):
    study = make_study(11)
    is_one = np.r_[study.traits["y"][:-1] > 1, file_starts_with_one]
    study.traits["y"] = 1.0 * is_one
    expected = scan.explain(study, centers="G0")["rows"]
    study.traits["y"] = np.where(is_one, one, zero)
    job = scan.explain(study, centers="G0")
    assert job["rows"] == expected
    assert job["summary"]["traits"]["y"]["label_coded_1"] == one


def test_without_a_network_the_components_are_those_of_the_scan(scan):
    study = make_study(11, edges=0)
    plain = {"centers": "G0", "kinship": "none"}
    rows = scan.explain(study, **plain)["rows"]
    assert rows == scan.explain(study, **plain, pcs=10)["rows"]
    assert rows != scan.explain(study, **plain, pcs=0)["rows"]


def test_a_refusal_names_the_trait_that_was_picked(scan):
    study = make_study(11)
    study.traits["z"] = study.traits["y"] ** 2
    values = {"traits": "y,z", "trait": "z", "centers": "G0", "exclude_regions": "1:1-900"}
    assert "for the trait 'z'" in scan.refusal(study, command="explain", **values)


def test_trait_picks_one_in_any_letter_case(explain):
    assert explain("--trait", "Y", traits="other,y")["results"] == explain()["results"]


@pytest.mark.parametrize(
    "centers, flags, message",
    [
        ([], [], "'centers' is missing"),
        (["PMR1"], [], "'PMR1' names no gene of genes.tsv"),
        (["G00003"], ["--exclude-regions", "1:200000-210000"], "it has no variant"),
        (["G00003"], ["--lasso-folds", 1], "lasso_folds is 1"),
        (["G00003"], ["--traits", "y", "--trait", "other"], "unknown trait"),
    ],
)
def test_refusals(locinet, cohort, centers, flags, message):
    assert message in locinet("explain", *cohort.flags(centers), *flags, status=2).stderr


def test_manganese_is_explained_by_pmr1(locinet, shared_data):
    rows = locinet(
        *("explain", "--genotypes", "bloom2015", "--phenotypes", "bloom2015.pheno"),
        *("--genes", "Saccharomyces_cerevisiae.R64-1-1.81.gff3.gz"),
        *("--network", "4932.protein.physical.links.v12.0.txt.gz"),
        *("--traits", "ManganeseSulfate", "--centers", "YGL167C"),
        cwd=shared_data / "yeast",
    ).rows
    in_pmr1 = [row["symbol"] == "PMR1" for row in rows]
    assert in_pmr1[0] and not in_pmr1[-1] and in_pmr1 == sorted(in_pmr1, reverse=True)
