#include "settest/rank_update.h"

#include <cblas.h>

enum {
    STRIP = 512
};

// NOLINTBEGIN(bugprone-macro-parentheses): REAL is a type
#define DEFINE_RANK_UPDATE(REAL, BLAS)                                                             \
    void lc_rank_update_##REAL(LcRankUpdate update, REAL factor, const REAL *a, const REAL *b,     \
                               REAL *matrix, size_t stride)                                        \
    {                                                                                              \
        CBLAS_TRANSPOSE left = update.is_by_column ? CblasNoTrans : CblasTrans;                    \
        CBLAS_TRANSPOSE right = update.is_by_column ? CblasTrans : CblasNoTrans;                   \
        int k = (int)update.rank, in = (int)update.stride, out = (int)stride;                      \
        for (size_t row = 0; row < update.size && lc_may_continue(update.stop, NULL);              \
             row += STRIP) {                                                                       \
            int n = (int)MIN(STRIP, update.size - row);                                            \
            size_t at = update.is_by_column ? row * update.stride : row;                           \
            REAL *strip = matrix + row * stride;                                                   \
            BLAS##gemm(CblasRowMajor, left, right, n, (int)row, k, factor, a + at, in, b ? b : a,  \
                       in, 1, strip, out);                                                         \
            if (!b) {                                                                              \
                BLAS##syrk(CblasRowMajor, CblasLower, left, n, k, factor, a + at, in, 1,           \
                           strip + row, out);                                                      \
                continue;                                                                          \
            }                                                                                      \
            BLAS##gemm(CblasRowMajor, left, right, n, (int)row, k, factor, b + at, in, a, in, 1,   \
                       strip, out);                                                                \
            BLAS##syr2k(CblasRowMajor, CblasLower, left, n, k, factor, a + at, in, b + at, in, 1,  \
                        strip + row, out);                                                         \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_RANK_UPDATE(float, cblas_s)
DEFINE_RANK_UPDATE(double, cblas_d)
