"""The plots of `genes` and `enrich`, against the tables that they are made from."""

import json
import math

import networkx
import numpy as np
import pytest
from figures import BLUE, SKY, VERMILION, read_figures

PANEL = ["--panel=cohort", "--genes=genes.tsv"]
NETWORK, PATHWAYS = "--network=network.tsv", "--pathways=pathways.gmt"
DARKEST, WHITE = "#6b2500", "#fff"


@pytest.fixture(scope="module")
def example(root):
    return root / "docs/example"


@pytest.fixture
def plotted(locinet, example, tmp_path):
    """Runs a job in the example's folder, and gives its rows and figures."""

    def run(*flags):
        rows = locinet(*flags, "--plots", tmp_path / "plots", cwd=example).rows
        return rows, read_figures(tmp_path / "plots")

    return run


def write_scores(path, p_values, names=None, gap=1_000_000):
    """Genes G0, G1 and so on, in a row on each of two chromosomes."""
    names = names or [f"G{g}" for g in range(len(p_values))]
    rows = (
        f"{name}\t{1 + g % 2}\t{gap * (g + 1)}\t{gap * (g + 1) + 999}\t{p}\n"
        for g, (name, p) in enumerate(zip(names, p_values))
    )
    path.write_text("gene\tchrom\tstart\tend\tp\n" + "".join(rows))
    return path


def write_chain(path, names):
    path.write_text("".join(f"{a}\t{b}\n" for a, b in zip(names, names[1:])))
    return path


def tick_heights(figure):
    return {
        float(text.text.replace(",", "")): float(text.attrib["y"]) - 3.5
        for text in figure.root.iter("text")
        if text.get("text-anchor") == "end"
    }


def test_genes_stand_at_their_p_values(plotted):
    rows, figures = plotted("genes", "--sumstats=stature.tsv", *PANEL)
    assert set(figures) == {"manhattan", "qq"}
    hits = [row for row in rows if row["significant"] == "true"]
    for figure in figures.values():
        assert f"500 genes tested, {len(hits)} significant." in figure.description
        heights = figure.scale(1)([float(row["neg_log10_p"]) for row in hits])
        assert sorted(figure.dots(VERMILION)[:, 1]) == pytest.approx(sorted(heights), abs=0.3)
        assert figure.dots(BLUE, SKY)[:, 1].min() > heights.max()
        assert {row["symbol"] for row in rows[:5]} <= set(figure.texts)


def test_an_enrichment_draws_its_own_gene_tests_as_genes_does(plotted, tmp_path):
    def gene_plots():
        return [(tmp_path / "plots" / name).read_bytes() for name in ("manhattan.svg", "qq.svg")]

    plotted("genes", "--sumstats=stature.tsv", *PANEL)
    expected = gene_plots()
    _, figures = plotted("enrich", "--sumstats=stature.tsv", *PANEL, PATHWAYS)
    assert gene_plots() == expected
    assert set(figures) == {"manhattan", "qq", "pathways"}


def test_the_top_sets_and_their_network(plotted, locinet, example, tmp_path):
    flags = ["enrich", "--sumstats=stature.tsv", *PANEL, NETWORK, PATHWAYS]
    rows, figures = plotted(*flags)
    distinct = [row for row in rows if row["redundant_with"] == "NA"]
    for kind in ("neighborhood", "pathway"):
        top, figure = [row for row in distinct if row["kind"] == kind][:15], figures[f"{kind}s"]
        names = [row["name"] for row in top]
        assert [text for text in figure.texts if text in names] == names
        bars = list(figure.root.iter("rect"))[-len(top) :]
        ends = [float(bar.attrib["x"]) + float(bar.attrib["width"]) for bar in bars]
        expected = figure.scale(0)([-math.log10(float(row["p"])) for row in top])
        assert ends == pytest.approx(expected, abs=0.3)
        colours = [VERMILION if row["significant"] == "true" else BLUE for row in top]
        assert [bar.attrib["fill"] for bar in bars] == colours

    graph = networkx.read_graphml(tmp_path / "plots" / "network.graphml")
    nodes = {node["gene"]: node for _, node in graph.nodes(data=True)}
    centers = [row["set"] for row in distinct[:3]]
    assert [gene for gene, node in nodes.items() if node["is_center"]] == centers
    [detail] = json.loads(locinet(*flags, "--detail", centers[0], cwd=example).stdout)
    for gene in detail["genes"]:
        assert (nodes[gene["gene"]]["p"], nodes[gene["gene"]]["score"]) == (
            gene["p"],
            gene["score"],
        )
    edges = {frozenset(graph.nodes[end]["gene"] for end in edge) for edge in graph.edges}
    assert set(map(frozenset, detail["edges"])) <= edges
    fills = [circle.attrib["fill"] for circle in figures["network"].root.iter("circle")]
    for fill, node in zip(fills[-len(nodes) :], nodes.values(), strict=True):
        assert (fill == DARKEST, fill == WHITE) == (node["rank"] <= 5, node["rank"] > 100)


