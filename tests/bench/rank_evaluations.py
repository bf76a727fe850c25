"""Repeats the two evaluations of the VarSAn paper on real human data, for three ways to rank.

    python3 tests/bench/rank_evaluations.py [--seeds 4] [--links gene|tss|eqtl] [--background]

CC ratio: for each of 12 diseases, 10 pairs of disjoint 100-variant subsets are ranked. Consistency
is the mean overlap of the two top-20 lists of a pair. Confusion is that of 10 pairs with each other
disease. The ratio of the two is high where a method finds what is particular to a disease.

Noise: the 5 variants that give most to a disease's top pathway are mixed with random variants of
the GWAS Catalog, and the pathway's rank is noted.
"""

import random
import statistics
from collections.abc import Callable
from typing import Any

import common
import human
from common import Row

DISEASES = (
    "asthma breast_cancer cad crohns ibd ldl neuroticism prostate_cancer ra schizophrenia sle t2d"
).split()
N_PAIRS, SUBSET_SIZE, N_TOP = 10, 100, 20
N_SIGNALS, NOISE_FACTORS, N_NOISE_DRAWS = 5, (10, 20, 30), 3
METHODS = ("paper's settings", "defaults", "hypergeometric")

LINKS: dict[str, tuple[dict[str, str], dict[str, Any]]] = {
    "gene": ({"genes": "genes", "coding": "coding"}, {}),
    "tss": ({"genes": "genes", "coding": "coding"}, {"anchor": "tss"}),
    "eqtl": ({"eqtl": "inferred", "coding": "coding"}, {}),
}

Orders = dict[str, list[str]]  # for each method, the pathways from the best on
Rank = Callable[[list[str]], Orders]


def in_order(rows: list[Row], key: Callable[[Row], tuple[float, ...]]) -> list[str]:
    return [row["pathway"] for row in sorted(rows, key=key)]


def three_orders(
    ranker: human.Ranker, variants: list[str], inputs: dict[str, str], parameters: dict[str, Any]
) -> Orders:
    paper: dict[str, Any] = {**parameters, "null_model": "variant", "random_sets": 100}
    paper_rows = ranker.rank(variants, inputs, **paper)
    rows = ranker.rank(variants, inputs, **parameters)
    orders = (
        in_order(paper_rows, lambda row: (float(row["p"]), -float(row["probability"]))),
        in_order(rows, lambda row: (int(row["rank"]),)),
        in_order(rows, lambda row: (float(row["p_hypergeometric"]), int(row["n_genes"]))),
    )
    return dict(zip(METHODS, orders))


def cc_ratios(
    rank: Rank, queries: dict[str, list[str]], rng: random.Random
) -> dict[str, list[float]]:
    """For each method, the ratio of each disease."""
    pairs: dict[str, list[tuple[Orders, Orders]]] = {}
    for disease, variants in queries.items():
        draws = (rng.sample(variants, 2 * SUBSET_SIZE) for _ in range(N_PAIRS))
        pairs[disease] = [(rank(draw[:SUBSET_SIZE]), rank(draw[SUBSET_SIZE:])) for draw in draws]

    def similarity(method: str, one: str, other: str) -> float:
        return statistics.fmean(
            len(set(first[method][:N_TOP]) & set(second[method][:N_TOP]))
            for (first, _), (_, second) in zip(pairs[one], pairs[other])
        )

    def ratio(method: str, one: str) -> float:
        confusion = statistics.fmean(similarity(method, one, d) for d in queries if d != one)
        return similarity(method, one, one) / confusion

    return {method: [ratio(method, disease) for disease in queries] for method in METHODS}


def top_signals(server: Any, job: Any) -> tuple[str, list[str]]:
    """A job's top pathway, and the variants that give most to it."""
    pathway = server.get(f"/v1/jobs/{job['id']}/results", limit=1).json["rows"][0]["pathway"]
    detail = server.get(f"/v1/jobs/{job['id']}/results/detail", id=pathway).json
    return pathway, [variant["id"] for variant in detail["variants"][:N_SIGNALS]]


def noise_ranks(
    rank: Rank, signals: list[tuple[str, list[str]]], noise: list[str], rng: random.Random
) -> dict[tuple[str, int], list[int]]:
    ranks: dict[tuple[str, int], list[int]] = {}
    for pathway, variants in signals * N_NOISE_DRAWS:
        for factor in NOISE_FACTORS:
            orders = rank(variants + rng.sample(noise, factor * N_SIGNALS))
            for method, order in orders.items():
                ranks.setdefault((method, factor), []).append(order.index(pathway) + 1)
    return ranks


def print_ratios(runs: list[dict[str, list[float]]]) -> None:
    print("Median CC ratio: mean over the seeds, and each seed")
    for method in METHODS:
        medians = [statistics.median(run[method]) for run in runs]
        each = " ".join(f"{median:.2f}" for median in medians)
        print(f"  {method:17} {statistics.fmean(medians):.2f}  ({each})")
    print(f"  {'mean by disease':17}", *(f"{method:>17}" for method in METHODS))
    for i, disease in enumerate(DISEASES):
        means = (statistics.fmean(run[method][i] for run in runs) for method in METHODS)
        print(f"  {disease:17}", *(f"{mean:17.2f}" for mean in means), flush=True)


def print_ranks(ranks: dict[tuple[str, int], list[int]]) -> None:
    print("Rank of the pathway under noise: mean (median)")
    print(f"  {'':17}", *(f"{f'{factor} times':>12}" for factor in NOISE_FACTORS))
    for method in METHODS:
        lists = (ranks[method, factor] for factor in NOISE_FACTORS)
        cells = (f"{statistics.fmean(r):.1f} ({statistics.median(r):g})" for r in lists)
        print(f"  {method:17}", *(f"{cell:>12}" for cell in cells))


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--links", choices=LINKS, default="gene")
    parser.add_argument("--background", action="store_true", help="the GWAS Catalog's variants")
    arguments = parser.parse_args()
    inputs, parameters = LINKS[arguments.links]
    if arguments.background:
        inputs = {**inputs, "background": "catalog"}
    queries = {d: common.first_column(arguments.human / "queries" / f"{d}.txt") for d in DISEASES}
    noise = common.first_column(arguments.human / human.DATASETS["catalog"][1])
    with human.serve(arguments.build, arguments.human) as ranker:

        def rank(variants: list[str]) -> Orders:
            return three_orders(ranker, variants, inputs, parameters)

        print_ratios([cc_ratios(rank, queries, random.Random(s)) for s in range(arguments.seeds)])
        jobs = (ranker.run(variants, inputs, **parameters) for variants in queries.values())
        signals = [top_signals(ranker.server, job) for job in jobs]
        print_ranks(noise_ranks(rank, signals, noise, random.Random(0)))


if __name__ == "__main__":
    main()
