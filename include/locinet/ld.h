/* Greedy passes that set aside variants which are in LD with an earlier one: pruning and clumping.
 */
#pragma once

#include "locinet/calls.h"

enum {
    LC_PRUNE_WINDOW = 200
};

typedef struct LcPruner LcPruner;

LcPruner *lc_pruner_new(size_t n_samples, double max_r2, GError **error);
void lc_pruner_free(LcPruner *pruner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcPruner, lc_pruner_free)

/* Forgets the variants kept so far. */
void lc_pruner_reset(LcPruner *pruner);

/* Returns whether to keep a variant, given as a padded row of calls that are not all the same. It
 * is kept unless its r^2 with one of the last LC_PRUNE_WINDOW kept variants exceeds `max_r2`. The
 * correlation is that of the standardized values, in which a missing call is 0. */
bool lc_pruner_admit(LcPruner *pruner, const uint8_t *row);

/* Gives each variant of `calls`, all of which vary, the index of the first variant that leads a
 * clump and has an r^2 above `min_r2` with it. One without any leads a clump itself, and gets its
 * own index. Free the array with g_free(). */
uint32_t *lc_ld_clump(const LcCalls *calls, double min_r2, const LcStop *stop, GError **error);
