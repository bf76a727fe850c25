/* What the audit log learns of a call. That is decided here for all routes, so none can be missed.
 */
#pragma once

#include "server/http/call.h"

/* Notes that the call has come to `status`, unless it has been noted already. */
void lc_audit_call(LcCall *call, unsigned status);
