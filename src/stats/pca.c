/* With Z the standardized calls, one row a variant, the components are eigenvectors of Z'Z. A pass
 * adds up, over runs of variants, either that matrix itself or its product with a few vectors. */
#include "locinet/pca.h"

#include "locinet/calls.h"
#include "locinet/memory.h"
#include "stats/krylov.h"

#include <cblas.h>
#include <math.h>

enum {
    MAX_EXACT_SAMPLES = 2500, /* about where the passes become cheaper than the whole matrix */
    BATCH_VARIANTS = 256,
    TILE_SAMPLES = 256,
    FEWEST_UNITS = 8, /* where there are batches enough, so that threads share a short pass too */
    USUAL_PASSES = 25,
    /* Only components whose variances all but tie with the next ones' are still moving then. */
    MAX_PASSES = 100,
};
static const double FLOPS = 30e9;              /* a second, and so a unit */
static const double FLOPS_TO_STANDARDIZE = 30; /* one call, twice */
static const double RANK_TOLERANCE = 1e-10;    /* of the largest eigenvalue */

typedef struct {
    bool is_exact;
    size_t n_components;
    size_t stride;
    size_t n_rows;       /* the most in a unit's output */
    size_t tile_samples; /* standardized at a time */
    double variant_flops;
} Shape;

struct LcPca {
    const LcGenotypes *genotypes;
    const uint32_t *samples;
    size_t n_samples;
    const uint32_t *variants;
    size_t n_variants;
    Shape shape;
    size_t unit_variants;

    LcKrylov *krylov;
    double *matrix;
    LcKrylovBlock block; /* what this pass adds up; without vectors, it is `matrix` */
    size_t n_passes;
    bool is_done;
    bool is_cut_short;

    size_t count;
    double *components;
};

typedef struct {
    LcCallReader *reader;
    LcCalls *batch;
    double *tile;
    double *loadings; /* of the batch's variants on the block's vectors */
} Scratch;

static Shape shape_of(size_t n_samples, size_t n_components)
{
    Shape shape = {
        .is_exact = n_samples <= MAX(MAX_EXACT_SAMPLES, lc_krylov_capacity(n_components)),
        .n_components = MIN(n_components, n_samples),
        .stride = lc_padded_samples(n_samples),
    };
    shape.n_rows = shape.is_exact ? n_samples : lc_krylov_block_size(n_components);
    shape.tile_samples = shape.is_exact ? shape.stride : TILE_SAMPLES;
    double sample_flops = (double)shape.n_rows * (shape.is_exact ? 1 : 4) + FLOPS_TO_STANDARDIZE;
    shape.variant_flops = (double)n_samples * sample_flops;
    return shape;
}

LcPca *lc_pca_new(const LcGenotypes *genotypes, const uint32_t *samples, size_t n_samples,
                  const uint32_t *variants, size_t n_variants, size_t n_components, uint64_t seed,
                  GError **error)
{
    g_autoptr(LcPca) pca = g_new(LcPca, 1);
    Shape shape = shape_of(n_samples, n_components);
    *pca = (LcPca){genotypes, samples, n_samples, variants, n_variants, shape};
    pca->is_done = shape.n_components == 0 || n_variants == 0;
    if (pca->is_done)
        return g_steal_pointer(&pca);
    double unit_variants = fmin(FLOPS / shape.variant_flops, (double)n_variants / FEWEST_UNITS);
    pca->unit_variants = BATCH_VARIANTS * (size_t)ceil(unit_variants / BATCH_VARIANTS);
    if (shape.is_exact)
        pca->matrix = lc_allocate(n_samples, shape.stride * sizeof(double), error);
    else
        pca->krylov = lc_krylov_new(n_samples, n_components, seed, error);
    pca->components = lc_allocate(shape.n_components, shape.stride * sizeof(double), error);
    return pca->components ? g_steal_pointer(&pca) : NULL;
}

void lc_pca_free(LcPca *pca)
{
    if (!pca)
        return;
    lc_krylov_free(pca->krylov);
    g_free(pca->matrix);
    g_free(pca->components);
    g_free(pca);
}

