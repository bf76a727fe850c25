#include "server/queue/follow_up.h"

#include "analyses/explain/job.h"
#include "analyses/scan/job.h"
#include "server/queue/job_record.h"
#include "server/service/problem.h"
#include "server/store/selection.h"

static json_t *find_scan(const LcStore *store, const LcUser *user, const json_t *id, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) scan =
        json_is_string(id) ? lc_jobs_find(store, user, json_string_value(id), &cause) : NULL;
    if (cause && !g_error_matches(cause, LC_REFUSAL, LC_NOT_FOUND))
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!lc_text_is(scan, "type", lc_scan_job.name))
        lc_fail(error, LC_ERROR_USAGE,
                "the input 'scan' must be the id of one of your scans, or of a shared one");
    else if (!lc_text_is(scan, "status", "succeeded"))
        lc_refuse(error, LC_CONFLICT, "only a scan that has succeeded can be explained; it is %s",
                  lc_text_at(scan, "status"));
    else
        return g_steal_pointer(&scan);
    return NULL;
}

static json_t *inherit_inputs(const LcStore *store, const json_t *scan, json_t *given,
                              GError **error)
{
    json_t *inputs = lc_inputs_from_record(store, scan, error);
    json_object_update(inputs, given);
    json_object_del(inputs, "scan");
    return inputs;
}

/* The provenance has the values that the scan used, also where a default depends on its inputs. */
static json_t *used_parameters(const json_t *scan)
{
    return json_object_get(json_object_get(scan, "provenance"), "parameters");
}

static json_t *inherit_parameters(const json_t *scan, json_t *given, GError **error)
{
    json_t *parameters = lc_parameters_resolve(lc_explain_job.parameters, given, error);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (used_parameters(scan), name, value) {
        if (json_object_get(parameters, name) && !json_object_get(given, name))
            json_object_set(parameters, name, value);
    }
    return parameters;
}

/* Where one trait is meant, names it in both ways, and keeps the samples that the scan gave it. */
static void settle_trait(const json_t *scan, json_t *parameters)
{
    const json_t *traits = json_object_get(parameters, "traits");
    if (json_array_size(traits) == 1)
        lc_parameter_settle(parameters, "trait", json_incref(json_array_get(traits, 0)));
    json_t *trait = json_object_get(parameters, "trait");
    if (!json_is_string(trait))
        return;
    if (lc_flag_at(parameters, "complete_cases"))
        json_object_set(parameters, "traits", json_object_get(used_parameters(scan), "traits"));
    else
        json_object_set_new(parameters, "traits", json_pack("[O]", trait));
}

/* Takes over `keys`. */
static bool add_centers(LcResult *result, json_t *keys, json_t *centers, GError **error)
{
    g_autoptr(json_t) rows = lc_selection_find_rows(result, LC_MAIN_TABLE, keys, error);
    json_decref(keys);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append(centers, json_object_get(json_array_get(rows, i), "gene"));
    return rows != NULL;
}

/* The trait's significant neighborhoods, or else its first. */
static bool choose_centers(const LcStore *store, const json_t *scan, json_t *parameters,
                           GError **error)
{
    const char *trait = lc_text_at(parameters, "trait");
    if (!trait)
        return lc_fail(error, LC_ERROR_USAGE,
                       "the scan has several traits, each with its own hits; name one as 'trait', "
                       "or give 'centers'");
    json_t *centers = json_array();
    json_object_set_new(parameters, "centers", centers);
    g_autoptr(LcResult) result = lc_result_open(store, lc_text_at(scan, "id"), error);
    if (!result || !add_centers(result, json_pack("{s:s, s:i}", "trait", trait, "significant", 1),
                                centers, error))
        return false;
    if (json_array_size(centers) == 0 &&
        !add_centers(result, json_pack("{s:s, s:i}", "trait", trait, "rank", 1), centers, error))
        return false;
    return json_array_size(centers) > 0 ||
           lc_fail(error, LC_ERROR_USAGE, "the scan has no trait '%.100s'", trait);
}

json_t *lc_expand_follow_up(const LcStore *store, const LcUser *user, json_t *request,
                            GError **error)
{
    json_t *given = json_object_get(request, "inputs");
    const json_t *id = json_object_get(given, "scan");
    if (!id || !lc_text_is(request, "type", lc_explain_job.name))
        return json_incref(request);
    g_autoptr(json_t) scan = find_scan(store, user, id, error);
    g_autoptr(json_t) inputs = scan ? inherit_inputs(store, scan, given, error) : NULL;
    g_autoptr(json_t) parameters =
        inputs ? inherit_parameters(scan, json_object_get(request, "parameters"), error) : NULL;
    if (!parameters)
        return NULL;
    settle_trait(scan, parameters);
    if (json_is_null(json_object_get(parameters, "centers")) &&
        !choose_centers(store, scan, parameters, error))
        return NULL;
    json_t *expanded = json_copy(request);
    json_object_set(expanded, "inputs", inputs);
    json_object_set(expanded, "parameters", parameters);
    return expanded;
}
