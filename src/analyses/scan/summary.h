/* What a scan's summary and warnings say beyond the study's counts. */
#pragma once

#include "analyses/scan/results.h"

/* The permutations that the group's traits will get, and whether they can be enough. */
void lc_summarize_plan(const LcRounds *rounds);

/* What the permutations of one trait showed. */
void lc_summarize_null(const LcRounds *rounds, const LcTrait *trait, const LcScanResults *findings);

/* Selects traits, and gives each the largest q that is significant: negative where none is, and NAN
 * without permutations. `findings` holds GBytes for each trait. Free the result with g_free(). */
double *lc_select_traits(const LcStudy *study, LcScanOptions options, const GPtrArray *findings);

/* The genes of the significant neighborhoods, and the connected components that they form. */
bool lc_summarize_hits(const LcStudy *study, const LcTestedGenes *layout, const LcTrait *trait,
                       const LcScanResults *findings, double max_q, GError **error) LC_MUST_CHECK;
