/* The symbols are those of exceptions.h. Here o_j is the mean of x_j, and all sums and dot products
 * over the samples are weighted. */
#include "settest/byte_gram.h"

#include "locinet/processor.h"

enum {
    MIN_SAMPLES = 768,
    MIN_VARIANTS = 24,
};

/* What turning the sums into V'V takes: arrays over the variants, and then over the anchors. */
typedef struct {
    double *steps;  /* lc_allele_step() */
    double *shifts; /* of a follower: slope_j o_(j-1) - o_j */
    double *totals; /* the sum of x_j - o_j */
    double *row;    /* the dot products of x_j - o_j with each x_l - o_l, for the current j */
    double *anchor_offsets;
    double *anchor_totals; /* the sum of b_j - o_j */
    double *anchor_row;    /* the dot products of b_j - o_j with each b_l - o_l */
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
    gram.sums = LC_TAKE(arena, double, n_rows);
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
        gram->sums[row] +=
            simd->fill_bytes(lc_set_calls(set, is_padding ? 0 : j, first), row, rows);
        row++;
    }
    simd->add_byte_products(rows, gram->products);
}

/* Fills the anchor's entries of the arrays, and `anchor_row`. */
static inline void center_anchor(const LcByteGram *gram, const Assembly *at, size_t anchor,
                                 double offset)
{
    double sum = gram->sums[anchor];
    at->anchor_offsets[anchor] = offset;
    at->anchor_totals[anchor] = sum - offset * gram->weights.total;
    const float *products = gram->products.values + anchor * gram->products.stride;
#pragma GCC ivdep
    for (size_t l = 0; l <= anchor; l++) {
        int32_t product = 0;
        memcpy(&product, &products[l], sizeof product);
        at->anchor_row[l] = product - sum * at->anchor_offsets[l] - offset * at->anchor_totals[l];
    }
}

/* Writes to `row` the dot products of b_j - o_j with each x_l - o_l, but for the term of e_j on the
 * diagonal. `column` is column j of lc_exceptions_add_dots(). */
static inline void start_anchor_row(const int8_t *slopes, const Assembly *at, size_t j,
                                    size_t anchor, LcFloatRows column)
{
    double *restrict row = at->row;
    const double *next = at->anchor_row;
    row[j] = next[anchor];
    if (anchor == j) {
        for (size_t l = 0; l < j; l++)
            row[l] = next[l] + *lc_row(column, l);
        return;
    }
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
    at.row = gram->is_plain ? at.anchor_row : at.row;
    for (size_t j = 0, anchor = 0; j < k; j++) {
        float *out = lc_row(matrix, j);
        double slope = exceptions->slopes[j], offset = exceptions->offsets[j];
        double shift = at.shifts[j] = slope == 0 ? 0 : slope * exceptions->offsets[j - 1] - offset;
        at.steps[j] = lc_allele_step(set->context->calls, set->variants[j]);
        if (slope == 0) {
            center_anchor(gram, &at, anchor, offset);
            if (!gram->is_plain)
                start_anchor_row(exceptions->slopes, &at, j, anchor, lc_rows_from(matrix, 0, j));
            at.totals[j] = at.anchor_totals[anchor++] + exceptions->sums[j];
        } else {
            at.totals[j] =
                slope * at.totals[j - 1] + shift * gram->weights.total + exceptions->sums[j];
            for (size_t l = 0; l < j; l++)
                at.row[l] = slope * at.row[l] + shift * at.totals[l];
            at.row[j] = slope * (at.row[j - 1] + out[j - 1]) + shift * at.totals[j];
        }
        double step = at.steps[j] / gram->weights.scale;
#pragma GCC ivdep
        for (size_t l = 0; l <= j; l++) {
            at.row[l] += out[l];
            out[l] = (float)(at.row[l] * step * at.steps[l]);
        }
    }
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
                       LcWeightError *rounding)
{
    const LcTestContext *context = set->context;
    LcExceptions *exceptions = &gram->exceptions;
    LcFloatRows rows = {matrix.values, matrix.stride};
    if (!lc_byte_weights_round(&gram->weights, context->simd, &context->byte_factors, scales,
                               set->shape.n_samples, rounding))
        return false;
    lc_exceptions_start(exceptions, set);
    start_anchors(gram);
    gram->is_plain = true;
    for (size_t first = 0; first < set->shape.n_samples && lc_may_continue(set->stop, NULL);
         first += LC_BYTE_BLOCK_SAMPLES) {
        if (!lc_exceptions_list(exceptions, set, first, gram->weights.rounded.products)) {
            memset(matrix.values, 0, matrix.size * matrix.stride * sizeof(float));
            return false;
        }
        if (exceptions->starts[matrix.size] > 0 || exceptions->n_anchors < matrix.size) {
            if (gram->is_plain)
                clear_above_diagonal(matrix, true);
            gram->is_plain = false;
            lc_exceptions_add_dots(exceptions, set, first, rows);
        }
        add_anchors(gram, set, first);
    }
    assemble(gram, set, rows);
    clear_above_diagonal(matrix, false);
    return true;
}
