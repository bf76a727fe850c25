"""The ranking's part of the made-up example, on the genes and the network of the scan's part."""

import random
from collections.abc import Sequence
from pathlib import Path

from make_cohort import write_rows

SEED = 1
TISSUES = ["liver", "blood", "muscle"]  # the planted variants act in the first
SUBJECTS = "Amber Basalt Cobalt Dune Ember Flint Garnet Heather Indigo Jasper".split()
PROCESSES = "synthesis transport signaling breakdown".split()
PLANTED = 21  # which of the pathways
N_PLANTED_GENES, N_OTHER_HITS = 10, 40


def grow_pathway(rng: random.Random, neighbors: Sequence[set[int]]) -> list[int]:
    """Most of its genes are neighbors of one another."""
    members: set[int] = set()
    size = rng.randint(12, 30)
    while len(members) < size:
        near = sorted(neighbors[rng.choice(sorted(members))]) if members else []
        members.add(rng.choice(near if near and rng.random() < 0.6 else range(len(neighbors))))
    return sorted(members)


def write_ranking(
    out: Path, symbols: list[str], variants: list[list[str]], neighbors: Sequence[set[int]]
) -> None:
    """Each list has an item for each gene."""
    rng = random.Random(SEED)
    names = [f"{subject} {process}" for subject in SUBJECTS for process in PROCESSES]
    pathways = [grow_pathway(rng, neighbors) for _ in names]
    sets = [
        (f"EXP{i + 1:02d}", name, *(symbols[gene] for gene in members))
        for i, (name, members) in enumerate(zip(names, pathways))
    ]
    write_rows(out / "pathways.gmt", sets)

    pairs = [(variant, symbol) for symbol, own in zip(symbols, variants) for variant in own]
    planted = [
        (variant, symbols[gene])
        for gene in rng.sample(pathways[PLANTED], N_PLANTED_GENES)
        for variant in variants[gene][:2]
    ]
    (out / "eqtl").mkdir(exist_ok=True)
    for tissue in TISSUES:
        links = set(rng.sample(pairs, len(pairs) // 5) + (planted if tissue == TISSUES[0] else []))
        write_rows(out / "eqtl" / f"{tissue}.tsv", [("variant", "gene"), *sorted(links)])
    write_rows(out / "coding.tsv", [("variant", "gene"), *sorted(rng.sample(pairs, 200))])
    hits = {variant for variant, _ in planted + rng.sample(pairs, N_OTHER_HITS)}
    write_rows(out / "hits.txt", zip(sorted(hits)))
