/* The table of all that the server answers. */
#pragma once

#include "jobs/parameters.h"

typedef struct LcCall LcCall;

/* Sets the call's answer, or arranges to wait, or fails. */
typedef bool (*LcHandler)(LcCall *call, GError **error);

/* The strictest comes first, so that a route that states none gets it. */
typedef enum {
    LC_ACCESS_ADMIN,
    LC_ACCESS_USER, /* any valid token; the store then shows only what that user may see */
    LC_ACCESS_PUBLIC,
} LcAccess;

typedef enum {
    LC_BODY_NONE,
    LC_BODY_JSON,
    LC_BODY_FORM, /* multipart, and streamed to disk */
} LcBodyType;

typedef struct {
    const char *method;
    const char *path; /* a segment may be {id} or {name} */
    LcAccess access;
    LcHandler handler;
    bool is_quick; /* makes only indexed reads, and so needs no helper */
    LcBodyType body;
    const LcParameter *query; /* NULL if it takes none */
} LcRoute;

/* Ends with an entry that has no method. */
const LcRoute *lc_routes(void);
