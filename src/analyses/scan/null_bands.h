/* A small description of a scan's null: percentiles of its statistics, for ranges of set size.
 * Each band of each trait is a row of the table null_by_size. */
#pragma once

#include "locinet/null_pool.h"

enum {
    LC_MAX_NULL_BANDS = 48,
    LC_N_NULL_PERCENTILES = 4, /* the 50th, 75th, 95th and 99th */
};

typedef struct {
    uint64_t n_null;
    uint32_t min_variants, max_variants;
    double mean_variants;
    double percentiles[LC_N_NULL_PERCENTILES]; /* accurate to 0.4%, and 0 below 0.001 */
} LcNullBand;

typedef struct {
    size_t count; /* 0 without permutations */
    LcNullBand bands[LC_MAX_NULL_BANDS];
} LcNullBands;

/* A band spans a factor of sqrt(2) in the number of variants, or more where null sets are few. */
void lc_null_bands(LcNullPool pool, LcNullBands *bands);
