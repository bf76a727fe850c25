/* What all calls share. */
#pragma once

#include "queue/queue.h"

#include <pthread.h>

typedef struct {
    const LcStore *store;
    LcQueue *queue;
    LcAlarms *alarms;
    LcLimits limits;
    LcExecutor *helpers; /* for all that is slower than an indexed read */

    pthread_mutex_t mutex;
    pthread_cond_t has_fewer_calls;
    unsigned n_calls;
    unsigned n_suspended;
    bool is_stopping; /* from then on, no call is suspended */
} LcApi;
