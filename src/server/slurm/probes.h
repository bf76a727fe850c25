/* Whether tasks that may use several partitions can start in none of them.
 *
 * Slurm gives one reason for all of a task's partitions, and `sbatch --test-only` ignores their
 * limits. So a *probe* is submitted to one partition at a time: it asks for what the tasks ask for,
 * and does nothing. Probes bear the array's name, and are cancelled with it. */
#pragma once

#include "server/slurm/commands.h"

/* What has become of the probes for one submission of tasks. Free it with g_hash_table_unref(). */
GHashTable *lc_probes_new(void);

/* Whether each of `partitions`, which has commas, has refused its probe or holds it for a lasting
 * reason. Call it at each poll: it submits the next probe when all before have failed. */
bool lc_probes_rule_out(GHashTable *probes, LcArrayRequest request, const char *partitions,
                        const LcStop *stop);
