/* Getting a dataset of this machine onto a server. These functions fill in the checksums of its
 * files, and return the server's record of it, which may still be importing. */
#pragma once

#include "client/client.h"

/* Sends nothing if the caller has the same dataset under that name already. */
json_t *lc_client_upload(LcClient *client, const char *name, LcDataset *dataset, GError **error);

/* The same, under `title` and a digest of its content, so that the name is never taken. */
json_t *lc_client_upload_titled(LcClient *client, const char *title, LcDataset *dataset,
                                GError **error);

/* Any dataset that the caller may use, and that gives a job the same bytes: one of the same kind
 * and build, whose files have the same names and checksums. Without one, it is uploaded under a
 * name that follows from all of that. */
json_t *lc_client_provide(LcClient *client, LcDataset *dataset, GError **error);
