/* Admitting a request from its headers alone: finding its route, authenticating its user, applying
 * the rate limits and parsing its query. */
#pragma once

#include "server/http/call.h"

/* Fills the call's `route`, `id`, `name`, `user` and `query`. */
bool lc_admit(LcCall *call, const char *method, const char *path, GError **error) LC_MUST_CHECK;
