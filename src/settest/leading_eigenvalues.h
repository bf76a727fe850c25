/* A spectrum in which a few eigenvalues shape the tail, as under strong LD. They come from a short
 * Lanczos run, and one chi-square stands for all others (as in FastSKAT; Lumley et al. 2018). */
#pragma once

#include "locinet/chi_square_sum.h"
#include "settest/arena.h"
#include "settest/simd.h"

/* Working memory. T is the run's tridiagonal matrix. */
typedef struct {
    LcSymmetric matrix;
    size_t max_steps;
    float *basis; /* the Lanczos vectors and the next one, in rows with the matrix's stride */
    float *overlaps;
    double *diagonal, *off_diagonal; /* of T */
    double *eigenvalues, *spare;
    LcChiSquare *terms;
} LcLanczos;

LcLanczos lc_lanczos_lay_out(LcSymmetric matrix, LcArena *arena);

/* `trace` and `squares` are tr R and tr R^2 of the matrix. The sum has no terms where too many
 * eigenvalues are alike for this to be quick, or once `stop` is set. */
LcChiSquareSum lc_leading_eigenvalues(const LcLanczos *work, double trace, double squares,
                                      const LcStop *stop);
