#include "server/service/executor.h"

#include "base/threads.h"

#include <semaphore.h>

struct LcExecutor {
    pthread_mutex_t mutex;
    pthread_cond_t has_news;
    GQueue entries;
    bool is_closing;
    pthread_t *threads;
    unsigned n_threads;
};

typedef struct {
    LcTask task;
    void *data;
    sem_t *done; /* may be NULL */
} Entry;

static Entry *take_entry(LcExecutor *executor)
{
    LC_LOCKED(&executor->mutex);
    while (g_queue_is_empty(&executor->entries) && !executor->is_closing)
        pthread_cond_wait(&executor->has_news, &executor->mutex);
    return g_queue_pop_head(&executor->entries);
}

static void *work(void *executor)
{
    for (Entry *entry = take_entry(executor); entry; entry = take_entry(executor)) {
        entry->task(entry->data);
        if (entry->done)
            sem_post(entry->done);
        g_free(entry);
    }
    return NULL;
}

LcExecutor *lc_executor_new(const char *name, unsigned n_threads, GError **error)
{
    g_autoptr(LcExecutor) executor = g_new0(LcExecutor, 1);
    pthread_mutex_init(&executor->mutex, NULL);
    pthread_cond_init(&executor->has_news, NULL);
    executor->threads = g_new(pthread_t, n_threads);
    for (; executor->n_threads < n_threads; executor->n_threads++)
        if (!lc_thread_start(&executor->threads[executor->n_threads], name, work, executor, error))
            return NULL;
    return g_steal_pointer(&executor);
}

void lc_executor_free(LcExecutor *executor)
{
    if (!executor)
        return;
    pthread_mutex_lock(&executor->mutex);
    executor->is_closing = true;
    pthread_cond_broadcast(&executor->has_news);
    pthread_mutex_unlock(&executor->mutex);
    for (unsigned i = 0; i < executor->n_threads; i++)
        pthread_join(executor->threads[i], NULL);
    pthread_cond_destroy(&executor->has_news);
    pthread_mutex_destroy(&executor->mutex);
    g_free(executor->threads);
    g_free(executor);
}

static void add_entry(LcExecutor *executor, Entry entry)
{
    LC_LOCKED(&executor->mutex);
    g_queue_push_tail(&executor->entries, g_memdup2(&entry, sizeof entry));
    pthread_cond_signal(&executor->has_news);
}

void lc_executor_post(LcExecutor *executor, LcTask task, void *data)
{
    add_entry(executor, (Entry){task, data, NULL});
}

void lc_executor_run(LcExecutor *executor, LcTask task, void *data)
{
    sem_t done;
    sem_init(&done, 0, 0);
    add_entry(executor, (Entry){task, data, &done});
    while (sem_wait(&done) != 0)
        continue; /* a signal came first */
    sem_destroy(&done);
}
