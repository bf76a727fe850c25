/* An answer of any length in constant memory: helper threads make it piece by piece, as the client
 * takes it. */
#pragma once

#include "server/http/call.h"

typedef struct {
    const char *content_type;
    void *state;
    GDestroyNotify free_state;

    /* Appends a little more to `out`, or nothing at the end. */
    bool (*produce)(void *state, GString *out, GError **error);
} LcDownloadSource;

/* Makes `source` the call's answer, and takes over its state. Runs on a helper thread. A later
 * failure aborts the connection, so that no client takes a truncated answer for a complete one. */
bool lc_call_answer_download(LcCall *call, LcDownloadSource source, GError **error) LC_MUST_CHECK;

void lc_download_free(LcDownload *download);
