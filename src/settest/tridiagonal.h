/* Householder reduction of a symmetric matrix to tridiagonal form, in double precision. Unlike
 * LAPACK's, it can be stopped. */
#pragma once

#include "locinet/phase.h"

/* The number of doubles in the `work` of lc_tridiagonalize(). */
size_t lc_tridiagonal_work(size_t size);

/* `matrix` is the lower triangle, in rows of `size`. Writes `band` in the layout of LcLikelihood,
 * with zeros for its outer diagonals, and overwrites `matrix` with the Householder vectors. Ends
 * early, with nothing of use, once `stop` is set. */
void lc_tridiagonalize(double *matrix, size_t size, double *work, const LcStop *stop, double *band);

/* Takes a vector to the basis of the band. `reflectors` is the overwritten matrix. */
void lc_to_tridiagonal_basis(const double *reflectors, size_t size, double *vector);
