#include "server/http/cors.h"

#include <string.h>

#define ALLOWED_METHODS "GET, POST, PATCH, DELETE"
#define ALLOWED_HEADERS "Authorization, Content-Type, Idempotency-Key"
#define EXPOSED_HEADERS "Allow, Content-Disposition, Location, Retry-After, WWW-Authenticate"
#define PREFLIGHT_SECONDS "7200" /* for which a browser may keep the answer */

static bool is_origin(GUri *uri)
{
    const char *host = g_uri_get_host(uri);
    return g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(uri)) &&
           host && *host && !strchr(host, '*') && strlen(g_uri_get_path(uri)) <= strlen("/") &&
           !g_uri_get_userinfo(uri) && !g_uri_get_query(uri) && !g_uri_get_fragment(uri);
}

/* In lower case, without a final slash, and without the scheme's usual port. */
static char *spell_origin(const char *text, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_NONE, NULL);
    if (!uri || !is_origin(uri)) {
        lc_fail(error, LC_ERROR_USAGE,
                "cors_origins has '%s'; expected each origin in full, with no wildcard or path, "
                "such as https://lab.example.org",
                text);
        return NULL;
    }
    const char *scheme = g_uri_get_scheme(uri);
    int usual_port = g_str_equal(scheme, "https") ? 443 : 80;
    int port = g_uri_get_port(uri) == usual_port ? -1 : g_uri_get_port(uri);
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    return g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, host, port, "", NULL, NULL);
}

char **lc_cors_parse_origins(const char *text, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", ",; \t", -1);
    g_autoptr(GStrvBuilder) origins = g_strv_builder_new();
    for (char **word = words; *word; word++) {
        if (**word == '\0')
            continue;
        g_autofree char *origin = spell_origin(*word, error);
        if (!origin)
            return NULL;
        g_strv_builder_add(origins, origin);
    }
    return g_strv_builder_end(origins);
}

static const char *listed_origin(char *const *origins, const LcCall *call)
{
    const char *origin = lc_call_header(call, MHD_HTTP_HEADER_ORIGIN);
    return origin && g_strv_contains((const char *const *)origins, origin) ? origin : NULL;
}

/* Any path passes, so that the page can read the 404 or 405 of the request itself. */
bool lc_cors_answer_preflight(char *const *origins, LcCall *call, const char *method)
{
    if (!g_str_equal(method, MHD_HTTP_METHOD_OPTIONS) || !listed_origin(origins, call) ||
        !lc_call_header(call, "Access-Control-Request-Method"))
        return false;
    lc_call_answer_nothing(call);
    lc_call_add_header(call, "Access-Control-Allow-Methods", ALLOWED_METHODS);
    lc_call_add_header(call, "Access-Control-Allow-Headers", ALLOWED_HEADERS);
    lc_call_add_header(call, "Access-Control-Max-Age", PREFLIGHT_SECONDS);
    return true;
}

void lc_cors_share_answer(char *const *origins, LcCall *call)
{
    if (*origins)
        lc_call_add_header(call, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ORIGIN);
    const char *origin = listed_origin(origins, call);
    if (!origin)
        return;
    lc_call_add_header(call, "Access-Control-Allow-Origin", origin);
    lc_call_add_header(call, "Access-Control-Expose-Headers", EXPOSED_HEADERS);
}
