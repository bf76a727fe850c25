/* With Z the standardized calls, a row for each variant, the components are eigenvectors of Z'Z. A
 * pass over the variants sums either Z'Z itself (the exact solver) or Z'Z times a block of vectors
 * (for krylov.c). Each unit of a pass takes a range of variants, and call_products.c does the
 * multiplying. */
#include "locinet/pca.h"

#include "genotype/krylov.h"
#include "locinet/call_products.h"
#include "locinet/memory.h"

#include <math.h>

enum {
    MAX_EXACT_SAMPLES = 2500, /* about where the Krylov method becomes cheaper than forming Z'Z */
    BATCH_VARIANTS = 256,
    /* A pass with enough batches has this many units, so that threads share a short one too. */
    FEWEST_UNITS = 8,
    USUAL_PASSES = 25,
    /* A component takes this long to converge only if its eigenvalue nearly ties with the next. */
    MAX_PASSES = 100,
};
/* The time for one call and one LcStrip of vectors, in the exact and in the Krylov solver. Units
 * are cut to take about a second. */
static const double MATRIX_SECONDS = 1.2e-10, PRODUCT_SECONDS = 5e-10;
/* The solvers' own work: for each cube of the samples, and in a pass for each sample and pair of
 * vectors. */
static const double EXACT_SECONDS = 5e-11, KRYLOV_SECONDS = 4e-9;
/* An eigenvalue below this share of the largest counts as 0. */
static const double RANK_TOLERANCE = 1e-10;

typedef struct {
    bool is_exact;
    size_t n_components;
    size_t stride;
    size_t n_rows; /* the most vectors in a unit's output */
    double variant_seconds;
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
    double *matrix; /* Z'Z */
    /* This pass's vectors and their products. For the exact solver, the vectors are NULL, which
     * stands for the identity, and the products are `matrix`. */
    LcKrylovBlock block;
    size_t n_passes;
    bool is_done;
    bool is_cut_short;

    size_t count;
    double *components;
};

typedef struct {
    LcBlockReader *reader;
    const LcCalls *batch; /* the reader's */
    LcPatterns *patterns;
    LcStrip *loadings; /* Z times one strip of vectors, for the batch's variants */
    LcStrip *vectors;  /* the block's, laid out by place_in_strips() as a unit's output is */
} Scratch;

static size_t count_strips(size_t n_vectors)
{
    return (n_vectors + LC_STRIP_WIDTH - 1) / LC_STRIP_WIDTH;
}

static Shape shape_of(size_t n_samples, size_t n_components)
{
    Shape shape = {
        .is_exact = n_samples <= MAX(MAX_EXACT_SAMPLES, lc_krylov_capacity(n_components)),
        .n_components = MIN(n_components, n_samples),
        .stride = lc_padded_samples(n_samples),
    };
    shape.n_rows = shape.is_exact ? n_samples : lc_krylov_block_size(n_components);
    shape.variant_seconds = (double)(n_samples * count_strips(shape.n_rows)) *
                            (shape.is_exact ? MATRIX_SECONDS : PRODUCT_SECONDS);
    return shape;
}

LcPca *lc_pca_new(const LcGenotypes *genotypes, const uint32_t *samples, size_t n_samples,
                  const uint32_t *variants, size_t n_variants, size_t n_components, uint64_t seed,
                  const LcStop *stop, GError **error)
{
    g_autoptr(LcPca) pca = g_new(LcPca, 1);
    Shape shape = shape_of(n_samples, n_components);
    *pca = (LcPca){genotypes, samples, n_samples, variants, n_variants, shape};
    pca->is_done = shape.n_components == 0 || n_variants == 0;
    if (pca->is_done)
        return g_steal_pointer(&pca);
    double unit_variants = fmin(1 / shape.variant_seconds, (double)n_variants / FEWEST_UNITS);
    pca->unit_variants = BATCH_VARIANTS * (size_t)ceil(unit_variants / BATCH_VARIANTS);
    if (shape.is_exact)
        pca->matrix = lc_allocate(n_samples, shape.stride * sizeof(double), error);
    else
        pca->krylov = lc_krylov_new(n_samples, n_components, seed, stop, error);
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
    lc_block_reader_free(scratch->reader);
    lc_patterns_free(scratch->patterns);
    g_free(scratch->vectors);
    g_free(scratch->loadings);
    g_free(scratch);
}

/* The index of one vector's entry for one sample, in an array of strips that is read as doubles. */
static size_t place_in_strips(const LcPca *pca, size_t vector, size_t sample)
{
    return (vector / LC_STRIP_WIDTH * pca->shape.stride + sample) * LC_STRIP_WIDTH +
           vector % LC_STRIP_WIDTH;
}

static LcStrip *new_strips_of_block(const LcPca *pca, GError **error)
{
    size_t count = pca->block.vectors ? pca->block.count : 0;
    double *strips = lc_allocate(count_strips(count), pca->shape.stride * sizeof(LcStrip), error);
    for (size_t vector = 0; strips && vector < count; vector++) {
        for (size_t i = 0; i < pca->n_samples; i++)
            strips[place_in_strips(pca, vector, i)] =
                pca->block.vectors[vector * pca->shape.stride + i];
    }
    return (LcStrip *)strips;
}

