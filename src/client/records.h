/* Reading a server's lists, and waiting for its jobs and datasets. */
#pragma once

#include "client/client.h"

/* `{total, KEY: [...]}` with the first `most` records of a paged list, from as many pages as that
 * takes. Takes over `query`, an object of filters. */
json_t *lc_client_list(LcClient *client, const char *path, const char *key, json_t *query,
                       size_t most, GError **error);

/* The dataset that `reference` names: by its id, its name, or as owner/name. */
json_t *lc_client_find_dataset(LcClient *client, const char *reference, GError **error);

/* Its path for a PATCH or DELETE, with which an administrator also reaches what is not shared. */
char *lc_client_path_to_change(LcClient *client, const char *reference, GError **error);

/* The dataset, once it is ready. Fails with the error of its import. */
json_t *lc_client_await_dataset(LcClient *client, json_t *dataset, GError **error);

/* The job, once it has ended in whichever way. Its progress is shown until then. */
json_t *lc_client_await_job(LcClient *client, const char *id, GError **error);

bool lc_job_record_has_ended(const json_t *job);
