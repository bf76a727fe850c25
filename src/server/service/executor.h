/* Threads that take tasks in the order given. */
#pragma once

#include "locinet/error.h"

typedef struct LcExecutor LcExecutor;
typedef void (*LcTask)(void *data);

LcExecutor *lc_executor_new(const char *name, unsigned n_threads, GError **error);

/* Finishes the tasks that were given, and ends the threads. */
void lc_executor_free(LcExecutor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcExecutor, lc_executor_free)

/* Returns at once. */
void lc_executor_post(LcExecutor *executor, LcTask task, void *data);

/* Returns when the task is done. Not from one of the executor's own threads. */
void lc_executor_run(LcExecutor *executor, LcTask task, void *data);
