/* Bins of null sets of similar size. The sets are divided into classes by their number of variants,
 * and each class into bins by effective size.
 *
 * The number of variants is not enough. Under a polygenic trait, a set's statistic grows with the
 * number of independent loci that it covers, and a protein complex of many short genes covers more
 * of them than a random set with as many variants. */
#pragma once

#include "locinet/null_pool.h"

typedef struct {
    size_t count;
    uint32_t max_variants;
    uint32_t *class_of; /* indexed by the number of variants */
    size_t *bin_of;     /* indexed by the class and the effective size; see cell_of() */
} LcSizeBins;

/* From one or more null sets. */
LcSizeBins *lc_size_bins_new(const LcSetSize *sizes, size_t n_sizes, GError **error);
void lc_size_bins_free(LcSizeBins *bins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSizeBins, lc_size_bins_free)

/* The bin of any set, observed or null. */
size_t lc_size_bin(const LcSizeBins *bins, LcSetSize size);
