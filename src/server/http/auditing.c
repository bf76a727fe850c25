#include "server/http/auditing.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <string.h>

static bool is_refusal(unsigned status)
{
    return status == LC_UNAUTHORIZED || status == LC_FORBIDDEN || status == LC_NOT_FOUND ||
           status == LC_BUSY || status == LC_OVER_QUOTA;
}

/* NULL for what is not worth an event, such as a list, a poll or a mistyped field. */
static const char *kind_of(const LcCall *call, unsigned status)
{
    if (!call->route || call->route->access == LC_ACCESS_PUBLIC)
        return NULL;
    if (is_refusal(status))
        return "refusal";
    /* A dry run that fails has still read its datasets. */
    if (lc_flag_at(call->query, "dry_run"))
        return call->audit_detail ? "read" : NULL;
    if (status >= MHD_HTTP_BAD_REQUEST)
        return NULL;
    if (lc_route_changes(call->route))
        return "change";
    return call->id && !call->route->is_quick ? "read" : NULL;
}

static json_t *address_of(const LcCall *call)
{
    const struct sockaddr *address =
        MHD_get_connection_info(call->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    socklen_t size =
        address->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
    char host[NI_MAXHOST];
    bool is_known = getnameinfo(address, size, host, sizeof host, NULL, 0, NI_NUMERICHOST) == 0;
    return is_known ? json_string(host) : json_null();
}

static enum MHD_Result keep_last_forwarding(void *last, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                            const char *name, const char *value)
{
    if (value && g_ascii_strcasecmp(name, "X-Forwarded-For") == 0)
        *(const char **)last = strrchr(value, ',') ? strrchr(value, ',') + 1 : value;
    return MHD_YES;
}

/* The last entry of X-Forwarded-For, the only one that the nearest proxy vouches for. Text that is
 * not an IP address is dropped, since it could be a token. */
static json_t *forwarded_address_of(const LcCall *call)
{
    const char *last = "";
    MHD_get_connection_values(call->connection, MHD_HEADER_KIND, keep_last_forwarding, &last);
    g_autofree char *text = g_strstrip(g_strdup(last));
    struct in6_addr parsed;
    bool is_address =
        inet_pton(AF_INET, text, &parsed) == 1 || inet_pton(AF_INET6, text, &parsed) == 1;
    return is_address ? json_string(text) : json_null();
}

/* The id or name that the call acted on. A failed call has none: its path is unchecked text from
 * the user, and could even be a token. */
static const char *object_of(const LcCall *call, unsigned status)
{
    if (status >= MHD_HTTP_BAD_REQUEST)
        return NULL;
    return call->route->access == LC_ACCESS_ADMIN ? call->name : call->id;
}

void lc_audit_call(LcCall *call, unsigned status)
{
    const char *kind = call->is_audited ? NULL : kind_of(call, status);
    if (!kind)
        return;
    call->is_audited = true;
    const LcUser *user = &call->user;
    bool is_known = user->name[0] != '\0';
    lc_audit_note(call->api->audit,
                  json_pack("{s:s, s:s?, s:s?, s:o, s:o, s:s, s:s?, s:i, s:O?}", "kind", kind,
                            "user", is_known ? user->name : NULL, "token_id",
                            is_known ? user->token_id : NULL, "address", address_of(call),
                            "forwarded_for", forwarded_address_of(call), "action",
                            call->route->operation, "object", object_of(call, status), "status",
                            (int)status, "detail", call->audit_detail));
}
