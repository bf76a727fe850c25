#include "server/queue/follow_up.h"

#include "analyses/list.h"
#include "server/queue/job_record.h"
#include "server/service/problem.h"
#include "server/store/result_source.h"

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

static json_t *inherit_inputs(const LcStore *store, const LcJobType *type, const json_t *job,
                              json_t *given, GError **error)
{
    g_autoptr(json_t) earlier = lc_inputs_from_record(store, job, error);
    if (!earlier)
        return NULL;
    json_t *inputs = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (earlier, name, value) {
        if (lc_job_type_input(type, name, NULL))
            json_object_set(inputs, name, value);
    }
    json_object_update(inputs, given);
    json_object_del(inputs, type->follow_up->name);
    return inputs;
}

static json_t *inherit_parameters(const LcJobType *type, json_t *earlier, const json_t *given,
                                  GError **error)
{
    json_t *parameters = lc_parameters_resolve(type->parameters, given, error);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (earlier, name, value) {
        if (json_object_get(parameters, name) && !json_object_get(given, name))
            json_object_set(parameters, name, value);
    }
    return parameters;
}

json_t *lc_expand_follow_up(const LcStore *store, const LcUser *user, json_t *request,
                            GError **error)
{
    const LcJobType *type = lc_job_type_find(lc_text_at(request, "type"), NULL);
    const LcFollowUp *follow_up = type ? type->follow_up : NULL;
    json_t *given = json_object_get(request, "inputs");
    const json_t *id = follow_up ? json_object_get(given, follow_up->name) : NULL;
    if (!id)
        return json_incref(request);

    g_autoptr(json_t) job = find_earlier_job(store, user, follow_up, id, error);
    json_t *used = json_object_get(json_object_get(job, "provenance"), "parameters");
    g_autoptr(json_t) inputs = job ? inherit_inputs(store, type, job, given, error) : NULL;
    g_autoptr(json_t) parameters =
        inputs ? inherit_parameters(type, used, json_object_get(request, "parameters"), error)
               : NULL;
    if (!parameters)
        return NULL;
    if (follow_up->complete) {
        g_autoptr(LcResult) result = lc_result_open(store, lc_text_at(job, "id"), error);
        LcTableSource source = lc_result_source(result);
        if (!result ||
            !follow_up->complete(&(LcEarlierJob){used, &source}, inputs, parameters, error))
            return NULL;
    }
    json_t *expanded = json_copy(request);
    json_object_set(expanded, "inputs", inputs);
    json_object_set(expanded, "parameters", parameters);
    return expanded;
}
