/* The top eigenvectors of a positive semidefinite matrix whose rows sum to 0, and which is known
 * only by its products with blocks of vectors. The method is block Lanczos with thick restarts: the
 * search space grows by the residuals of its top Ritz vectors (its best approximations of the
 * eigenvectors), and shrinks to those vectors when it is full.
 *
 * The caller multiplies lc_krylov_block() by the matrix and calls lc_krylov_advance(), until the
 * block is empty. Vectors are rows of lc_padded_samples() values. */
#pragma once

#include "locinet/phase.h"

#include <stdint.h>

typedef struct LcKrylov LcKrylov;

LcKrylov *lc_krylov_new(size_t size, size_t n_wanted, uint64_t seed, const LcStop *stop,
                        GError **error);
void lc_krylov_free(LcKrylov *krylov);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcKrylov, lc_krylov_free)

/* The most vectors in a block, and in the search space. The matrix's `size` must exceed the
 * latter. */
size_t lc_krylov_block_size(size_t n_wanted);
size_t lc_krylov_capacity(size_t n_wanted);
size_t lc_krylov_bytes(size_t size, size_t n_wanted);

typedef struct {
    size_t count; /* 0 once the eigenvectors have converged */
    const double *vectors;
    double *products; /* zeros, to which the caller adds the matrix times each vector */
} LcKrylovBlock;

LcKrylovBlock lc_krylov_block(const LcKrylov *krylov);

/* Takes in the block's products, and makes the next block. */
bool lc_krylov_advance(LcKrylov *krylov, GError **error) LC_MUST_CHECK;

/* Writes the current estimates of the top `n_wanted` eigenvalues and eigenvectors, largest
 * first. */
bool lc_krylov_solution(const LcKrylov *krylov, double *values, double *vectors,
                        GError **error) LC_MUST_CHECK;

/* The top eigenvalues and eigenvectors of a symmetric matrix in memory, by LAPACK. Row i holds the
 * columns from i on, and the matrix is destroyed. The rows of both it and `vectors` are `stride`
 * apart. */
bool lc_top_eigenpairs(double *matrix, size_t size, size_t stride, size_t n_wanted, double *values,
                       double *vectors, GError **error) LC_MUST_CHECK;
