#include "jobs/job_type.h"

#include "jobs/explain_job.h"
#include "jobs/rank_job.h"
#include "jobs/scan_job.h"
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

const LcInput *lc_job_type_input(const LcJobType *type, const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const LcInput *input = type->inputs; input->name; input++) {
        if (g_str_equal(name, input->name))
            return input;
        g_ptr_array_add(known, (char *)input->name);
    }
    lc_fail_unknown(error, "input", name, known);
    return NULL;
}
