/* BLAS's updates of a symmetric matrix, cut into strips of rows so that they can be stopped. */
#pragma once

#include "locinet/phase.h"

/* `a` and `b` have `rank` vectors of `size` entries each, in rows `stride` apart. The vectors are
 * the rows, or the columns if `is_by_column`. */
typedef struct {
    size_t size, rank, stride;
    bool is_by_column;
    const LcStop *stop;
} LcRankUpdate;

/* Each adds to the lower triangle of `matrix` the sum over the vectors of factor (ab' + ba'), or of
 * factor aa' if `b` is NULL. It ends early once `stop` is set. */
void lc_rank_update_float(LcRankUpdate update, float factor, const float *a, const float *b,
                          float *matrix, size_t stride);
void lc_rank_update_double(LcRankUpdate update, double factor, const double *a, const double *b,
                           double *matrix, size_t stride);
