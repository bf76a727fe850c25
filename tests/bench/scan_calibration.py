"""Checks that a scan's p-values are calibrated, and fails where they are not.

sizes   On the yeast cross, for its 20 traits and for simulated polygenic ones: the share of
        sets with p <= 0.05 by set size.
nulls   On small cohorts with traits of pure noise: the share with any significant row.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import common
from make_cohort import Numbers, Shape, make_cohort, standardized, unpack, write_rows
from make_cohort import write_sample_table

CAUSAL_VARIANTS, HERITABILITY = 1000, 0.5
QUINTILE_BOUNDS, LARGEST_BOUND = (0.025, 0.07), 0.10
SMALL = Shape(samples=150, genes=60, variants_per_gene=8, edges=80)
SEVERAL_TRAITS, FAMILY_BOUND = 5, 0.08


def add_polygenic_traits(inputs: dict[str, Path], n_traits: int, out: Path, seed: int) -> None:
    """Writes the real traits, and simulated ones beside them."""
    header, *rows = (line.split() for line in inputs["phenotypes"].read_text().splitlines())
    fam = inputs["genotypes"].with_suffix(".fam").read_text().splitlines()
    counts = unpack(inputs["genotypes"].read_bytes(), len(fam))
    rng = np.random.default_rng(seed)

    def draw() -> Numbers:
        causal = counts[rng.choice(len(counts), CAUSAL_VARIANTS, replace=False)]
        genetic = standardized(rng.normal(size=CAUSAL_VARIANTS) @ causal)
        return HERITABILITY**0.5 * genetic + (1 - HERITABILITY) ** 0.5 * rng.normal(size=len(fam))

    traits = np.reshape([draw() for _ in range(n_traits)], (n_traits, len(fam))).T
    of_sample = {line.split()[1]: values for line, values in zip(fam, traits)}
    names = [f"polygenic{t}" for t in range(n_traits)]
    write_rows(out, [header + names, *([*row, *of_sample[row[1]]] for row in rows)])


def shares_by_size(rows: list[common.Row], column: str) -> list[float]:
    """In each quintile of size, then in the largest 2%."""
    by_size = sorted(rows, key=lambda row: int(row["n_variants"]))
    is_small = np.array([float(row[column]) <= 0.05 for row in by_size])
    return [part.mean() for part in [*np.array_split(is_small, 5), is_small[-len(rows) // 50 :]]]


def check_sizes(
    build: Path, yeast: Path, n_polygenic: int, folder: Path, seed: int
) -> Iterator[bool]:
    common.require_data(yeast, "--yeast")
    inputs = common.yeast_inputs(yeast)
    add_polygenic_traits(inputs, n_polygenic, folder / "traits.tsv", seed)
    settings = {"complete_cases": True, "permutations": 60, "seed": seed}
    rows = common.scan(build, {**inputs, "phenotypes": folder / "traits.tsv", **settings})
    print("| Share with p <= 0.05 | Smallest fifth | 2 | 3 | 4 | Largest fifth | Largest 2% |")
    traits = list(dict.fromkeys(row["trait"] for row in rows))
    n_real = len(traits) - n_polygenic
    groups = [("real", traits[:n_real])]
    if n_polygenic > n_real:
        groups.append(("polygenic", traits[n_real : 2 * n_real]))
    if n_polygenic > 0:
        groups.append(("polygenic", traits[n_real:]))
    for kind, names in groups:
        chosen = [row for row in rows if row["trait"] in names]
        for column in ("p_pooled", "p_size_matched"):
            shares = shares_by_size(chosen, column)
            print(
                f"| {len(names)} {kind} traits, `{column}` |",
                " | ".join(f"{s:.3f}" for s in shares),
                "|",
            )
        yield all(QUINTILE_BOUNDS[0] <= share <= QUINTILE_BOUNDS[1] for share in shares[:5])
        yield shares[5] <= LARGEST_BOUND


def check_nulls(build: Path, n_cohorts: int, folder: Path, seed: int) -> Iterator[bool]:
    with_network = common.cohort_inputs(folder)
    without = {name: path for name, path in with_network.items() if name != "network"}
    names = [f"t{t}" for t in range(SEVERAL_TRAITS)]
    hits = {"size_matched": np.zeros(2), "self_contained": np.zeros(2)}
    for cohort in range(seed * n_cohorts, (seed + 1) * n_cohorts):
        make_cohort(SMALL, folder, seed=cohort)
        noise = np.random.default_rng([cohort, 2]).normal(size=(SMALL.samples, SEVERAL_TRAITS))
        write_sample_table(with_network["phenotypes"], names, noise)
        for null_model, inputs in zip(hits, (with_network, without)):
            rows = common.scan(build, {**inputs, "seed": cohort})
            # A trait's q is the same in any company, and alone it is all that decides.
            hits[null_model][0] += any(
                float(r["q"]) <= 0.05 for r in rows if r["trait"] == names[0]
            )
            hits[null_model][1] += any(row["significant"] == "true" for row in rows)
    print(f"| Share of {n_cohorts} with a significant row | One trait | {SEVERAL_TRAITS} traits |")
    for null_model, counts in hits.items():
        print(f"| `{null_model}` | {counts[0] / n_cohorts:.3f} | {counts[1] / n_cohorts:.3f} |")
        yield counts.max() <= FAMILY_BOUND * n_cohorts


def main() -> int:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--only", choices=("sizes", "nulls"))
    parser.add_argument("--polygenic-traits", type=int, default=100)
    parser.add_argument("--cohorts", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    checks: list[bool] = []
    with tempfile.TemporaryDirectory() as folder:
        if given.only != "nulls":
            checks += check_sizes(
                given.build, given.yeast, given.polygenic_traits, Path(folder), given.seed
            )
        if given.only != "sizes":
            checks += check_nulls(given.build, given.cohorts, Path(folder), given.seed)
    print("calibrated" if all(checks) else "NOT calibrated")
    return 0 if all(checks) else 1


if __name__ == "__main__":
    sys.exit(main())
