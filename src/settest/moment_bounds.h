/* Two sums of chi-squares between which any spectrum with four given moments lies.
 *
 * Both have its first four cumulants. Every higher cumulant is least in the one and greatest in the
 * other (the Gauss and Lobatto rules, by the Markov-Krein theorem). Where their tails agree, the
 * spectrum's own tail is therefore known without any eigenvalue. */
#pragma once

#include "locinet/chi_square_sum.h"

#include <stdbool.h>

typedef struct {
    LcChiSquare lightest[2], heaviest[3];
} LcMomentBounds;

/* `traces` are tr R to tr R^4, of a positive semidefinite R. False where R has so few distinct
 * eigenvalues that rounding decides the bounds. */
bool lc_moment_bounds(const double traces[4], LcMomentBounds *bounds);
