/* A worker picks a job and one step of it under the pool's lock, and drops the lock only for the
 * step's own work. */
#include "engine/pool_state.h"

#include "base/threads.h"

#include <malloc.h>
#include <math.h>
#include <signal.h>

enum {
    LONG_STEP_MICROSECONDS = G_USEC_PER_SEC / 4,

    /* The most that one step adds to its owner's `time_used`. Otherwise a step of an hour, such as
     * reading a large file, would put its owner last for the next hour. */
    MAX_CHARGE_MICROSECONDS = 2 * G_USEC_PER_SEC,

    SIGNAL_STACK_BYTES = 64 << 10,
};

/* Called with the lock held, and returns with it held. */
typedef void (*Step)(LcPool *pool, LcEntry *entry);

static _Thread_local bool is_worker;
static _Thread_local void *current_data;

bool lc_pool_is_worker(void)
{
    return is_worker;
}

void *lc_pool_current_data(void)
{
    return current_data;
}

/* Steps. */

static bool is_stopped(const LcEntry *entry)
{
    return atomic_load(lc_job_stop(entry->job));
}

/* Keeps `error` unless the job has been told to stop. The stop itself can cause errors, such as a
 * file that seems cut short, and keeping those would make a shutdown of the daemon fail jobs that
 * should run again. */
static void fail(LcEntry *entry, GError *error)
{
    g_assert(error);
    if (is_stopped(entry))
        g_error_free(error);
    else
        entry->error = error;
    lc_job_cancel(entry->job); /* ends its other units */
}

static bool waits_for_threads(LcMemoryWait waiting, const LcEntry *entry)
{
    return entry == waiting.first && waiting.needs_threads_back;
}

typedef struct {
    LcPool *pool;
    LcEntry *entry;
    size_t lacked; /* what it asked for in vain, if that would fit once other jobs have ended */
} Planner;

static bool grow_plan(void *data, size_t bytes, GError **error)
{
    Planner *planner = data;
    LcPool *pool = planner->pool;
    LcEntry *entry = planner->entry;
    size_t most = pool->budget - pool->kept;
    if (bytes > most)
        return lc_fail(error, LC_ERROR_LIMIT,
                       "the job needs at least %.0f MB of memory just to read and join its inputs, "
                       "but the budget of a job is %.0f MB",
                       ceil((double)bytes / 1e6), floor((double)most / 1e6));
    LC_LOCKED(&pool->lock);
    entry->needed = MAX(bytes, entry->reserved);
    LcMemoryWait waiting = lc_pool_reclaim(pool);
    for (; waits_for_threads(waiting, entry) && !is_stopped(entry); waiting = lc_pool_reclaim(pool))
        lc_cond_wait_until(&pool->changed, &pool->lock, lc_time_in(0.01));
    if (lc_pool_can_admit(pool, waiting, entry)) {
        lc_pool_hold(pool, entry, entry->needed);
        return true;
    }
    /* It asks for more next time, so that it seldom has to start a third time. */
    planner->lacked = MIN(bytes + bytes / 2, bytes <= pool->kept ? pool->kept : most);
    return lc_fail(error, LC_ERROR_LIMIT, "other jobs have the memory");
}

static void drop_plan(LcPool *pool, LcEntry *entry)
{
    entry->is_planned = false;
    pthread_mutex_unlock(&pool->lock);
    lc_job_drop_plan(entry->job);
    pthread_mutex_lock(&pool->lock);
    lc_pool_hold(pool, entry, 0);
}

static void plan(LcPool *pool, LcEntry *entry)
{
    GError *error = NULL;
    LcEstimate estimate = {0};
    LcResources resources = {pool->n_workers, pool->budget - pool->kept,
                             .worker_bytes = pool->worker_bytes};
    Planner planner = {pool, entry};
    LcAllowance allowance = {grow_plan, &planner};
    lc_pool_hold(pool, entry, entry->needed);
    pthread_mutex_unlock(&pool->lock);
    bool ok = lc_job_plan(entry->job, resources, pool->cache, &allowance, &estimate, &error);
    g_clear_error(&allowance.refusal);
    pthread_mutex_lock(&pool->lock);
    entry->estimate = estimate;
    entry->is_planned = ok;
    entry->needed = ok ? estimate.shared_bytes + estimate.thread_bytes : planner.lacked;
    if (planner.lacked > 0) {
        g_clear_error(&error);
        drop_plan(pool, entry);
    } else if (!ok) {
        fail(entry, error);
    }
}

