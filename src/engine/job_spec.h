/* Jobs and datasets on their way to another process. They hold paths, so no user of a server sees
 * them. */
#pragma once

#include "engine/job.h"

/* `{kind, build, files}` */
json_t *lc_dataset_to_json(const LcDataset *dataset);
LcDataset *lc_dataset_from_json(const json_t *sent, GError **error);

/* The spec of a job that has not started: `{type, parameters, inputs}`, where `inputs` maps each
 * name to a list of datasets. */
json_t *lc_job_spec(const LcJob *job);

/* The job again. Its type is one of `types`, which end with NULL. */
LcJob *lc_job_from_spec(const LcJobType *const *types, const json_t *spec, GError **error);

/* May change `dataset`, which belongs to the input `input`. */
typedef bool (*LcVisitDataset)(const char *input, LcDataset *dataset, void *data, GError **error);

/* Visits each dataset of `spec`, and writes it back. */
bool lc_job_spec_visit(json_t *spec, LcVisitDataset visit, void *data,
                       GError **error) LC_MUST_CHECK;
