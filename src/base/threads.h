/* Small conveniences over pthreads. */
#pragma once

#include "locinet/error.h"

#include <pthread.h>
#include <stdint.h>

static inline pthread_mutex_t *lc_lock(pthread_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void lc_unlock(pthread_mutex_t *const *mutex)
{
    pthread_mutex_unlock(*mutex);
}

/* Holds `mutex` until the end of the scope. */
#define LC_LOCKED(mutex)                                                                           \
    pthread_mutex_t *const held __attribute__((cleanup(lc_unlock), unused)) = lc_lock(mutex)

/* `name` is what top and debuggers show: 15 characters at most. */
bool lc_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *data,
                     GError **error) LC_MUST_CHECK;

/* A time of g_get_monotonic_time(), `seconds` from now. */
int64_t lc_time_in(double seconds);

/* Makes a condition that lc_cond_wait_until() can wait for. */
void lc_cond_init(pthread_cond_t *cond);

/* False once `time` has come. */
bool lc_cond_wait_until(pthread_cond_t *cond, pthread_mutex_t *mutex, int64_t time);
