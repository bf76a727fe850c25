/* Taking in a request's body.
 *
 * libmicrohttpd can answer only before a body or after it, and an answer before it closes the
 * connection, which a client that is still sending may take for a network error. So once a call has
 * its answer, the rest of its body is read and dropped. */
#pragma once

#include "server/http/call.h"

/* Checks the headers that describe the body of an admitted call. */
bool lc_body_expect(LcCall *call, GError **error) LC_MUST_CHECK;

/* Reserves `size` bytes in all of the user's disk quota for the call's files, so that concurrent
 * uploads cannot exceed it together. Fails if they do not fit the quota or the limit on an
 * upload. */
bool lc_body_claim_quota(LcCall *call, uint64_t size, GError **error) LC_MUST_CHECK;

/* Releases that reservation, once the files are stored or discarded. */
void lc_body_release_quota(LcCall *call);

/* Fails with LC_ERROR_NO_SPACE unless the disk has room for `size` bytes. */
bool lc_body_check_disk(const LcCall *call, uint64_t size, GError **error) LC_MUST_CHECK;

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

/* Passes the bytes of a form that have arrived since the last time to the call's upload. Runs on a
 * helper thread. */
bool lc_body_feed_upload(LcCall *call, GError **error);
