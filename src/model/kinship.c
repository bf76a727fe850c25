#include "model/kinship.h"

#include "locinet/call_products.h"
#include "locinet/memory.h"

#include <string.h>

enum {
    BATCH_VARIANTS = 256,
    FEWEST_UNITS = 4,
    PIECES = 8, /* of a genome that is mostly one chromosome */
};
/* For one call and one strip of rows. */
static const double PASS_SECONDS = 4e-10;

/* One product of a large group's K = Z'Z / m, where Z has a row for each of the m variants. */
typedef struct LcKinshipPass {
    const LcKinship *kinship;
    size_t n_strips, stride, unit_variants;
    LcStrip *factors; /* `n_strips` arrays over the samples, as a unit's output has too */
    /* What a fold's variants count for in each row's K: 0, or 1 over the number that count. */
    LcStrip shares[LC_MAX_FOLDS][LC_MAX_KINSHIP_ROWS / LC_STRIP_WIDTH];
    double *products;
} Pass;

static void free_pass(Pass *pass)
{
    g_free(pass->factors);
    g_free(pass);
}

void lc_kinship_free(LcKinship *kinship)
{
    if (!kinship)
        return;
    lc_kinship_matrix_free(kinship->matrix);
    lc_calls_free(kinship->calls);
    g_free(kinship->fold_of);
    g_clear_pointer(&kinship->pass, free_pass);
    g_free(kinship);
}

static void cut_folds(LcKinship *kinship, const LcVariant *sites, const uint32_t *variants)
{
    uint32_t count = kinship->calls->n_variants, longest = 0, *starts = kinship->fold_starts;
    for (uint32_t i = 0, first = 0; i < count; i++) {
        first = sites[variants[i]].chromosome == sites[variants[first]].chromosome ? first : i;
        longest = MAX(longest, i + 1 - first);
    }
    /* What is left without such a chromosome would say too little about who is related. */
    bool is_in_pieces = 3 * longest > 2 * count;
    uint32_t fewest = count / (is_in_pieces ? PIECES : 2 * (LC_MAX_FOLDS - 1)) + 1;
    kinship->n_folds = 1;
    for (uint32_t i = 1; i < count && kinship->n_folds < LC_MAX_FOLDS; i++) {
        bool may_end =
            is_in_pieces || sites[variants[i]].chromosome != sites[variants[i - 1]].chromosome;
        /* Many short chromosomes share out the folds that are left. */
        bool is_due = (uint64_t)i * LC_MAX_FOLDS >= (uint64_t)count * kinship->n_folds;
        if (may_end && is_due && i - starts[kinship->n_folds - 1] >= fewest)
            starts[kinship->n_folds++] = i;
    }
    starts[kinship->n_folds] = count;
}

static bool assign_folds(LcKinship *kinship, const LcGeneMap *map, const uint32_t *variants,
                         GError **error)
{
    const LcVariant *sites = map->genotypes->variants;
    cut_folds(kinship, sites, variants);
    kinship->fold_of = LC_NEW(uint8_t, map->genotypes->n_variants, error);
    uint8_t fold = 0;
    for (uint32_t ordinal = 0; kinship->fold_of && ordinal < map->genotypes->n_variants;
         ordinal++) {
        uint32_t variant = map->sorted_variants[ordinal], next = kinship->fold_starts[fold + 1];
        if (fold + 1U < kinship->n_folds) {
            uint32_t chromosome = sites[variants[next]].chromosome;
            bool starts_chromosome = chromosome != sites[variants[next - 1]].chromosome;
            if (starts_chromosome ? sites[variant].chromosome == chromosome
                                  : variant == variants[next])
                fold++;
        }
        kinship->fold_of[variant] = fold;
    }
    return kinship->fold_of != NULL;
}

LcKinship *lc_kinship_new(const LcStudy *study, const LcSampleGroup *group, GError **error)
{
    g_autoptr(LcKinship) kinship = g_new0(LcKinship, 1);
    const uint32_t *variants = group->kinship_variants;
    kinship->calls = lc_read_block(group->samples, variants, (uint32_t)group->n_kinship_variants,
                                   study->stop, error);
    if (!kinship->calls)
        return NULL;
    if (!lc_has_kinship_matrix(group))
        return assign_folds(kinship, study->map, variants, error) ? g_steal_pointer(&kinship)
                                                                  : NULL;
    kinship->matrix = lc_kinship_matrix_new(kinship->calls, error);
    return kinship->matrix ? g_steal_pointer(&kinship) : NULL;
}

void lc_kinship_next_phase(LcKinship *kinship, LcPhase *phase)
{
    if (kinship->matrix && kinship->has_started)
        g_clear_pointer(&kinship->calls, lc_calls_free);
    else if (kinship->matrix)
        *phase = lc_kinship_matrix_phase(kinship->matrix);
    kinship->has_started = true;
}

static void *new_patterns(const void *pass, GError **error)
{
    return lc_patterns_new(((const Pass *)pass)->kinship->calls->n_samples, BATCH_VARIANTS, error);
}

