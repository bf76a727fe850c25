/* The samples are cut into bands, and a unit sums the square tile of K for two of them. */
#include "locinet/kinship_matrix.h"

#include "locinet/memory.h"
#include "locinet/variant_rows.h"
#include "settest/short_gram.h"

#include <cblas.h>

enum {
    MAX_BAND = 1536,
    CACHED_SAMPLES = 128 /* that are expanded to floats at a time */
};

LcKinshipMatrix *lc_kinship_matrix_new(const LcCalls *calls, GError **error)
{
    size_t stride = lc_padded_samples(calls->n_samples);
    LcKinshipMatrix matrix = {calls, calls->n_samples, stride,
                              lc_allocate(stride, stride * sizeof(float), error)};
    return matrix.values ? g_memdup2(&matrix, sizeof matrix) : NULL;
}

void lc_kinship_matrix_free(LcKinshipMatrix *matrix)
{
    if (!matrix)
        return;
    g_free(matrix->values);
    g_free(matrix);
}

static size_t count_bands(size_t stride)
{
    return (stride + MAX_BAND - 1) / MAX_BAND;
}

static size_t band_width(size_t stride)
{
    return lc_padded_samples((stride + count_bands(stride) - 1) / count_bands(stride));
}

typedef struct {
    LcSpan rows, columns;
} Tile;

/* The tiles of the lower triangle, row by row. */
static Tile tile_at(size_t stride, size_t unit)
{
    size_t band = 0, width = band_width(stride);
    for (; unit > band; band++)
        unit -= band + 1;
    return (Tile){{band * width, MIN(width, stride - band * width)},
                  {unit * width, MIN(width, stride - unit * width)}};
}

/* The samples of a band, over one block of variants. */
typedef struct {
    float *floats; /* all of them for BLAS, and else a few at a time */
    LcShortRows shorts;
} Band;

typedef struct {
    LcArena arena;
    Band rows, columns;
    float dither[LC_DITHER_SIZE];
} Scratch;

static Band lay_out_band(size_t stride, LcArena *arena)
{
    Band band = {LC_TAKE(arena, float, (band_width(stride) * LC_BLOCK_COLUMNS))};
    band.shorts = lc_short_rows_lay_out(band_width(stride), arena);
    return band;
}

static size_t scratch_bytes(size_t stride)
{
    LcArena counter = {0};
    lay_out_band(stride, &counter);
    return 2 * counter.used;
}

static void free_scratch(void *scratch)
{
    lc_arena_clear(&((Scratch *)scratch)->arena);
    g_free(scratch);
}

static void *new_scratch(const void *context, GError **error)
{
    const LcKinshipMatrix *matrix = context;
    g_autofree Scratch *scratch = g_new0(Scratch, 1);
    if (!lc_arena_reset(&scratch->arena, scratch_bytes(matrix->stride), error))
        return NULL;
    scratch->rows = lay_out_band(matrix->stride, &scratch->arena);
    scratch->columns = lay_out_band(matrix->stride, &scratch->arena);
    lc_fill_dither(scratch->dither);
    return g_steal_pointer(&scratch);
}

static void fill_variants(const void *calls, LcSpan variants, LcSpan samples, float *rows)
{
    for (size_t j = 0; j < variants.count; j++)
        lc_fill_standardized(calls, variants.first + j, 1, samples, rows + j * samples.count);
}

/* A sample is rounded alike in every tile, so K is a Gram matrix and has no negative eigenvalue. */
static void fill_band(const LcCalls *calls, const float *dither, LcSpan variants, LcSpan samples,
                      Band *band)
{
    const LcSimd *simd = lc_chosen_simd();
    LcVariantRows source = {calls->n_samples, calls->n_variants, fill_variants, calls};
    if (!simd->fill_shorts) {
        lc_fill_by_sample(&source, variants, samples, band->floats);
        return;
    }
    band->shorts.n_rows = samples.count;
    band->shorts.n_columns = variants.count;
    for (size_t first = 0; first < samples.count; first += CACHED_SAMPLES) {
        LcSpan some = {samples.first + first, MIN(CACHED_SAMPLES, samples.count - first)};
        lc_fill_by_sample(&source, variants, some, band->floats);
        for (size_t i = 0; i < some.count; i++)
            simd->fill_shorts(band->floats + i * variants.count,
                              lc_row_dither(dither, some.first + i), first + i, &band->shorts);
    }
}

