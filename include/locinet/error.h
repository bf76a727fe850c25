/* Errors. A function that can fail returns false or NULL and fills a GError whose message is
 * written for the user: it names the field, or the file, line and value, and says what was
 * expected. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define LC_ERROR (lc_error_quark())
#define LC_MUST_CHECK G_GNUC_WARN_UNUSED_RESULT

typedef enum {
    LC_ERROR_USAGE,     /* an unknown, missing or out-of-range field or flag */
    LC_ERROR_INPUT,     /* a malformed file, or inputs that do not fit together */
    LC_ERROR_LIMIT,     /* past a stated limit of size or memory */
    LC_ERROR_CANCELLED, /* the work was asked to stop */
    LC_ERROR_NO_SPACE,  /* the disk is full */
    LC_ERROR_SYSTEM,    /* anything else that is not the user's doing */
} LcErrorCode;

GQuark lc_error_quark(void);

/* Fills `error` and returns false, so that a check reads `return lc_fail(...)`. */
bool lc_fail(GError **error, LcErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same for a failed system call: appends errno's text, and takes the code from errno. */
bool lc_fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
