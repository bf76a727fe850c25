"""A scan's plots show its numbers, and stay readable for odd studies."""

import json
from dataclasses import replace

import networkx
import numpy as np
import pytest
from figures import BLUE, SKY, VERMILION, farthest_from, read_figures
from scipy import stats
from studies import make_study

NAMES = {"manhattan", "qq", "null", "network"}
HIDDEN_WITHIN = 3.3  # pixels from a dot that is drawn


@pytest.fixture
def plotted(scan, tmp_path):
    """Gives a scan's rows and its figures."""

    def run(study, **values):
        rows = scan(study, plots=tmp_path / "plots", **{"permutations": 10, **values})["rows"]
        return rows, read_figures(tmp_path / "plots")

    return run


def on_chromosomes(study, name_of):
    """Moves gene number i, with its variants, to the chromosome name_of(i)."""
    variants = [(id, name_of(v // 6), at) for v, (id, _, at) in enumerate(study.variants)]
    genes = {gene: (name_of(int(gene[1:])), *span[1:]) for gene, span in study.genes.items()}
    return replace(study, variants=variants, genes=genes)


def test_dots_are_where_the_axes_say(plotted):
    study = on_chromosomes(make_study(1, genes=60, edges=80), lambda gene: "7")
    rows, figures = plotted(study, null_model="self_contained", pcs=0, permutations=50, fdr=0.6)
    assert set(figures) == NAMES
    heights = -np.log10([row["p"] for row in rows])
    significant = np.array([row["significant"] for row in rows])
    assert 0 < significant.sum() < len(rows)
    places = {
        "manhattan": np.array([(row["start"] + row["end"]) / 2e6 for row in rows]),
        "qq": -np.log10(np.arange(1, len(rows) + 1) / (len(rows) + 1)),
    }
    for name, x in places.items():
        figure = figures[name]
        points = np.c_[figure.scale(0)(x), figure.scale(1)(heights)]
        for colour, wanted in (VERMILION, points[significant]), (BLUE, points[~significant]):
            assert farthest_from(figure.dots(colour), wanted) < 0.4
            assert farthest_from(wanted, figure.dots(colour)) < HIDDEN_WITHIN
    best = [row["gene"] for row in rows if not row["redundant_with"] and row["lrt"] > 0]
    assert [text for text in figures["manhattan"].texts if text in study.genes] == best[:10]


def test_qq_band_is_that_of_uniform_order_statistics(plotted):
    rows, figures = plotted(make_study(2, samples=40, genes=300, per_gene=1), lone_genes=True)
    n, figure = len(rows), figures["qq"]
    ranks = np.arange(1, n + 1)
    (band,) = figure.paths(fill="#e3e3e3")
    for edge, share in zip(np.split(band, 2), (0.025, 0.975)):
        heights = -np.log10(stats.beta.ppf(share, ranks, n + 1 - ranks))
        exact = np.c_[figure.scale(0)(-np.log10(ranks / (n + 1))), figure.scale(1)(heights)]
        assert farthest_from(edge, exact) < 0.3


@pytest.mark.parametrize("hops", [1, 2])
def test_graphml_holds_the_top_neighborhoods(plotted, tmp_path, hops):
    study = make_study(3, genes=80, edges=90)
    rows, figures = plotted(study, hops=hops)
    graph = networkx.read_graphml(tmp_path / "plots" / "network.graphml")
    graph = networkx.relabel_nodes(graph, dict(graph.nodes("gene")))
    centers = [row["gene"] for row in rows if not row["redundant_with"]][:5]
    sets = study.sets(hops=hops)
    members = set().union(*(sets[center][0] for center in centers))
    assert set(graph) == members and not graph.is_directed()
    edges = {frozenset(edge) for edge in study.edges if len(members & set(edge)) == 2}
    assert set(map(frozenset, graph.edges)) == edges
    for row in (row for row in rows if row["gene"] in members):
        node = graph.nodes[row["gene"]]
        assert all(node[key] == row[key] for key in "rank chrom start lrt p q significant".split())
        assert node["is_center"] == (row["gene"] in centers)
        assert node["n_neighborhoods"] == sum(row["gene"] in sets[c][0] for c in centers)
    assert members <= set(figures["network"].texts)


def test_null_table_counts_every_null_set(scan, tmp_path):
    result = scan(make_study(4), permutations=100, tables=tmp_path)
    bands = json.loads((tmp_path / "null_by_size.json").read_text())["rows"]
    assert len(bands) > 1 and sum(band["n_null"] for band in bands) == 100 * result["total"]
    assert all(a["max_variants"] < b["min_variants"] for a, b in zip(bands, bands[1:]))


@pytest.mark.parametrize(
    "names, shown",
    [
        ("chrX chr10 chr2 chr1 chrY", "1 2 10 X Y"),
        ("X IX V XI IV", "IV V IX X XI"),
        ("s10 2 s9 1 s100", "1 2 s9 s10 s100"),
    ],
)
def test_chromosomes_are_in_their_usual_order(plotted, names, shown):
    study = on_chromosomes(make_study(5), lambda gene: names.split()[gene // 6])
    texts = plotted(study, lone_genes=True)[1]["manhattan"].texts
    assert texts[texts.index("Chromosome") - 5 : texts.index("Chromosome")] == shown.split()


def test_hundreds_of_contigs(plotted):
    study = make_study(6, samples=40, genes=400, edges=600)
    figure = plotted(on_chromosomes(study, "scaffold_{}".format), permutations=2)[1]["manhattan"]
    assert "scaffold_0" in figure.texts and len(figure.dots(BLUE, SKY)) > 100


def test_without_permutations_or_network(plotted):
    rows, figures = plotted(replace(make_study(7), edges=[]), permutations=0, pcs=0)
    assert set(figures) == NAMES
    assert "Likelihood ratio statistic" in figures["manhattan"].texts
    assert "without permutations" in figures["qq"].description
    assert "no edges" in figures["network"].description
    assert rows[0]["gene"] in figures["network"].texts


def test_one_gene(plotted):
    study = make_study(8)
    _, figures = plotted(replace(study, genes={"G0": study.genes["G0"]}, edges=[]), pcs=0)
    assert "1 neighborhood tested" in figures["manhattan"].description
    assert [len(figures[name].dots(BLUE, SKY, VERMILION)) for name in NAMES - {"network"}] == [
        1
    ] * 3


def test_genes_without_positions_take_their_variants(plotted, tmp_path):
    study = make_study(9)
    pairs = "".join(f"{id}\tG{v // 6}\n" for v, (id, _, _) in enumerate(study.variants))
    (tmp_path / "pairs.tsv").write_text("variant\tgene\n" + pairs)
    rows, figures = plotted(study, genes=None, variant_genes=tmp_path / "pairs.tsv")
    assert rows[0]["chrom"] is None
    assert len(figures["manhattan"].dots(BLUE, SKY, VERMILION)) == len(rows)


def test_a_hub_is_cut_in_the_figure_only(plotted, tmp_path):
    study = make_study(10, samples=30, genes=150, per_gene=1)
    study.edges = [(a, b) for a in study.genes for b in study.genes if a < b]
    _, figures = plotted(study, permutations=0)
    graph = networkx.read_graphml(tmp_path / "plots" / "network.graphml")
    assert len(graph) > 140 and networkx.density(graph) == 1
    assert f"41 of their {len(graph)} genes are drawn" in figures["network"].description


def test_names_stay_text(plotted, tmp_path):
    study = make_study(11, genes=6, edges=0)
    odd = ["<script>&amp;", "]]><a", "x'\"y", "a\u202e\uffffb", "W" * 200, "遺伝子é"]
    study.genes = dict(zip(odd, study.genes.values()))
    study.edges = [(odd[0], other) for other in odd[1:]]
    traits = ["</title><b>", "../up", ".._UP", "T" * 200]
    study.traits = dict.fromkeys(traits, study.traits["y"])
    _, figures = plotted(study, hops=2)
    stems = ["__title__b_", "___up", "___UP.3", "T" * 100]
    assert set(figures) == {f"{name}.{stem}" for name in NAMES for stem in stems}
    assert [figures[f"qq.{stem}"].title for stem in stems] == [f"QQ plot: {t}" for t in traits]
    odd[3] = "a\ufffd\ufffdb"
    assert set(odd) - set(figures["network.___up"].texts) == {"W" * 200}
    graph = networkx.read_graphml(tmp_path / "plots" / "network.___up.graphml")
    assert {name for _, name in graph.nodes("name")} == set(odd)


@pytest.mark.release_only
def test_many_points_make_a_small_file(plotted, tmp_path):
    study = replace(make_study(12, samples=20, genes=20_000, per_gene=1, edges=0), edges=[])
    rows, _ = plotted(study, permutations=1, pcs=0, window=100)
    assert len(rows) > 19_000
    assert max(path.stat().st_size for path in (tmp_path / "plots").iterdir()) < 150_000


@pytest.mark.release_only
@pytest.mark.long
def test_plots_on_real_data(locinet, real_scans, tmp_path):
    flags = [f"--{name}={path}" for name, path in real_scans["arabidopsis"].items()]
    locinet("scan", *flags, "--permutations=3", "--plots", tmp_path)
    assert set(read_figures(tmp_path)) == NAMES
