/* The rows are reduced from the last to the first. Reflecting a matrix M by I - uu' on both sides
 * gives M - uw' - wu', with w = Mu - (u'Mu / 2) u. These updates are delayed for a panel of rows,
 * and then applied together. */
#include "settest/tridiagonal.h"

#include "settest/rank_update.h"
#include "settest/simd.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    PANEL = 32
};

/* A row whose length is less than this counts as 0. Its square is close to underflow. */
static const double NEGLIGIBLE_LENGTH = 1e-140;

size_t lc_tridiagonal_work(size_t size)
{
    return PANEL * size;
}

/* Overwrites the values with the u for which I - uu' makes all of them 0 but the last, and returns
 * what the last becomes. */
static double make_reflector(double *values, int count)
{
    double length = sqrt(cblas_ddot(count, values, 1, values, 1));
    if (length < NEGLIGIBLE_LENGTH) {
        memset(values, 0, (size_t)count * sizeof *values);
        return 0;
    }
    double last = values[count - 1], image = -copysign(length, last);
    values[count - 1] -= image;
    cblas_dscal(count, 1 / sqrt(length * length - image * last), values, 1);
    return image;
}

/* Reduces row i. The `n_delayed` rows after it, and those after `w`, hold the delayed updates. */
static void reduce_row(double *matrix, int size, int i, int n_delayed, double *w, double *entries)
{
    double *u = matrix + (size_t)i * (size_t)size;
    const double *delayed[2] = {u + size, w + size};
    for (int side = 0; side < 2 && n_delayed > 0; side++)
        cblas_dgemv(CblasRowMajor, CblasTrans, n_delayed, i + 1, -1, delayed[side], size,
                    delayed[!side] + i, size, 1, u, 1);
    entries[0] = u[i];
    entries[1] = make_reflector(u, i);
    memset(w, 0, (size_t)i * sizeof *w);
    cblas_dsymv(CblasRowMajor, CblasLower, i, 1, matrix, size, u, 1, 1, w, 1);
    for (int side = 0; side < 2; side++) {
        double dots[PANEL] = {0};
        cblas_dgemv(CblasRowMajor, CblasNoTrans, n_delayed, i, 1, delayed[!side], size, u, 1, 1,
                    dots, 1);
        cblas_dgemv(CblasRowMajor, CblasTrans, n_delayed, i, -1, delayed[side], size, dots, 1, 1, w,
                    1);
    }
    cblas_daxpy(i, -cblas_ddot(i, u, 1, w, 1) / 2, u, 1, w, 1);
}

void lc_tridiagonalize(double *matrix, size_t size, double *work, const LcStop *stop, double *band)
{
    memset(band, 0, size * LC_BAND_ENTRIES * sizeof *band);
    for (size_t end = size; end > 0; end -= MIN(PANEL, end)) {
        size_t first = end - MIN(PANEL, end);
        for (size_t i = end; i-- > first;) {
            if (!lc_may_continue(stop, NULL))
                return;
            reduce_row(matrix, (int)size, (int)i, (int)(end - 1 - i), work + (i - first) * size,
                       band + i * LC_BAND_ENTRIES);
        }
        lc_rank_update_double((LcRankUpdate){first, end - first, size, .stop = stop}, -1,
                              matrix + first * size, work, matrix, size);
    }
}

void lc_to_tridiagonal_basis(const double *reflectors, size_t size, double *vector)
{
    for (size_t i = size - 1; i > 0; i--) {
        const double *u = reflectors + i * size;
        cblas_daxpy((int)i, -cblas_ddot((int)i, u, 1, vector, 1), u, 1, vector, 1);
    }
}
