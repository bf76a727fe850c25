#include "server/service/problem.h"

#include "server/service/log.h"

#include <microhttpd.h>

GQuark lc_refusal_quark(void)
{
    return g_quark_from_static_string("locinet-refusal");
}

bool lc_refuse(GError **error, LcRefusal refusal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, LC_REFUSAL, (int)refusal, message);
    return false;
}

unsigned lc_problem_status(const GError *error)
{
    if (error->domain == LC_REFUSAL)
        return (unsigned)error->code;
    switch (error->domain == LC_ERROR ? error->code : LC_ERROR_SYSTEM) {
    case LC_ERROR_USAGE:
    case LC_ERROR_INPUT:
    case LC_ERROR_LIMIT:
        return MHD_HTTP_UNPROCESSABLE_CONTENT;
    case LC_ERROR_CANCELLED:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    case LC_ERROR_NO_SPACE:
        return MHD_HTTP_INSUFFICIENT_STORAGE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

json_t *lc_problem_new(const GError *error)
{
    unsigned status = lc_problem_status(error);
    g_autofree char *detail = g_utf8_make_valid(error->message, -1);
    return json_pack("{s:s, s:s, s:i, s:s}", "type", "about:blank", "title",
                     MHD_get_reason_phrase_for(status), "status", (int)status, "detail", detail);
}

void lc_log_problem(const GError *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *event = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    unsigned status = lc_problem_status(error);
    if (status < MHD_HTTP_INTERNAL_SERVER_ERROR)
        lc_log("%s: %s", event, MHD_get_reason_phrase_for(status));
    else if (error->domain == LC_REFUSAL || status == LC_STOPPING) /* such as a user's quota */
        lc_log("%s: %s", event, error->message);
    else
        lc_log_error("%s: %s", event, error->message);
}
