/* What a scan's summary and warnings say beyond the study's counts. */
#pragma once

#include "analyses/scan/results.h"

/* Reports the sets and permutations that the group's traits will get, and warns of too few. */
void lc_summarize_plan(const LcRounds *rounds);

/* `seconds` is the estimate for the whole scan. */
void lc_warn_of_long_scan(const LcStudy *study, LcScanOptions options, double seconds);

/* Reports what the permutations of one trait showed. */
void lc_summarize_null(const LcRounds *rounds, const LcTrait *trait, const LcScanResults *results);

/* Gives each trait the `max_q` of lc_hierarchical_fdr(), or NAN without permutations, and reports
 * whether it is selected. `results` holds each trait's LcScanResults as GBytes. Free the array with
 * g_free(). */
double *lc_select_traits(const LcStudy *study, LcScanOptions options, const GPtrArray *results);

/* Reports the genes of the significant neighborhoods, and the connected components that they form.
 */
bool lc_summarize_hits(const LcStudy *study, const LcTestedGenes *tested, const LcTrait *trait,
                       const LcScanResults *results, double max_q, GError **error) LC_MUST_CHECK;
