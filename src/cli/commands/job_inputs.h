/* The datasets that a command line gives to a job. */
#pragma once

#include "cli/commands/flags.h"
#include "engine/job.h"

typedef struct {
    const LcInput *input;
    LcDataset *dataset;    /* with the build that --build states; no files if on a server */
    const char *on_server; /* the NAME of `dataset:NAME`, or NULL */
} LcGivenInput;

typedef struct {
    const LcJobType *type;
    GArray *given;     /* of LcGivenInput */
    GPtrArray *paths;  /* of all their files */
    json_t *reference; /* the one that has filled some of them, or NULL */
} LcJobInputs;

/* `flags` must outlive the result. Fails for a file that cannot be read. */
LcJobInputs *lc_job_inputs_new(const LcJobType *type, const LcFlags *flags, GError **error);
void lc_job_inputs_free(LcJobInputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcJobInputs, lc_job_inputs_free)

/* An entry for a command's table of options. */
/* clang-format off */
#define LC_WITHOUT_OPTION \
    {"without", LC_PARAMETER_LIST, .placeholder = "INPUT", \
     .help = "Leave out these inputs of the reference, such as network or panel"}
/* clang-format on */

/* An object with a null for each input that LC_WITHOUT_OPTION names. */
json_t *lc_declined_inputs(const json_t *options, GError **error);

/* Adds what the reference of --reference has for the inputs that are neither given nor declined. */
bool lc_job_inputs_fill(LcJobInputs *inputs, const json_t *options, GError **error) LC_MUST_CHECK;

/* Fails where one of them is on a server. */
bool lc_job_inputs_check_local(const LcJobInputs *inputs, GError **error) LC_MUST_CHECK;

/* Fails where an input is missing, or does not go with the parameters. It touches no file. */
LcJob *lc_job_with_inputs(const LcJobInputs *inputs, const json_t *parameters, GError **error);
