/* Which significant sets are one finding, because their strongest variants are in LD. */
#pragma once

#include "analyses/scan/rounds.h"

/* `centers` are tested genes, from the best set on, and a variant's strength is its product with
 * the padded `response`. Returns what lc_find_locus_leaders() does. */
uint32_t *lc_find_hits_in_ld(const LcRounds *rounds, const double *response,
                             const uint32_t *centers, uint32_t count, GError **error);
