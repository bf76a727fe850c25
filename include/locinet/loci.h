/* Which significant genes are one finding. */
#pragma once

#include "locinet/calls.h"

/* `top_variants` holds the strongest variant of each of `count` genes, from the best gene on. Gives
 * each gene the index of its locus's leading gene: the best one that leads a locus and whose top
 * variant is in LD with its own, on the same chromosome; or else itself. Free it with g_free(). */
uint32_t *lc_find_locus_leaders(LcSampleSubset samples, const uint32_t *top_variants,
                                uint32_t count, const LcStop *stop, GError **error);
