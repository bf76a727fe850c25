/* Lets pages from listed origins call the API. They send a token like any client; no cookie is ever
 * accepted. */
#pragma once

#include "server/http/call.h"

/* The origins in a setting's `text`, which may be NULL, spelled as browsers send them. Fails with
 * LC_ERROR_USAGE. */
char **lc_cors_parse_origins(const char *text, GError **error);

/* Whether the call is a listed origin's preflight, which then has its answer. */
bool lc_cors_answer_preflight(char *const *origins, LcCall *call, const char *method);

/* Lets a listed origin read the call's answer, whatever its status. */
void lc_cors_share_answer(char *const *origins, LcCall *call);
