/* The kinship matrix K, the mean of gg' over some standardized variants g, in single precision. */
#pragma once

#include "locinet/calls.h"

typedef struct {
    const LcCalls *calls; /* needed only by the phase */
    size_t n_samples;
    size_t stride; /* lc_padded_samples(), which is also the number of rows */
    float *values; /* both triangles */
} LcKinshipMatrix;

LcKinshipMatrix *lc_kinship_matrix_new(const LcCalls *calls, GError **error);
void lc_kinship_matrix_free(LcKinshipMatrix *matrix);

/* The phase that fills `values`. */
LcPhase lc_kinship_matrix_phase(LcKinshipMatrix *matrix);

LcEstimate lc_kinship_matrix_estimate(size_t n_samples, size_t n_variants);

/* Replaces each of an even `count` of padded rows with K times it. */
bool lc_kinship_matrix_multiply(const LcKinshipMatrix *matrix, double *vectors, size_t count,
                                GError **error) LC_MUST_CHECK;
