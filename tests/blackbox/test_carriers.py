"""No statistic rests on fewer samples than `min_carriers`: it would give away their traits."""

import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from explain_oracle import pair_has_carriers
from make_cohort import MISSING
from studies import Study, as_flags, dropped

N_SAMPLES = 200
# Each variant's gene, and the samples with one copy. Sample 0 is an outlier.
RARE = {
    "single": ("mixed", [0]),
    "double": ("mixed", [0, 1]),
    "triple": ("mixed", [5, 6, 7]),
    "first_private": ("private", [0]),
    "second_private": ("private", [0]),
    "beside_common": ("linked", [0]),
    **{f"burden{i}": ("burden", [10 + i]) for i in range(3)},
}
GENES = ["common", "mixed", "private", "linked", "burden"]
TOO_RARE = {*RARE, "nearly_all_het"} - {"triple"}


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(3)
    rows = {f"common{i}": ("common", rng.binomial(2, 0.4, N_SAMPLES)) for i in range(4)}
    for name, (gene, carriers) in RARE.items():
        rows[name] = gene, np.isin(range(N_SAMPLES), carriers)
    rows["nearly_all_het"] = "mixed", np.r_[2, np.ones(N_SAMPLES - 1)]
    # Both are common, but only sample 0 has both.
    rows["early"] = "mixed", np.arange(N_SAMPLES) < 50
    rows["late"] = "mixed", (np.arange(N_SAMPLES) + 50) % N_SAMPLES <= 50
    starts = {gene: 1000 * (i + 1) for i, gene in enumerate(GENES)}
    return Study(
        [f"s{i}" for i in range(N_SAMPLES)],
        [(name, "1", starts[gene] + i) for i, (name, (gene, _)) in enumerate(rows.items())],
        np.array([counts for _, counts in rows.values()], np.uint8),
        {gene: ("1", start, start + 100) for gene, start in starts.items()},
        [("common", "mixed"), ("common", "linked")],
        {"y": np.r_[30, rng.normal(size=N_SAMPLES - 1)]},
    )


@pytest.fixture
def run(locinet, study, tmp_path):
    """Gives the trait's summary, and each table as a list of rows."""

    def run(command, study=study, **values):
        inputs = study.write(tmp_path)
        if command == "genes":
            del inputs["network"]
        locinet(command, *as_flags({**inputs, "tables": tmp_path / command, **values}))
        tables = {}
        for path in (tmp_path / command).glob("*.tsv"):
            header, *lines = (line.split("\t") for line in path.read_text().splitlines())
            tables[path.stem] = [dict(zip(header, line)) for line in lines]
        job = json.loads((tmp_path / command / "job.json").read_text())
        return job["summary"]["traits"]["y"], tables

    return run


@pytest.mark.parametrize("kinship", ["none", "genome"])
def test_explain_gives_no_effect_of_a_few(run, study, kinship):
    summary, tables = run("explain", centers="common", epistasis=True, kinship=kinship)
    withheld = {row["variant"] for row in tables["results"] if row["beta"] == "NA"}
    assert withheld == {"single", "double", "beside_common", "nearly_all_het"}
    for row in tables["results"]:
        assert {row[c] == "NA" for c in ("se", "t", "p", "q")} == {row["variant"] in withheld}
    counts = {"tested": 7, "too_few_carriers": 4, "explained_by_fixed_effects": 0}
    assert summary["single_variants"] == counts
    assert withheld.isdisjoint(row["variant"] for row in tables["lasso"])

    calls = {name: counts for (name, *_), counts in zip(study.variants, study.counts)}
    tested = {row["variant"] for row in tables["results"]} - withheld
    pairs = {frozenset((row["variant1"], row["variant2"])) for row in tables["epistasis"]}
    allowed = (pair for pair in combinations(tested, 2) if pair_has_carriers(*map(calls.get, pair)))
    assert pairs == set(map(frozenset, allowed)) and {"early", "late"} not in pairs


@pytest.mark.parametrize("command", ["explain", "genes"])
def test_what_a_condition_leaves_of_a_variant_needs_carriers_too(run, study, command):
    lead = study.counts[0]
    copies = np.array([2 - lead, lead, 2 - lead, lead, lead])
    copies[1, 0] = MISSING
    for row, n_changed in zip(copies[2:], [2, 1, 3]):
        row[:n_changed] = (row[:n_changed] + 1) % 3
    names = ["exact", "but_missing", "but_two", "but_one", "but_three"]
    study = replace(
        study.with_variants(slice(4)),
        variants=study.variants[:4] + [(name, "1", 1050) for name in names],
        counts=np.vstack([study.counts[:4], copies]),
    )
    values = {"centers": "common", "lone_genes": True} if command == "explain" else {}
    summary, tables = run(command, study, condition_on="common0", **values)
    rows = tables["results" if command == "explain" else "variants"]
    tested = {row["variant"] for row in rows if row["p"] not in ("NA", "1")}
    assert tested == {"common1", "common2", "common3", "but_three"}
    assert (summary.get("single_variants") or dropped(summary["variants"]))["too_few_carriers"] == 3


def test_the_owner_may_lift_it(run, study):
    _, tables = run("explain", centers="common", epistasis=True, min_carriers=1)
    (single,) = (row for row in tables["results"] if row["variant"] == "single")
    y = study.traits["y"]
    assert float(single["beta"]) == pytest.approx(y[0] - y[1:].mean())
    assert {"early", "late"} in [{r["variant1"], r["variant2"]} for r in tables["epistasis"]]


@pytest.mark.parametrize("command", ["genes", "enrich"])
def test_a_gene_test_is_as_without_the_rare_variants(run, study, command):
    genes = {f"G{i}": ("1", 1000, 1001 + i % 3) for i in range(40 * (command == "enrich"))}
    study = replace(
        study, genes=study.genes | genes, edges=[*zip(genes, [*genes][1:]), *study.edges]
    )
    values = {"locus_gap": 0} if command == "enrich" else {}
    summary, tables = run(command, study, window=0, **values)
    assert dropped(summary["variants"]) == {"too_few_carriers": len(TOO_RARE)}
    kept = [name not in TOO_RARE for name, *_ in study.variants]
    assert tables == run(command, study.with_variants(kept), window=0, min_carriers=1, **values)[1]


@pytest.mark.parametrize("hops, gone", [(1, {"private"}), (0, {"private", "linked"})])
def test_a_scan_tests_no_set_that_only_a_few_carry(run, hops, gone):
    summary, tables = run("scan", permutations=0, lone_genes=True, hops=hops)
    assert {row["gene"] for row in tables["results"]} == set(GENES) - gone
    assert dropped(summary["genes"]) == {"too_few_carriers": len(gone)}
    assert dropped(summary["variants"]) == {"too_few_carriers": 1 + len(gone)}


@pytest.mark.parametrize("command, odd", [("scan", [1]), ("explain", [1]), ("genes", [-0.3, 0.4])])
def test_a_trait_that_singles_out_a_sample_is_refused(scan, study, command, odd):
    indicator = replace(study, traits={"y": np.r_[odd, np.zeros(N_SAMPLES - len(odd))]}, edges=[])
    values = {"centers": "common"} if command == "explain" else {}
    assert f"sets apart only {len(odd)} of its 200" in scan.refusal(
        indicator, command=command, **values
    )
