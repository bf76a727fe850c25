/* Random sets are drawn in waves. Between two waves, the counts so far decide which pathways need
 * more sets, and whether any does. That depends on no thread, so neither does the result.
 *
 * Without `stops_early` there is one wave, of all sets and all pathways. */
#pragma once

#include "analyses/rank/ranking_internal.h"

#define LC_FIRST_WAVE 1000 /* sets, which every pathway is compared with */

/* Moves the ranking's `wave` on to the next, which has no sets if the null is complete. */
bool lc_wave_next(LcRanking *ranking, GError **error) LC_MUST_CHECK;

/* The most memory that a wave holds. */
size_t lc_wave_bytes(const LcRanking *ranking);

/* The wave's part of the influence matrix, and the query's probabilities for the same columns. */
uint32_t lc_wave_n_blocks(const LcRanking *ranking);
const LcBlockRow *lc_wave_block(const LcRanking *ranking, uint32_t block);
LcBlockRow lc_wave_observed(const LcRanking *ranking, uint32_t block);
