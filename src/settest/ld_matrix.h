/* A matrix with the nonzero eigenvalues of some variants' correlation matrix R.
 *
 * With Z the calls as samples x variants, each column centered and of length 1, R is Z'Z. Where
 * there are many more variants than samples, the smaller ZZ' is formed in its place. */
#pragma once

#include "locinet/variant_rows.h"
#include "settest/arena.h"
#include "settest/simd.h"

typedef struct {
    LcSymmetric matrix;
    LcSymmetric square; /* from lc_ld_matrix_square() */

    const float *dither; /* from lc_fill_dither(); the caller sets it */

    /* Working memory. */
    LcByteRows bytes;
    int8_t *factors;
    double *means, *scales;
    LcShortRows shorts;
    float *floats, *zeros;
} LcLdMatrix;

/* The most variants for which Z'Z is formed. */
size_t lc_ld_matrix_limit(size_t n_samples);

/* The order of the matrix. */
size_t lc_ld_matrix_size(size_t n_samples, size_t n_variants);

LcLdMatrix lc_ld_matrix_lay_out(size_t n_samples, size_t n_variants, LcArena *arena);

/* Fills the lower triangle of `matrix`. Ends early, with nothing of use, once `stop` is set. */
void lc_ld_matrix_form(LcLdMatrix *ld, const LcSimd *simd, const LcCalls *calls,
                       const LcStop *stop);

/* The same, where `source` gives the rows of Z'. */
void lc_ld_matrix_form_from_rows(LcLdMatrix *ld, const LcSimd *simd, const LcVariantRows *source,
                                 const LcStop *stop);

/* Fills the lower triangle of `square` with that of the matrix times itself; ends early likewise.
 */
void lc_ld_matrix_square(LcLdMatrix *ld, const LcSimd *simd, const LcStop *stop);

/* tr AB, from the lower triangles. */
double lc_trace_of_product(LcSymmetric a, LcSymmetric b);