static void advance(LcPool *pool, LcEntry *entry)
{
    GError *error = NULL;
    LcPhase phase;
    LcUnitRange units = {0};
    entry->needed = 0;
    lc_pool_reserve(pool, entry, MAX(entry->n_threads, 1));
    LcPhaseRun *previous = g_steal_pointer(&entry->run);
    pthread_mutex_unlock(&pool->lock);
    lc_phase_run_free(previous);
    bool ok = lc_job_advance(entry->job, &phase, &units, &error);
    pthread_mutex_lock(&pool->lock);
    lc_pool_reserve(pool, entry, 1); /* the other threads' scratches are gone */
    if (!ok)
        fail(entry, error);
    else if (phase.name)
        entry->run = lc_phase_run_new(&phase, units, pool->n_workers);
    else
        entry->is_finished = true;
}

static void run_unit(LcPool *pool, LcEntry *entry)
{
    GError *error = NULL;
    void *scratch = NULL;
    size_t unit = lc_phase_run_begin_unit(entry->run, &scratch);
    lc_pool_reserve(pool, entry, MAX(entry->n_threads, entry->run->n_running));
    pthread_mutex_unlock(&pool->lock);
    GBytes *output = lc_job_run_unit(entry->job, unit, &scratch, &error);
    pthread_mutex_lock(&pool->lock);
    lc_phase_run_end_unit(entry->run, unit, scratch, output);
    if (!output)
        fail(entry, error);
}

static void merge(LcPool *pool, LcEntry *entry)
{
    GError *error = NULL;
    GBytes *output = NULL;
    size_t unit = lc_phase_run_begin_merge(entry->run, &output);
    pthread_mutex_unlock(&pool->lock);
    bool ok = lc_job_merge(entry->job, unit, output, &error);
    g_bytes_unref(output);
    pthread_mutex_lock(&pool->lock);
    lc_phase_run_end_merge(entry->run);
    if (!ok)
        fail(entry, error);
}

static void end(LcPool *pool, LcEntry *entry)
{
    g_ptr_array_remove(pool->entries, entry);
    pthread_mutex_unlock(&pool->lock);
    if (!entry->is_finished && !entry->error)
        lc_fail(&entry->error, LC_ERROR_CANCELLED, "the job was cancelled");
    lc_phase_run_free(entry->run);
    lc_job_end(entry->job, entry->error);
    entry->ended(entry->job, entry->data);
    pthread_mutex_lock(&pool->lock);
    lc_pool_hold(pool, entry, 0);
}

static Step step_before_admission(const LcPool *pool, LcMemoryWait waiting, const LcEntry *entry)
{
    if (lc_pool_can_admit(pool, waiting, entry))
        return entry->is_planned ? advance : plan;
    return entry->is_planned && !waits_for_threads(waiting, entry) ? drop_plan : NULL;
}

/* What a free worker could do for this job now, or NULL. */
static Step next_step(const LcPool *pool, LcMemoryWait waiting, const LcEntry *entry)
{
    bool is_idle = entry->n_busy == 0;
    if (entry->is_finished || is_stopped(entry))
        return is_idle ? end : NULL;
    if (entry->n_threads == 0)
        return is_idle ? step_before_admission(pool, waiting, entry) : NULL;
    if (!entry->run || lc_phase_run_is_done(entry->run))
        return is_idle ? advance : NULL;
    if (lc_phase_run_has_merge(entry->run))
        return merge;
    return lc_phase_run_has_unit(entry->run) && lc_pool_has_room_for_unit(pool, waiting, entry)
               ? run_unit
               : NULL;
}

