/* The top eigenvectors of a centered, positive semidefinite matrix that is known only by its
 * products with blocks of vectors: block Lanczos, written as a search space that grows by the
 * residuals of its best vectors, and shrinks to those vectors when it is full.
 *
 * Vectors are rows of lc_padded_samples() values. */
#pragma once

#include "locinet/error.h"

#include <stdint.h>

typedef struct LcKrylov LcKrylov;

LcKrylov *lc_krylov_new(size_t size, size_t n_wanted, uint64_t seed, GError **error);
void lc_krylov_free(LcKrylov *krylov);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcKrylov, lc_krylov_free)

/* The most vectors in a block, and in the search space, which `size` must exceed. */
size_t lc_krylov_block_size(size_t n_wanted);
size_t lc_krylov_capacity(size_t n_wanted);
size_t lc_krylov_bytes(size_t size, size_t n_wanted);

typedef struct {
    size_t count; /* 0 once the eigenvectors have settled */
    const double *vectors;
    double *products; /* zeros, to which the caller adds the matrix times each vector */
} LcKrylovBlock;

LcKrylovBlock lc_krylov_block(const LcKrylov *krylov);

/* Takes in the block's products, and makes the next block. */
bool lc_krylov_advance(LcKrylov *krylov, GError **error) LC_MUST_CHECK;

/* Writes the best `n_wanted` pairs so far, the largest first. */
void lc_krylov_solution(const LcKrylov *krylov, double *values, double *vectors);

/* The same pairs of a small matrix in memory, of which row i holds the columns from i on. The
 * matrix is destroyed. The rows of both it and `vectors` are `stride` apart. */
bool lc_top_eigenpairs(double *matrix, size_t size, size_t stride, size_t n_wanted, double *values,
                       double *vectors, GError **error) LC_MUST_CHECK;
