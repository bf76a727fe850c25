/* Thinning variants in linkage disequilibrium, greedily and in the order that they come. */
#pragma once

#include "locinet/error.h"

#include <stdint.h>

enum {
    LC_PRUNE_WINDOW = 200
};

typedef struct LcPruner LcPruner;

LcPruner *lc_pruner_new(size_t n_samples, double max_r2, GError **error);
void lc_pruner_free(LcPruner *pruner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcPruner, lc_pruner_free)

/* Forgets the admitted rows. */
void lc_pruner_reset(LcPruner *pruner);

/* Admits a padded row of calls that vary, unless its squared correlation with one of the last
 * LC_PRUNE_WINDOW admitted rows exceeds `max_r2`. The correlation is that of the standardized
 * values, in which a missing call is 0. */
bool lc_pruner_admit(LcPruner *pruner, const uint8_t *row);
