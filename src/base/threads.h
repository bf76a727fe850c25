/* Small conveniences over pthreads, which the thread sanitizer can see, unlike GLib's locks. */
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

/* A thread that sleeps between its tasks until it is told to stop. */
typedef struct {
    pthread_mutex_t mutex; /* guards `is_stopping`, and whatever else its owner chooses */
    pthread_cond_t wake;
    bool is_stopping;
    bool is_started;
    pthread_t thread;
} LcBackgroundThread;

void lc_background_init(LcBackgroundThread *background);

/* The other arguments are those of lc_thread_start(). */
bool lc_background_start(LcBackgroundThread *background, const char *name, void *(*run)(void *),
                         void *data, GError **error) LC_MUST_CHECK;

/* Sets `is_stopping`, wakes and joins the thread if it was started, and destroys the mutex. */
void lc_background_stop(LcBackgroundThread *background);
