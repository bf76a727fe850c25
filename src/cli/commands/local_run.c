#include "cli/commands/local_run.h"

#include "cli/display/progress_bar.h"
#include "cli/display/terminal.h"
#include "engine/resources.h"
#include "engine/single_run.h"

static const double REDRAW_SECONDS = 0.2;

static void draw(LcProgress progress, void *data G_GNUC_UNUSED)
{
    lc_progress_bar_draw(progress.fraction, progress.phase, progress.seconds_left);
}

const LcOutcome *lc_run_locally(LcJob *job, const json_t *options, GError **error)
{
    LcSingleRun run = {
        .n_threads = (unsigned)MIN(lc_integer_at(options, "threads"), LC_MAX_WORKERS),
        .memory_budget = (size_t)(lc_number_at(options, "memory_gb") * 1e9),
        .show = !lc_flag_at(options, "quiet") && lc_has_terminal() ? draw : NULL,
        .seconds_between = REDRAW_SECONDS,
    };
    const LcOutcome *outcome = lc_run_single_job(job, &run, error);
    lc_progress_bar_clear();
    return outcome;
}
