/* Which variants are left out: by the user's lists, and by their calls in some samples. */
#pragma once

#include "locinet/calls.h"
#include "locinet/variants.h"
#include "study/gene_map.h"

#define LC_NOT_EXTRACTED "not_extracted"

/* For each genotyped variant, why `extract` or `exclude_regions` leaves it out, or NULL. Either
 * list may be NULL. `report` is the job's. Free the array with g_free(). */
const char **lc_find_excluded_variants(const LcGenotypes *genotypes, const LcVariantList *extract,
                                       char *const *exclude_regions, LcReport *report,
                                       const LcStop *stop, GError **error);

typedef struct {
    const char *const *excluded; /* from lc_find_excluded_variants() */
    double min_maf;
    double max_missing;
    double prune_r2;         /* NAN: no pruning */
    bool also_outside_genes; /* kinship and principal components need those filtered too */
    double min_info;         /* of lc_imputation_quality() */
    bool uses_dosages;       /* judge a variant by its dosages, if any, not by its nearest calls */

    /* Optional, and zeroed. It gets the minor allele frequency of the calls of each variant that is
     * usable, or would be with more carriers. */
    float *frequencies;

    /* A variant with fewer carriers, or that lc_nearly_copies() one of the optional `conditions`,
     * is left out or, if there is `is_rare`, only marked there. */
    size_t min_carriers;
    const LcCalls *conditions;
    bool *is_rare;
} LcVariantFilters;

/* For each genotyped variant, whether it varies in the samples and passes the filters. `report`
 * counts the others by reason, and those outside genes. Free the array with g_free(). */
bool *lc_filter_variants(const LcGeneMap *map, LcSampleSubset samples, LcVariantFilters filters,
                         LcReport *report, const LcStop *stop, GError **error);
