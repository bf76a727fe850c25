"""Each control of a study, against the oracle or against inputs filtered by hand."""

import json
from dataclasses import replace

import numpy as np
import pytest
import scan_oracle as oracle
from make_cohort import MISSING, write_rows
from studies import assert_agrees, dropped, make_study, warnings_of

pytestmark = pytest.mark.numerical


@pytest.fixture
def study():
    return make_study(11)


@pytest.fixture
def rng():
    return np.random.default_rng(12)


def assert_same(scan, study, filtered, **values):
    """The option gives the rows of the filtered study, p-values and all; returns the summary."""
    result = scan(study, permutations=10, **values)
    assert result["rows"] == scan(filtered, permutations=10)["rows"]
    assert result["rows"] != scan(study, permutations=10)["rows"]
    return result["summary"]["traits"]["y"]


@pytest.mark.parametrize(
    "shape", [{"hops": 0}, {"hops": 2}, {"hops": 3}, {"window": 100}, {"lone_genes": True}]
)
def test_shape_of_the_sets(scan, shape):
    study = make_study(13, edges=25)
    assert_agrees(scan(study, **shape)["rows"], study.solve("y", **shape))


def test_gene_based_scan(scan, study):
    study.edges = []
    assert_agrees(scan(study, kinship="none", pcs=0)["rows"], study.solve("y"))
    for given, settled in ("genome", ("genome", 0)), ("none", ("none", 10)), (None, ("none", 0)):
        parameters = scan(study, kinship=given)["provenance"]["parameters"]
        assert parameters["null_model"] == "self_contained"
        assert (parameters["kinship"], parameters["pcs"]) == settled


@pytest.mark.parametrize("has_annotation", [True, False])
def test_variant_genes(scan, study, tmp_path, has_annotation):
    links = [(study.variants[v][0], g) for g in study.genes for v in study.variants_of(g, 200)]
    write_rows(tmp_path / "links.tsv", [("variant", "gene"), *links, ("rs0", "G1")])
    values = {} if has_annotation else {"genes": None}
    result = scan(study, variant_genes=tmp_path / "links.tsv", **values)
    assert_agrees(result["rows"], study.solve("y", window=200))
    assert (result["rows"][0]["start"] is not None) == has_annotation
    assert dropped(result["summary"]["inputs"]["variant_genes"]) == {"variants_not_genotyped": 1}


def test_each_trait_has_its_own_samples(scan, study, rng):
    study.traits["z"] = np.where(rng.random(120) < 0.6, np.nan, rng.normal(size=120))
    study.covariates["age"] = np.where(np.arange(120) < 7, np.nan, rng.normal(size=120))
    result = scan(study)
    for trait in "yz":
        assert_agrees([row for row in result["rows"] if row["trait"] == trait], study.solve(trait))
    samples = result["summary"]["traits"]["z"]["samples"]
    lacking = int(np.isnan(study.traits["z"][7:]).sum())
    assert dropped(samples) == {"missing_covariate": 7, "missing_trait": lacking}
    assert samples["used"] == 113 - lacking


def test_complete_cases(scan, study, rng):
    study.traits["z"] = np.where(rng.random(120) < 0.3, np.nan, rng.normal(size=120))
    complete = study.with_samples(np.isfinite(study.traits["z"]))
    assert_same(scan, study, complete, complete_cases=True)


def test_keep_and_remove(scan, study, tmp_path):
    write_rows(tmp_path / "keep.txt", ([name, name] for name in study.samples[:90]))
    write_rows(tmp_path / "remove.txt", ([name] for name in study.samples[80:100]))
    lists = {"keep": tmp_path / "keep.txt", "remove": tmp_path / "remove.txt"}
    summary = assert_same(scan, study, study.with_samples(slice(80)), **lists)
    assert dropped(summary["samples"]) == {"removed": 10, "not_kept": 30}


