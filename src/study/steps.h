/* The steps of lc_study_new(), in their order, and what their messages share. */
#pragma once

#include "locinet/study.h"

/* Sets the study's `covariates`, `covariate_rows` and `conditions`. */
bool lc_choose_fixed_effects(LcStudy *study, GError **error) LC_MUST_CHECK;

/* Sets the study's `traits`, `phenotype_rows` and `groups`, which get their samples. */
bool lc_choose_traits(LcStudy *study, GError **error) LC_MUST_CHECK;

/* Sets the study's `map`. */
bool lc_map_genes(LcStudy *study, GError **error) LC_MUST_CHECK;
void lc_gene_map_clear(LcGeneMap *map);

/* For each genotyped variant, why the user leaves it out, or NULL. Free the array with g_free(). */
const char **lc_find_excluded_variants(const LcStudy *study, GError **error);

/* Sets the group's `is_usable` and `n_usable`, and counts the others in `report`. */
bool lc_filter_variants(const LcStudy *study, LcSampleGroup *group, const char *const *excluded,
                        LcReport *report, GError **error) LC_MUST_CHECK;

/* The group's intercept, covariates and conditions, which are named in `report` unless it is NULL.
 */
LcDesign *lc_design_without_pcs(const LcStudy *study, const LcSampleGroup *group, LcReport *report,
                                GError **error);

/* Sets the group's `n_fixed_effects`, names them in `report`, and checks each trait against them.
 */
bool lc_check_fixed_effects(const LcStudy *study, LcSampleGroup *group, LcReport *report,
                            GError **error) LC_MUST_CHECK;

/* Up to a few of `names`, for a message. Free the text with g_free(). */
char *lc_list_some(const LcNames *names);
