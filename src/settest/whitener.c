#include "locinet/whitener.h"

#include "locinet/memory.h"
#include "settest/short_gram.h"

#include <cblas.h>
#include <lapacke.h>
#include <string.h>

G_STATIC_ASSERT((int)LC_WHITENED_GROUP == (int)LC_ROW_GROUP);

enum {
    PANEL = 256,     /* rows that are factored or inverted between two looks at `stop` */
    CHUNK_ROWS = 96, /* that are whitened in one pass over W */
};

struct LcWhitener {
    const LcSimd *simd;
    size_t stride;
    float *matrix; /* followed by a row of its row sums */
    double inverse_trace, gain;

    /* W again, where the processor multiplies 16-bit integers. The diagonal would decide each row's
     * quantization step, so it is kept apart. */
    float *diagonal;
    LcShortRows *blocks; /* for each LC_BLOCK_COLUMNS columns: the rows from its first one on */
    LcArena arena;
    float dither[LC_DITHER_SIZE];
};

void lc_whitener_free(LcWhitener *whitener)
{
    if (!whitener)
        return;
    g_free(whitener->matrix);
    lc_arena_clear(&whitener->arena);
    g_free(whitener);
}

/* LAPACK's routines could not be stopped for seconds, so the two below call them on panels. To
 * LAPACK, a lower triangle by rows is an upper one by columns. */
static bool factor(LcFloatRows matrix, const LcStop *stop, GError **error)
{
    int stride = (int)matrix.stride;
    for (int first = 0; first < stride; first += PANEL) {
        int width = MIN(PANEL, stride - first), n_below = stride - first - width;
        float *corner = lc_row(matrix, (size_t)first) + first;
        if (!lc_may_continue(stop, error))
            return false;
        if (LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', width, corner, stride) != 0)
            return lc_fail(error, LC_ERROR_SYSTEM, "the samples' covariance could not be factored");
        if (n_below == 0)
            break;
        float *below = corner + (size_t)width * matrix.stride;
        cblas_strsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, n_below, width,
                    1, corner, stride, below, stride);
        cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, n_below, width, -1, below, stride, 1,
                    below + width, stride);
    }
    return true;
}

static bool invert(LcFloatRows matrix, const LcStop *stop, GError **error)
{
    int stride = (int)matrix.stride;
    for (int first = 0; first < stride; first += PANEL) {
        int height = MIN(PANEL, stride - first);
        float *rows = lc_row(matrix, (size_t)first);
        if (!lc_may_continue(stop, error))
            return false;
        LAPACKE_strtri_work(LAPACK_COL_MAJOR, 'U', 'N', height, rows + first, stride);
        cblas_strmm(CblasRowMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, height,
                    first, -1, matrix.values, stride, rows, stride);
        cblas_strmm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, height, first,
                    1, rows + first, stride, rows, stride);
    }
    return true;
}

static size_t count_blocks(size_t stride)
{
    return (stride + LC_BLOCK_COLUMNS - 1) / LC_BLOCK_COLUMNS;
}

static void lay_out(size_t stride, LcArena *arena, LcWhitener *whitener)
{
    whitener->diagonal = LC_TAKE(arena, float, stride);
    whitener->blocks = LC_TAKE(arena, LcShortRows, count_blocks(stride));
    for (size_t first = 0; first < stride; first += LC_BLOCK_COLUMNS) {
        LcShortRows block = lc_short_rows_lay_out(stride - first, arena);
        block.n_columns = MIN(LC_BLOCK_COLUMNS, stride - first);
        if (whitener->blocks)
            whitener->blocks[first / LC_BLOCK_COLUMNS] = block;
    }
}

static size_t quantized_bytes(size_t stride)
{
    LcArena counter = {0};
    lay_out(stride, &counter, &(LcWhitener){0});
    return counter.used;
}

static bool quantize(LcWhitener *whitener, GError **error)
{
    size_t stride = whitener->stride;
    if (!lc_arena_reset(&whitener->arena, quantized_bytes(stride), error))
        return false;
    lay_out(stride, &whitener->arena, whitener);
    lc_fill_dither(whitener->dither);
    for (size_t i = 0; i < stride; i++) {
        float *row = whitener->matrix + i * stride;
        whitener->diagonal[i] = row[i];
        row[i] = 0;
        for (size_t first = 0; first <= i; first += LC_BLOCK_COLUMNS)
            whitener->simd->fill_shorts(row + first, lc_row_dither(whitener->dither, i), i - first,
                                        &whitener->blocks[first / LC_BLOCK_COLUMNS]);
        row[i] = whitener->diagonal[i];
    }
    return true;
}

