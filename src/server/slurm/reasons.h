/* What Slurm's words mean: why a task is pending, and why sbatch refuses one. The codes are those
 * of its "Job Reason Codes", and of the section of that name in squeue(1). */
#pragma once

#include <stdbool.h>

/* If a task that is pending for this reason can never start in the partition that gave it: what the
 * task asks for in vain, and what helps. Else NULL, also for an unknown reason. */
const char *lc_lasting_reason_advice(const char *reason);

/* A job's phase while it waits for that reason, which may be NULL. The text is never freed. */
const char *lc_waiting_phase(const char *reason);

/* The reason in a message of sbatch's, if waiting or submitting fewer tasks will help. Else NULL.
 * The text is never freed. */
const char *lc_passing_refusal(const char *message);

/* Whether a message of sbatch's says that the partition has nothing that the tasks could use. */
bool lc_is_lasting_refusal(const char *message);

/* Whether a passing reason limits the number of tasks in the queue. */
bool lc_reason_limits_tasks(const char *reason);
