#include "request/job_type.h"

#include "locinet/spelling.h"

const LcJobType *lc_job_type_among(const LcJobType *const *types, const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const LcJobType *const *type = types; *type; type++) {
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

json_t *lc_job_type_detail(const LcJobType *type, json_t *row, const LcTableSource *result,
                           GError **error)
{
    json_t *detail = type->detail ? type->detail(row, result, error) : json_object();
    if (!detail)
        return NULL;
    json_t *whole = json_pack("{s:O}", "row", row);
    json_object_update_new(whole, detail);
    return whole;
}
