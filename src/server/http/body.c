#include "server/http/body.h"

#include "server/http/upload.h"
#include "server/store/quotas.h"

#include <string.h>

enum {
    BATCH_BYTES = 1 << 20,         /* how much of a form a helper thread writes at a time */
    MAX_DISCARDED_BYTES = 1 << 26, /* read and dropped past a limit, so as to be able to answer */
};

static bool has_files(const LcCall *call)
{
    return call->upload || call->root_copy;
}

static uint64_t size_limit(const LcCall *call)
{
    const LcLimits *limits = &call->api->limits;
    return (uint64_t)(has_files(call) ? limits->upload_mb : limits->json_mb) * LC_MEGABYTE;
}

static bool check_size(const LcCall *call, uint64_t size, GError **error)
{
    if (size <= size_limit(call))
        return true;
    return lc_refuse(error, LC_TOO_LARGE,
                     "the request is larger than this server's limit of %" G_GUINT64_FORMAT
                     " MB (%s)",
                     size_limit(call) / LC_MEGABYTE, has_files(call) ? "upload_mb" : "json_mb");
}

static uint64_t stated_size(const LcCall *call)
{
    const char *length = lc_call_header(call, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return length ? g_ascii_strtoull(length, NULL, 10) : 0;
}

/* An upload that cannot fit would fill the disk for everyone before it failed. */
bool lc_body_check_disk(const LcCall *call, uint64_t size, GError **error)
{
    uint64_t room = lc_store_free_bytes(call->api->store);
    return size <= room ||
           lc_fail(error, LC_ERROR_NO_SPACE,
                   "the upload does not fit: the server's disk has only %" G_GUINT64_FORMAT
                   " MB free",
                   room / LC_MEGABYTE);
}

bool lc_body_claim_quota(LcCall *call, uint64_t size, GError **error)
{
    if (!check_size(call, size, error))
        return false;
    const LcApi *api = call->api;
    int64_t growth = (int64_t)size - call->n_claimed;
    int64_t total = lc_meters_count_bytes(api->meters, call->user.id, growth);
    if (!lc_quotas_precheck(api->store, &call->user, (uint64_t)total, error)) {
        lc_meters_count_bytes(api->meters, call->user.id, -growth);
        return false;
    }
    call->n_claimed += growth;
    return true;
}

void lc_body_release_quota(LcCall *call)
{
    if (call->n_claimed > 0)
        lc_meters_count_bytes(call->api->meters, call->user.id, -call->n_claimed);
    call->n_claimed = 0;
}

static bool is_form(const LcCall *call)
{
    static const char json[] = "application/json";
    const char *type = lc_call_header(call, MHD_HTTP_HEADER_CONTENT_TYPE);
    bool is_json = type && g_ascii_strncasecmp(type, json, strlen(json)) == 0;
    return call->route->body == LC_BODY_FORM && !is_json;
}

bool lc_body_expect(LcCall *call, GError **error)
{
    uint64_t size = stated_size(call);
    if (!is_form(call))
        return check_size(call, size, error);
    call->upload = lc_upload_new(call->api->store, call->connection, error);
    return call->upload && lc_body_claim_quota(call, size, error) &&
           lc_body_check_disk(call, size, error);
}

bool lc_body_is_unwanted(const LcCall *call)
{
    return lc_call_header(call, MHD_HTTP_HEADER_EXPECT) || stated_size(call) > MAX_DISCARDED_BYTES;
}

bool lc_body_receive(LcCall *call, const char *bytes, size_t *size)
{
    /* The bytes are left untaken, or libmicrohttpd would go on to the next chunk of a chunked body
     * although the connection is suspended. */
    bool has_batch = !call->status && call->upload && call->body->len >= BATCH_BYTES;
    if (has_batch && lc_call_defer(call, call->api->helpers, lc_body_feed_upload))
        return true;

    g_autoptr(GError) error = NULL;
    call->n_received += *size;
    if (!call->status && !check_size(call, call->n_received, &error))
        lc_call_answer_problem(call, error);
    if (!call->status && call->route->body != LC_BODY_NONE)
        g_string_append_len(call->body, bytes, (gssize)*size);
    *size = 0;
    return call->n_received <= size_limit(call) + MAX_DISCARDED_BYTES;
}

json_t *lc_body_parse_json(const LcCall *call, GError **error)
{
    json_error_t fault;
    json_t *value = json_loadb(call->body->str, call->body->len,
                               JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &fault);
    if (!value)
        lc_refuse(error, LC_MALFORMED, "malformed JSON at line %d, column %d: %s", fault.line,
                  fault.column, fault.text);
    return value;
}

json_t *lc_body_parse_fields(const LcCall *call, const LcParameter *table, GError **error)
{
    g_autoptr(json_t) given = call->body->len > 0 ? lc_body_parse_json(call, error) : json_object();
    if (given && !json_is_object(given))
        lc_fail(error, LC_ERROR_USAGE, "expected a JSON object, with fields such as '%s'",
                table->name);
    if (!json_is_object(given))
        return NULL;
    for (void *at = json_object_iter(given); at; at = json_object_iter_next(given, at))
        if (!lc_parameter_find("field", json_object_iter_key(at), table, error))
            return NULL;
    g_autoptr(json_t) resolved = lc_parameters_resolve(table, given, error);
    return json_object_update_existing(given, resolved) == 0 ? g_steal_pointer(&given) : NULL;
}

bool lc_body_feed_upload(LcCall *call, GError **error)
{
    /* A chunked body states no size. */
    if (call->n_received > stated_size(call) && !lc_body_claim_quota(call, call->n_received, error))
        return false;
    bool is_fed = lc_upload_feed(call->upload, call->body->str, call->body->len, error);
    g_string_truncate(call->body, 0);
    return is_fed;
}
