/* From what a user asks for to a job that can run. */
#pragma once

#include "server/store/jobs.h"

typedef struct {
    json_t *fields; /* as lc_jobs_add() takes them */
    LcStaging *inline_files;
    LcJob *job;      /* reads the inline files where they are staged */
    char *importing; /* the name of one of its datasets that is not ready yet, or NULL */
} LcSubmission;

/* Checks all of `body`, `{type, name, inputs, parameters}`, that can be checked without reading
 * a dataset. */
LcSubmission *lc_submission_new(const LcStore *store, const LcUser *user, json_t *body,
                                GError **error);
void lc_submission_free(LcSubmission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSubmission, lc_submission_free)
