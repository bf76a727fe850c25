/* A job's outcome, fetched from a server in the form that a local run gives it. */
#pragma once

#include "client/client.h"
#include "engine/job.h"

typedef struct {
    LcOutcome outcome;
    json_t *record; /* these three hold what `outcome` points into */
    json_t *catalog;
    GPtrArray *columns;
} LcFetchedJob;

/* With no tables yet. `record` is a job that has ended, or the answer to a dry run. */
LcFetchedJob *lc_fetched_job_new(json_t *record);
void lc_fetched_job_free(LcFetchedJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcFetchedJob, lc_fetched_job_free)

/* Fetches the main table of a job that has succeeded, or all of them. A table's name is safe to
 * use as a file's. Numbers have the digits that are shown, so they are written out the same. */
bool lc_fetch_tables(LcFetchedJob *job, LcClient *client, bool wants_all,
                     GError **error) LC_MUST_CHECK;
