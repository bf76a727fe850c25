/* The symbols are those of exceptions.h. Here o_j is the mean of x_j, and all sums and dot products
 * over the samples are weighted. */
#include "settest/byte_gram.h"

#include "locinet/processor.h"

#include <math.h>

enum {
    MIN_SAMPLES = 768,
    MIN_VARIANTS = 24,
};

/* The limit on the summed variances that missing calls give an entry of each column of V is this
 * times the number of samples. Beyond it, over a tenth of the sets would have to be done again in
 * 16 bits. */
static const double MAX_MISSING_VARIANCE = 1e-8;

/* What turning the sums into V'V takes: arrays over the variants, and some again over the
 * anchors alone. */
typedef struct {
    double *steps;  /* lc_allele_step() */
    double *shifts; /* of a follower: slope_j o_(j-1) - o_j */
    double *totals; /* the sum of x_j - o_j */
    double *row;    /* the dot products of x_j - o_j with each x_l - o_l, for the current j */
    double *anchor_offsets;
    double *anchor_totals;
    double *anchor_row;
} Assembly;

enum {
    ASSEMBLY_ARRAYS = sizeof(Assembly) / sizeof(double *)
};

bool lc_byte_gram_suits(LcTestShape shape)
{
    return shape.kernel == LC_KERNEL_LINEAR && !shape.is_whitened &&
           shape.n_variants >= MIN_VARIANTS && shape.n_samples >= MIN_SAMPLES &&
           shape.n_samples <= LC_MAX_BYTE_SAMPLES;
}

LcByteGram lc_byte_gram_lay_out(LcTestShape shape, LcArena *arena)
{
    size_t n_rows = lc_round_up(shape.n_variants, LC_ROW_GROUP);
    size_t block_bytes = n_rows * LC_BYTE_BLOCK_SAMPLES;
    LcByteGram gram = {.weights = lc_byte_weights_lay_out(shape.n_samples, arena)};
    gram.exceptions = lc_exceptions_lay_out(shape, arena);
    gram.rows.left = LC_TAKE(arena, uint8_t, block_bytes);
    gram.rows.right = LC_TAKE(arena, int8_t, block_bytes);
    gram.rows.starts = LC_TAKE(arena, int32_t, (n_rows * LC_BYTE_STARTS));
    gram.products.values = LC_TAKE(arena, float, (n_rows * (n_rows | LC_ROW_GROUP)));
    gram.sums = LC_TAKE(arena, LcByteSums, n_rows);
    gram.variances = LC_TAKE(arena, double, n_rows);
    gram.work = LC_TAKE(arena, double, (ASSEMBLY_ARRAYS * n_rows));
    return gram;
}

static void start_anchors(LcByteGram *gram)
{
    size_t n_rows = gram->rows.n_rows = lc_round_up(gram->exceptions.n_anchors, LC_ROW_GROUP);
    size_t stride = gram->products.stride = n_rows | LC_ROW_GROUP; /* not a power of two */
    memset(gram->sums, 0, n_rows * sizeof *gram->sums);
    for (size_t row = 0; row < n_rows; row++)
        memset(gram->products.values + row * stride, 0,
               lc_round_up(row + 1, LC_ROW_GROUP) * sizeof(float));
}

static void add_anchors(LcByteGram *gram, const LcSet *set, size_t first)
{
    const LcSimd *simd = set->context->simd;
    LcByteRows *rows = &gram->rows;
    rows->left_factors = gram->weights.rounded.left_factors + first;
    rows->right_factors = gram->weights.rounded.right_factors + first;
    rows->stop = set->stop;
    rows->n_samples =
        lc_round_up(MIN(LC_BYTE_BLOCK_SAMPLES, set->shape.n_samples - first), LC_BYTE_PADDING);
    for (size_t j = 0, row = 0; row < rows->n_rows; j++) {
        bool is_padding = j >= set->shape.n_variants;
        if (!is_padding && gram->exceptions.slopes[j] != 0)
            continue;
        size_t own = is_padding ? 0 : j;
        lc_prefetch_calls(set, own, first, rows->n_samples);
        LcImputation missing = {gram->exceptions.offsets[own],
                                (uint32_t)((own * set->shape.n_samples + first) / 2)};
        bool is_complete = set->context->calls->scores[set->variants[own]].n_missing == 0;
        LcByteSums sums = simd->fill_bytes(lc_set_calls(set, own, first),
                                           is_complete ? NULL : &missing, row, rows);
        gram->sums[row].left += sums.left;
        gram->sums[row].right += sums.right;
        row++;
    }
    simd->add_byte_products(rows, gram->products);
}

/* Fills the anchor's entries of the arrays, and `anchor_row`. */
static inline void center_anchor(const LcByteGram *gram, const Assembly *at, size_t anchor,
                                 double offset)
{
    double sum = gram->sums[anchor].left;
    at->anchor_offsets[anchor] = offset;
    at->anchor_totals[anchor] = gram->sums[anchor].right - offset * gram->weights.total;
    const float *products = gram->products.values + anchor * gram->products.stride;
#pragma GCC ivdep
    for (size_t l = 0; l <= anchor; l++) {
        int32_t product = 0;
        memcpy(&product, &products[l], sizeof product);
        at->anchor_row[l] = product - sum * at->anchor_offsets[l] - offset * at->anchor_totals[l];
    }
}

/* Fills `row` for an anchor. `column` is its column of lc_exceptions_add_dots(). */
static inline void start_anchor_row(const int8_t *slopes, const Assembly *at, size_t j,
                                    size_t anchor, LcFloatRows column)
{
    double *restrict row = at->row;
    const double *next = at->anchor_row;
    row[j] = next[anchor];
    double total = at->anchor_totals[anchor], product = 0;
    for (size_t l = 0; l < j; l++) {
        double own = *lc_row(column, l) + at->shifts[l] * total;
        row[l] = product = own + (slopes[l] == 0 ? *next++ : slopes[l] * product);
    }
}

