#include "study/kinship_variants.h"

#include "locinet/memory.h"

enum {
    MOST_VARIANTS = 100000,
    FEW_VARIANTS = 1000,
    MOST_REFILTERED = 1000000,
};
static const float COMMON = 0.01F;

/* A list that keeps under a quarter of the variants says what to test. A kinship of those alone
 * would absorb their signal. */
static bool is_extract_narrow(const LcStudy *study, const char *const *excluded)
{
    size_t n_variants = study->inputs.genotypes->n_variants, n_kept = 0;
    for (size_t v = 0; v < n_variants; v++)
        n_kept += g_strcmp0(excluded[v], LC_NOT_EXTRACTED) != 0;
    return 4 * n_kept < n_variants;
}

/* Overwrites the filters' frequencies. */
static bool filter_without_extract(const LcStudy *study, const LcSampleGroup *group,
                                   LcVariantFilters filters, GError **error)
{
    const LcGenotypes *genotypes = study->inputs.genotypes;
    g_autoptr(LcReport) unused = lc_report_new();
    g_autofree const char **excluded = lc_find_excluded_variants(
        genotypes, NULL, study->options.exclude_regions, unused, study->stop, error);
    if (!excluded)
        return false;
    uint32_t step = genotypes->n_variants / MOST_REFILTERED + 1;
    for (uint32_t v = 0; v < genotypes->n_variants; v++) {
        excluded[v] = v % step == 0 ? excluded[v] : "thinned";
        filters.frequencies[v] = 0;
    }
    filters.excluded = excluded;
    g_autofree bool *is_usable =
        lc_filter_variants(study->map, group->samples, filters, unused, study->stop, error);
    return is_usable != NULL;
}

static size_t count_above(const float *frequencies, size_t count, float floor)
{
    size_t n_above = 0;
    for (size_t v = 0; v < count; v++)
        n_above += frequencies[v] > floor;
    return n_above;
}

bool lc_choose_kinship_variants(const LcStudy *study, LcSampleGroup *group,
                                LcVariantFilters filters, GError **error)
{
    const LcGeneMap *map = study->map;
    if (is_extract_narrow(study, filters.excluded) &&
        !filter_without_extract(study, group, filters, error))
        return false;
    size_t n_all = map->genotypes->n_variants;
    size_t n_varying = count_above(filters.frequencies, n_all, 0);
    size_t n_common = count_above(filters.frequencies, n_all, COMMON);
    if (n_varying == 0)
        return lc_fail(
            error, LC_ERROR_INPUT,
            "no variant is left whose calls vary among the samples of the trait '%s', so "
            "there is no kinship",
            lc_group_trait(study, group, 0)->column->name);
    /* Where rare variants are the most, they drown what the common ones tell of ancestry. */
    bool takes_common = 2 * n_common < n_varying && n_common >= LC_FEWEST_FOR_ANCESTRY;
    size_t n_candidates = takes_common ? n_common : n_varying, n_seen = 0, count = 0;
    size_t n_wanted = group->n_kinship_variants = MIN(n_candidates, MOST_VARIANTS);
    group->kinship_variants = LC_NEW(uint32_t, n_wanted, error);
    for (size_t ordinal = 0; group->kinship_variants && count < n_wanted; ordinal++) {
        uint32_t variant = map->sorted_variants[ordinal];
        if (filters.frequencies[variant] > (takes_common ? COMMON : 0) &&
            n_seen++ * n_wanted >= count * n_candidates)
            group->kinship_variants[count++] = variant;
    }
    if (n_wanted < FEW_VARIANTS)
        lc_report_warn(study->report, "few_kinship_variants",
                       "the kinship comes from fewer than %d variants, so it may miss relatives, "
                       "and it absorbs part of their own signal; give the whole genome or, for "
                       "unrelated samples, set 'kinship' to none and 'pcs' to 0",
                       FEW_VARIANTS);
    return group->kinship_variants != NULL;
}
