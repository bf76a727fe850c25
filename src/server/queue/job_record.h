/* From the stored record of a job to the job and its inputs. An input is either datasets, which the
 * record names by id, or *inline*: lines that came with the request, and are kept in a file. */
#pragma once

#include "engine/job.h"
#include "server/store/store.h"

/* The job for a record's `type`, `inputs` and `parameters`. */
LcJob *lc_job_from_record(const LcStore *store, const json_t *record, const char *inline_folder,
                          GError **error);

/* A job's `inputs` as a new request would give them, with the lines of an inline list. */
json_t *lc_inputs_from_record(const LcStore *store, const json_t *record, GError **error);

/* Whether a request may give this input as a list of lines. */
bool lc_input_may_be_inline(const LcInput *input);

/* The name of the file that holds the lines of an inline input. Free it with g_free(). */
char *lc_inline_file_name(const char *input);
