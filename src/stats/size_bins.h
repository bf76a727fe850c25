/* Bins of null sets of similar size: first by their number of variants, then by their
 * effective size.
 *
 * The number of variants is not enough. Under a polygenic trait, a set's statistic grows with the
 * loci that it covers, and a complex of many short genes covers more than a random set does with as
 * many variants. */
#pragma once

#include "locinet/null_pool.h"

typedef struct {
    size_t count;
    uint32_t max_variants;
    uint32_t *class_of; /* each number of variants */
    size_t *bin_of;     /* each class and step of effective size */
} LcSizeBins;

/* From one or more null sets. */
LcSizeBins *lc_size_bins_new(const LcSetSize *sizes, size_t n_sizes, GError **error);
void lc_size_bins_free(LcSizeBins *bins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSizeBins, lc_size_bins_free)

/* Of any set, null or not. */
size_t lc_size_bin(const LcSizeBins *bins, LcSetSize size);
