#include "locinet/error.h"

#include <errno.h>

GQuark lc_error_quark(void)
{
    return g_quark_from_static_string("locinet");
}

bool lc_fail(GError **error, LcErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Messages quote what users sent, and end up in JSON. */
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_set_error_literal(error, LC_ERROR, (int)code, valid);
    return false;
}

bool lc_fail_errno(GError **error, const char *format, ...)
{
    int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    LcErrorCode code = cause == ENOSPC || cause == EDQUOT ? LC_ERROR_NO_SPACE : LC_ERROR_SYSTEM;
    return lc_fail(error, code, "%s: %s", message, g_strerror(cause));
}
