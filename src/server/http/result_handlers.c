#include "locinet/spelling.h"

#include "analyses/list.h"
#include "request/plotting.h"
#include "result/table_format.h"
#include "server/http/download.h"
#include "server/http/file_names.h"
#include "server/http/handlers.h"
#include "server/http/results.h"
#include "server/store/id_names.h"
#include "server/store/result_source.h"
#include "server/store/selection.h"

enum {
    DEFAULT_PAGE_ROWS = 100
};

bool lc_call_check_trait(const LcCall *call, const json_t *job, GError **error)
{
    const char *trait = lc_text_at(call->query, "trait");
    g_autoptr(GPtrArray) traits = lc_summary_traits(json_object_get(job, "summary"));
    return !trait || traits->len == 0 ||
           g_ptr_array_find_with_equal_func(traits, trait, g_str_equal, NULL) ||
           lc_fail_unknown(error, "trait", trait, traits);
}

json_t *lc_call_succeeded_job(const LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_jobs_find(call->api->store, &call->user, call->id, error);
    if (!job || lc_text_is(job, "status", "succeeded"))
        return g_steal_pointer(&job);
    const char *cause = lc_text_at(json_object_get(job, "error"), "detail");
    lc_refuse(error, LC_CONFLICT, "the job has no results, since its status is %s%s%s",
              lc_text_at(job, "status"), cause ? ": " : "", cause ? cause : "");
    return NULL;
}

/* The job may have been deleted since it was found, which is no fault of the server's. */
LcResult *lc_call_open_result(const LcCall *call, GError **error)
{
    g_autoptr(GError) cause = NULL;
    LcResult *result = lc_result_open(call->api->store, call->id, &cause);
    g_autoptr(json_t) job = result ? NULL : lc_call_succeeded_job(call, error);
    if (job)
        g_propagate_error(error, g_steal_pointer(&cause));
    return result;
}

typedef struct {
    json_t *job;
    LcResult *result;
    const LcStoredTable *table;
    LcSelection *selection;
    LcTextFormat format;
    bool has_header;
} Rows;

static void free_rows(Rows *rows)
{
    lc_selection_free(rows->selection);
    lc_result_close(rows->result);
    json_decref(rows->job);
    g_free(rows);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, free_rows)

static Rows *open_rows(const LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_call_succeeded_job(call, error);
    if (!job || !lc_call_check_trait(call, job, error))
        return NULL;
    g_autoptr(Rows) rows = g_new0(Rows, 1);
    rows->job = g_steal_pointer(&job);
    rows->result = lc_call_open_result(call, error);
    if (rows->result)
        rows->table = lc_result_table(rows->result, call->name ? call->name : LC_MAIN_TABLE, error);
    if (rows->table)
        rows->selection = lc_selection_new(rows->result, rows->table, call->query, error);
    return rows->selection ? g_steal_pointer(&rows) : NULL;
}

static bool produce_line(void *state, GString *out, GError **error)
{
    Rows *rows = state;
    if (!rows->has_header) {
        lc_append_header(out, rows->format, rows->table->columns, rows->table->n_columns);
        rows->has_header = true;
        return true;
    }
    const LcCell *row = NULL;
    if (!lc_selection_next(rows->selection, &row, error))
        return false;
    if (row)
        lc_append_row(out, rows->format, rows->table->columns, rows->table->n_columns, row);
    return true;
}

static bool answer_text(LcCall *call, LcTextFormat format, GError **error)
{
    Rows *rows = open_rows(call, error);
    if (!rows)
        return false;
    rows->format = format;
    LcDownloadSource source = {
        .content_type = format == LC_CSV ? "text/csv; charset=utf-8"
                                         : "text/tab-separated-values; charset=utf-8",
        .state = rows,
        .free_state = (GDestroyNotify)free_rows,
        .produce = produce_line,
    };
    if (!lc_call_answer_download(call, source, error))
        return false;
    g_autofree char *ending =
        g_strjoin(".", rows->table->name, lc_text_at(call->query, "format"), NULL);
    lc_call_name_file(call, "attachment", rows->job, lc_text_at(call->query, "trait"), ending);
    return true;
}

