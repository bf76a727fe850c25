/* The parameter `min_carriers`. A statistic that rests on one or two samples gives away their
 * traits, so no analysis reports one. A variant's "carriers" are the called samples that do not
 * have its most common call. */
#pragma once

#include "study/study.h"

#define LC_TOO_FEW_CARRIERS "too_few_carriers"

uint32_t lc_count_carriers(LcCallCounts counts);

/* The same for dosages: their sum of squares about the mean, over its largest term. */
double lc_effective_carriers(const LcCalls *block, uint32_t variant);

/* Whether the calls in `row` differ from those of one of the `conditions`, with either allele
 * counted, in some samples but fewer than `min_count`. Adjusting for it leaves only those. */
bool lc_nearly_copies(const LcCalls *conditions, const uint8_t *row, size_t min_count);

/* Whether two calls of one variant each occur with the same two calls of the other in at least
 * `min_count` samples. If not, the effect of their product rests on fewer. */
bool lc_pair_has_carriers(const LcCalls *calls, uint32_t a, uint32_t b, size_t min_count);

/* For each annotated gene, whether its usable variants together have fewer than `min_carriers`.
 * Free the array with g_free(). */
bool *lc_find_rare_genes(const LcStudy *study, const LcSampleGroup *group, GError **error);
