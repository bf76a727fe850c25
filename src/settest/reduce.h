/* Householder reduction of a symmetric matrix to a narrow band, in single precision.
 *
 * A tridiagonal form takes a pass over the matrix for each row, and is bound by the caches. A band
 * takes one pass for each group of rows, and serves the likelihood almost as well. */
#pragma once

#include "locinet/phase.h"
#include "settest/vector_code.h"

/* The rows of work that lc_reduce() needs, each of the matrix's stride. */
enum {
    LC_REDUCE_WORK = 4 * LC_ROW_GROUP
};

/* Writes LC_BAND_ENTRIES of `band` for each padded row, and leaves the reflectors in `matrix`. Ends
 * early, with nothing of use, once `stop` is set. */
void lc_reduce(const LcVectorCode *code, LcSymmetric matrix, float *work, const LcStop *stop,
               double *band);

/* These take a padded vector to the basis of the band, and back. */
void lc_reduce_vector(const LcVectorCode *code, LcSymmetric reflectors, float *vector);
void lc_restore_vector(const LcVectorCode *code, LcSymmetric reflectors, float *vector);
