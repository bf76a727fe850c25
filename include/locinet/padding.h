/* Rows over samples, of calls or of numbers, are padded so that no vector loop has a ragged end.
 * The padding is missing calls, or zeros. */
#pragma once

#include <stddef.h>

enum {
    LC_SAMPLE_PADDING = 32
};

static inline size_t lc_padded_samples(size_t n_samples)
{
    return (n_samples + LC_SAMPLE_PADDING - 1) / LC_SAMPLE_PADDING * LC_SAMPLE_PADDING;
}