static void free_scratch(void *data)
{
    Scratch *scratch = data;
    lc_call_reader_free(scratch->reader);
    lc_calls_free(scratch->batch);
    g_free(scratch->tile);
    g_free(scratch->loadings);
    g_free(scratch);
}

static void *new_scratch(const void *context, GError **error)
{
    const LcPca *pca = context;
    Scratch *scratch = g_new0(Scratch, 1);
    scratch->reader = lc_call_reader_new(pca->genotypes, pca->samples, pca->n_samples, error);
    scratch->batch = lc_calls_new(pca->n_samples, BATCH_VARIANTS, error);
    scratch->tile = LC_NEW(double, BATCH_VARIANTS * pca->shape.tile_samples, error);
    scratch->loadings = LC_NEW(double, BATCH_VARIANTS * pca->shape.n_rows, error);
    if (!scratch->loadings)
        g_clear_pointer(&scratch, free_scratch);
    return scratch;
}

static bool read_batch(const LcPca *pca, Scratch *scratch, size_t first, size_t count,
                       GError **error)
{
    LcCalls *batch = scratch->batch;
    batch->n_variants = (uint32_t)count;
    if (!lc_call_reader_read(scratch->reader, pca->variants + first, count, batch->packed, error))
        return false;
    for (uint32_t v = 0; v < count; v++)
        batch->scores[v] = lc_call_scores(lc_count_calls(lc_calls_row(batch, v), pca->n_samples));
    return true;
}

/* Standardizes the batch for the samples from `first` on, and returns how many the tile holds. */
static int fill_tile(const LcPca *pca, Scratch *scratch, size_t first)
{
    size_t width = MIN(pca->shape.tile_samples, pca->shape.stride - first);
    for (uint32_t v = 0; v < scratch->batch->n_variants; v++)
        lc_calls_standardize(scratch->batch, v, first, width, scratch->tile + v * width);
    return (int)width;
}

static void add_matrix(const LcPca *pca, Scratch *scratch, double *sums)
{
    int width = fill_tile(pca, scratch, 0);
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, (int)pca->n_samples,
                (int)scratch->batch->n_variants, 1, scratch->tile, width, 1, sums, width);
}

static void add_products(const LcPca *pca, Scratch *scratch, double *sums)
{
    int n_vectors = (int)pca->block.count;
    int n_variants = (int)scratch->batch->n_variants;
    size_t stride = pca->shape.stride;
    for (size_t first = 0; first < stride; first += TILE_SAMPLES) {
        int width = fill_tile(pca, scratch, first);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, n_vectors, n_variants, width, 1,
                    pca->block.vectors + first, (int)stride, scratch->tile, width, first > 0,
                    scratch->loadings, n_variants);
    }
    for (size_t first = 0; first < stride; first += TILE_SAMPLES) {
        int width = fill_tile(pca, scratch, first);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n_vectors, width, n_variants, 1,
                    scratch->loadings, n_variants, scratch->tile, width, 1, sums + first,
                    (int)stride);
    }
}

static GBytes *run_unit(const void *context, void *scratch, size_t unit, const LcStop *stop,
                        GError **error)
{
    const LcPca *pca = context;
    size_t n_sums = pca->block.count * pca->shape.stride;
    g_autofree double *sums = LC_NEW(double, n_sums, error);
    if (!sums)
        return NULL;
    size_t end = MIN((unit + 1) * pca->unit_variants, pca->n_variants);
    for (size_t first = unit * pca->unit_variants; first < end; first += BATCH_VARIANTS) {
        if (!lc_may_continue(stop, error) ||
            !read_batch(pca, scratch, first, MIN(BATCH_VARIANTS, end - first), error))
            return NULL;
        if (pca->shape.is_exact)
            add_matrix(pca, scratch, sums);
        else
            add_products(pca, scratch, sums);
    }
    return g_bytes_new_take(g_steal_pointer(&sums), n_sums * sizeof(double));
}