static void add_batch(const Pass *pass, LcPatterns *patterns, size_t first, size_t count,
                      LcStrip *sums)
{
    const LcKinship *kinship = pass->kinship;
    uint32_t variants[BATCH_VARIANTS];
    _Alignas(64) LcStrip loadings[BATCH_VARIANTS];
    for (size_t j = 0; j < count; j++)
        variants[j] = (uint32_t)(first + j);
    lc_patterns_fill(patterns, kinship->calls, variants, count);
    for (size_t strip = 0; strip < pass->n_strips; strip++) {
        lc_patterns_multiply(patterns, pass->factors + strip * pass->stride, loadings);
        for (size_t j = 0, fold = 0; j < count; j++) {
            while (kinship->fold_starts[fold + 1] <= first + j)
                fold++;
            for (size_t lane = 0; lane < LC_STRIP_WIDTH; lane++)
                loadings[j].lane[lane] *= pass->shares[fold][strip].lane[lane];
        }
        lc_patterns_add_transposed(patterns, loadings, 0, sums + strip * pass->stride);
    }
}

static GBytes *run_unit(const void *context, void *patterns, size_t unit, const LcStop *stop,
                        GError **error)
{
    const Pass *pass = context;
    size_t size = pass->n_strips * pass->stride;
    g_autofree LcStrip *sums = LC_NEW(LcStrip, size, error);
    size_t end = MIN((unit + 1) * pass->unit_variants, pass->kinship->calls->n_variants);
    for (size_t first = unit * pass->unit_variants; sums && first < end; first += BATCH_VARIANTS) {
        if (!lc_may_continue(stop, error))
            return NULL;
        add_batch(pass, patterns, first, MIN(BATCH_VARIANTS, end - first), sums);
    }
    return sums ? g_bytes_new_take(g_steal_pointer(&sums), size * sizeof(LcStrip)) : NULL;
}

static void merge(void *context, G_GNUC_UNUSED size_t unit, GBytes *output)
{
    const Pass *pass = context;
    const LcStrip *sums = g_bytes_get_data(output, NULL);
    for (size_t strip = 0; strip < pass->n_strips; strip++) {
        double *rows = pass->products + strip * LC_STRIP_WIDTH * pass->stride;
        for (size_t i = 0; i < pass->stride; i++, sums++) {
            for (size_t lane = 0; lane < LC_STRIP_WIDTH; lane++)
                rows[lane * pass->stride + i] += sums->lane[lane];
        }
    }
}

static void load_row(Pass *pass, size_t row, LcFoldSet left_out)
{
    const LcKinship *kinship = pass->kinship;
    size_t strip = row / LC_STRIP_WIDTH, lane = row % LC_STRIP_WIDTH;
    size_t n_variants = 0;
    for (size_t fold = 0; fold < kinship->n_folds; fold++)
        n_variants +=
            left_out >> fold & 1 ? 0 : kinship->fold_starts[fold + 1] - kinship->fold_starts[fold];
    for (size_t fold = 0; fold < kinship->n_folds; fold++)
        pass->shares[fold][strip].lane[lane] = left_out >> fold & 1 ? 0 : 1 / (double)n_variants;
    double *values = pass->products + row * pass->stride;
    for (size_t i = 0; i < pass->stride; i++)
        pass->factors[strip * pass->stride + i].lane[lane] = values[i];
    memset(values, 0, pass->stride * sizeof *values);
}

bool lc_kinship_multiply(LcKinship *kinship, double *vectors, size_t count,
                         const LcFoldSet *left_out, LcPhase *phase, GError **error)
{
    if (kinship->matrix)
        return lc_kinship_matrix_multiply(kinship->matrix, vectors, count, error);
    g_assert(count <= LC_MAX_KINSHIP_ROWS);
    size_t n_variants = kinship->calls->n_variants, n_strips = count / LC_STRIP_WIDTH;
    size_t stride = lc_padded_samples(kinship->calls->n_samples);
    size_t in_a_second = (size_t)(1 / (PASS_SECONDS * (double)(stride * n_strips)));
    size_t n_batches = MIN(in_a_second, n_variants / FEWEST_UNITS) / BATCH_VARIANTS + 1;
    g_clear_pointer(&kinship->pass, free_pass);
    Pass *pass = kinship->pass = g_new(Pass, 1);
    *pass = (Pass){kinship,
                   n_strips,
                   stride,
                   n_batches * BATCH_VARIANTS,
                   LC_NEW(LcStrip, (n_strips * stride), error),
                   .products = vectors};
    if (!pass->factors)
        return false;
    for (size_t row = 0; row < count; row++)
        load_row(pass, row, left_out[row]);
    *phase = (LcPhase){
        .name = "mixed model",
        .n_units = (n_variants + pass->unit_variants - 1) / pass->unit_variants,
        .context = pass,
        .new_scratch = new_patterns,
        .free_scratch = (GDestroyNotify)lc_patterns_free,
        .run_unit = run_unit,
        .merge = merge,
        .sums = vectors,
        .sums_bytes = count * stride * sizeof *vectors,
    };
    return true;
}

LcEstimate lc_kinship_estimate(const LcSampleGroup *group)
{
    size_t n_samples = group->samples.count, n_variants = group->n_kinship_variants;
    size_t rows_bytes = LC_MAX_KINSHIP_ROWS * lc_padded_samples(n_samples) * sizeof(double);
    LcEstimate estimate = {
        .shared_bytes = rows_bytes,
        .thread_bytes = rows_bytes + lc_patterns_bytes(n_samples, BATCH_VARIANTS),
    };
    if (lc_has_kinship_matrix(group))
        estimate = lc_kinship_matrix_estimate(n_samples, n_variants);
    estimate.shared_bytes += n_variants * (lc_calls_stride(n_samples) + sizeof(LcCallScores));
    return estimate;
}

double lc_kinship_product_seconds(const LcSampleGroup *group)
{
    size_t n = group->samples.count;
    return PASS_SECONDS *
           (double)(n * (lc_has_kinship_matrix(group) ? n : group->n_kinship_variants));
}
