#include "server/queue/recovery.h"

#include "server/queue/outcomes.h"
#include "server/service/log.h"
#include "server/store/dispatch.h"

static bool fail_culprit(const LcStore *store, LcAlarms *alarms, const json_t *job,
                         const LcCrash *crash, GError **error)
{
    g_autoptr(GError) fault = NULL;
    lc_fail(&fault, LC_ERROR_SYSTEM,
            "the server crashed %d times while it ran this job (%s), so the job is not tried again",
            (int)lc_integer_at(job, "crashes"), crash->cause);
    return lc_record_job_outcome(store, alarms, lc_text_at(job, "id"), &(LcOutcome){.error = fault},
                                 NULL, error);
}

static bool count_crash(const LcStore *store, LcAlarms *alarms, const LcCrash *crash,
                        GError **error)
{
    lc_log_error("the last run crashed: %s", crash->cause);
    g_autoptr(json_t) suspects = lc_jobs_count_crash(store, crash->job_id, error);
    for (size_t i = 0; i < json_array_size(suspects); i++) {
        const json_t *job = json_array_get(suspects, i);
        int64_t n_before = lc_integer_at(job, "crashes") - 1;
        if (n_before < (crash->job_id ? 1 : LC_CRASHES_TO_RUN_ALONE))
            lc_log_warning("job %s may have caused that", lc_text_at(job, "id"));
        else if (!fail_culprit(store, alarms, job, crash, error))
            return false;
    }
    return suspects != NULL;
}

bool lc_recover_jobs(const LcStore *store, LcAlarms *alarms, const LcCrash *crash, GError **error)
{
    if (crash->cause && !count_crash(store, alarms, crash, error))
        return false;
    g_autoptr(json_t) interrupted = lc_jobs_requeue(store, error);
    for (size_t i = 0; i < json_array_size(interrupted); i++)
        lc_log("job %s was interrupted, and is queued again",
               lc_text_at(json_array_get(interrupted, i), "id"));
    return interrupted != NULL;
}
