#include "server/http/traffic.h"

#include "base/threads.h"
#include "server/http/prometheus.h"

#include <inttypes.h>

#define ANSWERS "locinet_http_requests_total"
#define DELAYS "locinet_http_request_duration_seconds"

static const double DELAY_BOUNDS[] = {0.001, 0.005, 0.02, 0.1, 0.5, 2, 10};

struct LcTraffic {
    pthread_mutex_t mutex;
    int n_connections;
    json_t *n_answers; /* by their labels */
    uint64_t n_delays_within[G_N_ELEMENTS(DELAY_BOUNDS)];
    uint64_t n_delays;
    double total_delay;
};

LcTraffic *lc_traffic_new(void)
{
    LcTraffic *traffic = g_new0(LcTraffic, 1);
    pthread_mutex_init(&traffic->mutex, NULL);
    traffic->n_answers = json_object();
    return traffic;
}

void lc_traffic_free(LcTraffic *traffic)
{
    json_decref(traffic->n_answers);
    pthread_mutex_destroy(&traffic->mutex);
    g_free(traffic);
}

void lc_traffic_count_connection(LcTraffic *traffic, int change)
{
    LC_LOCKED(&traffic->mutex);
    traffic->n_connections += change;
}

void lc_traffic_count_answer(LcTraffic *traffic, const LcRoute *route, unsigned status)
{
    g_autofree char *labels =
        g_strdup_printf("method=\"%s\",route=\"%s\",code=\"%u\"", route ? route->method : "other",
                        route ? route->path : "other", status);
    LC_LOCKED(&traffic->mutex);
    json_object_set_new(traffic->n_answers, labels,
                        json_integer(lc_integer_at(traffic->n_answers, labels) + 1));
}

void lc_traffic_count_delay(LcTraffic *traffic, double seconds)
{
    LC_LOCKED(&traffic->mutex);
    for (size_t i = 0; i < G_N_ELEMENTS(DELAY_BOUNDS); i++)
        traffic->n_delays_within[i] += seconds <= DELAY_BOUNDS[i];
    traffic->n_delays++;
    traffic->total_delay += seconds;
}

static void expose_delays(const LcTraffic *traffic, GString *text)
{
    lc_metric_begin(text, DELAYS, "histogram",
                    "Time from a request's arrival to its answer, unless it asked to wait.");
    for (size_t i = 0; i < G_N_ELEMENTS(DELAY_BOUNDS); i++)
        g_string_append_printf(text, DELAYS "_bucket{le=\"%g\"} %" PRIu64 "\n", DELAY_BOUNDS[i],
                               traffic->n_delays_within[i]);
    g_string_append_printf(text, DELAYS "_bucket{le=\"+Inf\"} %" PRIu64 "\n", traffic->n_delays);
    g_string_append_printf(text, DELAYS "_sum %.6f\n", traffic->total_delay);
    g_string_append_printf(text, DELAYS "_count %" PRIu64 "\n", traffic->n_delays);
}

void lc_traffic_expose(LcTraffic *traffic, GString *text)
{
    LC_LOCKED(&traffic->mutex);
    lc_metric_add(text, "locinet_http_connections", "gauge", traffic->n_connections,
                  "Open connections.");
    lc_metric_begin(text, ANSWERS, "counter", "Requests that were answered.");
    const char *labels = NULL;
    json_t *count = NULL;
    json_object_foreach (traffic->n_answers, labels, count)
        g_string_append_printf(text, ANSWERS "{%s} %lld\n", labels, json_integer_value(count));
    expose_delays(traffic, text);
}
