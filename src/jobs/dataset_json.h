/* A dataset on its way to another process. It holds paths, so it is never shown to a user. */
#pragma once

#include "jobs/dataset.h"
#include "jobs/json.h"

json_t *lc_dataset_to_json(const LcDataset *dataset);
LcDataset *lc_dataset_from_json(const json_t *sent, GError **error);
