/* Running a job on a server. */
#pragma once

#include "cli/commands/job_inputs.h"

/* The options of a job's command that concern a server. The table is never freed. */
const LcParameter *lc_remote_options(const LcJobType *type);

/* Whether the flags or the environment ask for a server. */
bool lc_wants_remote_run(const LcJobType *type, const LcFlags *flags);

/* Uploads what the server lacks, submits the job, and follows it. */
bool lc_run_remotely(LcJobInputs *inputs, const LcFlags *flags, GError **error) LC_MUST_CHECK;
