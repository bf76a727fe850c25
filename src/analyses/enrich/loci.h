/* Adjacent genes share variants or LD, and so their signal. Members of a set that follow each other
 * within the locus gap are therefore one locus. */
#pragma once

#include "analyses/enrich/traits.h"

/* Takes the next gene in genome order, and returns whether it belongs to `locus`. That then reaches
 * to the gene's end, or else starts anew with it. */
static inline bool lc_locus_extend(LcGeneSpan *locus, LcGeneSpan gene, int64_t gap)
{
    bool is_within = gene.chromosome == locus->chromosome && gene.start - locus->end <= gap;
    if (is_within)
        locus->end = MAX(locus->end, gene.end);
    else
        *locus = gene;
    return is_within;
}

/* The first of 1, 2, 4, ... kb at which the scores of genes that are that far to twice that far
 * apart correlate under 0.1. If there is none, the first that no gene lies beyond, and `is_found`
 * is false. `genes` are in genome order. Returns -1 on failure. */
int64_t lc_find_locus_gap(const LcPlacedGene *genes, const double *scores, uint32_t count,
                          bool *is_found, GError **error);
