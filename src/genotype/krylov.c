#include "genotype/krylov.h"

#include "locinet/calls.h"
#include "locinet/design.h"
#include "locinet/memory.h"
#include "locinet/random.h"

#include <cblas.h>
#include <lapacke.h>
#include <string.h>

enum {
    /* Extra vectors in a block. The last wanted vector converges at a rate that depends on the gap
     * between its eigenvalue and the first one outside the block. */
    SPARE_VECTORS = 6,
    MAX_BLOCKS = 8,
    KEPT_BLOCKS = 3,
    FEWEST_BAND_ROWS = 16,
};
static const size_t BAND_TERMS = 5000000000;

/* A Ritz vector has converged when the length of its residual is at most this share of its
 * eigenvalue. Its angle to the true eigenvector is then at most this, divided by the relative gap
 * to the nearest other eigenvalue. */
static const double TOLERANCE = 1e-6;
/* The residual may be longer by this share of the largest eigenvalue, for rounding error. */
static const double ROUNDING = 1e-12;

struct LcKrylov {
    const LcStop *stop;
    size_t n_wanted;
    size_t block_size;
    size_t capacity;
    LcDesign *space;     /* an orthonormal basis: the constant vector, then the search space */
    double *products;    /* the matrix times each vector of the search space */
    size_t n_multiplied; /* the vectors that have their products; the rest are the block */
    double *projected;   /* the matrix projected onto the search space */
    double *values;      /* its top eigenvalues, the Ritz values */
    /* Its eigenvectors, `capacity` apart: the Ritz vectors in the basis of the search space. */
    double *coefficients;
    double *work; /* KEPT_BLOCKS blocks of vectors */
};

size_t lc_krylov_block_size(size_t n_wanted)
{
    return n_wanted + SPARE_VECTORS;
}

size_t lc_krylov_capacity(size_t n_wanted)
{
    return MAX_BLOCKS * lc_krylov_block_size(n_wanted);
}

size_t lc_krylov_bytes(size_t size, size_t n_wanted)
{
    size_t capacity = lc_krylov_capacity(n_wanted);
    size_t n_vectors = 2 * capacity + KEPT_BLOCKS * lc_krylov_block_size(n_wanted);
    return (n_vectors * size + 3 * capacity * capacity) * sizeof(double);
}

static double *search_space(const LcKrylov *krylov)
{
    return krylov->space->basis + krylov->space->stride;
}

LcKrylov *lc_krylov_new(size_t size, size_t n_wanted, uint64_t seed, const LcStop *stop,
                        GError **error)
{
    g_autoptr(LcKrylov) krylov = g_new0(LcKrylov, 1);
    size_t stride = lc_padded_samples(size);
    size_t capacity = lc_krylov_capacity(n_wanted);
    krylov->stop = stop;
    krylov->n_wanted = n_wanted;
    krylov->block_size = lc_krylov_block_size(n_wanted);
    krylov->capacity = capacity;
    krylov->space = lc_design_new(size, capacity, error);
    krylov->products = lc_allocate(capacity, stride * sizeof(double), error);
    krylov->projected = lc_allocate(capacity, capacity * sizeof(double), error);
    krylov->values = LC_NEW(double, capacity, error);
    krylov->coefficients = lc_allocate(capacity, capacity * sizeof(double), error);
    krylov->work = LC_NEW(double, KEPT_BLOCKS * krylov->block_size * stride, error);
    if (!krylov->work)
        return NULL;
    LcRandom random = lc_random_new(seed, "principal components", 0);
    while (krylov->space->rank <= krylov->block_size) {
        if (!lc_may_continue(stop, error))
            return NULL;
        for (size_t i = 0; i < size; i++)
            krylov->work[i] = lc_random_uniform(&random);
        lc_design_add(krylov->space, krylov->work);
    }
    return g_steal_pointer(&krylov);
}

void lc_krylov_free(LcKrylov *krylov)
{
    if (!krylov)
        return;
    lc_design_free(krylov->space);
    g_free(krylov->products);
    g_free(krylov->projected);
    g_free(krylov->values);
    g_free(krylov->coefficients);
    g_free(krylov->work);
    g_free(krylov);
}

LcKrylovBlock lc_krylov_block(const LcKrylov *krylov)
{
    size_t offset = krylov->n_multiplied * krylov->space->stride;
    return (LcKrylovBlock){
        .count = krylov->space->rank - 1 - krylov->n_multiplied,
        .vectors = search_space(krylov) + offset,
        .products = krylov->products + offset,
    };
}

bool lc_top_eigenpairs(double *matrix, size_t size, size_t stride, size_t n_wanted, double *values,
                       double *vectors, GError **error)
{
    /* LAPACK gives the smallest eigenvalues first, so the matrix is negated. It needs room for
     * `size` eigenvalues, however few are wanted. */
    for (size_t row = 0; row < size; row++)
        cblas_dscal((int)(size - row), -1, matrix + row * stride + row, 1);
    g_autofree double *negated = g_new(double, size);
    g_autofree lapack_int *support = g_new(lapack_int, 2 * n_wanted);
    lapack_int n_found = 0;
    lapack_int status =
        LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'L', (int)size, matrix, (int)stride, 0, 0, 1,
                       (int)n_wanted, 0, &n_found, negated, vectors, (int)stride, support);
    if (status != 0 || (size_t)n_found != n_wanted)
        return lc_fail(error, LC_ERROR_SYSTEM,
                       "the principal components could not be computed (LAPACK status %d)", status);
    for (size_t i = 0; i < n_wanted; i++)
        values[i] = -negated[i];
    return true;
}

