/* Matching the chromosome names of two data sets. */
#pragma once

#include "locinet/names.h"

/* For each name of `from`, its index in `to` or LC_NONE; free it with g_free().
 *
 * `chr1` meets `1`, and `IV` meets `4`. What a name means is decided for each data set as a whole,
 * since X is chromosome 10 in yeast, 23 in people and 30 in cattle. */
uint32_t *lc_chromosomes_match(const LcNames *from, const LcNames *to);
