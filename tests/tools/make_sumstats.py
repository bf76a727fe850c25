#!/usr/bin/python3
"""Write seeded, made-up summary statistics that have a panel's LD.

The file has the columns `variant p chrom pos effect_allele other_allele z`.
"""
import argparse
from pathlib import Path

import numpy as np
from genes_oracle import MIN_P, Panel, read_panel
from scan_oracle import Indexes, Numbers
from scipy import special

# Each run of this many variants gets its own noise, so that distant variants are independent, as
# they are in a study that is much larger than the panel.
RUN = 2000


def draw_z_scores(
    rng: np.random.Generator, panel: Panel, variants: Indexes, effects: Numbers
) -> Numbers:
    """`effects` are the z-scores that the variants would have without LD and without noise.

    With a column of them for each of several studies, the result has one for each too.
    """
    scores = []
    for start in range(0, len(variants), RUN):
        run = slice(start, start + RUN)
        v = panel.unit_columns(variants[run])
        scores.append(v.T @ (v @ effects[run] + rng.normal(size=(len(v), *effects.shape[1:]))))
    return np.concatenate(scores)


def write_sumstats(out: Path, panel: Panel, variants: Indexes, scores: Numbers) -> None:
    p_values = np.maximum(2 * special.ndtr(-abs(scores)), MIN_P)
    with open(out, "w") as file:
        file.write("variant\tp\tchrom\tpos\teffect_allele\tother_allele\tz\n")
        for variant, z, p in zip(variants.tolist(), scores.tolist(), p_values.tolist()):
            chrom, name, _, position, effect, other = panel.bim[variant]
            file.write(f"{name}\t{p:.6g}\t{chrom}\t{position}\t{effect}\t{other}\t{z:.5f}\n")


def make_sumstats(
    panel: Panel, out: Path, seed: int = 1, causal: int = 300, strength: float = 3.0
) -> None:
    """`causal` random variants get effects whose standard deviation is `strength`."""
    rng = np.random.default_rng(seed)
    variants = np.flatnonzero(panel.varies())
    effects = np.zeros(len(variants))
    effects[rng.choice(len(variants), causal, replace=False)] = rng.normal(0, strength, causal)
    write_sumstats(out, panel, variants, draw_z_scores(rng, panel, variants, effects))


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("out", type=Path)
    cli.add_argument("beds", type=Path, nargs="+", metavar="bed")
    cli.add_argument("--seed", type=int, default=1)
    cli.add_argument("--causal", type=int, default=300, help="variants; 0 gives a pure null")
    cli.add_argument("--strength", type=float, default=3.0, help="the spread of their z-scores")
    given = cli.parse_args()
    make_sumstats(read_panel(given.beds), given.out, given.seed, given.causal, given.strength)


if __name__ == "__main__":
    main()
