"""The analyses of `locinet explain`, by the textbook routes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from make_cohort import Integers, Numbers
from scipy import optimize, stats

WORD = 2**64


class Test(NamedTuple):
    beta: float
    se: float
    t: float
    p: float


def fit_last_term(terms: Numbers, trait: Numbers) -> Test | None:
    """Ordinary least squares on the columns of `terms`; None unless they are independent."""
    if np.linalg.matrix_rank(terms, tol=1e-7) < terms.shape[1]:
        return None
    inverse = np.linalg.pinv(terms)
    betas = inverse @ trait
    freedom = len(trait) - terms.shape[1]
    se = np.linalg.norm(trait - terms @ betas) * np.linalg.norm(inverse[-1]) / freedom**0.5
    return Test(betas[-1], se, betas[-1] / se, 2 * stats.t.sf(abs(betas[-1] / se), freedom))


def adjusted(p: list[float]) -> list[float]:
    """Benjamini and Hochberg's q-values."""
    scaled = np.array(p) * len(p) / stats.rankdata(p, "max")
    return [scaled[np.array(p) >= value].min() for value in p]


def random_words(seed: int, purpose: str) -> Iterator[int]:
    """Generator 0 of src/base/random.c."""

    def split_mix(state: int, step: int = 1) -> int:
        bits = (state + step * 0x9E3779B97F4A7C15) % WORD
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
        return bits ^ bits >> 31

    def rotate(bits: int, by: int) -> int:
        return (bits << by | bits >> 64 - by) % WORD

    for letter in purpose.encode():
        seed = split_mix(seed) ^ letter
    a, b, c, d = (split_mix(split_mix(split_mix(seed)), step) for step in range(1, 5))
    while True:
        yield (rotate((a + d) % WORD, 23) + a) % WORD
        a, b, c, d = a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17) % WORD, rotate(b ^ d, 45)


def folds(samples: int, count: int, seed: int) -> list[Integers]:
    """The samples that locinet puts in each fold."""
    order = np.arange(samples)
    for i, word in zip(range(samples), random_words(seed, "folds")):
        other = i + word * (samples - i) // WORD
        order[[i, other]] = order[[other, i]]
    return np.split(order, [samples * fold // count for fold in range(1, count)])


def lasso(variants: Numbers, trait: Numbers, penalty: float) -> Numbers:
    """Solves the dual, which is least squares within a box. The columns must be independent."""
    gram, pull = variants.T @ variants / len(trait), variants.T @ trait / len(trait)
    whiten = np.linalg.inv(np.linalg.cholesky(gram))
    dual = optimize.lsq_linear(whiten, whiten @ pull / penalty, (-1, 1), "bvls", tol=1e-14).x
    weights = np.linalg.solve(gram, pull - penalty * dual)
    return np.where(abs(weights) > 1e-9 * penalty, weights, 0)


def cross_validated_r2(
    variants: Numbers, trait: Numbers, penalty: float, parts: list[Integers]
) -> float:
    error = 0.0
    for part in parts:
        weights = lasso(np.delete(variants, part, 0), np.delete(trait, part), penalty)
        error += np.sum((trait[part] - variants[part] @ weights) ** 2)
    return float(1 - error / np.sum(trait**2))


def pair_has_carriers(a: Integers, b: Integers, least: int = 3) -> bool:
    """Whether the two variants' 3 x 3 table of calls has a 2 x 2 one with `least` in each cell."""
    filled = [{y for y in range(3) if np.sum((a == x) & (b == y)) >= least} for x in range(3)]
    return any(len(filled[x] & filled[x - 1]) >= 2 for x in range(3))
