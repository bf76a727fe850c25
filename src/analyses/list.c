#include "analyses/list.h"

#include "analyses/explain/job.h"
#include "analyses/rank/job.h"
#include "analyses/scan/job.h"
#include "locinet/spelling.h"

static const LcJobType *const TYPES[] = {&lc_scan_job, &lc_explain_job, &lc_rank_job, NULL};

const LcJobType *const *lc_job_types(void)
{
    return TYPES;
}

const LcJobType *lc_job_type_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const LcJobType *const *type = TYPES; *type; type++) {
        if (g_str_equal(name, (*type)->name))
            return *type;
        g_ptr_array_add(known, (char *)(*type)->name);
    }
    lc_fail_unknown(error, "job type", name, known);
    return NULL;
}
