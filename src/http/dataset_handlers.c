#include "http/body.h"
#include "http/handlers.h"
#include "http/upload.h"
#include "service/log.h"
#include "store/datasets.h"

bool lc_handle_get_dataset(LcCall *call, GError **error)
{
    g_autoptr(json_t) dataset = lc_datasets_find(call->api->store, &call->user, call->id, error);
    if (dataset) /* the path may give a name, but changes are announced by id */
        lc_call_set_id(call, lc_text_at(dataset, "id"));
    if (lc_text_is(dataset, "status", "importing") && lc_call_wait(call, lc_handle_get_dataset))
        return true;
    return lc_call_answer_json(call, g_steal_pointer(&dataset));
}

bool lc_handle_create_dataset(LcCall *call, GError **error)
{
    bool is_fed = lc_body_feed_upload(call, error);
    g_autoptr(LcUpload) upload = g_steal_pointer(&call->upload);
    g_autoptr(json_t) fields = is_fed ? lc_upload_finish(upload, error) : NULL;
    LcStaging *files = lc_upload_files(upload);
    if (!fields || !lc_datasets_add(call->api->store, &call->user, fields, files, error))
        return false;
    call->id = g_strdup(lc_staging_id(files));
    call->created = g_strconcat("/v1/datasets/", call->id, NULL);
    call->audit_detail = json_incref(fields);
    lc_log("dataset %s uploaded: %s", call->id, lc_text_at(fields, "kind"));
    lc_queue_wake(call->api->queue);
    return lc_handle_get_dataset(call, error);
}

bool lc_handle_list_datasets(LcCall *call, GError **error)
{
    const char *kind_name = lc_text_at(call->query, "kind");
    LcKind kind = 0;
    if (kind_name && !lc_kind_parse(kind_name, &kind, error))
        return false;
    if (kind_name)
        json_object_set_new(call->query, "kind", json_string(lc_kind_name(kind)));
    return lc_call_answer_json(call,
                               lc_datasets_list(call->api->store, &call->user, call->query, error));
}

bool lc_handle_delete_dataset(LcCall *call, GError **error)
{
    const LcStore *store = call->api->store;
    g_autoptr(json_t) dataset = lc_datasets_find_to_change(store, &call->user, call->id, error);
    if (!dataset || !lc_datasets_delete(store, lc_text_at(dataset, "id"), error))
        return false;
    lc_call_set_id(call, lc_text_at(dataset, "id"));
    call->audit_detail = json_pack("{s:s, s:s}", "owner", lc_text_at(dataset, "owner"), "name",
                                   lc_text_at(dataset, "name"));
    lc_log("dataset %s deleted", call->id);
    lc_queue_drop(call->api->queue, call->id);
    return lc_call_answer_nothing(call);
}
