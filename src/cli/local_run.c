#include "cli/local_run.h"

#include "cli/messages.h"
#include "cli/progress_bar.h"
#include "jobs/pool.h"
#include "locinet/numerics.h"

#include <semaphore.h>
#include <time.h>

enum {
    REDRAW_MICROSECONDS = G_USEC_PER_SEC / 5,
};

static void draw(LcProgress progress)
{
    lc_progress_bar_draw(progress.fraction, progress.phase, progress.seconds_left);
}

static void on_ended(LcJob *job G_GNUC_UNUSED, void *ended)
{
    sem_post(ended);
}

static bool wait_briefly(sem_t *ended)
{
    int64_t soon = g_get_real_time() + REDRAW_MICROSECONDS;
    struct timespec deadline = {soon / G_USEC_PER_SEC, soon % G_USEC_PER_SEC * 1000};
    return sem_timedwait(ended, &deadline) == 0;
}

const LcOutcome *lc_run_locally(LcJob *job, unsigned n_threads, size_t memory_budget,
                                bool show_progress, GError **error)
{
    if (!lc_numerics_start(error))
        return NULL;
    LcPool *pool = lc_pool_new(n_threads, memory_budget, error);
    if (!pool)
        return NULL;
    bool has_bar = show_progress && lc_has_terminal();
    sem_t ended;
    sem_init(&ended, 0, 0);
    lc_pool_submit(pool, job, on_ended, &ended);
    while (!wait_briefly(&ended))
        if (has_bar)
            draw(lc_job_progress(job));
    lc_progress_bar_clear();
    lc_pool_free(pool);
    sem_destroy(&ended);
    return lc_job_outcome(job);
}
