/* An answer of any length in constant memory: helpers make it piece by piece, as the client takes
 * it. */
#pragma once

#include "server/http/call.h"

typedef struct {
    const char *content_type;
    void *state;
    GDestroyNotify free_state;

    /* Appends a little more to `out`, or nothing at the end. */
    bool (*produce)(void *state, GString *out, GError **error);
} LcDownloadSource;

/* Makes `source` the call's answer, and takes over its state. For a helper. A later failure breaks
 * the connection off, so that no client takes a part for the whole. */
bool lc_call_answer_download(LcCall *call, LcDownloadSource source, GError **error) LC_MUST_CHECK;

void lc_download_free(LcDownload *download);