LcWhitener *lc_whitener_new(const LcKinshipMatrix *kinship, const double *weights, double tau,
                            const LcStop *stop, GError **error)
{
    size_t n = kinship->n_samples, stride = kinship->stride;
    g_autoptr(LcWhitener) whitener = g_new0(LcWhitener, 1);
    whitener->simd = lc_chosen_simd();
    whitener->stride = stride;
    whitener->matrix = lc_allocate(stride + 1, stride * sizeof(float), error);
    if (!whitener->matrix)
        return NULL;
    LcFloatRows matrix = {whitener->matrix, stride};
    for (size_t i = 0; i < stride; i++) {
        float *row = lc_row(matrix, i);
        for (size_t j = 0; i < n && j <= i; j++)
            row[j] = (float)(tau * weights[i] * weights[j] * kinship->values[i * stride + j]);
        row[i] += 1;
    }
    if (!factor(matrix, stop, error) || !invert(matrix, stop, error))
        return NULL;
    for (size_t i = 0; i < n; i++) {
        float *row = lc_row(matrix, i);
        whitener->inverse_trace += cblas_dsdot((int)i + 1, row, 1, row, 1);
        whitener->gain = MAX(whitener->gain, weights[i] * weights[i]);
        double sum = 0;
        for (size_t j = 0; j <= i; j++)
            sum += row[j] *= (float)weights[j];
        lc_row(matrix, stride)[i] = (float)sum;
    }
    for (size_t i = n; i < stride; i++)
        lc_row(matrix, i)[i] = 0;
    if (whitener->simd->fill_shorts && !quantize(whitener, error))
        return NULL;
    lc_mirror_lower_triangle(matrix, n);
    return g_steal_pointer(&whitener);
}

LcEstimate lc_whitener_estimate(size_t n_samples)
{
    size_t stride = lc_padded_samples(n_samples);
    return (LcEstimate){
        .seconds = (double)(stride * stride) * (8e-12 * (double)stride + 5e-9),
        .shared_bytes = stride * stride * sizeof(float) + quantized_bytes(stride),
    };
}

const float *lc_whitener_matrix(const LcWhitener *whitener)
{
    return whitener->matrix;
}

const float *lc_whitened_ones(const LcWhitener *whitener)
{
    return whitener->matrix + whitener->stride * whitener->stride;
}

double lc_whitener_inverse_trace(const LcWhitener *whitener)
{
    return whitener->inverse_trace;
}

double lc_whitener_gain(const LcWhitener *whitener)
{
    return whitener->gain;
}

bool lc_whiten_vector(const LcWhitener *whitener, bool is_transposed, double *vector,
                      GError **error)
{
    int stride = (int)whitener->stride;
    g_autofree float *values = LC_NEW(float, whitener->stride, error);
    if (!values)
        return false;
    for (int i = 0; i < stride; i++)
        values[i] = (float)vector[i];
    cblas_strmv(CblasRowMajor, CblasLower, is_transposed ? CblasTrans : CblasNoTrans, CblasNonUnit,
                stride, whitener->matrix, stride, values, 1);
    for (int i = 0; i < stride; i++)
        vector[i] = values[i];
    return true;
}

/* Column block b adds only to the columns from its own on. Going from the last block to the first
 * therefore finds each still unchanged. */
static void whiten_chunk(const LcWhitener *whitener, LcFloatRows rows, LcShortRows *shorts)
{
    const LcSimd *simd = whitener->simd;
    for (size_t b = count_blocks(rows.stride); b-- > 0;) {
        size_t first = b * LC_BLOCK_COLUMNS;
        shorts->n_columns = whitener->blocks[b].n_columns;
        for (size_t r = 0; r < shorts->n_rows; r++) {
            float *values = lc_row(rows, r) + first;
            /* Half a step past the offsets of W's rows, so that the two sides round independently.
             */
            simd->fill_shorts(values, lc_row_dither(whitener->dither, r) + 4, r, shorts);
            for (size_t i = 0; i < shorts->n_columns; i++)
                values[i] *= whitener->diagonal[first + i];
        }
        simd->add_short_cross_products(shorts, &whitener->blocks[b], true,
                                       lc_rows_from(rows, 0, first));
    }
}

void lc_whiten_rows(const LcWhitener *whitener, float *rows, size_t n_rows, void *work,
                    const LcStop *stop)
{
    size_t stride = whitener->stride, n_padded = lc_round_up(n_rows, LC_ROW_GROUP);
    memset(rows + n_rows * stride, 0, (n_padded - n_rows) * stride * sizeof *rows);
    LcShortRows shorts = lc_short_rows_lay_out(CHUNK_ROWS, &(LcArena){work, lc_whitening_bytes()});
    size_t chunk = whitener->blocks ? CHUNK_ROWS : PANEL;
    for (size_t first = 0; first < n_padded && lc_may_continue(stop, NULL); first += chunk) {
        shorts.n_rows = MIN(chunk, n_padded - first);
        if (whitener->blocks)
            whiten_chunk(whitener, (LcFloatRows){rows + first * stride, stride}, &shorts);
        else
            cblas_strmm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit,
                        (int)shorts.n_rows, (int)stride, 1, whitener->matrix, (int)stride,
                        rows + first * stride, (int)stride);
    }
}

size_t lc_whitening_bytes(void)
{
    LcArena counter = {0};
    lc_short_rows_lay_out(CHUNK_ROWS, &counter);
    return counter.used;
}

double lc_whitening_seconds(size_t n_samples)
{
    return 3e-12 * (double)(n_samples * n_samples);
}
