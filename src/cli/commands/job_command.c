#include "cli/commands/commands.h"

#include "analyses/list.h"
#include "cli/commands/delivery.h"
#include "cli/commands/job_inputs.h"
#include "cli/commands/local_run.h"
#include "cli/commands/parts.h"
#include "cli/commands/remote_run.h"

/* The first is only for a divisible type. */
static const LcParameter OPTIONS[] = {
    LC_PART_OPTION,
    {"reference", LC_PARAMETER_TEXT, .placeholder = "NAME",
     .help = "Take the inputs that are not given from this reference, such as human-grch37, or "
             "from a manifest's path; see `locinet references`"},
    LC_WITHOUT_OPTION,
    LC_DELIVERY_OPTIONS,
    {"build", LC_PARAMETER_LIST, .placeholder = "[INPUT=]NAME",
     .help = "The genome build of all inputs (GRCh38) or of single ones (genes=GRCh38)"},
    {"dry_run", LC_PARAMETER_FLAG, "false",
     .help = "Only check the inputs, and estimate time and memory"},
    LC_LOCAL_OPTIONS,
    {0},
};

static bool run_here(const LcJobInputs *inputs, const LcFlags *flags, GError **error)
{
    const json_t *options = flags->options;
    g_autoptr(LcJob) job = lc_job_with_inputs(inputs, flags->parameters, error);
    if (!job || !lc_job_inputs_check_local(inputs, error))
        return false;
    LcDelivery delivery = {inputs->type, options, inputs->paths};
    if (lc_flag_at(options, "dry_run"))
        lc_job_set_dry_run(job);
    else if (!lc_delivery_prepare(&delivery, error))
        return false;
    const LcOutcome *outcome = lc_run_locally(job, options, error);
    return outcome && lc_deliver(&delivery, outcome, error);
}

static bool run(const LcCommand *command, const LcFlags *flags, GError **error)
{
    const LcJobType *type = lc_job_type_find(command->name, error);
    g_autoptr(LcJobInputs) inputs = type ? lc_job_inputs_new(type, flags, error) : NULL;
    if (!inputs)
        return false;
    bool is_part = lc_text_at(flags->options, "part") && !lc_flag_at(flags->options, "dry_run");
    if (!is_part && lc_wants_remote_run(type, flags))
        return lc_run_remotely(inputs, flags, error);
    return lc_job_inputs_fill(inputs, flags->options, error) &&
           (is_part ? lc_run_part : run_here)(inputs, flags, error);
}

LcCommand lc_job_command(const LcJobType *type)
{
    const LcParameter *options = type->part_parameter ? OPTIONS : OPTIONS + 1;
    return (LcCommand){type->name, type->help,
                       .flags = {type->inputs, type->parameters, options, lc_remote_options(type)},
                       .run = run,
                       .details = "With a server, it runs there: files that the server lacks are "
                                  "uploaded, and dataset:NAME stands for one that it has."};
}
