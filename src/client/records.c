#include "client/records.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    PAGE_RECORDS = 1000,
    /* How long the server holds each answer: briefly for a progress bar, and else for less than
     * proxies allow. */
    SHOWN_WAIT_SECONDS = 1,
    SILENT_WAIT_SECONDS = 20,
};

json_t *lc_client_list(LcClient *client, const char *path, const char *key, json_t *query,
                       size_t most, GError **error)
{
    g_autoptr(json_t) filters = query;
    g_autoptr(json_t) records = json_array();
    for (size_t n_read = 0;;) {
        size_t limit = MIN(most - n_read, PAGE_RECORDS);
        json_object_set_new(filters, "offset", json_integer((json_int_t)n_read));
        json_object_set_new(filters, "limit", json_integer((json_int_t)limit));
        g_autoptr(json_t) page = lc_client_get(client, path, json_incref(filters), error);
        if (!page)
            return NULL;
        json_array_extend(records, json_object_get(page, key));
        bool was_full = json_array_size(records) == n_read + limit;
        n_read = json_array_size(records);
        json_int_t total = lc_integer_at(page, "total");
        if (!was_full || n_read >= most || (json_int_t)n_read >= total)
            return json_pack("{s:I, s:O}", "total", total, key, records);
    }
}

/* A slash cannot be part of a path's id, so OWNER/NAME goes by the list. */
static json_t *find_of_owner(LcClient *client, const char *reference, bool among_all,
                             GError **error)
{
    g_auto(GStrv) parts = g_strsplit(reference, "/", 2);
    json_t *query =
        json_pack("{s:s, s:s, s:b}", "owner", parts[0], "name", parts[1], "all", among_all);
    g_autoptr(json_t) list = lc_client_get(client, "/v1/datasets", query, error);
    json_t *dataset = json_array_get(json_object_get(list, "datasets"), 0);
    if (list && !dataset)
        lc_fail(error, LC_ERROR_USAGE, "no dataset %s %s", reference,
                among_all ? "exists" : "is shared with you");
    return json_incref(dataset);
}

static bool check_reference(const char *reference, GError **error)
{
    return (*reference && *reference != '/' && !g_str_has_suffix(reference, "/") &&
            g_utf8_validate(reference, -1, NULL)) ||
           lc_fail(error, LC_ERROR_USAGE, "'%s' is not a dataset's id, name or OWNER/NAME",
                   reference);
}

json_t *lc_client_find_dataset(LcClient *client, const char *reference, GError **error)
{
    if (!check_reference(reference, error))
        return NULL;
    if (strchr(reference, '/'))
        return find_of_owner(client, reference, false, error);
    g_autofree char *path = lc_route_path("/v1/datasets/*", reference);
    return lc_client_get(client, path, NULL, error);
}

char *lc_client_path_to_change(LcClient *client, const char *reference, GError **error)
{
    if (!check_reference(reference, error))
        return NULL;
    if (!strchr(reference, '/'))
        return lc_route_path("/v1/datasets/*", reference);
    g_autoptr(json_t) me = lc_client_get(client, "/v1/me", NULL, error);
    g_autoptr(json_t) dataset =
        me ? find_of_owner(client, reference, lc_flag_at(me, "admin"), error) : NULL;
    return dataset ? lc_route_path("/v1/datasets/*", lc_text_at(dataset, "id")) : NULL;
}

/* The record at `path`, when it has ended or some time has passed. */
static json_t *poll(LcClient *client, const char *path, bool (*has_ended)(const json_t *),
                    GError **error)
{
    int wait = lc_client_settings(client)->show_progress ? SHOWN_WAIT_SECONDS : SILENT_WAIT_SECONDS;
    int64_t start = g_get_monotonic_time();
    g_autoptr(json_t) record = lc_client_get(client, path, json_pack("{s:i}", "wait", wait), error);
    if (!record || has_ended(record))
        return g_steal_pointer(&record);
    /* A server that is stopping answers at once. */
    double elapsed = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return lc_client_pause(client, SHOWN_WAIT_SECONDS - elapsed, error) ? g_steal_pointer(&record)
                                                                        : NULL;
}

static bool is_imported(const json_t *dataset)
{
    return !lc_text_is(dataset, "status", "importing");
}

json_t *lc_client_await_dataset(LcClient *client, json_t *dataset, GError **error)
{
    g_autofree char *path = lc_route_path("/v1/datasets/*", lc_text_at(dataset, "id"));
    g_autofree char *activity = g_strconcat("importing ", lc_text_at(dataset, "name"), NULL);
    g_autoptr(json_t) latest = json_incref(dataset);
    while (latest && !is_imported(latest)) {
        lc_client_show_progress(client, 0, activity, NAN);
        json_decref(latest);
        latest = poll(client, path, is_imported, error);
    }
    if (!latest || lc_text_is(latest, "status", "ready"))
        return g_steal_pointer(&latest);
    lc_fail_with_problem(error, json_object_get(latest, "error"));
    return NULL;
}

bool lc_job_record_has_ended(const json_t *job)
{
    return !lc_text_is(job, "status", "queued") && !lc_text_is(job, "status", "running");
}

static void show_job(const LcClient *client, const json_t *job)
{
    const json_t *left = json_object_get(job, "seconds_left");
    const char *phase = lc_text_at(job, "phase");
    g_autofree char *activity = lc_text_is(job, "status", "queued")
                                    ? g_strdup_printf("queued, number %" PRId64 " in line",
                                                      lc_integer_at(job, "queue_position"))
                                    : g_strdup(phase ? phase : "running");
    lc_client_show_progress(client, lc_number_at(job, "progress"), activity,
                            json_is_number(left) ? json_number_value(left) : NAN);
}

json_t *lc_client_await_job(LcClient *client, const char *id, GError **error)
{
    g_autofree char *path = lc_route_path("/v1/jobs/*", id);
    for (;;) {
        g_autoptr(json_t) job = poll(client, path, lc_job_record_has_ended, error);
        if (!job || lc_job_record_has_ended(job))
            return g_steal_pointer(&job);
        show_job(client, job);
    }
}