static void merge(void *context, size_t unit G_GNUC_UNUSED, GBytes *output)
{
    LcPca *pca = context;
    const double *sums = g_bytes_get_data(output, NULL);
    for (size_t i = 0; i < pca->block.count * pca->shape.stride; i++)
        pca->block.products[i] += sums[i];
}

static bool finish(LcPca *pca, GError **error)
{
    Shape shape = pca->shape;
    g_autofree double *values = g_new(double, shape.n_components);
    if (!shape.is_exact)
        lc_krylov_solution(pca->krylov, values, pca->components);
    else if (!lc_top_eigenpairs(pca->matrix, pca->n_samples, shape.stride, shape.n_components,
                                values, pca->components, error))
        return false;
    while (pca->count < shape.n_components && values[pca->count] > RANK_TOLERANCE * values[0])
        pca->count++;
    g_clear_pointer(&pca->krylov, lc_krylov_free);
    g_clear_pointer(&pca->matrix, g_free);
    pca->is_done = true;
    return true;
}

/* Leaves the block empty where no pass is needed any more. */
static bool choose_block(LcPca *pca, GError **error)
{
    if (pca->shape.is_exact) {
        pca->block = (LcKrylovBlock){pca->n_passes == 0 ? pca->n_samples : 0, NULL, pca->matrix};
        return true;
    }
    if (pca->n_passes > 0 && !lc_krylov_advance(pca->krylov, error))
        return false;
    pca->block = lc_krylov_block(pca->krylov);
    pca->is_cut_short = pca->block.count > 0 && pca->n_passes == MAX_PASSES;
    return true;
}

/* The number of passes is not known ahead, so each takes a fixed part of what is left. */
static double share_of_pass(const LcPca *pca)
{
    double part = pca->shape.is_exact ? 1 : 2.0 / USUAL_PASSES;
    return part * pow(1 - part, (double)pca->n_passes);
}

bool lc_pca_next_phase(LcPca *pca, LcPhase *phase, GError **error)
{
    if (pca->is_done)
        return true;
    if (!choose_block(pca, error))
        return false;
    if (pca->block.count == 0 || pca->is_cut_short)
        return finish(pca, error);
    *phase = (LcPhase){
        .name = "principal components",
        .n_units = (pca->n_variants + pca->unit_variants - 1) / pca->unit_variants,
        .share = share_of_pass(pca),
        .context = pca,
        .new_scratch = new_scratch,
        .free_scratch = free_scratch,
        .run_unit = run_unit,
        .merge = merge,
        .sums = pca->block.products,
        .sums_bytes = pca->block.count * pca->shape.stride * sizeof(double),
    };
    pca->n_passes++;
    return true;
}

size_t lc_pca_count(const LcPca *pca)
{
    return pca->count;
}

bool lc_pca_is_cut_short(const LcPca *pca)
{
    return pca->is_cut_short;
}

const double *lc_pca_component(const LcPca *pca, size_t index)
{
    return pca->components + index * pca->shape.stride;
}

LcEstimate lc_pca_estimate(size_t n_samples, size_t n_variants, size_t n_components)
{
    if (n_components == 0)
        return (LcEstimate){0};
    Shape shape = shape_of(n_samples, n_components);
    size_t sums_bytes = shape.n_rows * shape.stride * sizeof(double);
    size_t solver_bytes = shape.is_exact ? sums_bytes : lc_krylov_bytes(n_samples, n_components);
    /* A step of either solver reads its memory once for each row, far below the speed of a pass. */
    double solver_flops = (double)solver_bytes * (double)shape.n_rows / 4;
    double pass_flops = (double)n_variants * shape.variant_flops + solver_flops;
    size_t variant_bytes =
        lc_calls_stride(n_samples) + (shape.tile_samples + shape.n_rows) * sizeof(double);
    return (LcEstimate){
        .seconds = (shape.is_exact ? 1 : USUAL_PASSES) * pass_flops / FLOPS,
        .shared_bytes = solver_bytes + shape.n_components * shape.stride * sizeof(double),
        .thread_bytes = sums_bytes + BATCH_VARIANTS * variant_bytes,
    };
}
