#include "http/body.h"
#include "http/handlers.h"
#include "http/upload.h"
#include "service/log.h"
#include "store/datasets.h"

/* The path may give a name, but changes are announced by id. */
static json_t *find_dataset(LcCall *call, GError **error)
{
    json_t *dataset = lc_datasets_find(call->api->store, &call->user, call->id, error);
    if (dataset) {
        g_free(call->id);
        call->id = g_strdup(lc_text_at(dataset, "id"));
    }
    return dataset;
}

bool lc_handle_get_dataset(LcCall *call, GError **error)
{
    g_autoptr(json_t) dataset = find_dataset(call, error);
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
    g_autoptr(json_t) dataset = find_dataset(call, error);
    if (!dataset || !lc_datasets_delete(call->api->store, call->id, error))
        return false;
    lc_log("dataset %s deleted", call->id);
    lc_queue_drop(call->api->queue, call->id);
    return lc_call_answer_nothing(call);
}
