#include "server/http/body.h"
#include "server/http/handlers.h"
#include "server/http/upload.h"
#include "server/service/log.h"
#include "server/store/datasets.h"

bool lc_handle_get_dataset(LcCall *call, GError **error)
{
    g_autoptr(json_t) dataset = lc_datasets_find(call->api->store, &call->user, call->id, error);
    if (dataset) /* the path may give a name, but changes are announced by id */
        lc_call_set_id(call, lc_text_at(dataset, "id"));
    if (lc_text_is(dataset, "status", "importing") && lc_call_wait(call, lc_handle_get_dataset))
        return true;
    return lc_call_answer_json(call, g_steal_pointer(&dataset));
}

static bool add_dataset(LcCall *call, const json_t *fields, LcStaging *files, GError **error)
{
    call->id = lc_datasets_add(call->api->store, &call->user, fields, files, error);
    lc_body_release_quota(call);
    if (!call->id)
        return false;
    call->audit_detail = json_deep_copy(fields);
    if (g_str_equal(call->id, lc_staging_id(files))) {
        call->created = g_strconcat("/v1/datasets/", call->id, NULL);
        lc_log("dataset %s uploaded: %s", call->id, lc_text_at(fields, "kind"));
        lc_queue_wake(call->api->queue);
    }
    return lc_handle_get_dataset(call, error);
}

static bool finish_upload(LcCall *call, GError **error)
{
    bool is_fed = lc_body_feed_upload(call, error);
    g_autoptr(LcUpload) upload = g_steal_pointer(&call->upload);
    g_autoptr(json_t) fields = is_fed ? lc_upload_finish(upload, error) : NULL;
    return fields && add_dataset(call, fields, lc_upload_files(upload), error);
}

static json_t *read_copy_fields(const LcCall *call, GError **error)
{
    static const LcParameter table[] = {
        {"name", LC_PARAMETER_TEXT},
        {"kind", LC_PARAMETER_TEXT},
        {"build", LC_PARAMETER_TEXT},
        {"paths", LC_PARAMETER_LIST},
        {NULL},
    };
    g_autoptr(json_t) fields = lc_body_parse_fields(call, table, error);
    if (!fields || !lc_check_dataset_fields(fields, error))
        return NULL;
    size_t n_paths = json_array_size(json_object_get(fields, "paths"));
    if (n_paths > 0 && n_paths <= LC_MAX_UPLOAD_FILES)
        return g_steal_pointer(&fields);
    lc_fail(error, LC_ERROR_USAGE, "the field 'paths' must name 1 to %d files under a data root",
            LC_MAX_UPLOAD_FILES);
    return NULL;
}

/* Copies one piece and goes to the back of the queue, so that a large copy does not block
 * others. */
static bool continue_copy(LcCall *call, GError **error)
{
    g_autoptr(LcRootCopy) root_copy = g_steal_pointer(&call->root_copy);
    if (!lc_root_copy_step(root_copy, error))
        return false;
    if (lc_root_copy_files(root_copy)) {
        g_autoptr(json_t) fields = read_copy_fields(call, error);
        json_object_set_new(fields, "paths", lc_root_copy_paths(root_copy));
        return fields && add_dataset(call, fields, lc_root_copy_files(root_copy), error);
    }
    if (lc_call_has_client_left(call))
        return lc_refuse(error, LC_MALFORMED, "the connection was closed during the copy");
    call->root_copy = g_steal_pointer(&root_copy);
    lc_call_defer(call, call->api->copiers, continue_copy);
    return true;
}

static bool begin_copy(LcCall *call, GError **error)
{
    const LcApi *api = call->api;
    g_autoptr(json_t) fields = read_copy_fields(call, error);
    g_autoptr(json_t) user = fields ? lc_users_find(api->store, call->user.name, error) : NULL;
    LcKind kind = 0;
    if (!user || !lc_kind_parse(lc_text_at(fields, "kind"), &kind, error))
        return false;
    GArray *files =
        lc_data_roots_open(api->data_roots, user, kind, json_object_get(fields, "paths"), error);
    call->root_copy = files ? lc_root_copy_new(api->store, files, error) : NULL;
    if (!call->root_copy)
        return false;
    uint64_t size = lc_root_copy_size(call->root_copy);
    return lc_datasets_check_name(api->store, &call->user, fields, size, error) &&
           lc_body_claim_quota(call, size, error) && lc_body_check_disk(call, size, error) &&
           continue_copy(call, error);
}

bool lc_handle_create_dataset(LcCall *call, GError **error)
{
    if (call->upload)
        return finish_upload(call, error);
    lc_call_defer(call, call->api->copiers, begin_copy);
    return true;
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
    if (!dataset || !lc_datasets_delete(store, &call->user, lc_text_at(dataset, "id"), error))
        return false;
    lc_call_set_id(call, lc_text_at(dataset, "id"));
    call->audit_detail = json_pack("{s:s, s:s}", "owner", lc_text_at(dataset, "owner"), "name",
                                   lc_text_at(dataset, "name"));
    lc_log("dataset %s deleted", call->id);
    lc_queue_drop(call->api->queue, call->id);
    return lc_call_answer_nothing(call);
}
