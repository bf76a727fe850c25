/* Variants as rows of floats over the samples, which are made a block at a time and never all held.
 */
#pragma once

#include "locinet/calls.h"

/* Consecutive samples or variants. */
typedef struct {
    size_t first, count;
} LcSpan;

typedef struct {
    size_t n_samples, n_variants;
    /* Writes a row of `samples.count` values for each of `variants`. The span of samples has
     * multiples of LC_SAMPLE_PADDING, and may reach into the padding, which gets zeros. `rows` is
     * aligned to a cache line. */
    void (*fill)(const void *context, LcSpan variants, LcSpan samples, float *rows);
    const void *context;
} LcVariantRows;

/* Writes one row, as `fill` does: the standardized dosages or calls, times `scale`. */
void lc_fill_standardized(const LcCalls *calls, size_t variant, double scale, LcSpan samples,
                          float *row);

/* The transpose of what `fill` writes: a row of `variants.count` values for each of `samples`. That
 * count is a multiple of LC_SAMPLE_PADDING too, and places after the last variant get zeros. */
void lc_fill_by_sample(const LcVariantRows *source, LcSpan variants, LcSpan samples, float *rows);
