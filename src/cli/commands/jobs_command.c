#include "cli/commands/following.h"

#include "analyses/list.h"
#include "cli/commands/interruption.h"
#include "cli/commands/management.h"
#include "cli/display/text_table.h"
#include "client/records.h"

#include <math.h>

static char *describe_progress(const json_t *value)
{
    return g_strdup_printf("%.0f%%", floor(100 * json_number_value(value)));
}

static char *describe_duration(const json_t *value)
{
    return lc_duration_text(json_number_value(value));
}

static const LcField LIST_FIELDS[] = {
    {"id"},
    {"type"},
    {"name"},
    {"owner"},
    {"status"},
    {"place", "queue_position"},
    {"progress", .describe = describe_progress},
    {"left", "seconds_left", .describe = describe_duration},
    {"created", "created_at", .describe = lc_describe_time},
    {0},
};

static const LcField FIELDS[] = {
    {"id"},
    {"type"},
    {"name"},
    {"owner"},
    {"sharing"},
    {"groups"},
    {"status"},
    {"place in line", "queue_position"},
    {"progress", .describe = describe_progress},
    {"phase"},
    {"time left", "seconds_left", .describe = describe_duration},
    {"created", "created_at", .describe = lc_describe_time},
    {"started", "started_at", .describe = lc_describe_time},
    {"finished", "finished_at", .describe = lc_describe_time},
    {"error", "detail", "error"},
    {0},
};

static bool list(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return lc_print_paged_list(flags, "/v1/jobs", "jobs", LIST_FIELDS, error);
}

static bool show(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    static const char *const SECTIONS[] = {"inputs", "parameters", NULL};
    g_autoptr(json_t) job = lc_ask_server(flags, "GET", "/v1/jobs/*", NULL, error);
    return job && lc_print_record(job, FIELDS, SECTIONS, flags->options, error);
}

static bool deliver(const LcFlags *flags, bool may_wait, GError **error)
{
    const char *id = flags->operands[0];
    g_autofree char *path = lc_route_path("/v1/jobs/*", id);
    g_autoptr(LcClient) client = lc_connect(flags->options, error);
    g_autoptr(json_t) job = client ? lc_client_get(client, path, NULL, error) : NULL;
    if (!job)
        return false;
    if (!may_wait && !lc_job_record_has_ended(job))
        return lc_fail(error, LC_ERROR_SYSTEM,
                       "the job is still %s; `locinet jobs follow` waits for it",
                       lc_text_at(job, "status"));
    g_autoptr(GPtrArray) no_inputs = g_ptr_array_new();
    const char *type = lc_text_at(job, "type");
    LcDelivery delivery = {lc_job_type_find(type ? type : "", NULL), flags->options, no_inputs};
    if (!lc_delivery_prepare(&delivery, error))
        return false;
    lc_catch_interruption();
    return lc_follow(client, id, &delivery, false, error);
}

static bool follow(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return deliver(flags, true, error);
}

static bool results(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return deliver(flags, false, error);
}

static bool cancel(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return lc_act_on_operands(flags, lc_cancel_remote_job, error);
}

/* Takes over `changes`, which is NULL if they could not be made. */
static bool patch(const LcFlags *flags, json_t *changes, GError **error)
{
    g_autoptr(json_t) body = changes;
    g_autoptr(json_t) job = body ? lc_ask_server(flags, "PATCH", "/v1/jobs/*", body, error) : NULL;
    return job && lc_print_record(job, FIELDS, NULL, flags->options, error);
}

static bool share(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return patch(flags, lc_sharing_request(flags->options, error), error);
}

static bool rename_job(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return patch(flags, lc_change_request("name", flags->operands[1], error), error);
}

static json_t *delete_job(LcClient *client, const char *id, GError **error)
{
    g_autofree char *path = lc_route_path("/v1/jobs/*", id);
    return lc_client_call(client, &(LcClientRequest){"DELETE", path}, error);
}

static bool delete_all(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return lc_act_on_operands(flags, delete_job, error);
}

static const LcParameter FILTERS[] = {
    {"status", LC_PARAMETER_CHOICE,
     LC_CHOICES("queued", "running", "succeeded", "failed", "cancelled"),
     .help = "Only those in this state"},
    {"type", LC_PARAMETER_TEXT, .placeholder = "NAME", .help = "Only those of this command"},
    LC_OWNER_FILTERS,
    {0},
};

static const LcParameter DELIVERY_OPTIONS[] = {LC_DELIVERY_OPTIONS, {0}};

const LcCommand lc_jobs_commands[] = {
    {"list", "List your jobs, and those that are shared with you",
     LC_SERVER_FLAGS(.parameters = FILTERS, .options = lc_list_options), list},
    {"show", "Show a job's state, inputs and parameters",
     LC_SERVER_FLAGS(.operands = "ID", .options = lc_format_options), show},
    {"follow", "Wait for a job, and write its result as its own command would",
     LC_SERVER_FLAGS(.operands = "ID", .options = DELIVERY_OPTIONS), follow},
    {"results", "Write the result of a job that has ended",
     LC_SERVER_FLAGS(.operands = "ID", .options = DELIVERY_OPTIONS), results},
    {"cancel", "Stop jobs", LC_SERVER_FLAGS(.operands = "ID..."), cancel},
    {"rename", "Give a job another name",
     LC_SERVER_FLAGS(.operands = "ID NAME", .options = lc_format_options), rename_job},
    {"share", "Choose who may see a job and its result",
     LC_SERVER_FLAGS(.operands = "ID", .options = lc_sharing_options), share},
    {"delete", "Stop jobs, and remove them with their results",
     LC_SERVER_FLAGS(.operands = "ID..."), delete_all},
    {0},
};
