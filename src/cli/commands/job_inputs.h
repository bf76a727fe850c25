/* The datasets that a command line gives to a job. */
#pragma once

#include "cli/commands/flags.h"
#include "engine/job.h"

typedef struct {
    const LcInput *input;
    LcDataset *dataset;    /* with the build that --build states; no files for a reference */
    const char *reference; /* the NAME of `dataset:NAME`, or NULL */
} LcGivenInput;

typedef struct {
    const LcJobType *type;
    GArray *given;    /* of LcGivenInput, in the order of the type's inputs */
    GPtrArray *paths; /* of all their files */
} LcJobInputs;

/* `flags` must outlive the result. Fails for a file that cannot be read. */
LcJobInputs *lc_job_inputs_new(const LcJobType *type, const LcFlags *flags, GError **error);
void lc_job_inputs_free(LcJobInputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcJobInputs, lc_job_inputs_free)

/* Fails where one of them is on a server. */
bool lc_job_inputs_check_local(const LcJobInputs *inputs, GError **error) LC_MUST_CHECK;

/* Fails where an input is missing, or does not go with the parameters. It touches no file. */
LcJob *lc_job_with_inputs(const LcJobInputs *inputs, const json_t *parameters, GError **error);
