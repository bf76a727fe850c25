/* Taking in a request's body.
 *
 * libmicrohttpd can answer only before a body or after it, and an answer before it closes the
 * connection, which a client that is still sending may take for a network error. So once a call has
 * its answer, the rest of its body is read and dropped. */
#pragma once

#include "http/call.h"

/* Checks the headers that describe the body of an admitted call. */
bool lc_body_expect(LcCall *call, GError **error) LC_MUST_CHECK;

/* Whether to send the answer to a refused call without waiting for its body. */
bool lc_body_is_unwanted(const LcCall *call);

/* Sets `size` to 0 if it takes the bytes; otherwise it has suspended the call, and they come again.
 * Returns false if the connection is to be closed. */
bool lc_body_receive(LcCall *call, const char *bytes, size_t *size);

/* The whole body of a call; fails with LC_MALFORMED. */
json_t *lc_body_parse_json(const LcCall *call, GError **error);

/* The body as an object of the fields in `table`, each checked; one that was not given is absent.
 * No body stands for no fields. */
json_t *lc_body_parse_fields(const LcCall *call, const LcParameter *table, GError **error);

/* The text of one of those fields; else fails with LC_ERROR_USAGE. */
const char *lc_require_text(const json_t *fields, const char *name, GError **error);

/* Passes on what has come of a form since the last time, to the call's upload. For a helper. */
bool lc_body_feed_upload(LcCall *call, GError **error);
