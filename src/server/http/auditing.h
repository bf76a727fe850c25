/* Which calls go into the audit log. One function decides for all routes, so none can be missed. */
#pragma once

#include "server/http/call.h"

/* Records the call with its answer's `status`, if it merits an event and has none yet. */
void lc_audit_call(LcCall *call, unsigned status);
