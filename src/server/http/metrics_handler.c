/* /metrics. It holds counts over all users, and no name, id or other text of theirs. */
#include "engine/resources.h"
#include "server/http/handlers.h"
#include "server/http/prometheus.h"

#include <sys/resource.h>

/* `table` is also the metric's name. Each of `statuses` is shown, even if nothing has it. */
static bool add_status_counts(GString *text, const LcStore *store, const char *table,
                              const char *const *statuses, GError **error)
{
    g_autofree char *query =
        g_strdup_printf("SELECT json_group_object(status, n) AS \"counts:json\""
                        " FROM (SELECT status, count(*) AS n FROM %s GROUP BY status)",
                        table);
    g_autoptr(json_t) rows = lc_database_read(store->database, query, NULL, error);
    const json_t *counts = json_object_get(json_array_get(rows, 0), "counts");
    g_autofree char *name = g_strconcat("locinet_", table, NULL);
    lc_metric_begin(text, name, "gauge", "How many are stored, by status.");
    for (; *statuses; statuses++)
        g_string_append_printf(text, "%s{status=\"%s\"} %" G_GINT64_FORMAT "\n", name, *statuses,
                               lc_integer_at(counts, *statuses));
    return rows != NULL;
}

static bool add_store(GString *text, const LcStore *store, GError **error)
{
    static const char *const of_jobs[] = {"queued", "running",   "succeeded",
                                          "failed", "cancelled", NULL};
    static const char *const of_datasets[] = {"importing", "ready", "failed", NULL};
    g_autoptr(json_t) oldest = lc_database_read(
        store->database,
        "SELECT unixepoch() - unixepoch(min(created_at)) AS age FROM jobs WHERE status = 'queued'",
        NULL, error);
    lc_metric_add(text, "locinet_oldest_queued_job_seconds", "gauge",
                  (double)lc_integer_at(json_array_get(oldest, 0), "age"),
                  "Age of the oldest queued job, or 0.");
    lc_metric_add(text, "locinet_disk_free_bytes", "gauge", (double)lc_store_free_bytes(store),
                  "Free space on the state folder's disk.");
    return oldest && add_status_counts(text, store, "jobs", of_jobs, error) &&
           add_status_counts(text, store, "datasets", of_datasets, error);
}

static double count_descriptors(void)
{
    g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, NULL);
    double count = 0;
    while (folder && g_dir_read_name(folder))
        count++;
    return count;
}

static double in_seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

/* Under the names that Prometheus's own libraries give them. */
static void add_process(GString *text, const LcApi *api)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    lc_metric_add(text, "process_cpu_seconds_total", "counter",
                  in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime), "Processor time used.");
    lc_metric_add(text, "process_resident_memory_bytes", "gauge",
                  (double)lc_memory_use().resident_bytes, "Resident memory.");
    lc_metric_add(text, "process_open_fds", "gauge", count_descriptors(), "Open descriptors.");
    lc_metric_add(text, "process_start_time_seconds", "gauge", (double)api->start_time,
                  "When the server started, in Unix time.");
}

bool lc_handle_metrics(LcCall *call, GError **error)
{
    const LcApi *api = call->api;
    g_autoptr(GString) text = g_string_new(NULL);
    lc_metric_begin(text, "locinet_build_info", "gauge", "The version, as a label.");
    g_string_append(text, "locinet_build_info{version=\"" LOCINET_VERSION "\"} 1\n");
    if (!add_store(text, api->store, error))
        return false;
    if (api->tls)
        lc_metric_add(text, "locinet_tls_certificate_expiry_seconds", "gauge",
                      (double)lc_tls_expiry(api->tls),
                      "When the certificate expires, in Unix time.");
    lc_traffic_expose(api->traffic, text);
    add_process(text, api);
    return lc_call_answer(
        call, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
        MHD_create_response_from_buffer(text->len, text->str, MHD_RESPMEM_MUST_COPY));
}
