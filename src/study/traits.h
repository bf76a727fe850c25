/* The traits of a study, and the samples of each. */
#pragma once

#include "study/study.h"

/* The first step of lc_study_new(): settles the phenotypes and the covariates. */
bool lc_settle_tables(LcStudy *study, GError **error) LC_MUST_CHECK;

/* A step of lc_study_new(): sets the study's `traits` and `phenotype_rows`, and makes its `groups`
 * with their samples. */
bool lc_choose_traits(LcStudy *study, GError **error) LC_MUST_CHECK;

/* NAN where the genotyped sample does not have the trait. */
double lc_trait_value(const LcStudy *study, const LcTrait *trait, uint32_t sample);
