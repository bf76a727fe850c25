#include "cli/commands.h"

#include "cli/delivery.h"
#include "cli/job_inputs.h"
#include "cli/local_run.h"
#include "cli/remote_run.h"
#include "jobs/resources.h"

#include <math.h>

static const LcParameter OPTIONS[] = {
    LC_DELIVERY_OPTIONS,
    {"build", LC_PARAMETER_LIST, .placeholder = "[INPUT=]NAME",
     .help = "The genome build of all inputs (GRCh38) or of single ones (genes=GRCh38)"},
    {"dry_run", LC_PARAMETER_FLAG, "false",
     .help = "Only check the inputs, and estimate time and memory"},
    {"threads", LC_PARAMETER_INTEGER, .min = 1, .max = INFINITY,
     .help = "Use at most this many threads; by default all cores"},
    {"memory_gb", LC_PARAMETER_NUMBER, .min = 0.001, .max = 1e6,
     .help = "The memory budget; by default 80% of what the process may use"},
    {0},
};

static bool run_here(const LcJobInputs *inputs, const LcFlags *flags, GError **error)
{
    const json_t *options = flags->options;
    g_autoptr(LcJob) job = lc_job_with_inputs(inputs, flags->parameters, error);
    if (!job || !lc_job_inputs_check_local(inputs, error))
        return false;
    LcDelivery delivery = {inputs->type, options, inputs->paths};
    if (lc_parameter_flag(options, "dry_run"))
        lc_job_set_dry_run(job);
    else if (!lc_delivery_prepare(&delivery, error))
        return false;
    int64_t n_threads = lc_integer_at(options, "threads");
    size_t budget = (size_t)(json_number_value(json_object_get(options, "memory_gb")) * 1e9);
    const LcOutcome *outcome = lc_run_locally(job, (unsigned)MIN(n_threads, LC_MAX_WORKERS), budget,
                                              !lc_parameter_flag(options, "quiet"), error);
    return outcome && lc_deliver(&delivery, outcome, error);
}

static bool run(const LcCommand *command, const LcFlags *flags, GError **error)
{
    const LcJobType *type = lc_job_type_find(command->name, error);
    g_autoptr(LcJobInputs) inputs = type ? lc_job_inputs_new(type, flags, error) : NULL;
    if (!inputs)
        return false;
    return lc_wants_remote_run(flags) ? lc_run_remotely(inputs, flags, error)
                                      : run_here(inputs, flags, error);
}

LcCommand lc_job_command(const LcJobType *type)
{
    return (LcCommand){type->name, type->help,
                       .flags = {type->inputs, type->parameters, OPTIONS, lc_remote_options(type)},
                       .run = run,
                       .details = "With a server, it runs there: files that the server lacks are "
                                  "uploaded, and dataset:NAME stands for one that it has."};
}
