/* Counts of connections and answers since the start. Any thread may use them. */
#pragma once

#include "server/http/routes.h"

typedef struct LcTraffic LcTraffic;

LcTraffic *lc_traffic_new(void);
void lc_traffic_free(LcTraffic *traffic);

/* `change` is 1 or -1. */
void lc_traffic_count_connection(LcTraffic *traffic, int change);

/* `route` is NULL for a request that matched none. */
void lc_traffic_count_answer(LcTraffic *traffic, const LcRoute *route, unsigned status);

/* The time from a request's arrival to its answer. */
void lc_traffic_count_delay(LcTraffic *traffic, double seconds);

/* Appends them all in Prometheus's text format. */
void lc_traffic_expose(LcTraffic *traffic, GString *text);
