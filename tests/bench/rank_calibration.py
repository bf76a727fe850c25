"""Checks that a ranking's p-values are calibrated, on random queries from real human data.

    python3 tests/bench/rank_calibration.py [--queries 200] [CASE...]

Prints the share of pathways with a small p-value, with its standard error over the queries, and
marks one that is outside its bounds with `!`. It fails if there is one.
"""

import random
import statistics
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import common
import human
from random_queries import Queries, toward_hubs

QUERY_SIZE = 400
RANDOM_SETS = 1999  # so that each threshold is a p-value that can occur
BOUNDS = {0.05: (0.04, 0.06), 0.01: (0, 0.013), 0.002: (0, 0.003)}


@dataclass(frozen=True)
class Case:
    sources: tuple[str, ...]  # the datasets whose variants the queries are drawn from
    inputs: dict[str, str]
    is_clumped: bool = False
    query: str = "variants"
    is_conservative: bool = False  # if so, only the upper bounds hold


PROXIMITY = {"genes": "genes", "background": "catalog"}
CASES = {
    "independent": Case(("catalog",), PROXIMITY),
    "clumps": Case(("catalog",), PROXIMITY, is_clumped=True),
    "clumps-coding": Case(("catalog",), {**PROXIMITY, "coding": "coding"}, is_clumped=True),
    "pan-tissue": Case(("lead", "coding"), {"eqtl": "lead", "coding": "coding"}),
    "pan-tissue-clumps": Case(
        ("inferred", "coding"),
        {"eqtl": "inferred", "coding": "coding"},
        is_clumped=True,
        # A moved clump's variants often meet at one variant of these sparse tables, which is the
        # likely reason that its p-values are too large.
        is_conservative=True,
    ),
    "hubs": Case(("network",), {}, query="query_genes"),
}


def drawer(case: Case, data: Path) -> Callable[[int], list[str]]:
    paths = [path for source in case.sources for path in data.glob(human.DATASETS[source][1])]
    if case.query == "query_genes":
        degrees = Counter(gene for row in common.lines_of(*paths) for gene in row[:2])
        rng = random.Random(1)
        return lambda size: toward_hubs(degrees, size, rng)
    queries = Queries(common.first_column(*paths), seed=1)
    return queries.clumped if case.is_clumped else queries.independent


def main() -> int:
    parser = common.argument_parser(__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--queries", type=int, default=200)
    arguments = parser.parse_args()
    n_outside = 0
    print(f"{'case':18}", *(f"{f'p <= {threshold}':>17}" for threshold in BOUNDS))
    with human.serve(arguments.build, arguments.human) as ranker:
        for name in arguments.cases or CASES:
            case = CASES[name]
            draw = drawer(case, arguments.human)
            settings = {"random_sets": RANDOM_SETS, "stop_early": True}
            runs = (
                ranker.rank(draw(QUERY_SIZE), case.inputs, case.query, seed=seed, **settings)
                for seed in range(arguments.queries)
            )
            p_values = [[float(row["p"]) for row in rows] for rows in runs]
            cells = []
            for threshold, (low, high) in BOUNDS.items():
                shares = [statistics.fmean(p <= threshold for p in run) for run in p_values]
                share, error = (
                    statistics.fmean(shares),
                    statistics.stdev(shares) / len(shares) ** 0.5,
                )
                is_inside = share <= high and (share >= low or case.is_conservative)
                n_outside += not is_inside
                cells.append(f"{share:.4f} ± {error:.4f}{' ' if is_inside else '!'}")
            print(f"{name:18} ", *(f"{cell:>17}" for cell in cells), flush=True)
    return n_outside > 0


if __name__ == "__main__":
    sys.exit(main())