static void add_block(const LcCalls *calls, Scratch *scratch, Tile tile, LcSpan variants,
                      float *sums)
{
    const LcSimd *simd = lc_chosen_simd();
    const Band *rows = &scratch->rows, *columns = &scratch->columns;
    int height = (int)tile.rows.count, width = (int)tile.columns.count, depth = (int)variants.count;
    fill_band(calls, scratch->dither, variants, tile.rows, &scratch->rows);
    if (tile.rows.first == tile.columns.first) {
        if (simd->fill_shorts)
            simd->add_short_products(&rows->shorts,
                                     (LcSymmetric){sums, tile.rows.count, tile.rows.count});
        else
            cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, height, depth, 1, rows->floats,
                        depth, 1, sums, width);
        return;
    }
    fill_band(calls, scratch->dither, variants, tile.columns, &scratch->columns);
    if (simd->fill_shorts)
        simd->add_short_cross_products(&rows->shorts, &columns->shorts, false,
                                       (LcFloatRows){sums, tile.columns.count});
    else
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, height, width, depth, 1, rows->floats,
                    depth, columns->floats, depth, 1, sums, width);
}

static GBytes *run_unit(const void *context, void *scratch, size_t unit, const LcStop *stop,
                        GError **error)
{
    const LcKinshipMatrix *matrix = context;
    Tile tile = tile_at(matrix->stride, unit);
    size_t size = tile.rows.count * tile.columns.count;
    g_autofree float *sums = LC_NEW(float, size, error);
    size_t n_padded = lc_padded_samples(matrix->calls->n_variants);
    for (size_t first = 0; sums && first < n_padded; first += LC_BLOCK_COLUMNS) {
        if (!lc_may_continue(stop, error))
            return NULL;
        add_block(matrix->calls, scratch, tile,
                  (LcSpan){first, MIN(LC_BLOCK_COLUMNS, n_padded - first)}, sums);
    }
    return sums ? g_bytes_new_take(g_steal_pointer(&sums), size * sizeof(float)) : NULL;
}

static void merge(void *context, size_t unit, GBytes *output)
{
    enum {
        LINE = 16 /* the mirrored entries are written a cache line at a time */
    };
    LcKinshipMatrix *matrix = context;
    Tile tile = tile_at(matrix->stride, unit);
    const float *sums = g_bytes_get_data(output, NULL);
    LcFloatRows all = {matrix->values, matrix->stride};
    float scale = 1 / (float)matrix->calls->n_variants;
    for (size_t line = 0; line < tile.rows.count; line += LINE) {
        for (size_t c = 0; c < tile.columns.count; c++) {
            for (size_t r = line; r < line + LINE; r++) {
                size_t i = tile.rows.first + r, j = tile.columns.first + c;
                if (j <= i)
                    lc_row(all, i)[j] = lc_row(all, j)[i] =
                        scale * sums[r * tile.columns.count + c];
            }
        }
    }
}

LcPhase lc_kinship_matrix_phase(LcKinshipMatrix *matrix)
{
    size_t n_bands = count_bands(matrix->stride);
    return (LcPhase){
        .name = "kinship",
        .n_units = n_bands * (n_bands + 1) / 2,
        .share = 1,
        .context = matrix,
        .new_scratch = new_scratch,
        .free_scratch = free_scratch,
        .run_unit = run_unit,
        .merge = merge,
    };
}

LcEstimate lc_kinship_matrix_estimate(size_t n_samples, size_t n_variants)
{
    size_t stride = lc_padded_samples(n_samples);
    return (LcEstimate){
        .seconds = 4.5e-12 * (double)(stride * stride) * (double)n_variants,
        .shared_bytes = stride * stride * sizeof(float),
        .thread_bytes =
            scratch_bytes(stride) + band_width(stride) * band_width(stride) * sizeof(float),
    };
}

bool lc_kinship_matrix_multiply(const LcKinshipMatrix *matrix, double *vectors, size_t count,
                                GError **error)
{
    const LcSimd *simd = lc_chosen_simd();
    size_t stride = matrix->stride, size = count * stride;
    g_autofree float *factors = LC_NEW(float, 2 * size, error);
    if (!factors)
        return false;
    LcFloatRows products = {factors + size, stride};
    for (size_t i = 0; i < size; i++)
        factors[i] = (float)vectors[i];
    for (size_t row = 0; row < stride; row += LC_ROW_GROUP)
        simd->add_dots((LcFloatRows){matrix->values + row * stride, stride},
                       (LcFloatRows){factors, stride}, count, stride,
                       lc_rows_from(products, 0, row));
    for (size_t i = 0; i < size; i++)
        vectors[i] = products.values[i];
    return true;
}
