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

/* The job for a record's `type`, `inputs` and `parameters`. */
LcJob *lc_job_from_record(const LcStore *store, const json_t *record, const char *inline_folder,
                          GError **error);

/* A job's `inputs` as a new request would give them, with the lines of an inline list. */
json_t *lc_inputs_from_record(const LcStore *store, const json_t *record, GError **error);

/* Whether a request may give this input as a list of lines. */
bool lc_input_may_be_inline(const LcInput *input);
