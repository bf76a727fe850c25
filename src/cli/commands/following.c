#include "cli/commands/following.h"

#include "cli/commands/interruption.h"
#include "cli/display/messages.h"
#include "cli/display/progress_bar.h"
#include "cli/display/terminal.h"
#include "client/fetched_job.h"
#include "client/records.h"

#include <string.h>

enum {
    SECONDS_TO_CANCEL = 3
};

json_t *lc_cancel_remote_job(LcClient *client, const char *id, GError **error)
{
    g_autofree char *path = lc_route_path("/v1/jobs/*/cancel", id);
    return lc_client_call(client, &(LcClientRequest){"POST", path, .is_repeatable = true}, error);
}

static void say_how_to_return(const char *id)
{
    g_autofree char *note = g_strdup_printf(
        "the job stays on the server; see `locinet jobs follow %s` or `locinet jobs cancel %s`", id,
        id);
    lc_print_message("note", note);
}

static bool is_asked_to_cancel(const LcClient *client)
{
    lc_catch_interruption();
    lc_print_message("note", "no longer following; press Ctrl-C again now to cancel the job");
    return !lc_client_pause(client, SECONDS_TO_CANCEL, NULL);
}

/* One slip of the finger must not cost a day's work, so the first Ctrl-C cancels nothing. */
G_NORETURN static void leave(LcClient *client, const char *id, bool may_cancel)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) cancelled = NULL;
    if (may_cancel && lc_has_terminal() && is_asked_to_cancel(client))
        cancelled = lc_cancel_remote_job(client, id, &error);
    if (error)
        lc_print_message("error", error->message);
    if (cancelled)
        lc_print_message("note", "the job is cancelled");
    else
        say_how_to_return(id);
    lc_end_as_interrupted();
}

bool lc_follow(LcClient *client, const char *id, const LcDelivery *delivery, bool may_cancel,
               GError **error)
{
    g_autoptr(json_t) job = lc_client_await_job(client, id, error);
    lc_stop_catching_interruption();
    if (atomic_load(lc_interruption()))
        leave(client, id, may_cancel && !job);
    if (!job && lc_client_last_status(client) != LC_HTTP_NOT_FOUND)
        say_how_to_return(id);
    return job && lc_deliver_record(client, job, delivery, error);
}

typedef struct {
    LcClient *client;
    const char *id;
} RemoteJob;

/* The server draws from numbers that are not rounded, and from tables that need no fetching. */
static GString *fetch_plot(void *context, const LcPlotFile *file, GError **error)
{
    const RemoteJob *job = context;
    g_autofree char *path =
        lc_route_path("/v1/jobs/*/plots/*.*", job->id, file->plot, file->format);
    g_autoptr(json_t) query = json_pack("{s:s*}", "trait", file->trait);
    GString *plot = lc_client_send(job->client, &(LcClientRequest){"GET", path, query}, error);
    if (!plot && lc_client_last_status(job->client) == LC_HTTP_CONFLICT) {
        lc_client_note(job->client, "no %s: %s", file->name, (*error)->message);
        g_clear_error(error);
    }
    return plot;
}

static bool is_plain_word(const json_t *value)
{
    const char *word = json_string_value(value);
    return word && *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")];
}

/* The names and formats are checked, since they become names of files. */
static json_t *fetch_plot_list(void *context, GError **error)
{
    const RemoteJob *job = context;
    g_autofree char *path = lc_route_path("/v1/jobs/*/plots", job->id);
    g_autoptr(json_t) answer = lc_client_get(job->client, path, NULL, error);
    if (!answer)
        return NULL;
    json_t *list = json_object_get(answer, "plots");
    bool is_sound = json_is_array(list);
    for (size_t p = 0; p < json_array_size(list); p++) {
        const json_t *plot = json_array_get(list, p), *formats = json_object_get(plot, "formats");
        is_sound &= is_plain_word(json_object_get(plot, "name"));
        for (size_t f = 0; f < json_array_size(formats); f++)
            is_sound &= is_plain_word(json_array_get(formats, f));
    }
    if (!is_sound)
        lc_fail(error, LC_ERROR_SYSTEM, "the server's plots are not as locinetd lists them");
    else if (json_array_size(list) == 0)
        lc_fail(error, LC_ERROR_USAGE, "--plots: the job has no plots");
    else
        return json_incref(list);
    return NULL;
}

static json_t *fetch_detail(void *context, const char *id, const char *trait, GError **error)
{
    const RemoteJob *job = context;
    g_autofree char *path = lc_route_path("/v1/jobs/*/results/detail", job->id);
    return lc_client_get(job->client, path, json_pack("{s:s*, s:s*}", "id", id, "trait", trait),
                         error);
}

bool lc_deliver_record(LcClient *client, json_t *record, const LcDelivery *delivery, GError **error)
{
    const json_t *options = delivery->options;
    g_autoptr(LcFetchedJob) job = lc_fetched_job_new(record);
    bool has_tables = !job->outcome.error && !lc_flag_at(options, "dry_run");
    bool wants_all =
        lc_text_at(options, "tables") || (lc_text_at(options, "detail") && delivery->type);
    if (has_tables && !lc_fetch_tables(job, client, wants_all, error))
        return false;
    lc_progress_bar_clear();
    RemoteJob remote = {client, lc_text_at(record, "id")};
    LcDelivery from_server = *delivery;
    from_server.remote = &(LcRemoteOutputs){&remote, fetch_plot, fetch_plot_list, fetch_detail};
    return lc_deliver(&from_server, &job->outcome, error);
}
