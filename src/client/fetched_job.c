#include "client/fetched_job.h"

#include <math.h>
#include <string.h>

enum {
    PAGE_ROWS = 10000
};

LcFetchedJob *lc_fetched_job_new(json_t *record)
{
    LcFetchedJob *job = g_new(LcFetchedJob, 1);
    *job = (LcFetchedJob){
        .outcome.tables = g_ptr_array_new_with_free_func((GDestroyNotify)lc_table_free),
        .outcome.summary = json_object_get(record, "summary"),
        .outcome.warnings = json_object_get(record, "warnings"),
        .outcome.provenance = json_object_get(record, "provenance"),
        .record = json_incref(record),
        .columns = g_ptr_array_new_with_free_func(g_free),
    };
    if (lc_text_is(record, "status", "cancelled"))
        lc_fail(&job->outcome.error, LC_ERROR_CANCELLED, "the job was cancelled");
    else if (lc_text_is(record, "status", "failed"))
        lc_fail_with_problem(&job->outcome.error, json_object_get(record, "error"));
    return job;
}

void lc_fetched_job_free(LcFetchedJob *job)
{
    g_clear_error(&job->outcome.error);
    g_ptr_array_unref(job->outcome.tables);
    g_ptr_array_unref(job->columns);
    json_decref(job->catalog);
    json_decref(job->record);
    g_free(job);
}

static bool is_plain_name(const char *name)
{
    return name && *name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

static bool refuse_tables(GError **error)
{
    return lc_fail(error, LC_ERROR_SYSTEM, "the server's tables are not as locinetd gives them");
}

/* NULL if `entry` of the catalog does not describe a table. */
static LcTable *new_table(LcFetchedJob *job, const json_t *entry)
{
    const json_t *described = json_object_get(entry, "columns");
    size_t n_columns = json_array_size(described);
    LcColumn *columns = g_new(LcColumn, n_columns);
    g_ptr_array_add(job->columns, columns);
    bool is_sound = n_columns > 0 && is_plain_name(lc_text_at(entry, "name"));
    for (size_t c = 0; c < n_columns; c++) {
        const json_t *column = json_array_get(described, c);
        columns[c] =
            (LcColumn){lc_text_at(column, "name"), lc_cell_type_named(lc_text_at(column, "type")),
                       lc_flag_at(column, "is_key")};
        is_sound &= columns[c].name != NULL;
    }
    return is_sound ? lc_table_new(lc_text_at(entry, "name"), columns, n_columns) : NULL;
}

static LcCell read_cell(const json_t *value, LcCellType type)
{
    if (type == LC_CELL_TEXT)
        return (LcCell){.text = json_string_value(value)};
    if (type == LC_CELL_NUMBER)
        return (LcCell){.number = json_is_number(value) ? json_number_value(value) : NAN};
    if (json_is_boolean(value))
        return (LcCell){.integer = json_is_true(value)};
    return (LcCell){.integer =
                        json_is_integer(value) ? json_integer_value(value) : LC_MISSING_INTEGER};
}

static bool add_rows(LcTable *table, const json_t *rows, GError **error)
{
    if (json_array_size(rows) == 0)
        return refuse_tables(error);
    g_autofree LcCell *cells = g_new(LcCell, table->n_columns);
    for (size_t r = 0; r < json_array_size(rows); r++) {
        for (size_t c = 0; c < table->n_columns; c++)
            cells[c] = read_cell(json_object_get(json_array_get(rows, r), table->columns[c].name),
                                 table->columns[c].type);
        if (!lc_table_add(table, cells, error))
            return false;
    }
    return true;
}

/* By pages, so that a broken connection costs only one of them. */
static bool fetch_rows(LcClient *client, const char *id, LcTable *table, int64_t n_rows,
                       GError **error)
{
    g_autofree char *path = lc_route_path("/v1/jobs/*/tables/*", id, table->name);
    g_autofree char *activity = g_strconcat("fetching ", table->name, NULL);
    while ((int64_t)table->n_rows < n_rows) {
        lc_client_show_progress(client, (double)table->n_rows / (double)n_rows, activity, NAN);
        json_t *query =
            json_pack("{s:I, s:i}", "offset", (json_int_t)table->n_rows, "limit", PAGE_ROWS);
        g_autoptr(json_t) page = lc_client_get(client, path, query, error);
        if (!page || !add_rows(table, json_object_get(page, "rows"), error))
            return false;
    }
    return true;
}

static bool has_text_ids(const LcTable *table)
{
    return table->columns[lc_id_column(table->columns, table->n_columns)].type == LC_CELL_TEXT;
}

bool lc_fetch_tables(LcFetchedJob *job, LcClient *client, bool wants_all, GError **error)
{
    const char *id = lc_text_at(job->record, "id");
    g_autofree char *path = lc_route_path("/v1/jobs/*/tables", id);
    job->catalog = lc_client_get(client, path, NULL, error);
    if (!job->catalog)
        return false;
    const json_t *entries = json_object_get(job->catalog, "tables");
    for (size_t t = 0; t == 0 || (wants_all && t < json_array_size(entries)); t++) {
        const json_t *entry = json_array_get(entries, t);
        LcTable *table = new_table(job, entry);
        if (table)
            g_ptr_array_add(job->outcome.tables, table);
        if (!table || (t == 0 && !has_text_ids(table)))
            return refuse_tables(error);
        if (!fetch_rows(client, id, table, lc_integer_at(entry, "n_rows"), error))
            return false;
    }
    return true;
}
