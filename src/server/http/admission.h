/* What is decided from a request's headers alone: its route, its user and its query. */
#pragma once

#include "server/http/call.h"

/* Fills the call's `route`, `id`, `name`, `user` and `query`. */
bool lc_admit(LcCall *call, const char *method, const char *path, GError **error) LC_MUST_CHECK;
