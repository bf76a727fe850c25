#include "server/http/body.h"
#include "server/http/handlers.h"
#include "server/store/references.h"

bool lc_handle_list_references(LcCall *call, GError **error)
{
    return lc_call_answer_json(call, lc_references_list(call->api->store, error));
}

bool lc_handle_publish_reference(LcCall *call, GError **error)
{
    g_autoptr(json_t) reference = lc_body_parse_json(call, error);
    if (!reference || !lc_references_put(call->api->store, &call->user, reference, error))
        return false;
    call->name = g_strdup(lc_text_at(reference, "name"));
    return lc_call_answer_json(call, g_steal_pointer(&reference));
}

bool lc_handle_delete_reference(LcCall *call, GError **error)
{
    return lc_references_delete(call->api->store, call->name, error) &&
           lc_call_answer_nothing(call);
}
