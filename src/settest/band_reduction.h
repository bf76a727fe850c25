/* Householder reduction of a symmetric matrix to a band matrix with the same eigenvalues, in single
 * precision.
 *
 * Reduction to tridiagonal form takes a pass over the matrix for each row, so memory traffic limits
 * its speed. Reduction to a band takes one pass for each LC_ROW_GROUP rows, and the likelihood is
 * almost as cheap to evaluate on a band. */
#pragma once

#include "locinet/phase.h"
#include "settest/simd.h"

/* The number of floats in the `work` of lc_reduce_to_band(), for a matrix with this stride. */
size_t lc_reduction_work(size_t stride);

/* Writes `band` in the layout of LcLikelihood, with its rows padded to a multiple of LC_ROW_GROUP,
 * and overwrites `matrix` with the Householder vectors. Ends early, with nothing of use, once
 * `stop` is set. */
void lc_reduce_to_band(const LcSimd *simd, LcSymmetric matrix, float *work, const LcStop *stop,
                       double *band);

/* With the reduction written as band = H' matrix H, these multiply a padded vector by H' and by H.
 * `reflectors` is the overwritten matrix. */
void lc_to_band_basis(const LcSimd *simd, LcSymmetric reflectors, float *vector);
void lc_from_band_basis(const LcSimd *simd, LcSymmetric reflectors, float *vector);
