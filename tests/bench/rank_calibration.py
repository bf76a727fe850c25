"""Checks that a ranking's p-values are calibrated, on random queries from real human variants.

    python3 tests/bench/rank_calibration.py [--queries 200] [--null-model locus] [CASE...]

Prints the share of pathways with a small p-value, with its standard error over the queries, and
marks one that is outside its bounds with `!`. It fails if that is so in a case that we promise.
"""

import statistics
import sys
from dataclasses import dataclass

import common
import human
from random_queries import Queries

QUERY_SIZE = 400
RANDOM_SETS = 1999  # so that each threshold is a p-value that can occur
BOUNDS = {0.05: (0.04, 0.065), 0.01: (0, 0.016), 0.002: (0, 1)}


@dataclass(frozen=True)
class Case:
    sources: tuple[str, ...]  # the datasets whose variants the queries are drawn from
    inputs: dict[str, str]
    is_clumped: bool = False
    is_promised: bool = True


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
        is_promised=False,
    ),
}


def main() -> int:
    parser = common.argument_parser(__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--null-model", default="locus")
    arguments = parser.parse_args()
    n_outside = 0
    print(f"{'case':18}", *(f"{f'p <= {threshold}':>17}" for threshold in BOUNDS))
    with human.serve(arguments.build, arguments.human) as ranker:
        for name in arguments.cases or CASES:
            case = CASES[name]
            paths = [p for s in case.sources for p in arguments.human.glob(human.DATASETS[s][1])]
            queries = Queries(common.first_column(*paths), seed=1)
            draw = queries.clumped if case.is_clumped else queries.independent
            settings = {"random_sets": RANDOM_SETS, "null_model": arguments.null_model}
            runs = (
                ranker.rank(draw(QUERY_SIZE), case.inputs, seed=seed, **settings)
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
                n_outside += case.is_promised and not low <= share <= high
                cells.append(f"{share:.4f} ± {error:.4f}{' ' if low <= share <= high else '!'}")
            print(f"{name:18} ", *(f"{cell:>17}" for cell in cells), flush=True)
    return n_outside > 0


if __name__ == "__main__":
    sys.exit(main())
