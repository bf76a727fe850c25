#include "request/job_type.h"

#include "locinet/spelling.h"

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

size_t lc_id_column(const LcColumn *columns, size_t n_columns)
{
    for (size_t c = 0; c < n_columns; c++)
        if (columns[c].is_key && !g_str_equal(columns[c].name, "trait"))
            return c;
    return 0;
}

json_t *lc_rows_with_id(const LcColumn *columns, size_t n_columns, const char *id,
                        const char *trait, LcFindRows find_rows, void *result, GError **error)
{
    const char *column = columns[lc_id_column(columns, n_columns)].name;
    g_autoptr(json_t) by_id = json_pack("{s:s, s:s*}", column, id, "trait", trait);
    g_autoptr(json_t) rows = find_rows(result, LC_MAIN_TABLE, by_id, error);
    if (!rows || json_array_size(rows) > 0 || !g_str_equal(column, "gene"))
        return g_steal_pointer(&rows);
    g_autoptr(json_t) by_symbol = json_pack("{s:s, s:s*}", "symbol", id, "trait", trait);
    return find_rows(result, LC_MAIN_TABLE, by_symbol, error);
}

json_t *lc_job_type_detail(const LcJobType *type, json_t *row, LcFindRows find_rows, void *result,
                           GError **error)
{
    json_t *detail = type->detail ? type->detail(row, find_rows, result, error) : json_object();
    if (!detail)
        return NULL;
    json_t *whole = json_pack("{s:O}", "row", row);
    json_object_update_new(whole, detail);
    return whole;
}
