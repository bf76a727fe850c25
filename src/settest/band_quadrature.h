/* A few weighted points that stand for all eigenvalues of a band matrix B.
 *
 * They are the Gauss quadrature of its spectrum: with m points, the sum of degrees x weight^j
 * equals tr B^j for all j below 2m, and the largest point approaches the largest eigenvalue. That
 * takes a tenth of the time that the eigenvalues themselves would. */
#pragma once

#include "locinet/chi_square_sum.h"
#include "settest/arena.h"

enum {
    LC_QUADRATURE_POINTS = 16
};

typedef struct {
    size_t size, stride;
    float *factors, *current, *previous; /* working memory */
} LcBandQuadrature;

LcBandQuadrature lc_band_quadrature_lay_out(size_t size, LcArena *arena);

/* `band` is as reduce_to_band() of simd.h writes it. Writes up to LC_QUADRATURE_POINTS `terms`,
 * leaves out those whose weight is not positive, and returns how many are left. */
size_t lc_band_quadrature(const LcBandQuadrature *work, const double *band, LcChiSquare *terms);
