"""A ranking's plots show its numbers, and stay readable for odd inputs."""

import networkx
import numpy as np
import pytest
from figures import BLUE, VERMILION, read_figures
from ranking import Outcome, Study


@pytest.fixture
def plotted(locinet, tmp_path):
    """Gives a ranking's outcome and its figures. `sets` turns its GMT's rows into others."""

    def run(study, *more, sets=lambda rows: rows):
        flags = study.flags(tmp_path, study.variants[::12])
        gmt = tmp_path / "sets.gmt"
        rows = sets([line.split("\t") for line in gmt.read_text().splitlines()])
        gmt.write_text("".join("\t".join(row) + "\n" for row in rows))
        outcome = Outcome(locinet, tmp_path, *flags, "--plots", tmp_path / "plots", *more)
        return outcome, read_figures(tmp_path / "plots")

    return run


def make_study(**shape):
    return Study(1, **{"n_genes": 60, "n_variants": 400, "n_pathways": 12, **shape})


def test_pathways_are_drawn_against_their_nulls(plotted):
    outcome, figures = plotted(make_study(), "--random-sets=999", "--fdr=0.9")
    figure, nulls = figures["pathways"], outcome.table("pathway_nulls")
    assert [text for text in figure.texts if text in outcome.by_pathway] == list(outcome.by_pathway)
    dots = [c for c in figure.root.iter("circle") if c.get("fill") in (BLUE, VERMILION)]
    boxes = [rect for rect in figure.root.iter("rect") if rect.get("fill") == "#c4c4c4"]
    count, to_pixel = len(outcome.rows), figure.scale(0)
    for row, null, dot, box in zip(outcome.rows, nulls, dots[-count:], boxes[1:], strict=True):
        assert null.pop("pathway") == row["pathway"]
        mean, sd, *percentiles = map(float, null.values())
        z, p, probability = (float(row[key]) for key in ("z", "p", "probability"))
        assert (probability - mean) / sd == pytest.approx(z, abs=0.01)
        for share, value in zip((0.05, 0.25, 0.5, 0.75, 0.95, 0.99), percentiles, strict=True):
            assert abs(p - (1 - share)) < 0.003 or (probability > value) == (p < 1 - share)
        assert float(dot.get("cx")) == pytest.approx(to_pixel(z), abs=0.3)
        assert float(box.get("x")) == pytest.approx(to_pixel((percentiles[1] - mean) / sd), abs=0.3)
        assert (dot.get("fill") == VERMILION) == (row["significant"] == "true")


def test_tissues_are_bars_of_their_relevance(plotted):
    outcome, figures = plotted(make_study(n_tissues=25), "--random-sets=10")
    figure, tissues = figures["tissues"], outcome.table("tissues")[:20]
    assert "20 most relevant of 25" in figure.description
    assert [t for t in figure.texts if t.startswith("eqtl")] == [t["tissue"] for t in tissues]
    widths = [float(r.get("width")) for r in figure.root.iter("rect") if r.get("fill") == BLUE]
    relevance = np.array([float(tissue["relevance"]) for tissue in tissues])
    assert widths == pytest.approx(figure.scale(0).coef[0] * relevance, abs=0.3)


def test_graphml_holds_the_shares(plotted, tmp_path):
    outcome, figures = plotted(make_study(), "--random-sets=10")
    graph = networkx.read_graphml(tmp_path / "plots" / "network.graphml")
    graph = networkx.relabel_nodes(graph, dict(graph.nodes("key")))
    top = [row["pathway"] for row in outcome.rows if row["redundant_with"] == "NA"][:6]
    shares = [row for row in outcome.table("gene_shares") if row["pathway"] in top]
    genes = {row["gene"] for row in shares}
    links = [row for row in outcome.table("links") if row["gene"] in genes]
    expected = {(row["gene"], row["pathway"]): float(row["share"]) for row in shares}
    expected |= {(row["variant"], row["gene"]): float(row["share_of_gene"]) for row in links}
    assert graph.is_directed() and {(a, b): s for a, b, s in graph.edges(data="share")} == expected
    for row in shares:
        assert graph[row["gene"]][row["pathway"]]["is_member"] == (row["is_member"] == "true")
    assert {node for node, kind in graph.nodes("type") if kind == "gene"} == genes
    assert {*top, shares[0]["gene"]} <= set(figures["network"].texts)


def test_without_random_sets_tissues_or_detail(plotted):
    _, figures = plotted(make_study(n_networks=0), "--random-sets=0", "--detail-rows=0")
    assert "Probability" in figures["pathways"].texts
    assert "this one did not" in figures["tissues"].description
    assert "detail_rows" in figures["network"].description


def test_one_pathway_and_one_random_set(plotted):
    _, figures = plotted(make_study(n_pathways=1), "--random-sets=1")
    assert "The random sets do not vary" in figures["pathways"].texts


def test_names_of_every_kind(plotted):
    names = [
        ("R-HSA-109582", "Hemostasis"),
        ("Apoptosis", "R-HSA-109581"),
        ("HALLMARK_P53", "http://example.org/HALLMARK_P53"),
        ("TP53", "na"),
        ("GO:0000001", "<image href='x'/> &lt;"),
        ("GO:0000002", "Regulation of the Insulin-like Growth Factor (IGF) transport " * 9),
        ("W" * 200, ""),
    ]

    def rename(rows):
        return [[*name, *row[2:]] for name, row in zip(names, rows)]

    _, figures = plotted(make_study(), "--random-sets=100", sets=rename)
    figure = figures["pathways"]
    shown = {"Hemostasis", "Apoptosis", "HALLMARK_P53", "TP53", "<image href='x'/> &lt;"}
    assert shown <= set(figure.texts)
    tooltips = {title.text for title in figure.root.findall("g/title")}
    assert tooltips == {names[5][1].strip(), "W" * 200}
