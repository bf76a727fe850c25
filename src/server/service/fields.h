/* Named values from outside: query parameters, settings, and the fields of forms and requests.
 * `what` is the word for them in messages, such as "setting". */
#pragma once

#include "request/parameters.h"

/* Fails with LC_ERROR_USAGE unless `name` is among `known`, which ends with NULL. */
bool lc_check_field(const char *what, const char *name, const char *const *known,
                    GError **error) LC_MUST_CHECK;

/* Sets the value that `text` spells in the object `values`; else fails with LC_ERROR_USAGE. */
bool lc_parse_field(const char *what, const LcParameter *field, const char *text, json_t *values,
                    GError **error) LC_MUST_CHECK;

/* The text of a field in the object `fields`; else fails with LC_ERROR_USAGE. */
const char *lc_require_text(const json_t *fields, const char *name, GError **error);
