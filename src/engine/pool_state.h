/* What pool.c and pool_memory.c share. The pool's lock guards all of it, except that a step which
 * runs alone (plan, advance, end) has the entry's job to itself. */
#pragma once

#include "engine/job_steps.h"
#include "engine/phase_run.h"
#include "engine/pool.h"

#include <pthread.h>

/* A user who has jobs in the pool.
 *
 * The owner with the fewest busy workers goes next or, among equals, the one with the least
 * `time_used`. Of an owner's jobs, the one with the least `time_used` goes next. Whoever has been
 * idle is moved up to `fair_time`, so that idleness earns no credit. */
typedef struct {
    int64_t id;
    unsigned n_jobs;
    unsigned n_busy; /* the threads that are in a step of one of them */
    size_t reserved;
    int64_t time_used; /* in microseconds; comparable with the pool's `fair_time` */
    int64_t fair_time; /* the `time_used` of its job that last had a turn */
} LcOwner;

typedef struct {
    LcJob *job;
    LcOwner *owner;
    LcJobEnded ended;
    void *data;

    bool is_planned, is_finished;
    GError *error;   /* the first */
    LcPhaseRun *run; /* NULL between phases */
    unsigned n_busy; /* the threads that are in one of its steps */

    size_t reserved;
    size_t needed; /* in all, to plan on or to be admitted; 0 once it is admitted */
    LcEstimate estimate;
    unsigned n_threads; /* that memory is reserved for; 0 until the job is admitted */
    int64_t time_used;  /* comparable with its owner's `fair_time` */
} LcEntry;

typedef struct {
    LcPool *pool;
    pthread_t thread;
    int64_t step_start; /* 0 while it is free */
} LcWorker;

struct LcPool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    LcWorker workers[LC_MAX_WORKERS]; /* `n_workers` of them, and the spare ones */
    unsigned n_workers, max_workers, n_started, n_busy;
    bool is_closing;

    GPtrArray *entries; /* oldest first */
    GHashTable *owners; /* a set of LcOwner, by id */
    int64_t fair_time;  /* the `time_used` of the owner that last had a turn */

    size_t budget, reserved;
    size_t kept;         /* the part of the budget that only small jobs may take */
    size_t worker_bytes; /* as in LcResources */
    LcCache *cache;
};

/* Memory. A job reserves what its plan takes, as that grows. It is admitted once memory is reserved
 * for one thread, and reserves more as workers come free. It gives the extra back after each phase,
 * or sooner if that lets another job in, and the rest when it ends.
 *
 * A job that must wait for others to end drops its plan, and waits with nothing. So no two jobs can
 * each hold what the other needs. */

/* The job that is next to get memory. */
typedef struct {
    const LcEntry *first;    /* NULL if no job waits */
    bool needs_threads_back; /* it fits only if the other jobs shrink to one thread each */
} LcMemoryWait;

LcMemoryWait lc_pool_memory_wait(const LcPool *pool);

size_t lc_pool_cache_limit(const LcPool *pool);

/* These replace what the entry has reserved: with `bytes`, or with what its estimate says. */
void lc_pool_hold(LcPool *pool, LcEntry *entry, size_t bytes);
void lc_pool_reserve(LcPool *pool, LcEntry *entry, unsigned n_threads);

/* Whether the entry may have what it needs now. */
bool lc_pool_can_admit(const LcPool *pool, LcMemoryWait waiting, const LcEntry *entry);
bool lc_pool_has_room_for_unit(const LcPool *pool, LcMemoryWait waiting, const LcEntry *entry);

/* Where the first in line needs it, takes back the memory of the extra threads that are not running
 * a unit. Returns lc_pool_memory_wait(). */
LcMemoryWait lc_pool_reclaim(LcPool *pool);
