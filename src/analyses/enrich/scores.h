/* The scores that a family's sets add up, and the distribution of such sums under the null. */
#pragma once

#include "analyses/enrich/family.h"
#include "locinet/saddlepoint.h"

typedef struct {
    int64_t locus_gap;
    bool is_gap_found; /* false where it was sought in vain */
    LcSaddlepoint null;
    double values[]; /* for each gene of the universe; of mean 0 and variance 1 */
} LcAdjustedScores;

/* Turns the genes' p-values into scores by rank, and removes what the genes' sizes and the numbers
 * of sets that hold them, `n_holders`, explain. A negative `locus_gap` is replaced by the one that
 * the scores call for. The bytes are an LcAdjustedScores. */
GBytes *lc_adjust_scores(const LcFamily *family, const uint32_t *n_holders, int64_t locus_gap,
                         GError **error);

/* The indexes of `count` genes from the smallest p-value on, to be freed with g_free(). */
uint32_t *lc_order_by_p(const LcPlacedGene *genes, uint32_t count, GError **error);
