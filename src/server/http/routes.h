/* The table of all that the server answers. */
#pragma once

#include "request/parameters.h"

typedef struct LcCall LcCall;

/* Sets the call's answer, or arranges to wait, or fails. */
typedef bool (*LcHandler)(LcCall *call, GError **error);

/* The strictest comes first, so that a route that states none gets it. */
typedef enum {
    LC_ACCESS_ADMIN,
    LC_ACCESS_MONITOR, /* also members of LC_MONITOR_GROUP, such as a metrics scraper */
    LC_ACCESS_USER,    /* any valid token; the store then shows only what that user may see */
    LC_ACCESS_PUBLIC,
} LcAccess;

#define LC_MONITOR_GROUP "metrics"

typedef enum {
    LC_BODY_NONE,
    LC_BODY_JSON,
    LC_BODY_FORM, /* multipart, and streamed to disk; or JSON, where Content-Type says so */
} LcBodyType;

/* One way in which a route succeeds. */
typedef struct {
    unsigned status;
    const char *content; /* the name of a JSON schema, or a media type, or NULL for no body */
} LcReply;

#define LC_GIVES(...) .replies = ((const LcReply[]){__VA_ARGS__, {0}})

typedef struct {
    const char *method;
    const char *path; /* a segment may be {id} or {name} */
    LcAccess access;
    LcHandler handler;
    bool is_quick; /* makes only indexed reads, and so runs on the HTTP thread */
    LcBodyType body;
    const LcParameter *query; /* NULL if it takes none */
    bool ignores_query;       /* since mail and chat programs add parameters to links */

    /* For the OpenAPI document. */
    const char *operation;      /* a unique name, which generated clients give to a function */
    const char *summary;        /* one line */
    const char *details;        /* optional: what else a caller should know */
    const char *takes;          /* the name of a JSON body's schema */
    const LcParameter *headers; /* of the request, that the handler heeds; may be NULL */
    const LcReply *replies;     /* ends with a status of 0 */
} LcRoute;

/* Ends with an entry that has no method. */
const LcRoute *lc_routes(void);

/* Whether the route may change what is stored. */
static inline bool lc_route_changes(const LcRoute *route)
{
    return !g_str_equal(route->method, "GET");
}
