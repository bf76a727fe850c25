/* What a job does with its request, beyond what job_type.h offers to job types. */
#pragma once

#include "request/job_type.h"

/* Takes over `parameters`. */
void lc_request_init(LcRequest *request, const LcJobType *type, json_t *parameters);
void lc_request_clear(LcRequest *request);

/* Takes over `dataset`, and checks nothing. */
void lc_request_add(LcRequest *request, const LcInput *input, LcDataset *dataset);

/* Every LcDataset, in the order of the type's inputs. The array is the caller's. */
GPtrArray *lc_request_datasets(const LcRequest *request);

/* Warns where positions from several inputs meet and a build is not stated. */
void lc_request_warn_of_builds(const LcRequest *request, LcReport *report);

/* What it takes to repeat the job: version, instruction set, parameters and checksums. */
json_t *lc_request_provenance(const LcRequest *request);
