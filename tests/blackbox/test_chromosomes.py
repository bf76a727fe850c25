"""Where PLINK's codes for chromosomes and positions put a variant."""

import gzip
import json
import random

import pytest
from inputs import dropped

N = 30
AUTOSOMES = dict(
    pig=18, mouse=19, rat=20, rabbit=21, human=22, sheep=26, cattle=29, horse=31, dog=38
)


@pytest.fixture
def scan(inputs, locinet):
    """Scans variants at (chromosome, position) with genes like "A X 1 9"; gives each gene's row."""

    def run(sites, genes, *flags, status=0):
        rng = random.Random(1)
        variants = [(f"v{i}", *s, "".join(rng.choices("012", k=N))) for i, s in enumerate(sites)]
        done = locinet(
            "scan",
            *("--genotypes", inputs.plink([f"0 s{i}" for i in range(N)], variants)[0]),
            *("--genes", inputs.write("genes.txt", "\n".join(genes))),
            "--phenotypes",
            inputs.write("y.txt", "".join(f"s{i} {rng.gauss(0, 1)}\n" for i in range(N))),
            *"--permutations 0 --pcs 0 --format json".split(),
            *flags,
            status=status,
        )
        return done.stderr if status else {r["gene"]: r for r in json.loads(done.stdout)["rows"]}

    return run


def genome(n_autosomes, x, y, xy, mt):
    sites = [(c, 1500) for c in range(1, n_autosomes + 1)]
    return sites + [(x, 1600), (x, 5100), (y, 1500), (xy, 1400), (xy, 300), (xy, 9100), (mt, 1500)]


def annotation(n_autosomes):
    names = [*range(1, n_autosomes + 1), "X", "Y", "MT"]
    others = ["SHOX X 100 500", "INNER X 5000 6000", "IL9R X 9000 9900"]
    return [f"G{name} {name} 1000 2000" for name in names] + others


@pytest.mark.parametrize("species", AUTOSOMES)
def test_numbers_after_the_autosomes_are_x_y_xy_and_mt(scan, species):
    n = AUTOSOMES[species]
    named = scan(genome(n, "X", "Y", "X", "MT"), annotation(n))
    assert len(named) == n + 6 and named["GX"]["n_variants"] == 2
    assert scan(genome(n, *range(n + 1, n + 5)), annotation(n)) == named
    if n < 22:  # PLINK was not told the species
        assert scan(genome(n, 23, 24, 25, 26), annotation(n)) == named


@pytest.mark.parametrize("x, xy", [("X", "XY"), ("X", "PAR1"), (23, 25)])
@pytest.mark.parametrize(
    "flags", [[], ["--exclude-regions", "X:1-1500"], ["--exclude-regions", "X"]]
)
def test_pseudoautosomal_variants_are_on_x(scan, x, xy, flags):
    expected = scan(genome(22, "X", "Y", "X", "MT"), annotation(22), *flags)
    assert ("SHOX" in expected) == (not flags)
    assert scan(genome(22, x, 24 if x == 23 else "Y", xy, "MT"), annotation(22), *flags) == expected


def test_a_pseudoautosomal_region_is_not_all_of_x(scan):
    sites = genome(22, "X", "Y", "X", "MT")
    assert "'PAR1' is on none" in scan(sites, annotation(22), "--exclude-regions", "PAR1", status=2)


@pytest.mark.parametrize("species", AUTOSOMES)
def test_the_length_of_x_shows_it_to_a_few_genes(scan, species):
    n = AUTOSOMES[species]
    ends = [(n, 50_000_000), (n + 1, 125_000_000)]
    genes = ["A 2 1000 2000", "GX X 1000 2000", "SHOX X 100 500"]
    expected = scan(genome(n, "X", "Y", "X", "MT") + ends[:1] + [("X", ends[1][1])], genes)
    assert len(expected) == 3
    assert scan(genome(n, *range(n + 1, n + 5)) + ends, genes) == expected


@pytest.mark.parametrize("last", [24, 26, 28, 29, 39])
def test_an_autosome_is_not_taken_for_x(scan, last):
    genes = [f"G{name} {name} 1000 2000" for name in (2, 6, 22, "X", "Y", "Z", "MT")]
    assert set(scan([(c, 1500) for c in range(1, last + 1)], genes)) == {"G2", "G6", "G22"}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_negative_position_excludes_a_variant(inputs, pack):
    calls = ["01201", "2.100", "11122", "00021", "22.01"]
    variants = [(f"v{i}", 1, p, calls[i]) for i, p in enumerate([-5, 7, -9, 0, -1])]
    bed, *lists = inputs.plink([f"0 s{i}" for i in range(5)], variants)
    whole = bed.read_bytes()
    bed.write_bytes(pack(whole))
    read = inputs.read("genotypes", bed, *lists)
    assert [(v[0], v[3]) for v in read["variants"]] == [("v1", calls[1]), ("v3", calls[3])]
    assert dropped(read["summary"]) == {"variants_with_negative_position": 3}
    bed.write_bytes(pack(whole[:-2]))
    assert "truncated" in inputs.refusal("genotypes", bed, *lists)
