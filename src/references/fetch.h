/* Bringing a reference's files into the store. */
#pragma once

#include "base/json.h"
#include "references/download.h"

typedef struct {
    /* Optional: an address or a folder that has each file under HOST/PATH. No other place is then
     * asked, unless it redirects. */
    const char *mirror;
    bool follows_redirects;
    LcShowProgress show_progress;        /* optional */
    void (*show_note)(const char *note); /* optional */
} LcFetchSettings;

/* Makes each input of `reference` ready for jobs, unless it is: fetches the files that the store
 * lacks, takes the manifest's steps, and has the input's reader check and index the result. It
 * stops at the first failure, and the inputs before that stay ready. */
bool lc_fetch_reference(const json_t *reference, const LcFetchSettings *settings,
                        GError **error) LC_MUST_CHECK;
