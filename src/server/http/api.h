/* The state that all calls (HTTP requests, see call.h) share. */
#pragma once

#include "server/http/tls.h"
#include "server/http/traffic.h"
#include "server/queue/queue.h"
#include "server/service/meters.h"
#include "server/store/audit.h"
#include "server/store/data_roots.h"

#include <pthread.h>

typedef struct {
    const LcStore *store;
    LcQueue *queue;
    LcAlarms *alarms;
    LcLimits limits;
    LcExecutor *helpers; /* threads for any work that is slower than an indexed read */
    LcExecutor *copiers; /* threads that read data roots, whose disks may be slow or hang */
    LcTls *tls;          /* NULL for plain HTTP */
    const LcDataRoots *data_roots;
    LcAudit *audit;
    LcMeters *meters;
    LcTraffic *traffic;
    time_t start_time;

    pthread_mutex_t mutex;
    pthread_cond_t has_fewer_calls;
    unsigned n_calls;
    unsigned n_suspended;
    bool is_stopping; /* from then on, no call is suspended */
} LcApi;