def test_extract_by_id_and_position(scan, study, tmp_path):
    names = [i if p % 400 else f"chr{c}:{p}" for i, c, p in study.variants[1::2]]
    write_rows(tmp_path / "extract.txt", ([name] for name in names))
    filtered = study.with_variants(slice(1, None, 2))
    summary = assert_same(scan, study, filtered, extract=tmp_path / "extract.txt")
    assert dropped(summary["variants"])["not_extracted"] == len(study.variants) // 2


def test_exclude_regions(scan, study):
    kept = [c == "1" and not 1000 <= p <= 2500 and p != 4300 for _, c, p in study.variants]
    regions = ["1:1000-2500", "chr2", "1:4300"]
    assert_same(scan, study, study.with_variants(kept), exclude_regions=regions)


@pytest.mark.parametrize(
    "parameter, typed, plain",
    [
        ("exclude_regions", "1:1,000-2,500,2,1:4,300", "1:1000-2500,2,1:4300"),
        ("exclude_regions", "1:1,000\u20132,500", "1:1000-2500"),
        ("exclude_regions", "1:900-1,002", "1:900-1002"),  # 002 is not chromosome 2
        ("exclude_regions", "2:12,000-1,000,000", "2:12000-1000000"),
        ("condition_on", "1:3,800,rs1", "1:3800,rs1"),
    ],
)
def test_positions_may_have_commas(scan, study, parameter, typed, plain):
    assert scan(study, **{parameter: typed})["rows"] == scan(study, **{parameter: plain})["rows"]


def test_min_maf_and_max_missing(scan, study):
    called = study.counts != MISSING
    frequency = (study.counts * called).sum(1) / called.sum(1) / 2
    is_common = np.minimum(frequency, 1 - frequency) >= 0.1501
    assert_same(scan, study, study.with_variants(is_common), min_maf=0.1501)
    assert_same(scan, study, study.with_variants((~called).sum(1) <= 3), max_missing=3 / 120)


def test_prune_r2(scan, study):
    study = study.with_variants(oracle.varies(study.codes()))
    r2 = np.corrcoef(oracle.standardized(study.codes()).T) ** 2
    inside = {gene: study.variants_of(gene) for gene in study.genes}
    kept, kept_by_genes = [], {}
    for variant in range(len(study.variants)):
        genes = tuple(gene for gene in inside if variant in inside[gene])
        earlier = kept_by_genes.setdefault(genes, [])
        if all(r2[variant, other] <= 0.4 for other in earlier):
            earlier.append(variant)
            kept.append(variant)
    assert_same(scan, study, study.with_variants(kept), prune_r2=0.4)


def test_covariate_columns_and_categories(scan, study, rng):
    site, batch, age = rng.choice(list("abc"), 120), rng.integers(3, 7, 120), rng.normal(size=120)
    study.traits["y"] += (site == "b") + (batch == 5)
    study.covariates = {"site": site, "batch": batch, "age": age, "unused": study.traits["y"]}
    result = scan(study, covariate_columns=["site", "BATCH", "age"], categorical=["batch"])
    dummies = {f"{v}": 1.0 * (column == v) for column in (site, batch) for v in set(column)}
    assert_agrees(result["rows"], replace(study, covariates={**dummies, "age": age}).solve("y"))
    effects = result["summary"]["traits"]["y"]["fixed_effects"]
    assert effects["reference_levels"] == [f"site={site[0]}", f"batch={batch[0]}"]
    assert len(effects["used"]) == 7


def test_redundant_covariates_are_named(scan, study, rng):
    age, weight = rng.normal(size=(2, 120))
    study.covariates = {"age": age, "weight": weight, "sum": age + weight, "one": np.ones(120)}
    result = scan(study)
    assert_agrees(result["rows"], study.solve("y"))
    effects = result["summary"]["traits"]["y"]["fixed_effects"]
    assert effects["dropped"]["redundant"]["examples"] == ["sum", "one"]
    assert "redundant_fixed_effect" in warnings_of(result)


def test_condition_on(scan, study):
    z = oracle.standardized(study.codes()[[0, 37]])
    solved = replace(study, covariates={"a": z[:, 0], "b": z[:, 1]}).solve("y")
    assert_agrees(scan(study, condition_on=["rs1", "chr1:3800"])["rows"], solved)