static bool answer_page(LcCall *call, GError **error)
{
    if (json_is_null(json_object_get(call->query, "limit")))
        json_object_set_new(call->query, "limit", json_integer(DEFAULT_PAGE_ROWS));
    if (lc_integer_at(call->query, "limit") > LC_MAX_PAGE_ROWS)
        return lc_fail(error, LC_ERROR_USAGE,
                       "the query parameter 'limit' must be at most %d; format=tsv gives all rows",
                       LC_MAX_PAGE_ROWS);
    g_autoptr(Rows) rows = open_rows(call, error);
    g_autoptr(json_t) page = rows ? lc_selection_page(rows->selection, error) : NULL;
    if (page && lc_flag_at(call->query, "names") &&
        json_object_set_new(page, "names",
                            lc_names_for_rows(rows->result, rows->table,
                                              json_object_get(page, "rows"), error)) != 0)
        return false;
    return lc_call_answer_json(call, g_steal_pointer(&page));
}

bool lc_handle_get_rows(LcCall *call, GError **error)
{
    if (lc_text_is(call->query, "format", "json"))
        return answer_page(call, error);
    return answer_text(call, lc_text_is(call->query, "format", "csv") ? LC_CSV : LC_TSV, error);
}

bool lc_handle_list_tables(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_call_succeeded_job(call, error);
    g_autoptr(LcResult) result = job ? lc_call_open_result(call, error) : NULL;
    return result && lc_call_answer_json(call, json_pack("{s:O}", "tables", result->catalog));
}

/* A neighborhood and a pathway may have the same id, and so may two variants. */
static void keep_rows_with(json_t *rows, const json_t *query, const char *column)
{
    const json_t *wanted = json_object_get(query, column);
    for (size_t r = json_array_size(rows); !json_is_null(wanted) && r-- > 0;)
        if (!json_equal(json_object_get(json_array_get(rows, r), column), wanted))
            json_array_remove(rows, r);
}

static json_t *find_row(LcResult *result, const char *id, const json_t *query, GError **error)
{
    const char *trait = lc_text_at(query, "trait"), *kind = lc_text_at(query, "kind");
    const LcStoredTable *table = lc_result_table(result, LC_MAIN_TABLE, error);
    if (!table)
        return NULL;
    const char *column = table->columns[lc_id_column(table->columns, table->n_columns)].name;
    LcTableSource source = lc_result_source(result);
    g_autoptr(json_t) rows = lc_read_rows_with_id(&source, id, trait, error);
    keep_rows_with(rows, query, "kind");
    keep_rows_with(rows, query, "rank");
    if (json_array_size(rows) == 1)
        return json_incref(json_array_get(rows, 0));
    if (json_array_size(rows) > 1)
        lc_fail(error, LC_ERROR_USAGE,
                "%s has %zu rows; choose one with the query parameter 'trait'%s or 'rank', and an "
                "id where "
                "genes share a symbol",
                id, json_array_size(rows), lc_stored_column(table, "kind") ? ", 'kind'" : "");
    else if (rows)
        lc_refuse(error, LC_NOT_FOUND, "no row has the %s '%.200s'%s%s", column, id,
                  trait ? " and that trait" : "", kind ? " and that kind" : "");
    return NULL;
}

bool lc_handle_get_detail(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_call_succeeded_job(call, error);
    const LcJobType *type = job ? lc_job_type_find(lc_text_at(job, "type"), error) : NULL;
    g_autoptr(LcResult) result = type ? lc_call_open_result(call, error) : NULL;
    if (!result)
        return false;
    const char *id = lc_text_at(call->query, "id");
    if (!id)
        return lc_fail(error, LC_ERROR_USAGE, "the query parameter 'id' is missing");
    g_autoptr(json_t) row = find_row(result, id, call->query, error);
    LcTableSource source = lc_result_source(result);
    return row && lc_call_answer_json(call, lc_job_type_detail(type, row, &source, error));
}
