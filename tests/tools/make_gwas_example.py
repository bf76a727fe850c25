"""The example's made-up summary statistics, for which the example's cohort is the LD panel."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from make_cohort import Counts, Numbers, standardized, write_rows

SEED = 3
TRAIT = "stature"
STUDY_SIZE = 50_000
PLANTED_GENES, PLANTED_Z = 14, 3.5
LONE_Z = [16.0, 9.0, 7.0]  # of strong loci that have nothing to do with the network
HEADER = (
    "chromosome base_pair_location effect_allele other_allele beta standard_error "
    "effect_allele_frequency p_value rsid"
).split()

Variant = tuple[int, int, str]  # chromosome, position and id


def draw_scores(rng: np.random.Generator, calls: Counts, causal_z: float) -> Numbers:
    """The z of a gene's variants, with the panel's LD. The most variable one is causal."""
    scaled = standardized(calls.T.astype(float)) / math.sqrt(calls.shape[1])
    causal = scaled[:, calls.var(1).argmax()]
    return scaled.T @ (causal_z * causal + rng.normal(size=len(causal)))


def write_gwas(
    out: Path, variants: Sequence[Variant], calls: Sequence[Counts], members: Sequence[set[int]]
) -> int:
    """`calls` and `members` have an item for each gene. Returns the planted center."""
    rng = np.random.default_rng(SEED)
    center = int(rng.choice([g for g, genes in enumerate(members) if len(genes) == PLANTED_GENES]))
    causal_z = np.zeros(len(calls))
    causal_z[sorted(members[center])] = PLANTED_Z
    causal_z[rng.choice(np.flatnonzero(causal_z == 0), len(LONE_Z), replace=False)] = LONE_Z
    causal_z *= rng.choice([-1, 1], len(calls))

    scores = np.concatenate([draw_scores(rng, gene, z) for gene, z in zip(calls, causal_z)])
    frequencies = np.concatenate(calls).mean(1) / 2
    rows = []
    for (chrom, position, name), z, frequency in zip(variants, scores, frequencies):
        error = (2 * frequency * (1 - frequency) * STUDY_SIZE) ** -0.5
        p = math.erfc(abs(z) / math.sqrt(2))
        numbers = f"{z * error:.4f}", f"{error:.4f}", f"{frequency:.3f}", f"{p:.3g}"
        rows.append((chrom, position, "A", "G", *numbers, name))
    write_rows(out / f"{TRAIT}.tsv", [HEADER, *rows])
    return center
