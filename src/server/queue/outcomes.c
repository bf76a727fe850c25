#include "server/queue/outcomes.h"

#include "server/service/log.h"
#include "server/service/problem.h"
#include "server/store/datasets.h"
#include "server/store/jobs.h"
#include "server/store/result.h"

static void announce(LcAlarms *alarms, const char *what, const char *id, const GError *failure)
{
    if (failure)
        lc_log_problem(failure, "%s %s failed", what, id);
    else
        lc_log("%s %s succeeded", what, id);
    lc_alarms_announce(alarms, id);
}

bool lc_record_import_outcome(const LcStore *store, LcAlarms *alarms, const char *id,
                              const LcOutcome *outcome, GError **error)
{
    g_autoptr(json_t) failed_jobs = lc_datasets_finish(store, id, outcome, error);
    if (!failed_jobs)
        return false;
    announce(alarms, "the import of dataset", id, outcome->error);
    for (size_t i = 0; i < json_array_size(failed_jobs); i++)
        announce(alarms, "job", lc_text_at(json_array_get(failed_jobs, i), "id"), outcome->error);
    return true;
}

/* The checkpoint is kept until the result is written, unless the result needs its disk space. */
static bool write_result(const LcStore *store, const char *id, GPtrArray *tables,
                         const LcStop *is_dropped, GError **error)
{
    if (lc_result_write(store, id, tables, is_dropped, error))
        return true;
    if (!g_error_matches(*error, LC_ERROR, LC_ERROR_NO_SPACE))
        return false;
    g_clear_error(error);
    lc_store_remove(store, LC_AREA_CHECKPOINTS, id);
    return lc_result_write(store, id, tables, is_dropped, error);
}

bool lc_record_job_outcome(const LcStore *store, LcAlarms *alarms, const char *id,
                           const LcOutcome *outcome, const LcStop *is_dropped, GError **error)
{
    LcOutcome recorded = *outcome;
    g_autoptr(GError) unstored = NULL;
    if (!recorded.error && !write_result(store, id, recorded.tables, is_dropped, &unstored))
        recorded.error = unstored;
    g_autoptr(json_t) finished = lc_jobs_finish(store, id, &recorded, error);
    if (!finished && g_error_matches(*error, LC_REFUSAL, LC_OVER_QUOTA)) {
        g_prefix_error(error, "cannot store the result: ");
        recorded.error = unstored = g_steal_pointer(error);
        finished = lc_jobs_finish(store, id, &recorded, error);
    }
    lc_store_remove(store, LC_AREA_CHECKPOINTS, id);
    if (json_array_size(finished) > 0)
        announce(alarms, "job", id, recorded.error);
    return finished != NULL;
}
