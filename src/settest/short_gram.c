#include "settest/short_gram.h"

/* The variance of the quantization error, in squared steps: 1/12 from the dither and 1/12 from the
 * rounding. */
static const double ROUNDING_VARIANCE = 1.0 / 6;

LcShortRows lc_short_rows_lay_out(size_t n_rows, LcArena *arena)
{
    LcShortRows rows = {.n_rows = lc_round_up(n_rows, LC_ROW_GROUP)};
    rows.words = LC_TAKE(arena, int32_t, rows.n_rows * LC_BLOCK_COLUMNS / 2);
    rows.steps = LC_TAKE(arena, float, rows.n_rows);
    return rows;
}

void lc_short_rows_fill(LcShortRows *rows, const LcTestContext *context, size_t group,
                        const float *values, double *variances)
{
    for (size_t row = group; row < group + LC_ROW_GROUP; row++, values += rows->n_columns) {
        const float *dither = lc_row_dither(context->dither, row);
        context->simd->fill_shorts(values, dither, row, rows);
        variances[row] +=
            ROUNDING_VARIANCE * rows->steps[row] * rows->steps[row] * (double)rows->n_columns;
    }
}