/* Scheduling. */

/* Of two owners, the one who has fewer workers goes first, or else the one who has had less time.
 */
static bool goes_before(const LcEntry *entry, const LcEntry *other)
{
    if (entry->owner == other->owner)
        return entry->time_used < other->time_used;
    if (entry->owner->n_busy != other->owner->n_busy)
        return entry->owner->n_busy < other->owner->n_busy;
    return entry->owner->time_used < other->owner->time_used;
}

/* Whether long steps occupy all the workers. A step cannot be interrupted and may take minutes, so
 * spare workers then serve the owners who have no worker. */
static bool is_stalled(const LcPool *pool)
{
    int64_t long_ago = g_get_monotonic_time() - LONG_STEP_MICROSECONDS;
    unsigned n_long = 0;
    for (unsigned i = 0; i < pool->n_started; i++)
        n_long += pool->workers[i].step_start > 0 && pool->workers[i].step_start < long_ago;
    return n_long >= pool->n_workers;
}

/* A job that can end, and so free its memory, goes before all others. */
static Step choose(LcPool *pool, LcEntry **chosen)
{
    bool is_spare = pool->n_busy >= pool->n_workers;
    if (is_spare && !is_stalled(pool))
        return NULL;
    LcMemoryWait waiting = lc_pool_reclaim(pool);
    Step chosen_step = NULL;
    for (guint i = 0; i < pool->entries->len && chosen_step != end; i++) {
        LcEntry *entry = pool->entries->pdata[i];
        Step step = is_spare && entry->owner->n_busy > 0 ? NULL : next_step(pool, waiting, entry);
        if (step && (!chosen_step || step == end || goes_before(entry, *chosen))) {
            chosen_step = step;
            *chosen = entry;
        }
    }
    return chosen_step;
}

static void free_entry(LcPool *pool, LcEntry *entry)
{
    if (--entry->owner->n_jobs == 0)
        g_hash_table_remove(pool->owners, entry->owner);
    g_free(entry);
}

static void take_turn(LcWorker *worker, LcEntry *entry, Step step)
{
    LcPool *pool = worker->pool;
    LcOwner *owner = entry->owner;
    if (step != end) { /* no one earns credit for the time in which there was nothing to do */
        pool->fair_time = owner->time_used = MAX(owner->time_used, pool->fair_time);
        owner->fair_time = entry->time_used = MAX(entry->time_used, owner->fair_time);
    }
    worker->step_start = g_get_monotonic_time();
    pool->n_busy++, owner->n_busy++, entry->n_busy++;
    if (pool->n_busy < pool->n_workers || g_hash_table_size(pool->owners) > 1)
        pthread_cond_signal(&pool->changed); /* there may be work for one more */
    current_data = step == end ? NULL : entry->data;
    step(pool, entry);
    current_data = NULL;
    pool->n_busy--, owner->n_busy--, entry->n_busy--;
    int64_t time = 1 + g_get_monotonic_time() - worker->step_start;
    worker->step_start = 0;
    entry->time_used += time;
    owner->time_used += MIN(time, MAX_CHARGE_MICROSECONDS);
    if (step == end)
        free_entry(pool, entry);
}

/* Workers. */

/* Nothing signals that a step has become long, or that a job which waits has been cancelled. */
static void wait_for_change(LcPool *pool)
{
    if (g_hash_table_size(pool->owners) > 1 || lc_pool_memory_wait(pool).first)
        lc_cond_wait_until(&pool->changed, &pool->lock, lc_time_in(0.1));
    else
        pthread_cond_wait(&pool->changed, &pool->lock);
}

static void work(LcWorker *worker)
{
    LcPool *pool = worker->pool;
    LC_LOCKED(&pool->lock);
    while (!pool->is_closing || pool->entries->len > 0) {
        LcEntry *entry = NULL;
        Step step = choose(pool, &entry);
        if (step)
            take_turn(worker, entry, step);
        else
            wait_for_change(pool);
    }
    pthread_cond_broadcast(&pool->changed);
}

