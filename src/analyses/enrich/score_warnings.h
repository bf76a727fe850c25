/* Warnings of gene scores that can be tested, but hide sets or mislead. */
#pragma once

#include "analyses/enrich/traits.h"

/* `order` has the trait's genes from the smallest p-value on. */
void lc_warn_of_ties(const LcEnrichTrait *trait, const uint32_t *order);

/* Warns where one locus, such as the MHC, holds most of a genome's strongest genes. */
void lc_warn_of_dominant_locus(const LcEnrichTrait *trait, const uint32_t *order, int64_t gap);
