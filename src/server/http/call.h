/* A *call* is one HTTP request, from its headers to its answer.
 *
 * A call belongs to the HTTP thread, except while it is held. Then its connection is suspended, and
 * it belongs to whoever holds it: a helper thread, an alarm or a worker. */
#pragma once

#include "server/http/api.h"
#include "server/http/routes.h"
#include "server/service/problem.h"
#include "server/store/root_copy.h"

#include <microhttpd.h>

typedef struct LcUpload LcUpload;
typedef struct LcDownload LcDownload;

struct LcCall {
    /* What a handler works with. */
    LcApi *api;
    const LcRoute *route;
    LcUser user;
    char *id;         /* the path's {id}, or that of what the call has created */
    char *name;       /* the path's {name} */
    json_t *query;    /* every parameter of the route, with its default */
    GString *body;    /* all of a JSON body, or the part of a form that `upload` has not had yet */
    LcUpload *upload; /* of a form */
    LcRootCopy *root_copy; /* copies files from a data root */
    char *created;         /* a new resource's path, which makes the answer a 201 */
    json_t *audit_detail;  /* for the audit log: what it has set or used, and never a token */
    bool hides_samples;    /* for a dry run on another user's samples */

    /* The answer, once there is one. */
    struct MHD_Response *response;
    unsigned status;
    LcDownload *download;

    struct MHD_Connection *connection;
    char *allowed_methods;  /* for a 405 */
    unsigned retry_seconds; /* for a 429 or 503 */
    bool is_audited;
    int64_t n_claimed;   /* bytes of the user's disk quota */
    uint64_t n_received; /* bytes of the body */
    bool has_arrived;    /* all of it */
    int64_t arrived_at;
    LcHandler next;
    unsigned n_holds; /* under the lock of `api` */
    int64_t wait_until;
    uint64_t mark;
    LcAlarm alarm;
};

int lc_socket_of(struct MHD_Connection *connection);

/* A request header's value, or NULL. */
const char *lc_call_header(const LcCall *call, const char *name);

void lc_call_set_id(LcCall *call, const char *id);

/* Authenticates the token again, fills `call->user`, and checks that they may use the route. */
bool lc_call_authorize(LcCall *call, GError **error) LC_MUST_CHECK;

/* Runs `call->next` on this thread, and makes its failure the answer. */
void lc_call_proceed(LcCall *call);

/* Has a thread of `executor` run `handler`; a helper thread that calls this must not touch the call
 * afterwards. If the server is stopping, answers so and returns false. */
bool lc_call_defer(LcCall *call, LcExecutor *executor, LcHandler handler);

/* Suspends the connection until each hold has been released. The first hold must come from the HTTP
 * thread. Fails with LC_STOPPING. */
bool lc_call_hold(LcCall *call, GError **error) LC_MUST_CHECK;
void lc_call_release(LcCall *call);

bool lc_call_has_client_left(const LcCall *call);

/* For a handler that found `call->id` unfinished. If `?wait` has time left, returns true, and the
 * HTTP thread will run `then` when that time is up or the job or dataset may have changed. */
bool lc_call_wait(LcCall *call, LcHandler then);

/* Adds to the answer that is set, unless `value` is NULL. */
void lc_call_add_header(LcCall *call, const char *name, const char *value);

/* These set the answer, and return true so that a handler can end with them. */

/* Takes over `response`, which is NULL if memory was short. */
bool lc_call_answer(LcCall *call, unsigned status, const char *content_type,
                    struct MHD_Response *response);

/* Takes over `value`. For NULL, it only returns false: the error is already set. */
bool lc_call_answer_json(LcCall *call, json_t *value);

bool lc_call_answer_nothing(LcCall *call);

void lc_call_answer_problem(LcCall *call, const GError *error);
