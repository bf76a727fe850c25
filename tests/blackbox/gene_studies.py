"""Small made-up gene scores with a network and pathways, for the oracle and the command line."""

import json
from pathlib import Path

import enrich_oracle as oracle
import numpy as np
from ranking import read_rows, write_rows
from scipy import special

HEADER = ("gene", "chrom", "start", "end", "n_variants", "effective_size", "p")
PLANTED = "G7"


class GeneStudy:
    """Genes G0, G1, ... whose scores correlate along three chromosomes, and a network with hubs.

    The neighbors of PLANTED, which are also the pathway P0, have small p-values.
    """

    def __init__(self, folder: Path, seed: int = 1, n_genes: int = 600, strength: float = 3.0):
        rng = np.random.default_rng(seed)
        self.folder = folder
        names = [f"G{i}" for i in range(n_genes)]
        popularity = rng.pareto(2.5, n_genes) + 0.2
        ends = rng.choice(names, (3 * n_genes, 2), p=popularity / popularity.sum()).tolist()
        planted = names[20 :: n_genes // 14]
        self.edges = ends + [[PLANTED, gene] for gene in planted]
        self.pathways = [["P0", "planted", *planted]] + [
            [
                f"P{i}",
                f"set {i}",
                *rng.choice(names, rng.integers(2, min(60, n_genes)), replace=False),
            ]
            for i in range(1, 40)
        ]
        noise = np.convolve(rng.normal(size=n_genes + 2), np.ones(3) / 3**0.5, "valid")
        p = special.ndtr(-noise - strength * np.isin(names, planted))
        starts = np.cumsum(rng.integers(1, 9000, n_genes)).tolist()
        self.genes = {
            name: oracle.Gene(
                str(1 + 3 * i // n_genes),
                starts[i],
                starts[i] + int(rng.lognormal(7.5, 1)),
                float(f"{p[i]:.3g}"),  # so that there are ties
                (int(rng.integers(5, 90)), round(rng.uniform(1, 5), 2)),
            )
            for i, name in enumerate(names)
            if i % 29  # the others have no score
        }
        self.rows = [(n, g.chrom, g.start, g.end, *g.sizes, g.p) for n, g in self.genes.items()]
        self.scores = self.write("trait.tsv", [HEADER, *self.rows])
        self.network = self.write("network.tsv", self.edges)
        self.gmt = self.write("sets.gmt", self.pathways)

    def write(self, name: str, rows) -> Path:
        return write_rows(self.folder / name, rows)


class Enriched:
    """All that one run of `enrich` wrote."""

    def __init__(self, locinet, folder: Path, *arguments):
        self.folder = folder / "tables"
        self.rows = locinet("enrich", *arguments, "--tables", self.folder).rows
        job = json.loads((self.folder / "job.json").read_text())
        self.summary = job["summary"]
        self.warnings = {warning["code"]: warning["detail"] for warning in job["warnings"]}

    def table(self, name: str) -> list[dict[str, str]]:
        return read_rows(self.folder / f"{name}.tsv")


def assert_agrees(rows, expected: oracle.Enrichment, key: str = "set") -> None:
    found = {row[key]: row for row in rows}
    assert expected.tests
    for name, test in expected.tests.items():
        row = found[name]
        assert (int(row["n_genes"]), int(row["n_loci"])) == (test.n_genes, len(test.loci)), name
        assert abs(float(row["z"]) - test.z) < 1e-6, name
        assert abs(np.log10(float(row["p"]) / test.p)) < 0.002, name
