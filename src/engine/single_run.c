#include "engine/single_run.h"

#include "engine/pool.h"
#include "locinet/numerics.h"

#include <semaphore.h>
#include <time.h>

static void on_ended(LcJob *job G_GNUC_UNUSED, void *ended)
{
    sem_post(ended);
}

static bool wait_for(sem_t *ended, double seconds)
{
    int64_t soon = g_get_real_time() + (int64_t)(seconds * G_USEC_PER_SEC);
    struct timespec deadline = {soon / G_USEC_PER_SEC, soon % G_USEC_PER_SEC * 1000};
    return sem_timedwait(ended, &deadline) == 0;
}

const LcOutcome *lc_run_single_job(LcJob *job, const LcSingleRun *run, GError **error)
{
    if (!lc_numerics_start(error))
        return NULL;
    LcPool *pool = lc_pool_new((LcResources){run->n_threads, run->memory_budget}, error);
    if (!pool)
        return NULL;
    sem_t ended;
    sem_init(&ended, 0, 0);
    lc_pool_submit(pool, job, on_ended, &ended);
    while (!wait_for(&ended, run->seconds_between))
        if (run->show)
            run->show(lc_job_progress(job), run->data);
    lc_pool_free(pool);
    sem_destroy(&ended);
    return lc_job_outcome(job);
}
