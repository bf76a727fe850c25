/* The gene tests from genotypes and phenotypes: each trait gets a null model, which gives both the
 * variants' z^2 and their correlations. */
#pragma once

#include "analyses/genes/gene_study.h"
#include "study/study.h"

/* The cohort's traits as LcGeneTraits, with a z^2 of 0 for each variant that is to be tested. */
GPtrArray *lc_cohort_traits(const LcStudy *cohort, GError **error);

typedef struct LcCohortTests LcCohortTests;

/* `study` has those traits. Both arguments outlive the tests, which complete its z^2 and scores. */
LcCohortTests *lc_cohort_tests_new(const LcStudy *cohort, LcGeneStudy *study, LcEstimate *estimate);
void lc_cohort_tests_free(LcCohortTests *tests);

/* Fills the zeroed `phase` with the next, if there is one. Its share is of the tests' own time. */
bool lc_cohort_tests_next_phase(LcCohortTests *tests, LcPhase *phase, GError **error) LC_MUST_CHECK;