def test_principal_components(scan, study):
    study = study.with_variants(oracle.varies(study.codes()))
    components = np.linalg.svd(oracle.standardized(study.codes()))[0][:, :4]
    solved = replace(study, covariates=dict(zip("abcd", components.T))).solve("y")
    assert_agrees(scan(study, pcs=4)["rows"], solved)


def test_components_that_do_not_settle_get_a_warning(scan):
    """Where each variant joins two samples of a chain, the top variances all but tie."""
    study = make_study(11, samples=2600, genes=100, edges=0)
    study.counts = (np.eye(600, 2600) + np.eye(600, 2600, 1)).astype(np.uint8)
    assert "components_unsettled" in warnings_of(scan(study, pcs=1))


def test_trait_coding(scan, study, rng):
    study.traits["y"] = values = rng.integers(3, size=120) * 1.0
    assert "trait_coding" in scan.refusal(study)
    assert_agrees(scan(study, trait_coding="numeric")["rows"], study.solve("y"))
    cases = replace(study, traits={"y": np.where(values == 0, np.nan, values)})
    assert_agrees(scan(study, trait_coding="plink")["rows"], cases.solve("y"))


def test_trait_of_two_labels(scan, study):
    is_case = study.traits["y"] > 1
    labelled = replace(study, traits={"y": np.where(is_case, "case", "control")})
    assert_agrees(scan(labelled)["rows"], replace(study, traits={"y": 1.0 * is_case}).solve("y"))


def test_text_columns_beside_traits_are_skipped(scan, study):
    texts = {"remarks": np.array(["checked"] * 120), "site": np.array(list("abc") * 40)}
    annotated = replace(study, traits={**texts, **study.traits})
    result = scan(annotated)
    assert result["rows"] == scan(study)["rows"]
    assert dropped(result["summary"]["inputs"]["phenotypes"]) == {"text_columns": 2}
    assert "text_column_skipped" in warnings_of(result)
    assert "'site' cannot be a trait" in scan.refusal(annotated, traits="y,site")


def test_order_of_the_files_does_not_matter(scan, study, rng):
    shuffled = replace(
        study.with_variants(rng.permutation(len(study.variants))),
        genes=dict(reversed(study.genes.items())),
        edges=[(b, a) for a, b in reversed(study.edges)],
    )
    assert scan(shuffled, permutations=10)["rows"] == scan(study, permutations=10)["rows"]


def test_everything_is_accounted_for(scan, study):
    study.counts[0] = 1
    study.variants[6] = ("rs7", "0", 700)
    study.genes["far"] = ("9", 1, 1000)
    summary = scan(study, min_maf=0.05)["summary"]
    trait = summary["traits"]["y"]
    totals = {
        "variants": len(study.variants),
        "genes": len(study.genes),
        "edges": len({frozenset(edge) for edge in study.edges if edge[0] != edge[1]}),
    }
    for name, total in totals.items():
        assert trait[name]["used"] + sum(dropped(trait[name]).values()) == total
    assert trait["variants"]["dropped"]["constant"]["examples"][0] == "rs1"
    assert trait["variants"]["dropped"]["unplaced"]["examples"] == ["rs7"]
    assert dropped(summary["inputs"]["genes"]) == {"genes_on_no_genotyped_chromosome": 1}