/* A worker has a separate signal stack, so that a crash handler can run after a stack overflow. */
static void *run_worker(void *worker)
{
    g_autofree void *signal_stack = g_malloc(SIGNAL_STACK_BYTES);
    stack_t before;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_BYTES}, &before);
    is_worker = true;
    work(worker);
    sigaltstack(&before, NULL);
    return NULL;
}

static bool start_worker(LcPool *pool, GError **error)
{
    LcWorker *worker = &pool->workers[pool->n_started];
    worker->pool = pool;
    bool is_started = lc_thread_start(&worker->thread, "worker", run_worker, worker, error);
    pool->n_started += is_started;
    return is_started;
}

/* Where a limit on threads allows fewer, the pool makes do with those. */
static bool start_workers(LcPool *pool, GError **error)
{
    LC_LOCKED(&pool->lock);
    if (!start_worker(pool, error))
        return false;
    while (pool->n_started < pool->n_workers && start_worker(pool, NULL))
        continue;
    pool->n_workers = pool->n_started;
    return true;
}

LcPool *lc_pool_new(LcResources wanted, GError **error)
{
    LcSystemLimits limits = lc_system_limits();
    LcResources resources = lc_fit_resources(wanted, limits);
    if (resources.memory_budget == 0) {
        lc_fail(error, LC_ERROR_LIMIT,
                "the limit on this process's memory leaves none for a job; raise `ulimit -v`, or "
                "that of its container or service");
        return NULL;
    }
    if (limits.address_bytes != SIZE_MAX)
        mallopt(M_ARENA_MAX, 1); /* or each thread's first malloc() maps 64 MB */
    g_autoptr(LcPool) pool = g_new0(LcPool, 1);
    pthread_mutex_init(&pool->lock, NULL);
    lc_cond_init(&pool->changed);
    pool->entries = g_ptr_array_new();
    pool->owners = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    pool->n_workers = resources.n_workers;
    pool->max_workers = resources.max_workers;
    pool->worker_bytes = resources.worker_bytes;
    pool->budget = resources.memory_budget;
    pool->kept = resources.is_shared ? pool->budget / 10 : 0;
    pool->cache = lc_cache_new(lc_pool_cache_limit(pool));
    return start_workers(pool, error) ? g_steal_pointer(&pool) : NULL;
}

void lc_pool_free(LcPool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    for (guint i = 0; i < pool->entries->len; i++)
        lc_job_cancel(((LcEntry *)pool->entries->pdata[i])->job);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);

    for (unsigned i = 0; i < pool->n_started; i++)
        pthread_join(pool->workers[i].thread, NULL);
    g_ptr_array_unref(pool->entries);
    g_hash_table_unref(pool->owners);
    lc_cache_free(pool->cache);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool);
}

/* Finds or adds an owner. A new one may need a spare worker, so this starts one if it can. */
static LcOwner *find_owner(LcPool *pool, int64_t id)
{
    LcOwner *owner = g_hash_table_lookup(pool->owners, &id);
    if (owner)
        return owner;
    unsigned n_spare = g_hash_table_size(pool->owners);
    if (!pool->is_closing && pool->n_started < MIN(pool->n_workers + n_spare, pool->max_workers))
        start_worker(pool, NULL);
    owner = g_new(LcOwner, 1);
    *owner = (LcOwner){.id = id};
    g_hash_table_add(pool->owners, owner);
    return owner;
}

void lc_pool_submit(LcPool *pool, LcJob *job, LcJobEnded ended, void *data)
{
    LC_LOCKED(&pool->lock);
    LcEntry *entry = g_new(LcEntry, 1);
    *entry = (LcEntry){job, find_owner(pool, lc_job_owner(job)), ended, data};
    entry->owner->n_jobs++;
    if (pool->is_closing) /* from the callback of another job */
        lc_job_cancel(job);
    g_ptr_array_add(pool->entries, entry);
    pthread_cond_signal(&pool->changed);
}
