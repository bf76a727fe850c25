"""A trait's null models and its variants' scores, by the textbook route, in double precision."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scan_oracle import Numbers, eigenpairs
from scipy import optimize, special

MAX_H2 = 0.99
MAX_TAU = 100
MAX_STEPS = 200
PLAIN_CHI_SQUARE = 3


@dataclass(frozen=True)
class NullModel:
    """With P its projection, project(a).T @ project(b) is a multiple of a'Pb."""

    project: Callable[[Numbers], Numbers]
    residual: Numbers  # its product with a projected variant of length 1 is z
    heritable: float  # h2 in a linear model, and the variance tau in a logistic one
    design: Numbers
    risks: Numbers | None = None  # in a logistic model

    def unit_columns(self, genotypes: Numbers) -> Numbers:
        columns = self.project(genotypes)
        return columns / np.linalg.norm(columns, axis=0)

    def corrected(self, genotypes: Numbers, z: Numbers) -> Numbers:
        """For each variant, its own chi-square and its term in a gene's statistic."""
        if self.risks is None:
            return np.c_[z**2, z**2]
        roots = np.sqrt(self.risks * (1 - self.risks))
        effects = projection(self.design, roots)(genotypes).T / roots
        return np.array([correct_score(self.risks, *pair) for pair in zip(effects, z)])


def projection(design: Numbers, whitening: Numbers) -> Callable[[Numbers], Numbers]:
    """Whitens columns, by a matrix or its diagonal, and takes the fixed effects out of them."""

    def whiten(a: Numbers) -> Numbers:
        return whitening @ a if whitening.ndim == 2 else (a.T * whitening).T

    basis = np.linalg.qr(whiten(design))[0]

    def project(a: Numbers) -> Numbers:
        white = whiten(a)
        return white - basis @ (basis.T @ white)

    return project


def restricted_parts(trait: Numbers, design: Numbers, variances: Numbers) -> tuple[float, float]:
    """y'Py and ln |V| + ln |X'V^-1 X|, for independent samples."""
    scales = variances**-0.5
    q, r = np.linalg.qr(design * scales[:, None])
    left = trait * scales - q @ (q.T @ (trait * scales))
    return float(left @ left), np.log(variances).sum() + 2 * np.log(abs(np.diag(r))).sum()


def minimum(deviance: Callable[[float], float], limit: float) -> float:
    fit = optimize.minimize_scalar(
        deviance, bounds=(0, limit), method="bounded", options={"xatol": 1e-8}
    )
    return min(0.0, fit.x, key=deviance)


def linear_model(trait: Numbers, design: Numbers, kinship: Numbers | None = None) -> NullModel:
    """y ~ N(Xb, v (h2 K + (1 - h2) I)), by REML."""
    dof = len(trait) - design.shape[1]
    h2, whitening = 0.0, np.ones(len(trait))
    if kinship is not None:
        values, vectors = eigenpairs(kinship)
        rotated = vectors.T @ trait, vectors.T @ design

        def deviance(h2: float) -> float:
            squares, log_determinant = restricted_parts(*rotated, h2 * values + 1 - h2)
            return dof * np.log(squares) + log_determinant

        h2 = minimum(deviance, MAX_H2)
        whitening = vectors.T * ((h2 * values + 1 - h2) ** -0.5)[:, None]
    project = projection(design, whitening)
    left = project(trait)
    return NullModel(project, left / np.sqrt(left @ left / dof), h2, design)


def fit_working_model(
    working: Numbers, design: Numbers, roots: Numbers, kinship: Numbers
) -> tuple[float, Numbers]:
    """The REML tau of working ~ N(Xb, W^-1 + tau K), and the matrix that whitens it."""
    values, vectors = eigenpairs(kinship * np.outer(roots, roots))
    rotation = vectors.T * roots
    rotated = rotation @ working, rotation @ design
    tau = minimum(lambda tau: sum(restricted_parts(*rotated, 1 + tau * values)), MAX_TAU)
    return tau, rotation * ((1 + tau * values) ** -0.5)[:, None]


def logistic_model(trait: Numbers, design: Numbers, kinship: Numbers | None = None) -> NullModel:
    """Cases have the larger value. With kinship, by penalized quasi-likelihood, as in GMMAT."""
    is_case = trait == trait.max()
    log_odds = np.full(len(trait), special.logit(is_case.mean()))
    for _ in range(MAX_STEPS):
        risks = special.expit(log_odds)
        weights = risks * (1 - risks)
        working = log_odds + (is_case - risks) / weights
        tau, whitening = 0.0, np.sqrt(weights)
        if kinship is not None:
            tau, whitening = fit_working_model(working, design, whitening, kinship)
        project = projection(design, whitening)
        left = project(working)
        p_working = whitening * left if kinship is None else whitening.T @ left
        before, log_odds = log_odds, working - p_working / weights
        if abs(log_odds - before).max() < 1e-5:
            return NullModel(project, left, tau, design, risks)
    raise ArithmeticError("the logistic model did not converge")


def log_score_tail(risks: Numbers, effects: Numbers, z: float) -> float:
    """ln of the mid-p-value P(sum of effects x (outcome - risk) > z), where its variance is 1.

    This is Lugannani and Rice's formula on a lattice of the typical effect. The tilt stops short of
    the end of the sum's range, and the result is at most half of Chernoff's bound.
    """
    weights, log_odds = risks * (1 - risks), special.logit(risks)
    step = weights @ abs(effects) ** 3
    t = min(4 * z, (2 - np.log(weights.mean())) / step)

    def mean_at(t: float) -> float:
        return effects @ (special.expit(log_odds + t * effects) - risks)

    if mean_at(t) > z:
        t = optimize.brentq(lambda t: mean_at(t) - z, 0, t)
    tilted = special.expit(log_odds + t * effects)
    shifted = np.logaddexp(np.log1p(-risks), np.log(risks) + t * effects)
    cumulant = shifted.sum() - t * effects @ risks
    w = np.sqrt(2 * (t * mean_at(t) - cumulant))
    v = 2 / step * np.tanh(t * step / 2) * np.sqrt(effects**2 @ (tilted * (1 - tilted)))
    factor = special.erfcx(w / 2**0.5) / 2 + (1 / v - 1 / w) / np.sqrt(2 * np.pi)
    return cumulant - t * z + np.log(np.clip(factor, 0.2 / (1 + v), 0.5))


def correct_score(risks: Numbers, effects: Numbers, z: float) -> tuple[float, float]:
    """A variant's chi-square and term, as include/locinet/binary_score.h has them."""
    weights = risks * (1 - risks)
    effects = effects / np.sqrt(weights @ effects**2)
    chi_square = lowered = z**2
    if chi_square > PLAIN_CHI_SQUARE:
        upper, lower = (log_score_tail(risks, side * effects, abs(z)) for side in (1, -1))
        exact = special.ndtri_exp(np.logaddexp(upper, lower) - np.log(2)) ** 2
        chi_square = np.clip(exact, PLAIN_CHI_SQUARE, z**2)
        lowered = min(z**2, chi_square + 2.5 / chi_square)
    kurtosis = max(0, (weights * (1 - 6 * weights)) @ effects**4)
    return chi_square, lowered + kurtosis / (kurtosis + 13)
