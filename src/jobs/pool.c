/* A worker picks a job and one step of it under the pool's lock, and drops the lock only for the
 * step's own work. All of an Entry belongs to that lock, except that a step which runs alone (plan,
 * advance, end) has the entry's job to itself. */
#include "jobs/pool.h"

#include "jobs/job_steps.h"
#include "jobs/phase_run.h"
#include "jobs/threads.h"

typedef struct {
    LcJob *job;
    LcJobEnded ended;
    void *data;

    bool is_planned, is_finished;
    GError *error;   /* the first */
    LcPhaseRun *run; /* NULL between phases */
    unsigned n_busy; /* the workers that are in one of its steps */

    LcEstimate estimate;
    unsigned n_threads; /* that memory is reserved for; 0 until the job is admitted */
    int64_t time_used;  /* in microseconds, on the scale of the pool's `fair_time` */
} Entry;

struct LcPool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t workers[LC_MAX_WORKERS];
    unsigned n_workers, n_started;
    bool is_closing;

    GPtrArray *entries; /* oldest first */
    size_t budget, reserved;
    LcCache *cache;
    int64_t fair_time; /* the `time_used` of the job that last had its turn */
};

/* Called with the lock held, and returns with it held. */
typedef void (*Step)(LcPool *pool, Entry *entry);

/* Memory. A job is admitted with room for one thread, and takes room for more as workers come free.
 * It gives that back after each phase, and the rest when it ends. */

static size_t reservation(const Entry *entry, unsigned n_threads)
{
    return n_threads ? entry->estimate.shared_bytes + n_threads * entry->estimate.thread_bytes : 0;
}

/* The cache has what no job has reserved, but leaves half the budget for jobs to read inputs in. */
static size_t cache_limit(const LcPool *pool)
{
    return MIN(pool->budget / 2, pool->budget - MIN(pool->reserved, pool->budget));
}

static void reserve(LcPool *pool, Entry *entry, unsigned n_threads)
{
    pool->reserved -= reservation(entry, entry->n_threads);
    pool->reserved += reservation(entry, n_threads);
    entry->n_threads = n_threads;
    lc_cache_set_limit(pool->cache, cache_limit(pool));
}

/* The oldest job that is planned and not yet admitted, or NULL. */
static const Entry *first_in_line(const LcPool *pool)
{
    for (guint i = 0; i < pool->entries->len; i++) {
        const Entry *entry = pool->entries->pdata[i];
        if (entry->is_planned && entry->n_threads == 0)
            return entry;
    }
    return NULL;
}

/* Only a small job may pass one that waits, or a large one might wait for ever. */
static bool can_admit(const LcPool *pool, const Entry *entry)
{
    size_t needed = reservation(entry, 1);
    return needed <= pool->budget - pool->reserved &&
           (needed <= lc_small_job_bytes(pool->budget) || entry == first_in_line(pool));
}

static bool has_room_for_unit(const LcPool *pool, const Entry *entry)
{
    unsigned n_units = entry->n_busy - entry->run->is_merging;
    if (n_units < entry->n_threads || entry->estimate.thread_bytes == 0)
        return true;
    size_t needed = entry->estimate.thread_bytes + lc_small_job_bytes(pool->budget);
    return needed <= pool->budget - pool->reserved && !first_in_line(pool);
}

/* Steps. */

/* Once a job is told to stop, an error may be a mere effect of that, such as a file that seems cut
 * short. It must not count, or a stop of the daemon would fail work that is to run again. */
static void fail(Entry *entry, GError *error)
{
    g_assert(error);
    if (atomic_load(lc_job_stop(entry->job)))
        g_error_free(error);
    else
        entry->error = error;
    lc_job_cancel(entry->job); /* ends its other units */
}

static void plan(LcPool *pool, Entry *entry)
{
    GError *error = NULL;
    LcEstimate estimate = {0};
    pthread_mutex_unlock(&pool->lock);
    bool ok =
        lc_job_plan(entry->job, pool->n_workers, pool->budget, pool->cache, &estimate, &error);
    pthread_mutex_lock(&pool->lock);
    entry->estimate = estimate;
    entry->is_planned = ok;
    if (!ok)
        fail(entry, error);
}

static void advance(LcPool *pool, Entry *entry)
{
    GError *error = NULL;
    LcPhase phase;
    reserve(pool, entry, MAX(entry->n_threads, 1));
    LcPhaseRun *previous = g_steal_pointer(&entry->run);
    pthread_mutex_unlock(&pool->lock);
    lc_phase_run_free(previous);
    bool ok = lc_job_advance(entry->job, &phase, &error);
    pthread_mutex_lock(&pool->lock);
    reserve(pool, entry, 1); /* the other threads' scratches are gone */
    if (!ok)
        fail(entry, error);
    else if (phase.name)
        entry->run = lc_phase_run_new(&phase, pool->n_workers);
    else
        entry->is_finished = true;
}

static void run_unit(LcPool *pool, Entry *entry)
{
    GError *error = NULL;
    const LcPhase *phase = &entry->run->phase;
    reserve(pool, entry, MAX(entry->n_threads, entry->n_busy - entry->run->is_merging));
    void *scratch = NULL;
    size_t unit = lc_phase_run_begin_unit(entry->run, &scratch);
    pthread_mutex_unlock(&pool->lock);
    if (!scratch && phase->new_scratch)
        scratch = phase->new_scratch(phase->context, &error);
    const LcStop *stop = lc_job_stop(entry->job);
    GBytes *output = error ? NULL : phase->run_unit(phase->context, scratch, unit, stop, &error);
    pthread_mutex_lock(&pool->lock);
    lc_phase_run_end_unit(entry->run, unit, scratch, output);
    if (!output)
        fail(entry, error);
}

