#include "analyses/list.h"

#include "locinet/spelling.h"

const LcJobType *lc_job_type_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const LcJobType *const *type = lc_job_types(); *type; type++) {
        if (g_str_equal(name, (*type)->name))
            return *type;
        g_ptr_array_add(known, (char *)(*type)->name);
    }
    lc_fail_unknown(error, "job type", name, known);
    return NULL;
}
