/* One task of an array: what `locinetd` does on a node. It knows only the job's folder. */
#pragma once

#define LC_TASK_FLAG "--slurm-task"

/* Computes the part that Slurm's task number stands for. Returns the exit status. */
int lc_slurm_task_main(const char *folder);