/* How many rows of a product to make between two looks at `stop`. Each has a term for every number
 * of the search space. */
static size_t band_rows(const LcKrylov *krylov)
{
    return MAX(FEWEST_BAND_ROWS, BAND_TERMS / (krylov->n_multiplied * krylov->space->stride));
}

/* Adds to row i of `sums`, for i below `count`, the combination of `rows` with the coefficients of
 * Ritz vector i. On the search space that gives the Ritz vector, and on `products` the matrix times
 * it. */
static void add_ritz_combinations(const LcKrylov *krylov, const double *rows, size_t count,
                                  double *sums)
{
    size_t stride = krylov->space->stride, band = band_rows(krylov);
    for (size_t first = 0; first < count && lc_may_continue(krylov->stop, NULL); first += band)
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)MIN(band, count - first),
                    (int)stride, (int)krylov->n_multiplied, 1,
                    krylov->coefficients + first * krylov->capacity, (int)krylov->capacity, rows,
                    (int)stride, 1, sums + first * stride, (int)stride);
}

static void write_ritz_combinations(const LcKrylov *krylov, const double *rows, size_t count,
                                    double *sums)
{
    memset(sums, 0, count * krylov->space->stride * sizeof *sums);
    add_ritz_combinations(krylov, rows, count, sums);
}

static bool find_ritz_vectors(LcKrylov *krylov, GError **error)
{
    size_t n = krylov->n_multiplied, stride = krylov->space->stride, band = band_rows(krylov);
    for (size_t first = 0; first < n; first += band) {
        if (!lc_may_continue(krylov->stop, error))
            return false;
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)MIN(band, n - first), (int)n,
                    (int)stride, 1, search_space(krylov) + first * stride, (int)stride,
                    krylov->products, (int)stride, 0, krylov->projected + first * krylov->capacity,
                    (int)krylov->capacity);
    }
    return lc_top_eigenpairs(krylov->projected, n, krylov->capacity,
                             MIN(n, KEPT_BLOCKS * krylov->block_size), krylov->values,
                             krylov->coefficients, error);
}

/* Replaces the search space with its top Ritz vectors. */
static void restart(LcKrylov *krylov)
{
    size_t n_kept = KEPT_BLOCKS * krylov->block_size;
    size_t n_bytes = n_kept * krylov->space->stride * sizeof(double);
    write_ritz_combinations(krylov, search_space(krylov), n_kept, krylov->work);
    memcpy(search_space(krylov), krylov->work, n_bytes);
    write_ritz_combinations(krylov, krylov->products, n_kept, krylov->work);
    memcpy(krylov->products, krylov->work, n_bytes);
    krylov->n_multiplied = n_kept;
    krylov->space->rank = 1 + n_kept;
    memset(krylov->coefficients, 0, n_kept * krylov->capacity * sizeof(double));
    for (size_t i = 0; i < n_kept; i++)
        krylov->coefficients[i * krylov->capacity + i] = 1;
}

/* Adds to the search space the residual, Mx - (Ritz value) x, of each top Ritz vector x that has
 * not converged. Adds nothing once all the wanted ones have. */
static void grow_by_residuals(LcKrylov *krylov)
{
    size_t stride = krylov->space->stride;
    double *residuals = krylov->work;
    write_ritz_combinations(krylov, search_space(krylov), krylov->block_size, residuals);
    for (size_t i = 0; i < krylov->block_size; i++)
        cblas_dscal((int)stride, -krylov->values[i], residuals + i * stride, 1);
    add_ritz_combinations(krylov, krylov->products, krylov->block_size, residuals);

    bool all_converged = true;
    for (size_t i = 0; i < krylov->block_size && !(all_converged && i == krylov->n_wanted); i++) {
        double allowed = TOLERANCE * krylov->values[i] + ROUNDING * krylov->values[0];
        if (cblas_dnrm2((int)stride, residuals + i * stride, 1) > allowed &&
            lc_may_continue(krylov->stop, NULL)) {
            all_converged = false;
            lc_design_add(krylov->space, residuals + i * stride);
        }
    }
}

bool lc_krylov_advance(LcKrylov *krylov, GError **error)
{
    krylov->n_multiplied = krylov->space->rank - 1;
    if (!find_ritz_vectors(krylov, error))
        return false;
    if (krylov->n_multiplied + krylov->block_size > krylov->capacity)
        restart(krylov);
    grow_by_residuals(krylov);
    LcKrylovBlock block = lc_krylov_block(krylov);
    memset(block.products, 0, block.count * krylov->space->stride * sizeof(double));
    return lc_may_continue(krylov->stop, error);
}

bool lc_krylov_solution(const LcKrylov *krylov, double *values, double *vectors, GError **error)
{
    memcpy(values, krylov->values, krylov->n_wanted * sizeof *values);
    write_ritz_combinations(krylov, search_space(krylov), krylov->n_wanted, vectors);
    return lc_may_continue(krylov->stop, error);
}
