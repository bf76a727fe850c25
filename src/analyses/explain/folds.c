#include "analyses/explain/folds.h"

#include "locinet/memory.h"
#include "locinet/random.h"
#include "locinet/sets.h"

#include <cblas.h>

/* A unit computes one RUN x RUN block of the Gram matrices, from TILE samples at a time. */
enum {
    RUN = 256,
    TILE = 256,
};

typedef struct {
    uint32_t first, count;
} VariantRun;

typedef struct {
    const uint32_t *samples;
    size_t count;
    double *basis; /* of the design, for these samples */
} Tile;

static size_t fold_start(const LcFolds *folds, size_t fold)
{
    return folds->association->regression->design->n_samples * fold / folds->count;
}

size_t lc_fold_size(const LcFolds *folds, size_t fold)
{
    return fold_start(folds, fold + 1) - fold_start(folds, fold);
}

static size_t triangle(size_t side)
{
    return side * (side + 1) / 2;
}

LcFolds *lc_folds_new(const LcAssociation *association, size_t count, uint64_t seed, GError **error)
{
    const LcCalls *calls = association->regression->calls;
    LcFolds *folds = g_new(LcFolds, 1);
    *folds = (LcFolds){association, count, calls->n_variants};
    folds->samples = LC_NEW(uint32_t, calls->n_samples, error);
    folds->sums = lc_allocate(triangle(calls->n_variants + 1), count * sizeof(double), error);
    if (!folds->sums) {
        lc_folds_free(folds);
        return NULL;
    }
    for (uint32_t i = 0; i < calls->n_samples; i++)
        folds->samples[i] = i;
    LcRandom random = lc_random_new(seed, "folds", 0);
    lc_random_shuffle(&random, folds->samples, calls->n_samples, calls->n_samples);
    for (size_t fold = 0; fold < count; fold++)
        lc_sort_distinct(folds->samples + fold_start(folds, fold), lc_fold_size(folds, fold));
    return folds;
}

void lc_folds_free(LcFolds *folds)
{
    if (!folds)
        return;
    g_free(folds->samples);
    g_free(folds->sums);
    g_free(folds);
}

static void find_runs(const LcFolds *folds, size_t unit, VariantRun runs[2])
{
    size_t later = 0;
    while (triangle(later + 1) <= unit)
        later++;
    size_t firsts[2] = {later * RUN, (unit - triangle(later)) * RUN};
    for (size_t i = 0; i < 2; i++)
        runs[i] =
            (VariantRun){(uint32_t)firsts[i], (uint32_t)MIN(RUN, folds->response + 1 - firsts[i])};
}

static void gather(const double *values, Tile tile, double *row)
{
    for (size_t i = 0; i < tile.count; i++)
        row[i] = values[tile.samples[i]];
}

/* Writes the run's residualized variants at the tile's samples, in rows of TILE numbers. */
static void fill_rows(const LcFolds *folds, VariantRun run, Tile tile, double *rows)
{
    const LcRegression *regression = folds->association->regression;
    size_t n_variants = MIN(run.count, folds->response - run.first);
    for (uint32_t v = 0; v < n_variants; v++) {
        const uint8_t *calls = lc_calls_row(regression->calls, run.first + v);
        LcCallScores scores = regression->calls->scores[run.first + v];
        for (size_t i = 0; i < tile.count; i++)
            rows[(size_t)v * TILE + i] = scores.of[lc_call_at(calls, tile.samples[i])];
    }
    int rank = (int)regression->design->rank;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)n_variants, (int)tile.count, rank,
                -1, lc_association_loadings(folds->association, run.first), rank, tile.basis, TILE,
                1, rows, TILE);
    if (n_variants < run.count)
        gather(regression->response, tile, rows + n_variants * TILE);
}

/* Adds to `sums` one fold's products of two runs of variants. `work` holds (2 RUN + rank) x TILE
 * numbers. */
static void add_fold(const LcFolds *folds, size_t fold, const VariantRun runs[2], double *work,
                     double *sums)
{
    const LcDesign *design = folds->association->regression->design;
    double *rows[2] = {work, work + (size_t)RUN * TILE};
    size_t end = fold_start(folds, fold + 1);
    for (size_t first = fold_start(folds, fold); first < end; first += TILE) {
        Tile tile = {folds->samples + first, MIN(TILE, end - first), rows[1] + (size_t)RUN * TILE};
        for (size_t row = 0; row < design->rank; row++)
            gather(design->basis + row * design->stride, tile, tile.basis + row * TILE);
        fill_rows(folds, runs[0], tile, rows[0]);
        if (runs[0].first == runs[1].first) {
            cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)runs[0].count,
                        (int)tile.count, 1, rows[0], TILE, 1, sums, (int)runs[0].count);
            continue;
        }
        fill_rows(folds, runs[1], tile, rows[1]);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)runs[0].count, (int)runs[1].count,
                    (int)tile.count, 1, rows[0], TILE, rows[1], TILE, 1, sums, (int)runs[1].count);
    }
}

static GBytes *run_unit(const void *context, G_GNUC_UNUSED void *scratch, size_t unit,
                        const LcStop *stop, GError **error)
{
    const LcFolds *folds = context;
    VariantRun runs[2];
    find_runs(folds, unit, runs);
    size_t n_pairs = (size_t)runs[0].count * runs[1].count;
    size_t n_rows = (size_t)2 * RUN + folds->association->regression->design->rank;
    g_autofree double *work = lc_allocate(n_rows, TILE * sizeof(double), error);
    g_autofree double *sums = lc_allocate(folds->count, n_pairs * sizeof(double), error);
    if (!sums)
        return NULL;
    for (size_t fold = 0; fold < folds->count; fold++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        add_fold(folds, fold, runs, work, sums + fold * n_pairs);
    }
    return g_bytes_new_take(g_steal_pointer(&sums), folds->count * n_pairs * sizeof(double));
}

static void merge(void *context, size_t unit, GBytes *output)
{
    LcFolds *folds = context;
    VariantRun runs[2];
    find_runs(folds, unit, runs);
    const double *next = g_bytes_get_data(output, NULL);
    for (size_t fold = 0; fold < folds->count; fold++) {
        for (size_t a = runs[0].first; a < runs[0].first + runs[0].count; a++) {
            for (size_t b = 0; b < runs[1].count && runs[1].first + b <= a; b++)
                lc_fold_sums(folds, a, runs[1].first + b)[fold] = next[b];
            next += runs[1].count;
        }
    }
}

LcPhase lc_folds_phase(LcFolds *folds)
{
    return (LcPhase){
        .name = "correlations",
        .n_units = triangle(folds->response / RUN + 1),
        .context = folds,
        .run_unit = run_unit,
        .merge = merge,
    };
}

LcEstimate lc_folds_estimate(size_t n_samples, size_t n_variants, size_t count)
{
    static const double SECONDS_PER_BYTE = 1.5e-9; /* of fresh memory */
    size_t bytes = triangle(n_variants + 1) * count * sizeof(double);
    return (LcEstimate){
        .seconds = (double)n_samples * (double)(n_variants * n_variants) / LC_REGRESSION_FLOPS +
                   SECONDS_PER_BYTE * (double)bytes,
        .shared_bytes = bytes,
        .thread_bytes = (count * RUN + (size_t)3 * TILE) * RUN * sizeof(double),
    };
}
