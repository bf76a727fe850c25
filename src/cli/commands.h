/* The commands of `locinet`. Each takes the words after its name, which end with NULL. */
#pragma once

#include "jobs/job_type.h"

/* `locinet TYPE --flags`: runs a job in this process, and writes its result. */
bool lc_job_command(const LcJobType *type, char **words, GError **error);

/* `locinet inspect FILE...` */
bool lc_inspect_command(char **words, GError **error);
