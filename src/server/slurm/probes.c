#include "server/slurm/probes.h"

#include "server/slurm/reasons.h"

typedef enum {
    UNTRIED,
    TAKEN, /* if it is not in the queue, it has run */
    REFUSED,
} Fate;

GHashTable *lc_probes_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static Fate submit(LcArrayRequest request, const char *partition, const LcStop *stop)
{
    request.probed_partition = partition;
    g_autoptr(GError) refusal = NULL;
    if (lc_sbatch(&request, stop, &refusal))
        return TAKEN;
    return lc_is_lasting_refusal(refusal->message) ? REFUSED : UNTRIED;
}

bool lc_probes_rule_out(GHashTable *probes, LcArrayRequest request, const char *partitions,
                        const LcStop *stop)
{
    g_autoptr(GError) outage = NULL;
    g_autoptr(GHashTable) reasons = lc_squeue_probes(request.folder, stop, &outage);
    if (!reasons)
        return false;
    g_auto(GStrv) names = g_strsplit(partitions, ",", -1);
    for (char **name = names; *name; name++) {
        const char *reason = g_hash_table_lookup(reasons, *name);
        Fate fate = reason ? TAKEN : GPOINTER_TO_INT(g_hash_table_lookup(probes, *name));
        if (fate == UNTRIED)
            fate = submit(request, *name, stop);
        g_hash_table_insert(probes, g_strdup(*name), GINT_TO_POINTER(fate));
        if (fate != REFUSED && !(reason && lc_lasting_reason_advice(reason)))
            return false;
    }
    return true;
}
