/* Keeps a socket open for a moment after a request was refused before its body was read. Closing it
 * at once would reset the connection, and a client or proxy that is still sending would report that
 * in place of the refusal. */
#pragma once

#include "server/service/alarms.h"

typedef struct LcLingering LcLingering;

LcLingering *lc_lingering_new(LcAlarms *alarms);

/* Closes the sockets that are left. */
void lc_lingering_free(LcLingering *lingering);

/* Keeps a duplicate of `socket`, unless many linger already. For one thread only. */
void lc_lingering_add(LcLingering *lingering, int socket);
