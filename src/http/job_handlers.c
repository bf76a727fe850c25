#include "http/body.h"
#include "http/handlers.h"
#include "service/log.h"

/* `running` is from lc_queue_progress(). It is taken before the record is read, so that a job that
 * ends in between does not seem to have fallen back to no progress. */
static void add_progress(json_t *job, const json_t *running)
{
    if (lc_text_is(job, "status", "running"))
        json_object_update(job, json_object_get(running, lc_text_at(job, "id")));
}

bool lc_handle_get_job(LcCall *call, GError **error)
{
    g_autoptr(json_t) running = lc_queue_progress(call->api->queue);
    g_autoptr(json_t) job = lc_jobs_find(call->api->store, &call->user, call->id, error);
    if (!job)
        return false;
    if (!lc_text_at(job, "finished_at") && lc_call_wait(call, lc_handle_get_job))
        return true;
    add_progress(job, running);
    return lc_call_answer_json(call, g_steal_pointer(&job));
}

bool lc_handle_list_jobs(LcCall *call, GError **error)
{
    const char *type = lc_text_at(call->query, "type");
    if (type && !lc_job_type_find(type, error))
        return false;
    g_autoptr(json_t) running = lc_queue_progress(call->api->queue);
    json_t *page = lc_jobs_list(call->api->store, &call->user, call->query, error);
    const json_t *jobs = json_object_get(page, "jobs");
    for (size_t i = 0; i < json_array_size(jobs); i++)
        add_progress(json_array_get(jobs, i), running);
    return lc_call_answer_json(call, page);
}

static void answer_dry_run(const LcOutcome *outcome, void *call)
{
    if (g_error_matches(outcome->error, LC_ERROR, LC_ERROR_CANCELLED))
        lc_call_answer_problem(call, &(GError){LC_REFUSAL, LC_STOPPING, "the server is stopping"});
    else if (outcome->error)
        lc_call_answer_problem(call, outcome->error);
    else
        lc_call_answer_json(call, lc_outcome_account(outcome));
    lc_call_release(call);
}

/* Takes over `submission`. */
static bool start_dry_run(LcCall *call, LcSubmission *submission, GError **error)
{
    g_autoptr(LcSubmission) owned = submission;
    if (owned->importing)
        return lc_refuse(error, LC_CONFLICT,
                         "the dataset %s is still importing; a dry run needs it ready",
                         owned->importing);
    if (!lc_call_hold(call, error))
        return false;
    if (lc_queue_dry_run(call->api->queue, g_steal_pointer(&owned), answer_dry_run, call, error))
        return true;
    lc_call_release(call);
    return false;
}

bool lc_handle_create_job(LcCall *call, GError **error)
{
    const LcApi *api = call->api;
    g_autoptr(json_t) request = lc_body_parse_json(call, error);
    g_autoptr(LcSubmission) submission =
        request ? lc_submission_new(api->store, &call->user, request, error) : NULL;
    if (!submission)
        return false;
    if (json_is_true(json_object_get(call->query, "dry_run")))
        return start_dry_run(call, g_steal_pointer(&submission), error);

    if (!lc_jobs_add(api->store, &call->user, submission->fields, submission->inline_files,
                     api->limits.queued_jobs, error))
        return false;
    call->id = g_strdup(lc_staging_id(submission->inline_files));
    call->created = g_strconcat("/v1/jobs/", call->id, NULL);
    lc_log("job %s queued: %s", call->id, lc_text_at(submission->fields, "type"));
    lc_queue_wake(api->queue);
    return lc_handle_get_job(call, error);
}

bool lc_handle_cancel_job(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_jobs_find(call->api->store, &call->user, call->id, error);
    if (!job || !lc_jobs_cancel(call->api->store, call->id, error))
        return false;
    lc_log("job %s cancelled", call->id);
    lc_queue_drop(call->api->queue, call->id);
    return lc_handle_get_job(call, error);
}

bool lc_handle_delete_job(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_jobs_find(call->api->store, &call->user, call->id, error);
    if (!job || !lc_jobs_delete(call->api->store, call->id, error))
        return false;
    lc_log("job %s deleted", call->id);
    lc_queue_drop(call->api->queue, call->id);
    return lc_call_answer_nothing(call);
}
