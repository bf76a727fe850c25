/* Errors as the daemon's users get them: RFC 9457 problem details. */
#pragma once

#include "base/json.h"
#include "locinet/error.h"

/* The domain of the errors that only a server has. Its codes are HTTP statuses. */
#define LC_REFUSAL (lc_refusal_quark())

typedef enum {
    LC_MALFORMED = 400,
    LC_UNAUTHORIZED = 401,
    LC_FORBIDDEN = 403,
    LC_NOT_FOUND = 404,
    LC_WRONG_METHOD = 405,
    LC_CONFLICT = 409,
    LC_TOO_LARGE = 413,
    LC_WRONG_MEDIA_TYPE = 415,
    LC_BUSY = 429,
    LC_STOPPING = 503,
    LC_OVER_QUOTA = 507,
} LcRefusal;

GQuark lc_refusal_quark(void);

/* Like lc_fail(). */
bool lc_refuse(GError **error, LcRefusal refusal, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The HTTP status that stands for an error of any domain. */
unsigned lc_problem_status(const GError *error);

/* `{type, title, status, detail}` */
json_t *lc_problem_new(const GError *error);

/* Logs an event and its cause, `error`. The message of a user's mistake may quote their data, so
 * only a fault of the server's is told in full, and as an error. */
void lc_log_problem(const GError *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