def test_tiny_p_values_keep_their_order_and_leave_room_for_the_rest(plotted, tmp_path):
    p_values = ["0", "1e-1000", "1e-400", "1e-100", *np.linspace(0.001, 1, 196)]
    scores = write_scores(tmp_path / "huge.tsv", p_values)
    network = write_chain(tmp_path / "chain.tsv", [f"G{g}" for g in range(200)])
    _, figures = plotted("enrich", "--gene-scores", scores, "--network", network, "--locus-gap=0")
    for figure in figures["manhattan"], figures["qq"]:
        assert "logarithmic" in figure.description and "p is given as 0: 1." in figure.description
        assert "4 significant. The threshold is Bonferroni's, p ≤ 0.00025." in figure.description
        ticks = tick_heights(figure)
        decade = ticks[10] - ticks[100]
        assert ticks[0] - ticks[10] == pytest.approx(decade, abs=0.3)
        expected = [ticks[100] - decade * math.log10(y / 100) for y in (1000, 1000, 400, 100)]
        assert sorted(figure.dots(VERMILION)[:, 1]) == pytest.approx(expected, abs=0.3)


def test_one_gene_of_a_locus_is_labelled(plotted, tmp_path):
    scores = write_scores(tmp_path / "near.tsv", np.geomspace(1e-9, 1, 40), gap=10_000)
    network = write_chain(tmp_path / "chain.tsv", [f"G{g}" for g in range(40)])
    _, figures = plotted(
        "enrich", "--gene-scores", scores, "--network", network, "--locus-gap=50000"
    )
    labels = {text for text in figures["qq"].texts if text.startswith("G")}
    assert labels == {"G0", "G1", "G6", "G7", "G12"}


def test_names_stay_text(plotted, tmp_path):
    odd = ["<script>&amp;", "]]><a", "x'y%20", "a\u202e\uffffb", "W" * 200, "遺伝子é"]
    names = [*odd, *(f"G{g}" for g in range(30))]
    scores = write_scores(tmp_path / "<b>&.tsv", np.geomspace(1e-9, 1, len(names)), names)
    network = write_chain(tmp_path / "chain.tsv", names)
    (tmp_path / "sets.gmt").write_text("\t".join(["</text><i>", "", *names[:12]]) + "\n")
    sets = ["--network", network, "--hops=5", "--pathways", tmp_path / "sets.gmt", "--locus-gap=0"]
    _, figures = plotted("enrich", "--gene-scores", scores, *sets)
    assert {figure.title.split(": ")[1] for figure in figures.values()} == {"<b>&"}
    assert "</text><i>" in figures["pathways"].texts and odd[0] in figures["manhattan"].texts
    odd[3] = "a\ufffd\ufffdb"
    assert set(odd) - set(figures["network"].texts) == {"W" * 200}
    graph = networkx.read_graphml(tmp_path / "plots" / "network.graphml")
    assert set(odd) <= {name for _, name in graph.nodes("name")}


def test_genes_without_positions_still_have_a_qq_plot(plotted, example, tmp_path):
    variants = [line.split()[1] for line in (example / "cohort.bim").open()]
    links = "".join(f"{variant}\tG{v // 9}\n" for v, variant in enumerate(variants))
    (tmp_path / "links.tsv").write_text("variant\tgene\n" + links)
    flags = ["--sumstats=stature.tsv", "--panel=cohort", "--variant-genes", tmp_path / "links.tsv"]
    rows, figures = plotted("genes", *flags)
    assert "no positions" in figures["manhattan"].description
    assert rows[0]["gene"] in figures["qq"].texts


@pytest.mark.release_only
@pytest.mark.long
def test_plots_of_a_published_study(plotted, shared_data):
    gwas, human = shared_data / "gwas", shared_data / "human"
    _, figures = plotted(
        *("enrich", "--gene-scores", gwas / "gene-results/coronary_disease.genes.out.gz"),
        *("--genes", gwas / "NCBI37.3.gene.loc", "--network", human / "network.tsv"),
        *("--pathways", human / "ReactomePathways.gmt"),
    )
    assert {"APOB", "LIPC"} <= set(figures["neighborhoods"].texts) & set(figures["network"].texts)
    assert any("lipoprotein" in text for text in figures["pathways"].texts)
    assert {"LPA", "PHACTR1"} <= set(figures["manhattan"].texts)
