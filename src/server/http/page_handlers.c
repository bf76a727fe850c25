#include "analyses/list.h"
#include "server/http/embedded.h"
#include "server/http/handlers.h"

/* Plots are blobs, since an image's own request cannot carry the token. The last two directives
 * turn off every way in which a script could make markup or code of a string. */
#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "              \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "            \
    "require-trusted-types-for 'script'; trusted-types 'none'"

static const char *media_type_of(const char *name)
{
    if (g_str_has_suffix(name, ".js"))
        return "text/javascript; charset=utf-8";
    if (g_str_has_suffix(name, ".css"))
        return "text/css; charset=utf-8";
    return g_str_has_suffix(name, ".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

static bool answer_with(LcCall *call, const LcEmbeddedFile *file)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(file->size, (void *)file->bytes, MHD_RESPMEM_PERSISTENT);
    if (response)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_SECURITY_POLICY, POLICY);
    return lc_call_answer(call, MHD_HTTP_OK, media_type_of(file->name), response);
}

bool lc_handle_page(LcCall *call, GError **error)
{
    g_autofree char *path = g_strconcat("web/", call->name ? call->name : "index.html", NULL);
    const LcEmbeddedFile *file = lc_embedded_find(lc_page_files, path);
    if (!file)
        return lc_refuse(error, LC_NOT_FOUND, "the page has no file %.200s", path);
    return answer_with(call, file);
}

/* The page imports a module for every job type, so one without a page.js gets an empty one. */
bool lc_handle_analysis_page(LcCall *call, GError **error)
{
    static const char NO_MEMBERS[] = "export default {};\n";
    static const LcEmbeddedFile EMPTY = {"page.js", sizeof NO_MEMBERS - 1, NO_MEMBERS};
    if (!lc_job_type_find(call->name, NULL))
        return lc_refuse(error, LC_NOT_FOUND, "there is no job type %.200s", call->name);
    g_autofree char *path = g_strconcat("analyses/", call->name, "/page.js", NULL);
    const LcEmbeddedFile *file = lc_embedded_find(lc_page_files, path);
    return answer_with(call, file ? file : &EMPTY);
}