static void *new_scratch(const void *context, GError **error)
{
    const LcPca *pca = context;
    Scratch *scratch = g_new0(Scratch, 1);
    scratch->reader = lc_block_reader_new(
        (LcSampleSubset){pca->genotypes, pca->samples, pca->n_samples}, BATCH_VARIANTS, error);
    scratch->patterns = lc_patterns_new(pca->n_samples, BATCH_VARIANTS, error);
    scratch->vectors = new_strips_of_block(pca, error);
    scratch->loadings = LC_NEW(LcStrip, BATCH_VARIANTS, error);
    if (!scratch->loadings)
        g_clear_pointer(&scratch, free_scratch);
    return scratch;
}

static bool read_batch(const LcPca *pca, Scratch *scratch, size_t first, size_t count,
                       GError **error)
{
    scratch->batch =
        lc_block_reader_read(scratch->reader, pca->variants + first, (uint32_t)count, NULL, error);
    if (scratch->batch)
        lc_patterns_fill(scratch->patterns, scratch->batch, NULL, count);
    return scratch->batch != NULL;
}

/* Adds Z'(Z X) to `sums`, for the batch's Z and one strip X of vectors. In the exact solver X is
 * part of the identity, so Z X is just columns of Z, and only one triangle of Z'Z is formed. */
static void add_strip(const LcPca *pca, Scratch *scratch, size_t strip, LcStrip *sums)
{
    size_t first_sample = pca->shape.is_exact ? strip * LC_STRIP_WIDTH : 0;
    for (uint32_t v = 0; pca->shape.is_exact && v < scratch->batch->n_variants; v++)
        lc_calls_standardize(scratch->batch, v, first_sample, LC_STRIP_WIDTH,
                             scratch->loadings[v].lane);
    if (!pca->shape.is_exact)
        lc_patterns_multiply(scratch->patterns, scratch->vectors + strip * pca->shape.stride,
                             scratch->loadings);
    lc_patterns_add_transposed(scratch->patterns, scratch->loadings, first_sample,
                               sums + strip * pca->shape.stride);
}

static GBytes *run_unit(const void *context, void *scratch, size_t unit, const LcStop *stop,
                        GError **error)
{
    const LcPca *pca = context;
    size_t n_strips = count_strips(pca->block.count);
    g_autofree LcStrip *sums = LC_NEW(LcStrip, n_strips * pca->shape.stride, error);
    if (!sums)
        return NULL;
    size_t end = MIN((unit + 1) * pca->unit_variants, pca->n_variants);
    for (size_t first = unit * pca->unit_variants; first < end; first += BATCH_VARIANTS) {
        if (!read_batch(pca, scratch, first, MIN(BATCH_VARIANTS, end - first), error))
            return NULL;
        for (size_t strip = 0; strip < n_strips; strip++) {
            if (!lc_may_continue(stop, error))
                return NULL;
            add_strip(pca, scratch, strip, sums);
        }
    }
    return g_bytes_new_take(g_steal_pointer(&sums), n_strips * pca->shape.stride * sizeof(LcStrip));
}

static void merge(void *context, size_t unit G_GNUC_UNUSED, GBytes *output)
{
    LcPca *pca = context;
    const double *sums = g_bytes_get_data(output, NULL);
    for (size_t vector = 0; vector < pca->block.count; vector++) {
        double *products = pca->block.products + vector * pca->shape.stride;
        for (size_t i = pca->shape.is_exact ? vector : 0; i < pca->n_samples; i++)
            products[i] += sums[place_in_strips(pca, vector, i)];
    }
}

static bool finish(LcPca *pca, GError **error)
{
    Shape shape = pca->shape;
    g_autofree double *values = g_new(double, shape.n_components);
    if (shape.is_exact ? !lc_top_eigenpairs(pca->matrix, pca->n_samples, shape.stride,
                                            shape.n_components, values, pca->components, error)
                       : !lc_krylov_solution(pca->krylov, values, pca->components, error))
        return false;
    while (pca->count < shape.n_components && values[pca->count] > RANK_TOLERANCE * values[0])
        pca->count++;
    g_clear_pointer(&pca->krylov, lc_krylov_free);
    g_clear_pointer(&pca->matrix, g_free);
    pca->is_done = true;
    return true;
}

/* Sets the block for the next pass. Its count is 0 if no more passes are needed. */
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

/* The number of passes is not known ahead, so each reports a fixed fraction of the progress that is
 * left. */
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
    double n = (double)n_samples, n_rows = (double)shape.n_rows;
    double pass_seconds =
        (double)n_variants * shape.variant_seconds +
        (shape.is_exact ? EXACT_SECONDS * n * n * n : KRYLOV_SECONDS * n * n_rows * (n_rows + 10));
    /* The search space cannot grow past the rank of the calls. */
    double n_passes = shape.is_exact ? 1 : fmin(USUAL_PASSES, 2 + (double)n_variants / n_rows);
    size_t strips_bytes = count_strips(shape.n_rows) * shape.stride * sizeof(LcStrip);
    return (LcEstimate){
        .seconds = n_passes * pass_seconds,
        .shared_bytes = solver_bytes + shape.n_components * shape.stride * sizeof(double),
        .thread_bytes = (shape.is_exact ? 1 : 2) * strips_bytes +
                        BATCH_VARIANTS * (lc_calls_stride(n_samples) + sizeof(LcStrip)) +
                        lc_patterns_bytes(n_samples, BATCH_VARIANTS),
    };
}
