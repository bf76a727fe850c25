/* After m steps, with T the tridiagonal matrix, the remainder of the spectrum has the trace
 * t1 = tr R - tr T and the sum of squares t2 = tr R^2 - tr T^2. Its chi-square has the same two, so
 * the sum keeps its exact mean and variance. No eigenvalue of the remainder exceeds sqrt(t2), even
 * one that Lanczos has overlooked, and the run goes on until that is small beside the largest. */
#include "settest/leading_eigenvalues.h"

#include "locinet/random.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    FEWEST_STEPS = 12,
    /* These two only choose the quicker route. Lanczos gets an eighth as many steps as the matrix
     * has rows, or else the first number, and takes about the second for each large eigenvalue. */
    STEPS_AT_ANY_SIZE = 48,
    STEPS_PER_EIGENVALUE = 15,
};

/* Anything smaller, relative to the matrix's norm, is the rounding error of floats. */
static const double ROUNDING = 1e-5;

LcLanczos lc_lanczos_lay_out(LcSymmetric matrix, LcArena *arena)
{
    size_t steps = MAX(STEPS_AT_ANY_SIZE, matrix.size / 8);
    LcLanczos work = {matrix, steps};
    work.basis = LC_TAKE(arena, float, (steps + 1) * matrix.stride);
    work.overlaps = LC_TAKE(arena, float, steps);
    work.diagonal = LC_TAKE(arena, double, steps);
    work.off_diagonal = LC_TAKE(arena, double, steps);
    work.eigenvalues = LC_TAKE(arena, double, steps);
    work.spare = LC_TAKE(arena, double, steps);
    work.terms = LC_TAKE(arena, LcChiSquare, steps + 1);
    return work;
}

/* Projects row `m` of the basis off the rows before it, and returns the length that is left. */
static double orthogonalize(const LcLanczos *work, size_t m)
{
    int size = (int)work->matrix.size, stride = (int)work->matrix.stride;
    float *vector = work->basis + m * work->matrix.stride;
    cblas_sgemv(CblasRowMajor, CblasNoTrans, (int)m, size, 1, work->basis, stride, vector, 1, 0,
                work->overlaps, 1);
    cblas_sgemv(CblasRowMajor, CblasTrans, (int)m, size, -1, work->basis, stride, work->overlaps, 1,
                1, vector, 1);
    return sqrt((double)cblas_sdot(size, vector, 1, vector, 1));
}

/* Makes row `m` of the basis a random unit vector that is orthogonal to the rows before it. */
static void start_afresh(const LcLanczos *work, size_t m)
{
    LcSymmetric matrix = work->matrix;
    float *vector = work->basis + m * matrix.stride;
    LcRandom random = lc_random_new(0, "lanczos", m);
    for (size_t i = 0; i < matrix.size; i++)
        vector[i] = (float)(lc_random_uniform(&random) - 0.5);
    orthogonalize(work, m);
    cblas_sscal((int)matrix.size, (float)(1 / orthogonalize(work, m)), vector, 1);
}

/* Fills row `m` of T, and row m + 1 of the basis unless the space is used up. */
static void lanczos_step(const LcLanczos *work, size_t m, double norm)
{
    LcSymmetric matrix = work->matrix;
    int size = (int)matrix.size;
    float *vector = work->basis + m * matrix.stride, *next = vector + matrix.stride;
    memset(next, 0, matrix.size * sizeof *next);
    cblas_ssymv(CblasRowMajor, CblasLower, size, 1, matrix.values, (int)matrix.stride, vector, 1, 1,
                next, 1);
    work->diagonal[m] = cblas_sdot(size, vector, 1, next, 1);
    if (m + 1 == matrix.size)
        return;
    cblas_saxpy(size, (float)-work->diagonal[m], vector, 1, next, 1);
    if (m > 0)
        cblas_saxpy(size, (float)-work->off_diagonal[m - 1], vector - matrix.stride, 1, next, 1);
    double length = orthogonalize(work, m + 1);
    /* With nothing left, the basis spans an invariant subspace. What lies outside it, such as the
     * second copy of a repeated eigenvalue, needs a new start. */
    work->off_diagonal[m] = length > ROUNDING * norm ? length : 0;
    if (work->off_diagonal[m] > 0)
        cblas_sscal(size, (float)(1 / length), next, 1);
    else
        start_afresh(work, m + 1);
}

/* Writes the eigenvalues of T's first `m` rows in increasing order, and returns the largest. */
static double solve_tridiagonal(const LcLanczos *work, size_t m)
{
    memcpy(work->eigenvalues, work->diagonal, m * sizeof(double));
    memcpy(work->spare, work->off_diagonal, (m - 1) * sizeof(double));
    lapack_int status = LAPACKE_dsterf_work((lapack_int)m, work->eigenvalues, work->spare);
    g_assert(status == 0);
    return work->eigenvalues[m - 1];
}

/* One eigenvalue of half the largest in the remainder would change ln p by 0.034 at most, far out
 * in the tail where the tolerance is wide. A remainder of few degrees of freedom must be smaller:
 * much of its t2 is then its coupling to T, which shifts T's own eigenvalues. */
static bool is_small_remainder(double t1, double t2, double largest)
{
    bool has_many_degrees = t1 * t1 >= 8 * t2;
    return t2 <= pow((has_many_degrees ? 0.5 : 0.15) * largest, 2);
}

LcChiSquareSum lc_leading_eigenvalues(const LcLanczos *work, double trace, double squares,
                                      const LcStop *stop)
{
    size_t size = work->matrix.size;
    double t1 = trace, t2 = squares;
    double largest = 0; /* of T when it was last solved: a lower bound, which settles early */
    size_t m = 0;
    start_afresh(work, 0);
    while (m < size && (m < FEWEST_STEPS || !is_small_remainder(t1, t2, largest))) {
        /* The remainder weighs as much as t2 / largest^2 eigenvalues of the largest size. */
        double steps_ahead = m < FEWEST_STEPS || size <= work->max_steps
                                 ? 0
                                 : STEPS_PER_EIGENVALUE * t2 / (largest * largest);
        if ((double)m + steps_ahead >= (double)work->max_steps || !lc_may_continue(stop, NULL))
            return (LcChiSquareSum){0};
        lanczos_step(work, m, sqrt(squares));
        t1 -= work->diagonal[m];
        t2 -= pow(work->diagonal[m], 2) + (m > 0 ? 2 * pow(work->off_diagonal[m - 1], 2) : 0);
        m++;
        if (m == FEWEST_STEPS)
            largest = solve_tridiagonal(work, m);
    }
    if (m != FEWEST_STEPS)
        largest = solve_tridiagonal(work, m);
    size_t count = 0;
    for (size_t i = 0; i < m; i++) {
        work->terms[count] = (LcChiSquare){work->eigenvalues[i], 1};
        count += work->eigenvalues[i] > 0;
    }
    if (m < size && t1 > ROUNDING * trace) {
        /* Rounding can take t2 out of the range that size - m eigenvalues with the sum t1 allow. */
        double weight = CLAMP(t2 / t1, t1 / (double)(size - m), MIN(t1, largest));
        work->terms[count++] = (LcChiSquare){weight, t1 / weight};
    }
    return (LcChiSquareSum){work->terms, count};
}