static void merge(LcPool *pool, Entry *entry)
{
    const LcPhase *phase = &entry->run->phase;
    GBytes *output = NULL;
    size_t unit = lc_phase_run_begin_merge(entry->run, &output);
    pthread_mutex_unlock(&pool->lock);
    phase->merge(phase->context, unit, output);
    g_bytes_unref(output);
    lc_job_note_progress(entry->job, (double)(unit + 1) / (double)phase->n_units);
    pthread_mutex_lock(&pool->lock);
    lc_phase_run_end_merge(entry->run);
}

static void end(LcPool *pool, Entry *entry)
{
    g_ptr_array_remove(pool->entries, entry);
    pthread_mutex_unlock(&pool->lock);
    if (!entry->is_finished && !entry->error)
        lc_fail(&entry->error, LC_ERROR_CANCELLED, "the job was cancelled");
    lc_phase_run_free(entry->run);
    lc_job_end(entry->job, entry->error);
    entry->ended(entry->job, entry->data);
    pthread_mutex_lock(&pool->lock);
    reserve(pool, entry, 0);
}

/* What a free worker could do for this job now, or NULL. */
static Step next_step(const LcPool *pool, const Entry *entry)
{
    bool is_idle = entry->n_busy == 0;
    if (entry->is_finished || atomic_load(lc_job_stop(entry->job)))
        return is_idle ? end : NULL;
    if (!entry->is_planned)
        return is_idle ? plan : NULL;
    if (entry->n_threads == 0)
        return can_admit(pool, entry) ? advance : NULL;
    if (!entry->run || lc_phase_run_is_done(entry->run))
        return is_idle ? advance : NULL;
    if (lc_phase_run_has_merge(entry->run))
        return merge;
    return lc_phase_run_has_unit(entry->run) && has_room_for_unit(pool, entry) ? run_unit : NULL;
}

/* Workers. */

/* The turn goes to the job that has had the least time, unless one can end and free its memory. */
static Step choose(const LcPool *pool, Entry **chosen)
{
    Step chosen_step = NULL;
    for (guint i = 0; i < pool->entries->len && chosen_step != end; i++) {
        Entry *entry = pool->entries->pdata[i];
        Step step = next_step(pool, entry);
        if (step && (!chosen_step || step == end || entry->time_used < (*chosen)->time_used)) {
            chosen_step = step;
            *chosen = entry;
        }
    }
    return chosen_step;
}

static void take_turn(LcPool *pool, Entry *entry, Step step)
{
    /* A job earns no credit for the time in which it had nothing to do. */
    if (step != end)
        pool->fair_time = entry->time_used = MAX(entry->time_used, pool->fair_time);
    int64_t start = g_get_monotonic_time();
    entry->n_busy++;
    pthread_cond_signal(&pool->changed); /* there may be work for one more */
    step(pool, entry);
    entry->n_busy--;
    entry->time_used += 1 + g_get_monotonic_time() - start;
    if (step == end)
        g_free(entry);
}

static void wait_for_change(LcPool *pool)
{
    if (!first_in_line(pool)) {
        pthread_cond_wait(&pool->changed, &pool->lock);
        return;
    }
    /* A job that waits for memory has no step that would notice its being cancelled. */
    lc_cond_wait_until(&pool->changed, &pool->lock, lc_time_in(0.1));
}

static void *work(void *data)
{
    LcPool *pool = data;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing || pool->entries->len > 0) {
        Entry *entry = NULL;
        Step step = choose(pool, &entry);
        if (step)
            take_turn(pool, entry, step);
        else
            wait_for_change(pool);
    }
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

LcPool *lc_pool_new(unsigned n_workers, size_t memory_budget, GError **error)
{
    g_autoptr(LcPool) pool = g_new0(LcPool, 1);
    pthread_mutex_init(&pool->lock, NULL);
    lc_cond_init(&pool->changed);
    pool->entries = g_ptr_array_new();
    pool->n_workers = n_workers ? MIN(n_workers, LC_MAX_WORKERS) : lc_usable_cores();
    pool->budget = memory_budget ? memory_budget : lc_usable_memory() / 10 * 8;
    pool->cache = lc_cache_new(cache_limit(pool));
    for (; pool->n_started < pool->n_workers; pool->n_started++)
        if (!lc_thread_start(&pool->workers[pool->n_started], "worker", work, pool, error))
            return NULL;
    return g_steal_pointer(&pool);
}

void lc_pool_free(LcPool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    for (guint i = 0; i < pool->entries->len; i++)
        lc_job_cancel(((Entry *)pool->entries->pdata[i])->job);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);

    for (unsigned i = 0; i < pool->n_started; i++)
        pthread_join(pool->workers[i], NULL);
    g_ptr_array_unref(pool->entries);
    lc_cache_free(pool->cache);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool);
}

void lc_pool_submit(LcPool *pool, LcJob *job, LcJobEnded ended, void *data)
{
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){.job = job, .ended = ended, .data = data};
    pthread_mutex_lock(&pool->lock);
    if (pool->is_closing) /* from the callback of another job */
        lc_job_cancel(job);
    g_ptr_array_add(pool->entries, entry);
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}
