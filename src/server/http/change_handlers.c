#include "server/http/body.h"
#include "server/http/handlers.h"
#include "server/http/upload.h"
#include "server/service/fields.h"
#include "server/service/labels.h"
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

// clang-format off
#define COMMON_FIELDS                                                                              \
    {"sharing", LC_PARAMETER_CHOICE, LC_CHOICES("private", "groups", "everyone")},                 \
    {"groups", LC_PARAMETER_LIST},                                                                 \
    {"name", LC_PARAMETER_TEXT}
// clang-format on

static bool settle_sharing(json_t *changes, GError **error)
{
    if (!json_object_get(changes, "sharing") && !json_object_get(changes, "groups"))
        return true;
    bool has_groups = json_array_size(json_object_get(changes, "groups")) > 0;
    if (has_groups && !lc_text_at(changes, "sharing"))
        json_object_set_new(changes, "sharing", json_string("groups"));
    return lc_require_text(changes, "sharing", error) &&
           (has_groups == lc_text_is(changes, "sharing", "groups") ||
            lc_fail(error, LC_ERROR_USAGE, "with \"sharing\": \"%s\", 'groups' must name %s",
                    lc_text_at(changes, "sharing"), has_groups ? "none" : "at least one group"));
}

static json_t *read_changes(const LcCall *call, const LcParameter *fields, GError **error)
{
    g_autoptr(json_t) changes = lc_body_parse_fields(call, fields, error);
    if (changes && json_object_size(changes) == 0)
        lc_fail(error, LC_ERROR_USAGE, "expected a field to change, such as 'sharing' or 'name'");
    return json_object_size(changes) > 0 && settle_sharing(changes, error)
               ? g_steal_pointer(&changes)
               : NULL;
}

/* Takes over `record`, which is as `changes` have left it. */
static bool answer_changed(LcCall *call, const json_t *changes, json_t *record)
{
    call->audit_detail = json_deep_copy(changes);
    if (lc_text_at(changes, "sharing"))
        json_object_set(call->audit_detail, "groups", json_object_get(record, "groups"));
    return lc_call_answer_json(call, record);
}

bool lc_handle_change_dataset(LcCall *call, GError **error)
{
    const LcParameter fields[] = {COMMON_FIELDS, {"build", LC_PARAMETER_TEXT}, {NULL}};
    const LcStore *store = call->api->store;
    g_autoptr(json_t) dataset = lc_datasets_find_to_change(store, &call->user, call->id, error);
    g_autoptr(json_t) changes = dataset ? read_changes(call, fields, error) : NULL;
    if (!changes ||
        (json_object_get(changes, "name") && !lc_require_text(changes, "name", error)) ||
        !lc_dataset_label_settle(changes, error) || !lc_check_build_field(changes, error) ||
        !lc_stop_failed_jobs(call, lc_datasets_change(store, &call->user, dataset, changes, error)))
        return false;
    lc_call_set_id(call, lc_text_at(dataset, "id"));
    return answer_changed(call, changes,
                          lc_datasets_find_to_change(store, &call->user, call->id, error));
}

bool lc_handle_change_job(LcCall *call, GError **error)
{
    const LcParameter fields[] = {COMMON_FIELDS, {NULL}};
    const LcStore *store = call->api->store;
    g_autoptr(json_t) job = lc_jobs_find_to_change(store, &call->user, call->id, error);
    g_autoptr(json_t) changes = job ? read_changes(call, fields, error) : NULL;
    return changes && lc_label_settle(changes, error) &&
           lc_jobs_change(store, &call->user, call->id, changes, error) &&
           answer_changed(call, changes,
                          lc_jobs_find_to_change(store, &call->user, call->id, error));
}
