/* The Lanczos recurrence, with matrices in place of vectors and tr(P'Q) as the inner product:
 *
 *     Q(0) = I / sqrt(size),    b(j) Q(j + 1) = B Q(j) - a(j) Q(j) - b(j - 1) Q(j - 1).
 *
 * The eigenvalues of the tridiagonal matrix of the a and b are the points, and the squares of its
 * eigenvectors' first entries are their shares of the degrees (Golub and Welsch 1969). Q(j) has
 * only j times the bandwidth of B, so it is stored by diagonals. */
#include "settest/band_quadrature.h"

#include "locinet/processor.h"
#include "settest/simd.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    N_FACTORS = 2 * LC_BANDWIDTH + 1,
    MAX_DIAGONAL = (LC_QUADRATURE_POINTS + 1) * LC_BANDWIDTH,
    N_DIAGONALS = 2 * MAX_DIAGONAL + 1,
    MARGIN = LC_MATRIX_PADDING, /* zeros before each diagonal, which also follow the one before */
};

LcBandQuadrature lc_band_quadrature_lay_out(size_t size, LcArena *arena)
{
    LcBandQuadrature work = {size, MARGIN + lc_round_up(size, LC_MATRIX_PADDING)};
    work.factors = LC_TAKE(arena, float, (N_FACTORS * work.stride));
    work.current = LC_TAKE(arena, float, (N_DIAGONALS * work.stride + MARGIN));
    work.previous = LC_TAKE(arena, float, (N_DIAGONALS * work.stride + MARGIN));
    return work;
}

/* Entry i of the result is Q[i][i - d]. */
static float *diagonal_of(float *q, size_t stride, ptrdiff_t d)
{
    return q + (size_t)(MAX_DIAGONAL + d) * stride + MARGIN;
}

/* Replaces `previous` with B `current` - b `previous`, on the diagonals up to `reach`. */
LC_FOR_EACH_PROCESSOR
static void multiply(const LcBandQuadrature *work, float *current, float b, ptrdiff_t reach,
                     float *previous)
{
    ptrdiff_t stride = (ptrdiff_t)work->stride;
    const float *restrict factors = work->factors + LC_BANDWIDTH * stride;
    for (ptrdiff_t d = -reach; d <= reach; d++) {
        const float *restrict in = diagonal_of(current, work->stride, d);
        float *restrict out = diagonal_of(previous, work->stride, d);
#pragma GCC ivdep
        for (ptrdiff_t i = 0; i < stride - MARGIN; i++) {
            float sum = -b * out[i];
            for (ptrdiff_t e = -LC_BANDWIDTH; e <= LC_BANDWIDTH; e++)
                sum += factors[e * stride + i] * in[i - e - e * stride];
            out[i] = sum;
        }
    }
}

size_t lc_band_quadrature(const LcBandQuadrature *work, const double *band, LcChiSquare *terms)
{
    size_t size = work->size, stride = work->stride;
    float *current = work->current, *previous = work->previous;
    memset(work->factors, 0, N_FACTORS * stride * sizeof(float));
    memset(current, 0, (N_DIAGONALS * stride + MARGIN) * sizeof(float));
    memset(previous, 0, (N_DIAGONALS * stride + MARGIN) * sizeof(float));
    /* Entry i of row LC_BANDWIDTH + e of the factors is B[i][i - e]. */
    for (size_t i = 0; i < size; i++) {
        diagonal_of(current, stride, 0)[i] = (float)(1 / sqrt((double)size));
        for (size_t e = 0; e <= MIN(i, LC_BANDWIDTH); e++)
            work->factors[(LC_BANDWIDTH + e) * stride + i] =
                work->factors[(LC_BANDWIDTH - e) * stride + i - e] =
                    (float)band[i * LC_BAND_ENTRIES + e];
    }
    double a[LC_QUADRATURE_POINTS], b[LC_QUADRATURE_POINTS];
    int m = 0;
    do {
        ptrdiff_t reach = (m + 1) * LC_BANDWIDTH;
        multiply(work, current, m > 0 ? (float)b[m - 1] : 0, reach, previous);
        float *q = diagonal_of(current, stride, -reach),
              *next = diagonal_of(previous, stride, -reach);
        int count = (int)((size_t)(2 * reach + 1) * stride) - MARGIN;
        a[m] = cblas_sdot(count, q, 1, next, 1);
        cblas_saxpy(count, (float)-a[m], q, 1, next, 1);
        b[m] = sqrt((double)cblas_sdot(count, next, 1, next, 1));
        /* With only rounding errors left, the spectrum has no more distinct values. */
        if (b[m++] <= 1e-5 * a[0])
            break;
        cblas_sscal(count, (float)(1 / b[m - 1]), next, 1);
        float *spare = current;
        current = previous;
        previous = spare;
    } while (m < LC_QUADRATURE_POINTS);

    double vectors[LC_QUADRATURE_POINTS * LC_QUADRATURE_POINTS], spare[2 * LC_QUADRATURE_POINTS];
    lapack_int status = LAPACKE_dstev_work(LAPACK_COL_MAJOR, 'V', m, a, b, vectors, m, spare);
    g_assert(status == 0);
    size_t n_terms = 0;
    for (int j = 0; j < m; j++) {
        terms[n_terms] = (LcChiSquare){a[j], (double)size * pow(vectors[j * m], 2)};
        n_terms += a[j] > 0;
    }
    return n_terms;
}
