/* Calling a server's routes. What a server sends is not trusted: any member of its JSON may be
 * missing or of another type, and its texts may hold anything. */
#pragma once

#include "base/json.h"
#include "request/dataset.h"

typedef struct {
    const char *url;
    const char *token;
    const char *ca_file;  /* optional: the only authorities to trust, in place of the system's */
    double retry_seconds; /* how long to go on asking a server that is unreachable or busy */
    const LcStop *stop;   /* optional: ends waits and reads with LC_ERROR_CANCELLED */

    /* Both optional. `seconds_left` may be NAN. */
    void (*show_progress)(double fraction, const char *activity, double seconds_left);
    void (*show_note)(const char *note);
} LcClientSettings;

typedef struct LcClient LcClient;

/* Checks the settings, whose texts it copies, and sends nothing yet. */
LcClient *lc_client_new(const LcClientSettings *settings, GError **error);
void lc_client_free(LcClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcClient, lc_client_free)

typedef struct {
    const char *method;
    const char *path;       /* from lc_route_path(), where it holds an id or a name */
    const json_t *query;    /* optional: an object, whose nulls are left out */
    const json_t *body;     /* optional: sent as JSON or, with `files`, as the fields of a form */
    const LcDataset *files; /* optional */
    const char *idempotency_key; /* optional */
    bool is_repeatable;          /* whether it may arrive twice; a GET always may */
} LcClientRequest;

/* The body of a successful answer. A request is sent again after a 429 and, once the server has
 * been reached, while it is unreachable. An answer that puts the fault on the request fails with
 * LC_ERROR_USAGE. */
GString *lc_client_send(LcClient *client, const LcClientRequest *request, GError **error);

/* The same, for an answer that is a JSON object. An empty answer gives an empty object. */
json_t *lc_client_call(LcClient *client, const LcClientRequest *request, GError **error);

/* Takes over `query`, which may be NULL. */
json_t *lc_client_get(LcClient *client, const char *path, json_t *query, GError **error);

enum {
    LC_HTTP_OK = 200,
    LC_HTTP_NOT_FOUND = 404,
    LC_HTTP_CONFLICT = 409,
};

/* The HTTP status of the last answer; 0 if none came. */
long lc_client_last_status(const LcClient *client);

const LcClientSettings *lc_client_settings(const LcClient *client);
void lc_client_show_progress(const LcClient *client, double fraction, const char *activity,
                             double seconds_left);
void lc_client_note(const LcClient *client, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sleeps, unless the client is stopped. */
bool lc_client_pause(const LcClient *client, double seconds, GError **error) LC_MUST_CHECK;

/* `pattern` with each `*` replaced by the next text, escaped. No id or name has a slash, and
 * one is replaced so that it cannot lead to another route. Free it with g_free(). */
char *lc_route_path(const char *pattern, ...);

/* Fails with the `detail` of an RFC 9457 problem, and the code that a local run would give. */
bool lc_fail_with_problem(GError **error, const json_t *problem);
