#include "genotype/krylov.h"

#include "locinet/calls.h"
#include "locinet/design.h"
#include "locinet/memory.h"
#include "locinet/random.h"

#include <cblas.h>
#include <lapacke.h>
#include <string.h>

enum {
    SPARE_VECTORS = 6, /* widen the gap that the last wanted vector converges by */
    MAX_BLOCKS = 8,
    KEPT_BLOCKS = 3,
};

/* A vector has settled when its residual is this small beside its eigenvalue. Its angle to the true
 * one is then at most this, divided by the relative gap to the next eigenvalue. */
static const double TOLERANCE = 1e-6;
static const double ROUNDING = 1e-12; /* of the largest eigenvalue */

struct LcKrylov {
    size_t n_wanted;
    size_t block_size;
    size_t capacity;
    LcDesign *space;     /* the constant vector, then the search space */
    double *products;    /* the matrix times each vector of the search space */
    size_t n_multiplied; /* the vectors after these are the block */
    double *projected;   /* the matrix within the search space */
    double *values;      /* its top eigenvalues */
    double *mixes;       /* and eigenvectors, `capacity` apart */
    double *work;        /* KEPT_BLOCKS blocks of vectors */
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

LcKrylov *lc_krylov_new(size_t size, size_t n_wanted, uint64_t seed, GError **error)
{
    g_autoptr(LcKrylov) krylov = g_new0(LcKrylov, 1);
    size_t stride = lc_padded_samples(size);
    size_t capacity = lc_krylov_capacity(n_wanted);
    krylov->n_wanted = n_wanted;
    krylov->block_size = lc_krylov_block_size(n_wanted);
    krylov->capacity = capacity;
    krylov->space = lc_design_new(size, capacity, error);
    krylov->products = lc_allocate(capacity, stride * sizeof(double), error);
    krylov->projected = lc_allocate(capacity, capacity * sizeof(double), error);
    krylov->values = LC_NEW(double, capacity, error);
    krylov->mixes = lc_allocate(capacity, capacity * sizeof(double), error);
    krylov->work = LC_NEW(double, KEPT_BLOCKS * krylov->block_size * stride, error);
    if (!krylov->work)
        return NULL;
    LcRandom random = lc_random_new(seed, "principal components", 0);
    while (krylov->space->rank <= krylov->block_size) {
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
    g_free(krylov->mixes);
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
    /* LAPACK gives the smallest first, and may use a value for each row. */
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

/* Adds to each of `count` rows of `sums` the mix of `rows` that gives one of the best vectors. */
static void add_mixes(const LcKrylov *krylov, const double *rows, size_t count, double *sums)
{
    int stride = (int)krylov->space->stride;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, stride,
                (int)krylov->n_multiplied, 1, krylov->mixes, (int)krylov->capacity, rows, stride, 1,
                sums, stride);
}

static void mix(const LcKrylov *krylov, const double *rows, size_t count, double *mixed)
{
    memset(mixed, 0, count * krylov->space->stride * sizeof *mixed);
    add_mixes(krylov, rows, count, mixed);
}

static bool find_best_vectors(LcKrylov *krylov, GError **error)
{
    size_t n = krylov->n_multiplied;
    int stride = (int)krylov->space->stride;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)n, (int)n, stride, 1,
                search_space(krylov), stride, krylov->products, stride, 0, krylov->projected,
                (int)krylov->capacity);
    return lc_top_eigenpairs(krylov->projected, n, krylov->capacity,
                             MIN(n, KEPT_BLOCKS * krylov->block_size), krylov->values,
                             krylov->mixes, error);
}

static void shrink_to_best_vectors(LcKrylov *krylov)
{
    size_t n_kept = KEPT_BLOCKS * krylov->block_size;
    size_t n_bytes = n_kept * krylov->space->stride * sizeof(double);
    mix(krylov, search_space(krylov), n_kept, krylov->work);
    memcpy(search_space(krylov), krylov->work, n_bytes);
    mix(krylov, krylov->products, n_kept, krylov->work);
    memcpy(krylov->products, krylov->work, n_bytes);
    krylov->n_multiplied = n_kept;
    krylov->space->rank = 1 + n_kept;
    memset(krylov->mixes, 0, n_kept * krylov->capacity * sizeof(double));
    for (size_t i = 0; i < n_kept; i++)
        krylov->mixes[i * krylov->capacity + i] = 1;
}

static void grow_by_residuals(LcKrylov *krylov)
{
    size_t stride = krylov->space->stride;
    double *residuals = krylov->work;
    mix(krylov, search_space(krylov), krylov->block_size, residuals);
    for (size_t i = 0; i < krylov->block_size; i++)
        cblas_dscal((int)stride, -krylov->values[i], residuals + i * stride, 1);
    add_mixes(krylov, krylov->products, krylov->block_size, residuals);

    bool all_settled = true;
    for (size_t i = 0; i < krylov->block_size && !(all_settled && i == krylov->n_wanted); i++) {
        double allowed = TOLERANCE * krylov->values[i] + ROUNDING * krylov->values[0];
        if (cblas_dnrm2((int)stride, residuals + i * stride, 1) > allowed) {
            all_settled = false;
            lc_design_add(krylov->space, residuals + i * stride);
        }
    }
}

bool lc_krylov_advance(LcKrylov *krylov, GError **error)
{
    krylov->n_multiplied = krylov->space->rank - 1;
    if (!find_best_vectors(krylov, error))
        return false;
    if (krylov->n_multiplied + krylov->block_size > krylov->capacity)
        shrink_to_best_vectors(krylov);
    grow_by_residuals(krylov);
    LcKrylovBlock block = lc_krylov_block(krylov);
    memset(block.products, 0, block.count * krylov->space->stride * sizeof(double));
    return true;
}

void lc_krylov_solution(const LcKrylov *krylov, double *values, double *vectors)
{
    memcpy(values, krylov->values, krylov->n_wanted * sizeof *values);
    mix(krylov, search_space(krylov), krylov->n_wanted, vectors);
}
