#include "server/http/body.h"

#include "analyses/list.h"
#include "server/http/handlers.h"
#include "server/queue/job_record.h"
#include "server/service/log.h"
#include "server/store/redaction.h"

#include <string.h>

enum {
    MAX_KEY_BYTES = 255
};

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

/* A list may hold its owner's notes, so sharing the job does not show it. */
bool lc_handle_get_lists(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_jobs_find(call->api->store, &call->user, call->id, error);
    if (!job)
        return false;
    bool is_own = lc_text_is(job, "owner", call->user.name);
    json_t *listed = json_object(), *input = NULL;
    const char *name = NULL;
    json_object_foreach (json_object_get(job, "inputs"), name, input) {
        if (is_own && json_is_object(input) && !json_object_get(input, "job"))
            json_object_set(listed, name, input);
    }
    json_object_set_new(job, "inputs", listed);
    json_t *lists = lc_inputs_from_record(call->api->store, job, error);
    return lists && lc_call_answer_json(call, json_pack("{s:o}", "lists", lists));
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

static void answer_plan(LcCall *call, const LcOutcome *outcome)
{
    g_autoptr(json_t) original = lc_outcome_to_json(outcome);
    g_autoptr(json_t) answer = json_deep_copy(original);
    if (outcome->error)
        json_object_set_new(answer, "error", lc_problem_new(outcome->error));
    if (call->hides_samples)
        lc_redact_samples(answer);
    if (!outcome->error) {
        lc_call_answer_json(call, g_steal_pointer(&answer));
        return;
    }
    g_autoptr(GError) error =
        g_error_new_literal(outcome->error->domain, outcome->error->code,
                            lc_text_at(json_object_get(answer, "error"), "detail"));
    lc_call_answer_problem(call, error);
}

static bool has_client_left(void *call)
{
    return lc_call_has_client_left(call);
}

static void answer_dry_run(const LcOutcome *outcome, void *call)
{
    bool is_cancelled = g_error_matches(outcome->error, LC_ERROR, LC_ERROR_CANCELLED);
    if (is_cancelled && has_client_left(call))
        lc_call_answer_problem(
            call, &(GError){LC_ERROR, LC_ERROR_USAGE, "the client has closed its connection"});
    else if (is_cancelled)
        lc_call_answer_problem(call, &(GError){LC_REFUSAL, LC_STOPPING, "the server is stopping"});
    else
        answer_plan(call, outcome);
    lc_call_release(call);
}

static json_t *describe_for_audit(const LcSubmission *submission)
{
    const json_t *fields = submission->fields;
    return json_pack("{s:s, s:o}", "type", lc_text_at(fields, "type"), "datasets",
                     json_deep_copy(json_object_get(fields, "datasets")));
}

static bool start_dry_run(LcCall *call, json_t *request, GError **error)
{
    g_autoptr(LcSubmission) submission =
        lc_submission_new(call->api->store, &call->user, request, error);
    if (!submission)
        return false;
    if (submission->importing)
        return lc_refuse(error, LC_CONFLICT,
                         "the dataset %s is still importing; a dry run needs it ready",
                         submission->importing);
    call->hides_samples = lc_flag_at(submission->fields, "borrows_samples");
    call->audit_detail = describe_for_audit(submission);
    if (!lc_call_hold(call, error))
        return false;
    if (lc_queue_dry_run(call->api->queue, g_steal_pointer(&submission),
                         (LcDryRunCaller){answer_dry_run, has_client_left, call}, error))
        return true;
    lc_call_release(call);
    return false;
}

/* The idempotency key and the checksum of `request`, as lc_jobs_find_repeated() takes them. The
 * object is empty if the request has no key. */
static json_t *identify(const LcCall *call, const json_t *request, GError **error)
{
    const char *key = lc_call_header(call, "Idempotency-Key");
    if (!key)
        return json_object();
    if (*key == '\0' || strlen(key) > MAX_KEY_BYTES || !g_str_is_ascii(key)) {
        lc_fail(error, LC_ERROR_USAGE,
                "the header Idempotency-Key must be 1 to %d ASCII characters, such as a UUID",
                MAX_KEY_BYTES);
        return NULL;
    }
    g_autofree char *text = json_dumps(request, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return json_pack("{s:s, s:s}", "idempotency_key", key, "request_sha256", checksum);
}

/* Sets the call's id if an earlier request has made the job. */
static bool look_for_earlier(LcCall *call, const json_t *identity, GError **error)
{
    g_autoptr(json_t) rows = lc_jobs_find_repeated(call->api->store, &call->user, identity, error);
    lc_call_set_id(call, lc_text_at(json_array_get(rows, 0), "id"));
    return rows != NULL;
}

static bool queue_job(LcCall *call, json_t *request, json_t *identity, GError **error)
{
    const LcApi *api = call->api;
    g_autoptr(LcSubmission) submission = lc_submission_new(api->store, &call->user, request, error);
    if (!submission)
        return false;
    json_object_update(submission->fields, identity);
    if (!lc_jobs_add(api->store, &call->user, submission->fields, submission->inline_files,
                     api->limits.queued_jobs, error))
        return false;
    lc_call_set_id(call, lc_staging_id(submission->inline_files));
    call->audit_detail = describe_for_audit(submission);
    lc_log("job %s queued: %s", call->id, lc_text_at(submission->fields, "type"));
    lc_queue_wake(api->queue);
    return true;
}

static bool queue_job_once(LcCall *call, json_t *request, GError **error)
{
    g_autoptr(json_t) identity = identify(call, request, error);
    if (!identity || !look_for_earlier(call, identity, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (call->id || queue_job(call, request, identity, &cause))
        return true;
    /* Another request with this key may have come in between. */
    if (!look_for_earlier(call, identity, error))
        return false;
    if (!call->id)
        g_propagate_error(error, g_steal_pointer(&cause));
    return call->id != NULL;
}

bool lc_handle_create_job(LcCall *call, GError **error)
{
    g_autoptr(json_t) request = lc_body_parse_json(call, error);
    if (request && lc_flag_at(call->query, "dry_run"))
        return start_dry_run(call, request, error);
    if (!request || !queue_job_once(call, request, error))
        return false;
    call->created = g_strconcat("/v1/jobs/", call->id, NULL);
    return lc_handle_get_job(call, error);
}

bool lc_handle_cancel_job(LcCall *call, GError **error)
{
    const LcStore *store = call->api->store;
    g_autoptr(json_t) job = lc_jobs_find_to_change(store, &call->user, call->id, error);
    if (!job || !lc_jobs_cancel(store, call->id, error))
        return false;
    lc_log("job %s cancelled", call->id);
    lc_queue_drop(call->api->queue, call->id);
    return lc_call_answer_json(call, lc_jobs_find_to_change(store, &call->user, call->id, error));
}

bool lc_handle_delete_job(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_jobs_find_to_change(call->api->store, &call->user, call->id, error);
    if (!job || !lc_jobs_delete(call->api->store, call->id, error))
        return false;
    call->audit_detail = json_pack("{s:s}", "owner", lc_text_at(job, "owner"));
    lc_log("job %s deleted", call->id);
    lc_queue_drop(call->api->queue, call->id);
    return lc_call_answer_nothing(call);
}