@pytest.mark.parametrize("hops", [0, 1, 2])
def test_detail(scan, hops):
    study = make_study(14, frequency=0.05, per_gene=2)
    study.traits["few"] = np.where(np.arange(120) < 25, study.traits["y"], np.nan)
    studies = {"y": study, "few": study.with_samples(slice(25))}
    sets = {trait: each.sets(hops) for trait, each in studies.items()}
    center = max(sets["few"], key=lambda gene: len(sets["y"][gene][1]))
    details = json.loads(
        scan.run(study, permutations=0, hops=hops, min_carriers=1, detail=center).stdout
    )
    assert [detail["row"]["trait"] for detail in details] == ["y", "few"]
    for detail in details:
        members, variants = sets[detail["row"]["trait"]][center]
        among = {frozenset(e) for e in study.edges if e[0] != e[1] and members.issuperset(e)}
        assert sorted(gene["gene"] for gene in detail["genes"]) == sorted(members)
        assert sorted(map(sorted, detail["edges"])) == sorted(map(sorted, among))
        names = sorted(variant["variant"] for variant in detail["variants"])
        assert names == sorted(study.variants[v][0] for v in variants)


def changed(**changes):
    return lambda study: replace(study, **{name: make(study) for name, make in changes.items()})


REFUSALS = [
    (changed(traits=lambda s: {"y": np.full(120, 2.5)}), {}, "'y' is constant"),
    (changed(traits=lambda s: {"y": np.r_[1.5, 2, [np.nan] * 118]}), {}, "only 2 of the 120"),
    (changed(traits=lambda s: {"y": np.array(list("abc") * 40)}), {}, "'y' cannot be a trait"),
    (changed(covariates=lambda s: {"c": 2 * s.traits["y"]}), {}, "explain the trait 'y' wholly"),
    (changed(covariates=lambda s: {"c": np.array(s.samples)}), {}, "too many to be categories"),
    (changed(genes=lambda s: {"G0": ("7", 1, 9)}), {}, "is on a genotyped chromosome"),
    (changed(genes=lambda s: {"G0": ("1", 1, 9)}), {}, "no genotyped variant lies in a gene"),
    (changed(edges=lambda s: [("A", "B")]), {}, "no edge of network.tsv joins two genes"),
    (changed(), {"traits": "why"}, "unknown column 'why'"),
    (changed(), {"genes": None}, "'genes' is missing"),
    (changed(), {"categorical": "site"}, "needs the input 'covariates'"),
    (changed(edges=lambda s: []), {"hops": 2}, "'hops' needs the input 'network'"),
    (
        changed(covariates=lambda s: {"age": np.arange(120), "batch": np.arange(120) % 4}),
        {"covariate_columns": "age", "categorical": "batch"},
        "'batch' is not among 'covariate_columns'",
    ),
    (changed(), {"condition_on": "rs0"}, "'rs0' names 0 genotyped variants"),
    (changed(), {"exclude_regions": "1:9-5"}, "'1:9-5' is not a region"),
    (changed(), {"exclude_regions": "6:1-5"}, "none of the genotyped chromosomes"),
    (changed(), {"exclude_regions": "1,2"}, "no gene is left to test"),
    (changed(), {"poly_scale": 1}, "needs the kernel 'poly'"),
    (lambda study: study.with_samples(slice(11)), {"pcs": 10}, "too few for 11 fixed effects"),
]


@pytest.mark.parametrize("change, values, cause", REFUSALS, ids=[case[2] for case in REFUSALS])
def test_refusals_name_their_cause(scan, study, change, values, cause):
    assert cause in scan.refusal(change(study), **values)


def test_no_shared_samples(scan, study, tmp_path):
    others = replace(study, samples=[f"t{i}" for i in range(120)])
    message = scan.refusal(study, phenotypes=others.write_table(tmp_path / "t.tsv", study.traits))
    assert "no sample id is shared" in message and "s0" in message and "t119" in message


@pytest.mark.parametrize("samples, budget", [(100_000, None), (20_000, 1)])
def test_what_cannot_fit_is_refused_with_its_size(scan, samples, budget):
    study = make_study(15, samples=samples, genes=4, per_gene=2, edges=8)
    everything = {gene: ("1", 1, 10**6) for gene in study.genes}
    study = replace(study, counts=np.tile(study.counts, (50, 1)), genes=everything)
    study.variants = [(f"rs{v}", "1", v + 1) for v in range(len(study.counts))]
    message = scan.refusal(study, kernel="poly", memory_gb=budget)
    assert "B of memory" in message and "use the linear kernel" in message
