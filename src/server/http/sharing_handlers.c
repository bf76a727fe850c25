#include "server/http/body.h"
#include "server/http/handlers.h"
#include "server/service/fields.h"
#include "server/service/log.h"
#include "server/store/datasets.h"
#include "server/store/sharing.h"

bool lc_stop_failed_jobs(const LcCall *call, json_t *failed)
{
    g_autoptr(json_t) jobs = failed;
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        const char *id = lc_text_at(json_array_get(jobs, i), "id");
        lc_log("job %s failed: a dataset is no longer shared with its owner", id);
        lc_queue_drop(call->api->queue, id);
    }
    return jobs != NULL;
}

static const LcParameter choice_fields[] = {
    {"sharing", LC_PARAMETER_CHOICE, LC_CHOICES("private", "groups", "everyone")},
    {"groups", LC_PARAMETER_LIST},
    {NULL},
};

static json_t *read_choice(const LcCall *call, GError **error)
{
    g_autoptr(json_t) choice = lc_body_parse_fields(call, choice_fields, error);
    bool has_groups = json_array_size(json_object_get(choice, "groups")) > 0;
    if (has_groups && !lc_text_at(choice, "sharing"))
        json_object_set_new(choice, "sharing", json_string("groups"));
    if (!choice || !lc_require_text(choice, "sharing", error))
        return NULL;
    if (has_groups == lc_text_is(choice, "sharing", "groups"))
        return g_steal_pointer(&choice);
    lc_fail(error, LC_ERROR_USAGE, "with \"sharing\": \"%s\", 'groups' must name %s",
            lc_text_at(choice, "sharing"), has_groups ? "none" : "at least one group");
    return NULL;
}

typedef json_t *(*Find)(const LcStore *store, const LcUser *user, const char *id, GError **error);

static bool share(LcCall *call, LcSharedType type, Find find_to_change, GError **error)
{
    const LcStore *store = call->api->store;
    g_autoptr(json_t) record = find_to_change(store, &call->user, call->id, error);
    g_autoptr(json_t) choice = record ? read_choice(call, error) : NULL;
    if (!choice ||
        !lc_stop_failed_jobs(call, lc_sharing_set(store, &call->user, type, record, choice, error)))
        return false;
    lc_call_set_id(call, lc_text_at(record, "id"));
    json_t *shared = find_to_change(store, &call->user, call->id, error);
    call->audit_detail = json_pack("{s:s, s:O?}", "sharing", lc_text_at(choice, "sharing"),
                                   "groups", json_object_get(shared, "groups"));
    return lc_call_answer_json(call, shared);
}

bool lc_handle_share_dataset(LcCall *call, GError **error)
{
    return share(call, LC_SHARED_DATASET, lc_datasets_find_to_change, error);
}

bool lc_handle_share_job(LcCall *call, GError **error)
{
    return share(call, LC_SHARED_JOB, lc_jobs_find_to_change, error);
}
