/* Householder reduction of a symmetric matrix to tridiagonal form, in single precision.
 *
 * LAPACK passes over the matrix twice a step, and spends most of its time between calls when the
 * matrix is small. Here each step's update and the next step's product share one pass. */
#pragma once

#include "stats/likelihood.h"
#include "stats/vector_code.h"

/* The floats of work that lc_reduce() needs for each padded row. */
enum {
    LC_REDUCE_WORK = 4
};

/* Fills the diagonals of `reduced`, and leaves the reflectors in `matrix`. Ends early, with nothing
 * of use, once `stop` is set. */
void lc_reduce(const LcVectorCode *code, LcSymmetric matrix, float *work, const LcStop *stop,
               LcTridiagonal *reduced);

/* Takes a padded vector to the basis of the tridiagonal matrix. */
void lc_reduce_vector(const LcVectorCode *code, LcSymmetric reflectors, float *vector);
