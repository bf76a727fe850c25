/* How much of the machine this process may use, and how much it does use. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    LC_MAX_WORKERS = 64 /* Debian's OpenBLAS has buffers for this many callers */
};

/* What the machine, `ulimit`, a container, systemd or Slurm allow. SIZE_MAX is no limit. */
typedef struct {
    unsigned n_cores; /* those that it may run on, or that its share of their time amounts to */
    size_t physical_bytes;
    size_t group_bytes;   /* the limit of its control group */
    size_t address_bytes; /* what `ulimit -v` and `ulimit -d` leave beside what is mapped now */
    size_t stack_bytes;   /* of each new thread */
} LcSystemLimits;

LcSystemLimits lc_system_limits(void);

/* The part of that which `root`/proc/self/cgroup and `root`/sys/fs/cgroup tell. */
void lc_apply_control_group(const char *root, LcSystemLimits *limits);

/* The workers and memory of a pool. */
typedef struct {
    unsigned n_workers;
    size_t memory_budget;
    bool is_shared; /* by many jobs, as in the daemon */

    /* Filled by lc_fit_resources(). */
    unsigned max_workers; /* with the spare ones */
    size_t worker_bytes;  /* what a job's second thread, and each after it, costs beyond the job */
} LcResources;

/* As much of `wanted` as the limits allow. A wanted 0 stands for all cores, or most of the memory.
 */
LcResources lc_fit_resources(LcResources wanted, LcSystemLimits limits);

typedef struct {
    size_t mapped_bytes;
    size_t resident_bytes;
    size_t data_bytes; /* the mappings that count against RLIMIT_DATA, and the stack */
} LcMemoryUse;

/* What this process uses now; zeros if the system does not tell. */
LcMemoryUse lc_memory_use(void);
