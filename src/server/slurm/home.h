/* The daemon's *home* under `shared_dir`, which has a folder for each job that is on the cluster.
 *
 * Its name is random, so that daemons which share the cluster leave each other's jobs alone. The
 * state folder records it, beside its own path: a copy of the state folder gets another home. */
#pragma once

#include "server/store/store.h"

/* Returns the home's path, to be freed with g_free(). Fails with LC_ERROR_USAGE where `shared_dir`
 * is not safe. Removes a former home that is anywhere else. */
char *lc_home_prepare(const LcStore *store, const char *shared_dir, GError **error);

/* Cancels the tasks of the jobs in the recorded home, if there is one, and removes it. */
void lc_home_remove(const LcStore *store);

/* The ids of the jobs that have a folder in `home`. Free them with g_strfreev(). */
char **lc_home_jobs(const char *home);
