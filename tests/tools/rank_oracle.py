"""A ranking by one plain sparse walk over all nodes: the tests' oracle, and the speed baseline."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse, stats

Pair = tuple[str, str]  # a variant and a gene, or two genes
Node = tuple[str, str]  # its type and its name


@cache
def relevance(population: int, successes: int, draws: int, hits: int) -> float:
    if hits == 0:
        return 1e-12
    return max(-float(stats.hypergeom.logsf(hits - 1, population, successes, draws)), 1e-12)


@dataclass
class Walk:
    index: dict[Node, int]
    transition: Any  # a sparse matrix whose columns add up to 1
    start: Any
    restart: float

    def settle(self, tolerance: float) -> Any:
        x = self.start
        while True:
            before = x
            x = (1 - self.restart) * (self.transition @ x) + self.restart * self.start
            if np.abs(x - before).sum() < tolerance:
                return x


@dataclass
class Problem:
    pathways: dict[str, set[str]]
    networks: list[set[Pair]] = field(default_factory=list)
    tissues: list[set[Pair]] = field(default_factory=list)
    proximity: set[Pair] = field(default_factory=set)
    coding: set[Pair] = field(default_factory=set)
    weighting: str = "snp"
    restart: float = 0.5

    def tissue_weights(self, query: set[str]) -> list[float]:
        if len(self.tissues) == 1:
            return [1]
        members = [{variant for variant, _ in links} for links in self.tissues]
        universe = {variant for variants in members for variant in variants}
        n_drawn = len(universe & query)
        return [relevance(len(universe), len(m), n_drawn, len(m & query)) for m in members]

    def regulatory_links(self, query: set[str]) -> dict[Pair, float]:
        weights: dict[Pair, float] = defaultdict(float)
        for links, weight in zip(self.tissues, self.tissue_weights(query)):
            for link in of_query(links, query):
                weights[link] += weight
        for link in of_query(self.proximity, query):
            weights[link] = max(weights[link], 1)
        return dict(weights)

    def links(self, query: set[str]) -> dict[Pair, float]:
        weights = self.regulatory_links(query)
        coding = of_query(self.coding, query)
        return weights | {link: max(1, weights.get(link, 0)) for link in coding}

    def restart_weights(self, query: set[str]) -> dict[str, float]:
        regulatory = self.regulatory_links(query)
        n_variants = Counter(gene for _, gene in regulatory)
        weights: dict[str, float] = defaultdict(float)
        for variant, gene in regulatory:
            shared = weights[variant] + 1 / n_variants[gene]
            weights[variant] = shared if self.weighting == "snp" else 1
        for variant in {variant for variant, _ in of_query(self.coding, query)}:
            weights[variant] += 1
        total = math.fsum(weights.values())
        return {variant: weight / total for variant, weight in weights.items()}

    def steps(self, query: set[str]) -> dict[Node, dict[Node, float]]:
        """The weights from each node, before they are scaled to add up to 1."""
        out: dict[Node, dict[Node, float]] = defaultdict(lambda: defaultdict(float))
        for network in self.networks:
            edges = {edge for a, b in network if a != b for edge in ((a, b), (b, a))}
            for a, b in edges:
                out["gene", a]["gene", b] += 1 / len(edges)
        n_memberships = sum(map(len, self.pathways.values()))
        for pathway, genes in self.pathways.items():
            for gene in genes:
                out["gene", gene]["pathway", pathway] = 1 / n_memberships
                out["pathway", pathway]["gene", gene] = 1
        connected = set(out)
        for (variant, gene), weight in self.links(query).items():
            out["variant", variant]["gene", gene] = weight
            if ("gene", gene) not in connected:
                out["gene", gene]["variant", variant] = 1
        return out

    def walk(self, query: set[str]) -> Walk:
        out = self.steps(query)
        index = {node: i for i, node in enumerate(out)}
        totals = {node: sum(weights.values()) for node, weights in out.items()}
        entries = [(w / totals[a], index[b], index[a]) for a in out for b, w in out[a].items()]
        weights, targets, sources = zip(*entries)
        transition = sparse.csr_matrix((weights, (targets, sources)), (len(index), len(index)))
        start = np.zeros(len(index))
        for variant, weight in self.restart_weights(query).items():
            start[index["variant", variant]] = weight
        return Walk(index, transition, start, self.restart)

    def probabilities(self, query: Iterable[str]) -> dict[str, float]:
        walk = self.walk(set(query))
        x = walk.settle(1e-14)
        return {pathway: x[walk.index["pathway", pathway]] for pathway in self.pathways}


class GeneProblem(Problem):
    """Its queries are genes, at which the walk restarts."""

    def probabilities(self, query: Iterable[str]) -> dict[str, float]:
        out = self.steps(set())
        index = {node: i for i, node in enumerate(out)}
        steps = np.zeros((len(index), len(index)))
        for node, weights in out.items():
            for other, weight in weights.items():
                steps[index[other], index[node]] = weight / sum(weights.values())
        start = np.zeros(len(index))
        start[[index["gene", gene] for gene in query]] = 1
        x = np.linalg.solve(np.eye(len(index)) - (1 - self.restart) * steps, start / start.sum())
        return {pathway: self.restart * x[index["pathway", pathway]] for pathway in self.pathways}


def of_query(links: set[Pair], query: set[str]) -> list[Pair]:
    return [link for link in links if link[0] in query]
