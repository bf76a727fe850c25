#include "server/queue/follow_up.h"

#include "analyses/list.h"
#include "result/table_format.h"
#include "server/queue/job_record.h"
#include "server/service/problem.h"
#include "server/store/datasets.h"
#include "server/store/result_source.h"
#include "server/store/selection.h"

enum {
    WRITE_SIZE = 1 << 16
};

static json_t *find_earlier_job(const LcStore *store, const LcUser *user,
                                const LcFollowUp *follow_up, const json_t *id, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) job =
        json_is_string(id) ? lc_jobs_find(store, user, json_string_value(id), &cause) : NULL;
    if (cause && !g_error_matches(cause, LC_REFUSAL, LC_NOT_FOUND))
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!lc_text_is(job, "type", follow_up->type))
        lc_fail(error, LC_ERROR_USAGE,
                "the input '%s' must be the id of one of your %ss, or of a shared one",
                follow_up->name, follow_up->noun);
    else if (!lc_text_is(job, "status", "succeeded"))
        lc_refuse(error, LC_CONFLICT, "only a %s that has succeeded can be %s; it is %s",
                  follow_up->noun, follow_up->use, lc_text_at(job, "status"));
    else
        return g_steal_pointer(&job);
    return NULL;
}

static bool is_inherited(const LcFollowUp *follow_up, const char *name)
{
    return !follow_up->inherited || g_strv_contains(follow_up->inherited, name);
}

/* The request does not name such a dataset, so the usual "no dataset with this id" would puzzle. */
static bool check_is_visible(const LcStore *store, const LcUser *user, const LcFollowUp *follow_up,
                             const char *input, const char *id, GError **error)
{
    g_autoptr(GError) cause = NULL;
    json_decref(lc_datasets_find(store, user, id, &cause));
    return !g_error_matches(cause, LC_REFUSAL, LC_NOT_FOUND) ||
           lc_fail(error, LC_ERROR_USAGE,
                   "the input '%s' of that %s is deleted or not shared with you; give another",
                   input, follow_up->noun);
}

static json_t *inherit_inputs(const LcStore *store, const LcUser *user, const LcJobType *type,
                              const json_t *job, json_t *given, GError **error)
{
    g_autoptr(json_t) earlier = lc_inputs_from_record(store, job, error);
    if (!earlier)
        return NULL;
    g_autoptr(json_t) inputs = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (earlier, name, value) {
        if (!lc_job_type_input(type, name, NULL) || !is_inherited(type->follow_up, name))
            continue;
        if (json_is_string(value) && !json_object_get(given, name) &&
            !check_is_visible(store, user, type->follow_up, name, json_string_value(value), error))
            return NULL;
        json_object_set(inputs, name, value);
    }
    json_object_update(inputs, given);
    json_object_del(inputs, type->follow_up->name);
    return g_steal_pointer(&inputs);
}

static json_t *inherit_parameters(const LcJobType *type, json_t *earlier, const json_t *given,
                                  GError **error)
{
    json_t *parameters = lc_parameters_resolve(type->parameters, given, error);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (earlier, name, value) {
        if (json_object_get(parameters, name) && !json_object_get(given, name) &&
            is_inherited(type->follow_up, name))
            json_object_set(parameters, name, value);
    }
    return parameters;
}

static const char *inherited_build(const LcFollowUp *follow_up, const json_t *job)
{
    const char *name = NULL;
    const json_t *dataset = NULL;
    json_object_foreach (json_object_get(json_object_get(job, "provenance"), "inputs"), name,
                         dataset) {
        if (is_inherited(follow_up, name) && lc_text_at(dataset, "build"))
            return lc_text_at(dataset, "build");
    }
    return NULL;
}

static bool write_rows(LcStaging *staging, const LcResult *result, const LcStoredTable *table,
                       GError **error)
{
    g_autoptr(json_t) no_filter = json_object();
    g_autoptr(LcSelection) rows = lc_selection_new(result, table, no_filter, error);
    g_autoptr(GString) text = g_string_new(NULL);
    lc_append_header(text, LC_TSV, table->columns, table->n_columns);
    const LcCell *row = NULL;
    while (rows && lc_selection_next(rows, &row, error)) {
        if (!row)
            return lc_staging_write(staging, text->str, text->len, error);
        lc_append_row(text, LC_TSV, table->columns, table->n_columns, row);
        if (text->len < WRITE_SIZE)
            continue;
        if (!lc_staging_write(staging, text->str, text->len, error))
            return false;
        g_string_truncate(text, 0);
    }
    return false;
}

/* The table is copied, so that the new job does not depend on the earlier one being kept. */
static bool stage_table(const LcFollowUp *follow_up, const json_t *job, const LcResult *result,
                        LcStaging *staging, json_t *stored_inputs, GError **error)
{
    const LcStoredTable *table = lc_result_table(result, LC_MAIN_TABLE, error);
    g_autofree char *name = lc_inline_file_name(follow_up->table_input);
    if (!table || !lc_staging_begin_file(staging, name, name, error) ||
        !write_rows(staging, result, table, error))
        return false;
    json_object_set_new(stored_inputs, follow_up->table_input,
                        json_pack("{s:I, s:s*, s:s}", "lines", (json_int_t)table->n_rows + 1,
                                  "build", inherited_build(follow_up, job), "job",
                                  lc_text_at(job, "id")));
    return true;
}

static bool check_table_input(const LcFollowUp *follow_up, const json_t *given, GError **error)
{
    const json_t *value =
        follow_up->table_input ? json_object_get(given, follow_up->table_input) : NULL;
    return !value || json_is_null(value) ||
           lc_fail(error, LC_ERROR_USAGE, "give either '%s' or '%s', and not both", follow_up->name,
                   follow_up->table_input);
}

json_t *lc_expand_follow_up(const LcStore *store, const LcUser *user, json_t *request,
                            LcStaging *staging, json_t *stored_inputs, GError **error)
{
    const LcJobType *type = lc_job_type_find(lc_text_at(request, "type"), NULL);
    const LcFollowUp *follow_up = type ? type->follow_up : NULL;
    json_t *given = json_object_get(request, "inputs");
    const json_t *id = follow_up ? json_object_get(given, follow_up->name) : NULL;
    if (!id)
        return json_incref(request);
    if (!check_table_input(follow_up, given, error))
        return NULL;

    g_autoptr(json_t) job = find_earlier_job(store, user, follow_up, id, error);
    json_t *used = json_object_get(json_object_get(job, "provenance"), "parameters");
    g_autoptr(json_t) inputs = job ? inherit_inputs(store, user, type, job, given, error) : NULL;
    g_autoptr(json_t) parameters =
        inputs ? inherit_parameters(type, used, json_object_get(request, "parameters"), error)
               : NULL;
    g_autoptr(LcResult) result =
        parameters ? lc_result_open(store, lc_text_at(job, "id"), error) : NULL;
    if (!result)
        return NULL;
    LcTableSource source = lc_result_source(result);
    if (follow_up->complete &&
        !follow_up->complete(&(LcEarlierJob){used, &source}, inputs, parameters, error))
        return NULL;
    if (follow_up->table_input &&
        !stage_table(follow_up, job, result, staging, stored_inputs, error))
        return NULL;
    if (!follow_up->table_input)
        json_object_set_new(stored_inputs, follow_up->name,
                            json_pack("{s:s}", "job", lc_text_at(job, "id")));
    json_t *expanded = json_copy(request);
    json_object_set(expanded, "inputs", inputs);
    json_object_set(expanded, "parameters", parameters);
    return expanded;
}
