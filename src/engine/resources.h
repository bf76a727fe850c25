/* How much of the machine this process may use, and how much it does use. */
#pragma once

#include <stddef.h>

enum {
    LC_MAX_WORKERS = 64 /* Debian's OpenBLAS has buffers for this many callers */
};

/* The cores that the process may run on, but at most LC_MAX_WORKERS. */
unsigned lc_usable_cores(void);

/* In bytes: the physical memory, or less under `ulimit -v`, a container, systemd or Slurm. */
size_t lc_usable_memory(void);

typedef struct {
    size_t resident_bytes;
    size_t data_bytes; /* the mappings that count against RLIMIT_DATA, and the stack */
} LcMemoryUse;

/* What this process uses now; zeros if the system does not tell. */
LcMemoryUse lc_memory_use(void);
