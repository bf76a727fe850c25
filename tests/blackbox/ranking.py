"""Small made-up rankings: as an oracle's Problem, and as files for the command line."""

import csv
import json
import random
from pathlib import Path

import numpy as np
from pytest import approx
from rank_oracle import Problem

WINDOW = 30
N_SETS = 40000


def write_rows(path: Path, rows) -> Path:
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def read_rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.open(), delimiter="\t", quoting=csv.QUOTE_NONE))


def position_of(variant: str) -> int:
    return int(variant.rpartition("_")[2])


class Study:
    """Genes G0, G1, ... on one chromosome, of which the last third have no edge and no pathway."""

    def __init__(self, seed, n_genes=24, n_variants=60, n_pathways=6, n_networks=1, n_tissues=1):
        rng = self.rng = random.Random(seed)
        self.genes = [f"G{i}" for i in range(n_genes)]
        connected = self.genes[: 2 * n_genes // 3]
        length = 100 * n_genes
        self.variants = [f"chr1_{p}" for p in sorted(rng.sample(range(1, length), n_variants))]
        starts = {gene: rng.randrange(1, length) for gene in self.genes}
        self.spans = {g: (s, s + rng.randrange(80), rng.choice("+-")) for g, s in starts.items()}
        pathways = {
            f"P{i}": set(rng.sample(connected, rng.randint(2, 8))) for i in range(n_pathways)
        }
        networks = [
            {(rng.choice(connected), rng.choice(connected)) for _ in range(n_genes + 5 * i)}
            for i in range(n_networks)
        ]
        tissues = [self.random_links(n_variants // 2 + t % 7) for t in range(n_tissues)]
        self.problem = Problem(pathways, networks, tissues)
        self.anchor = None

    def random_links(self, count):
        return {(self.rng.choice(self.variants), self.rng.choice(self.genes)) for _ in range(count)}

    def add_coding(self, count):
        """Some of them repeat an eQTL link, and some give an eQTL variant another gene."""
        repeated = sorted(self.problem.tissues[0])[: count // 3] if self.problem.tissues else []
        self.problem.coding = self.random_links(count - len(repeated)) | set(repeated)

    def genes_near(self, position):
        for gene, (start, end, strand) in self.spans.items():
            if self.anchor == "tss":
                start = end = start if strand == "+" else end
            if start - WINDOW <= position <= end + WINDOW:
                yield gene

    def add_proximity(self, anchor="gene"):
        self.anchor = anchor
        self.problem.proximity = {
            (variant, gene)
            for variant in self.variants
            for gene in self.genes_near(position_of(variant))
        }

    def write_genes(self, folder: Path) -> Path:
        rows = [(gene, 1, *span) for gene, span in self.spans.items()]
        return write_rows(
            folder / "genes.tsv", [("gene", "chrom", "start", "end", "strand"), *rows]
        )

    def flags(self, folder: Path, query) -> list:
        problem = self.problem
        sets = ((name, "-", *sorted(genes)) for name, genes in problem.pathways.items())
        flags = ["rank", "--variants", write_rows(folder / "query.txt", zip(query))]
        flags += ["--pathways", write_rows(folder / "sets.gmt", sets), "--min-pathway-size", 1]
        flags += ["--weighting", problem.weighting, "--restart", problem.restart]
        for name, tables in ("network", problem.networks), ("eqtl", problem.tissues):
            for i, pairs in enumerate(tables):
                flags += [f"--{name}", write_rows(folder / f"{name}{i}.tsv", sorted(pairs))]
        if problem.coding:
            flags += ["--coding", write_rows(folder / "coding.tsv", sorted(problem.coding))]
        if self.anchor:
            flags += ["--genes", self.write_genes(folder), "--anchor", self.anchor]
            flags += ["--window", WINDOW]
        return flags


class Outcome:
    """All that one run of the command line wrote."""

    def __init__(self, locinet, folder: Path, *arguments):
        self.folder = folder / "tables"
        self.rows = locinet(*arguments, "--tables", self.folder).rows
        self.by_pathway = {row["pathway"]: row for row in self.rows}
        job = json.loads((self.folder / "job.json").read_text())
        self.summary, self.parameters = job["summary"], job["provenance"]["parameters"]
        self.warnings = {warning["code"]: warning["detail"] for warning in job["warnings"]}

    def table(self, name):
        return read_rows(self.folder / f"{name}.tsv")

    def column(self, name):
        return {pathway: float(row[name]) for pathway, row in self.by_pathway.items()}


def check_against(outcome, problem, query, all_sets, weights=None):
    """`all_sets` are all that the null can draw; each is as likely as its weight."""
    names = list(problem.pathways)
    null = np.array([list(problem.probabilities(one).values()) for one in all_sets])
    observed = np.array(list(problem.probabilities(query).values()))
    p = np.average(null >= observed * (1 - 1e-9), axis=0, weights=weights)
    mean = np.average(null, axis=0, weights=weights)
    z = (observed - mean) / np.sqrt(np.average((null - mean) ** 2, axis=0, weights=weights))
    found_p, found_z = outcome.column("p"), outcome.column("z")
    for i, name in enumerate(names):
        assert found_p[name] == approx(p[i], abs=4.5 * (p[i] * (1 - p[i]) / N_SETS) ** 0.5 + 1e-4)
        assert found_z[name] == approx(z[i], rel=0.05, abs=0.03)