/* Writes V'V over what lc_exceptions_add_dots() has left in `matrix`, a row at a time. */
LC_FOR_EACH_PROCESSOR
static void assemble(const LcByteGram *gram, const LcSet *set, LcFloatRows matrix)
{
    const LcExceptions *exceptions = &gram->exceptions;
    size_t k = set->shape.n_variants;
    double *w = gram->work;
    Assembly at = {w, w + k, w + 2 * k, w + 3 * k, w + 4 * k, w + 5 * k, w + 6 * k};
    bool has_followers = exceptions->n_anchors < k;
    at.row = has_followers ? at.row : at.anchor_row;
    for (size_t j = 0, anchor = 0; j < k; j++) {
        float *out = lc_row(matrix, j);
        double slope = exceptions->slopes[j], offset = exceptions->offsets[j];
        double shift = at.shifts[j] = slope == 0 ? 0 : slope * exceptions->offsets[j - 1] - offset;
        at.steps[j] = lc_allele_step(set->context->calls, set->variants[j]);
        if (slope == 0) {
            center_anchor(gram, &at, anchor, offset);
            if (has_followers)
                start_anchor_row(exceptions->slopes, &at, j, anchor, lc_rows_from(matrix, 0, j));
            at.totals[j] = at.anchor_totals[anchor++];
        } else {
            at.totals[j] =
                slope * at.totals[j - 1] + shift * gram->weights.total + exceptions->sums[j];
            for (size_t l = 0; l < j; l++)
                at.row[l] = slope * at.row[l] + shift * at.totals[l] + out[l];
            at.row[j] = slope * at.row[j - 1] + shift * at.totals[j] + out[j];
        }
        double step = at.steps[j] / gram->weights.scale;
#pragma GCC ivdep
        for (size_t l = 0; l <= j; l++)
            out[l] = (float)(at.row[l] * step * at.steps[l]);
    }
}

/* Writes the mean variance of the error that rounding missing calls gives an entry in each column
 * of V, and returns their sum. A side's error, which has a variance of at most 1/4, is divided by
 * its factor. Followers share their anchor's errors, which add up over the whole run. */
static double find_variances(const LcByteGram *gram, const LcSet *set, double *variances)
{
    const LcCalls *calls = set->context->calls;
    double each =
        gram->weights.imbalance / (4 * gram->weights.scale * (double)set->shape.n_samples);
    double squares = 0, sum = 0;
    for (size_t j = set->shape.n_variants, end = j; j-- > 0;) {
        double step = lc_allele_step(calls, set->variants[j]);
        squares += step * step;
        if (gram->exceptions.slopes[j] != 0)
            continue;
        for (; end > j; end--)
            sum += variances[end - 1] = each * squares * calls->scores[set->variants[j]].n_missing;
        squares = 0;
    }
    return sum;
}

/* Returns whether the missing calls can then be rounded finely enough. */
static bool choose_anchors(LcByteGram *gram, const LcSet *set, bool may_follow)
{
    lc_exceptions_start(&gram->exceptions, set, may_follow);
    return find_variances(gram, set, gram->variances) <=
           MAX_MISSING_VARIANCE * (double)set->shape.n_samples;
}

/* After assemble(). */
static void describe_missing(const double *variances, LcSymmetric matrix, LcByteError *rounding)
{
    double largest = 0, weighted = 0;
    for (size_t j = 0; j < matrix.size; j++) {
        largest = MAX(largest, variances[j]);
        weighted += variances[j] * fabsf(matrix.values[j * matrix.stride + j]);
    }
    rounding->missing_sd = sqrt(largest);
    rounding->missing_trace_sd = 2 * sqrt(weighted);
}

/* Zeroes the upper triangle: all of it, or only the part in the diagonal blocks. */
static void clear_above_diagonal(LcSymmetric matrix, bool is_whole)
{
    for (size_t j = 0; j < matrix.size; j++) {
        size_t end = lc_round_up(is_whole ? matrix.size : j + 1, LC_MATRIX_PADDING);
        memset(matrix.values + j * matrix.stride + j + 1, 0, (end - j - 1) * sizeof(float));
    }
}

bool lc_byte_gram_form(LcByteGram *gram, const LcSet *set, const float *scales, LcSymmetric matrix,
                       LcByteError *rounding)
{
    const LcTestContext *context = set->context;
    LcExceptions *exceptions = &gram->exceptions;
    LcFloatRows rows = {matrix.values, matrix.stride};
    if (!lc_byte_weights_round(&gram->weights, context->simd, &context->byte_factors, scales,
                               set->shape.n_samples, rounding))
        return false;
    if (!choose_anchors(gram, set, true) && !choose_anchors(gram, set, false))
        return false;
    start_anchors(gram);
    bool has_followers = exceptions->n_anchors < matrix.size;
    if (has_followers)
        clear_above_diagonal(matrix, true);
    for (size_t first = 0; first < set->shape.n_samples && lc_may_continue(set->stop, NULL);
         first += LC_BYTE_BLOCK_SAMPLES) {
        add_anchors(gram, set, first);
        if (!has_followers)
            continue;
        if (!lc_exceptions_list(exceptions, set, first, gram->weights.rounded.products)) {
            memset(matrix.values, 0, matrix.size * matrix.stride * sizeof(float));
            return false;
        }
        lc_exceptions_add_dots(exceptions, set, first, rows);
    }
    assemble(gram, set, rows);
    if (has_followers)
        clear_above_diagonal(matrix, false);
    describe_missing(gram->variances, matrix, rounding);
    return true;
}
