"""`locinet inspect`."""

import json
import subprocess

import pytest
from inputs import bgzip_blocks, dropped


@pytest.fixture
def study(inputs):
    """The files of a study of yeast, in which a little of everything fails to fit."""
    variants = [("v1", "4", 150, "012"), ("v2", "10", 150, "210"), ("v3", "17", 5, "111")]
    return [
        *inputs.plink(["f a", "f b", "f c"], variants, "cross"),
        inputs.write("traits.csv", "IID,y\nb,1\nc,2\nd,3\n"),
        inputs.write("genes.txt", "A IV 100 200\nB X 100 200\nC X 300 400\nD IX 100 200\n"),
        inputs.write("links.txt", "9.P1 9.B 900\n9.B 9.C 900\n9.B 9.P2 900\n9.C 9.D 100\n"),
        inputs.write("info.txt", "#string_protein_id | preferred_name\n9.P1 | A\n"),
        inputs.write("map.txt", "v1,A\nv9,Z\n"),
    ]


def test_a_study(locinet, study):
    report = json.loads(
        locinet("inspect", "--format", "json", *study[:-1], "--variant-genes", study[-1]).stdout
    )
    kinds = [file["kind"] for file in report["files"].values()]
    assert kinds == ["genotypes", "table", "genes", "network", "aliases", "variant_genes"]
    fit = report["fit"]
    samples = fit["cross.bed and traits.csv"]
    assert samples["genotyped_samples"] == 2
    assert dropped(samples) == {"samples_without_genotypes": 1, "samples_without_row": 1}
    places = fit["cross.bed and genes.txt"]
    assert places["chromosomes_named_otherwise"] == ["4 = IV", "10 = X"]
    assert (places["genes_with_a_variant"], places["genes_without_a_variant"]) == (2, 1)
    assert dropped(places) == {
        "chromosomes_without_genes": 1,
        "genes_on_no_genotyped_chromosome": 1,
    }
    edges = fit["genes.txt and links.txt"]
    assert (edges["edges_used"], edges["edges_below_min_score"]) == (2, 1)
    assert edges["dropped"]["unknown_gene_names"]["examples"] == ["9.P2"]
    assert fit["cross.bed and map.txt"]["variants_with_a_gene"] == 1
    assert fit["genes.txt and map.txt"]["gene_names_matched"] == 1


def test_the_inputs_of_a_ranking(locinet, inputs):
    paths = [
        inputs.write("genes.txt", "A 1 100 200\nB 1 300 400\n"),
        inputs.write("sets.gmt", "set |  | A | B | Z\n"),
        inputs.write("Liver.txt", "chr1_150_A_G_b38 | A\nchr1_160_A_G_b38 | A\n"),
        inputs.write("hits.txt", "1:150\n1:999\n"),
    ]
    fit = json.loads(locinet("inspect", *paths, "--format=json").stdout)["fit"]
    assert fit["genes.txt and sets.gmt"]["gene_names_matched"] == 2
    assert fit["genes.txt and Liver.txt"]["gene_names_matched"] == 1
    assert fit["Liver.txt and hits.txt"] == {
        "variants_with_a_link": 1,
        "variants_without_a_link": 1,
    }


def test_it_reports_what_an_import_does(locinet, server, study):
    for paths in [study[:3], *([path] for path in study[3:-1])]:
        [file] = json.loads(locinet("inspect", *paths, "--format=json").stdout)["files"].values()
        assert server.upload(paths[0].name, file.pop("kind"), *paths)["summary"] == file


def test_a_bad_file_does_not_hide_the_others(locinet, inputs, study):
    unclear = inputs.write("unclear.txt", "a b\nc d\n")
    done = locinet("inspect", inputs.folder / "absent", unclear, inputs.folder / "cross", status=2)
    assert "cross: kind genotypes; format PLINK 1; samples 3; variants 3" in done.stdout
    assert "say it with a flag" in done.stdout
    assert "absent cannot be opened" in done.stderr and "and 1 more" in done.stderr
    assert "edges 2" in locinet("inspect", "--network", unclear).stdout


def test_a_pipe(build, study):
    command = [build / "locinet", "inspect", "--table", "/dev/stdin"]
    blocks = bgzip_blocks(study[3].read_bytes(), 10)
    whole = subprocess.run(command, input=b"".join(blocks), capture_output=True, check=True)
    assert b"samples 3" in whole.stdout
    cut = subprocess.run(command, input=blocks[0], capture_output=True)
    assert b"truncated" in cut.stderr


def test_usage(locinet):
    assert "--variant-genes" in locinet("inspect", "--help").stdout
    assert "expected files" in locinet("inspect", status=2).stderr
