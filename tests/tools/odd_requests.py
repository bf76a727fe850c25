"""Seeded requests that are odd but valid, for every job type, on made-up studies of odd shapes.

The calls are random bytes, so that even a large study is written in a moment.
"""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from make_cohort import BED_MAGIC, gene_id, make_network, write_map, write_rows

Parameters = dict[str, Any]


@dataclass(frozen=True)
class Shape:
    samples: int
    genes: int
    variants_per_gene: int
    edges: int
    traits: int = 1
    missing: float = 0  # the share of the samples that each trait lacks
    covariates: int = 1
    pathways: int = 100
    tissues: int = 2


SHAPES = {
    "wide": Shape(24, 4000, 10, 12_000, pathways=3000),
    "dense": Shape(300, 600, 2, 600 * 599 // 2, tissues=4096),
    "tall": Shape(40_000, 40, 10, 80, traits=10, missing=0.02, covariates=45, pathways=20),
    "traits": Shape(1500, 300, 20, 1500, traits=60, covariates=5, tissues=49),
}

# An input's kind of dataset, and its files.
FILES = {
    "genotypes": ("genotypes", ["cohort.bed", "cohort.bim", "cohort.fam"]),
    "panel": ("genotypes", ["cohort.bed", "cohort.bim", "cohort.fam"]),
    "phenotypes": ("table", ["traits.tsv"]),
    "covariates": ("table", ["covariates.tsv"]),
    "genes": ("genes", ["genes.tsv"]),
    "network": ("network", ["network.tsv"]),
    "pathways": ("pathways", ["pathways.gmt"]),
    "eqtl": ("eqtl", ["eqtl.tsv"]),
    "variants": ("variants", ["hits.txt"]),
    "sumstats": ("sumstats", ["sumstats.tsv"]),
    "gene_scores": ("gene_scores", ["gene_scores.tsv"]),
}
COHORT = ["genotypes", "phenotypes", "genes"]
WINDOWS = [0, 0, 0, 200_000, 2_000_000, 100_000_000]
HOPS = [1, 1, 2, 3, 10]


def write_table(path: Path, prefix: str, values: Any) -> None:
    names = [f"{prefix}{column}" for column in range(values.shape[1])]
    with open(path, "w") as file:
        file.write("\t".join(["IID", *names]) + "\n")
        line = "s%d" + "\t%.3f" * len(names) + "\n"
        for sample, row in enumerate(values.tolist()):
            file.write((line % (sample, *row)).replace("nan", "NA"))


def write_cohort(shape: Shape, out: Path, rng: np.random.Generator) -> None:
    assert shape.samples % 4 == 0
    write_map(out, np.full(shape.genes, shape.variants_per_gene))
    size = shape.genes * shape.variants_per_gene * shape.samples // 4
    codes = np.array([0, 2, 2, 3], np.uint8)
    byte_of = [sum(codes[i >> at & 3] << at for at in (0, 2, 4, 6)) for i in range(256)]
    calls = np.array(byte_of, np.uint8)[rng.integers(256, size=size, dtype=np.uint8)]
    (out / "cohort.bed").write_bytes(BED_MAGIC + calls.tobytes())
    write_rows(out / "cohort.fam", ((f"s{i}", f"s{i}", 0, 0, 0, -9) for i in range(shape.samples)))
    traits = rng.normal(size=(shape.samples, shape.traits))
    traits[rng.random(traits.shape) < shape.missing] = np.nan
    write_table(out / "traits.tsv", "trait", traits)
    write_table(out / "covariates.tsv", "c", rng.normal(size=(shape.samples, shape.covariates)))


def write_study(shape: Shape, out: Path, seed: int) -> None:
    """Writes all of FILES."""
    rng, pick = np.random.default_rng(seed), random.Random(seed)
    out.mkdir(parents=True, exist_ok=True)
    write_cohort(shape, out, rng)
    genes = [gene_id(gene) for gene in range(shape.genes)]
    is_complete = 2 * shape.edges == shape.genes * (shape.genes - 1)
    edges = (
        itertools.combinations(range(shape.genes), 2)
        if is_complete
        else make_network(rng, shape.genes, shape.edges)
    )
    write_rows(out / "network.tsv", ((genes[a], genes[b]) for a, b in edges))
    sizes = (pick.randint(10, min(200, shape.genes // 2)) for _ in range(shape.pathways))
    sets = ((f"P{i}", "made up", *pick.sample(genes, size)) for i, size in enumerate(sizes))
    write_rows(out / "pathways.gmt", sets)
    scores = ((gene, 1 - pick.random()) for gene in genes)
    write_rows(out / "gene_scores.tsv", [("gene", "p"), *scores])

    bim = [line.split() for line in (out / "cohort.bim").read_text().splitlines()]
    rows = ((name, chrom, at, 1 - pick.random()) for chrom, name, _, at, *_ in bim)
    write_rows(out / "sumstats.tsv", [("variant", "chrom", "pos", "p"), *rows])
    places = [f"{chrom}:{at}" for chrom, _, _, at, *_ in bim]
    write_rows(out / "hits.txt", zip(pick.sample(places, min(300, len(places) // 8))))
    links = (
        (places[variant], genes[variant // shape.variants_per_gene], f"tissue{tissue}")
        for tissue in range(shape.tissues)
        for variant in pick.sample(
            range(len(places)), min(len(places) // 4, 10**5 // shape.tissues)
        )
    )
    write_rows(out / "eqtl.tsv", [("variant", "gene", "tissue"), *links])


@dataclass(frozen=True)
class Request:
    study: str
    type: str
    inputs: Sequence[str]
    parameters: Parameters

    def __str__(self) -> str:
        shown = (f"{name}={str(value)[:20]}" for name, value in self.parameters.items())
        return f"{self.type} of {self.study} ({', '.join([*self.inputs, *shown])})"

    def flags(self, studies: Path) -> Parameters:
        """For the command line, where `studies` has a folder for each of SHAPES."""
        files = {name: studies / self.study / FILES[name][1][0] for name in self.inputs}
        return {**files, **self.parameters}

    def body(self) -> Parameters:
        """For a server that has each study's inputs as datasets named STUDY-INPUT."""
        inputs = {name: f"{self.study}-{name}" for name in self.inputs}
        return {"type": self.type, "inputs": inputs, "parameters": self.parameters}


Drawn = tuple[list[str], Parameters]


def some(pick: random.Random, *names: str) -> list[str]:
    return [name for name in names if pick.random() < 0.6]


def draw_cohort(pick: random.Random, shape: Shape) -> Drawn:
    parameters: Parameters = {"window": pick.choice(WINDOWS)}
    if pick.random() < 0.5:
        parameters |= {"kinship": "none", "pcs": pick.choice([0, 3, 10])}
    if shape.traits > 1 and pick.random() < 0.4:
        parameters["traits"] = ["trait0", "trait1"]
    return COHORT + some(pick, "covariates"), parameters


def draw_scan(pick: random.Random, shape: Shape) -> Drawn:
    inputs, parameters = draw_cohort(pick, shape)
    parameters["permutations"] = pick.choice([0, 3, 3, 30, 10_000])
    parameters["kernel"] = pick.choice(["linear", "linear", "linear", "poly"])
    parameters["null_model"] = pick.choice(["size_matched", "pooled", "self_contained"])
    return inputs + ["network"], parameters | {"hops": pick.choice(HOPS)}


def draw_explain(pick: random.Random, shape: Shape) -> Drawn:
    inputs, parameters = draw_cohort(pick, shape)
    centers = pick.sample(range(shape.genes), pick.choice([1, 3, 30]))
    parameters |= {"centers": [gene_id(gene) for gene in centers], "hops": pick.choice(HOPS)}
    parameters["lasso_folds"] = pick.choice([0, 0, 5, 20])
    if pick.random() < 0.4:
        parameters |= {"epistasis": True, "max_pairs": pick.choice([5000, 500_000, 10**7])}
    return inputs + ["network", *some(pick, "pathways")], parameters


def draw_genes(pick: random.Random, shape: Shape) -> Drawn:
    if pick.random() < 0.6:
        return draw_cohort(pick, shape)
    return ["sumstats", "panel", "genes"], {"window": pick.choice(WINDOWS)}


def draw_enrich(pick: random.Random, shape: Shape) -> Drawn:
    given: Drawn = ["gene_scores", "genes"], {}
    inputs, parameters = given if pick.random() < 0.3 else draw_genes(pick, shape)
    return inputs + ["network", *some(pick, "pathways")], parameters | {"hops": pick.choice(HOPS)}


def draw_rank(pick: random.Random, shape: Shape) -> Drawn:
    parameters = {
        "window": pick.choice([0, 10_000, 2_000_000]),
        "restart": pick.choice([0.01, 0.1, 0.5, 0.99]),
        "null_model": pick.choice(["locus", "variant"]),
        "detail_rows": pick.choice([0, 20, 20, 100_000]),
    }
    if pick.random() < 0.6:
        parameters["random_sets"] = pick.choice([0, 3000, 30_000, 10**7])
    return ["variants", "pathways", "genes", *some(pick, "eqtl", "network")], parameters


JOB_TYPES: dict[str, Callable[[random.Random, Shape], Drawn]] = {
    "scan": draw_scan,
    "explain": draw_explain,
    "rank": draw_rank,
    "genes": draw_genes,
    "enrich": draw_enrich,
}


def draw_requests(seed: int) -> Iterator[Request]:
    """Without end: each job type on each study in turn."""
    pick = random.Random(seed)
    for study, job_type in itertools.cycle(itertools.product(SHAPES, JOB_TYPES)):
        yield Request(study, job_type, *JOB_TYPES[job_type](pick, SHAPES[study]))
