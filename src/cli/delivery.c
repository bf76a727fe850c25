#include "cli/delivery.h"

#include "cli/messages.h"
#include "cli/output.h"
#include "cli/results.h"
#include "cli/summary.h"

#include <signal.h>

static bool wants_json(const LcDelivery *delivery)
{
    const char *format = lc_text_at(delivery->options, "format");
    const char *output = lc_text_at(delivery->options, "output");
    return format ? g_str_equal(format, "json") : output && g_str_has_suffix(output, ".json");
}

bool lc_delivery_prepare(const LcDelivery *delivery, GError **error)
{
    const char *folder = lc_text_at(delivery->options, "tables");
    if (folder && g_mkdir_with_parents(folder, 0777) != 0) {
        lc_fail_errno(error, "--tables: cannot make the folder '%s'", folder);
        return false;
    }
    g_autofree char *account = folder ? g_build_filename(folder, "job.json", NULL) : NULL;
    return lc_output_check(account, delivery->input_paths, error) &&
           lc_output_check(lc_text_at(delivery->options, "output"), delivery->input_paths, error);
}

static bool write_into_folder(const LcDelivery *delivery, const char *name, const char *extension,
                              const GString *text, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("%s/%s.%s", lc_text_at(delivery->options, "tables"), name, extension);
    return lc_output_check(path, delivery->input_paths, error) &&
           lc_output_write(path, text, error);
}

static bool write_tables(const LcDelivery *delivery, const LcOutcome *outcome, GError **error)
{
    if (!lc_text_at(delivery->options, "tables"))
        return true;
    bool as_json = wants_json(delivery);
    for (guint i = 0; i < outcome->tables->len; i++) {
        const LcTable *table = outcome->tables->pdata[i];
        g_autoptr(GString) text = as_json ? lc_result_as_json(table, NULL) : lc_table_as_tsv(table);
        if (!write_into_folder(delivery, table->name, as_json ? "json" : "tsv", text, error))
            return false;
    }
    g_autoptr(GString) account = lc_result_as_json(NULL, outcome);
    return write_into_folder(delivery, "job", "json", account, error);
}

static bool write_result(const LcDelivery *delivery, const LcOutcome *outcome, GError **error)
{
    const LcTable *table = outcome->tables->pdata[0];
    const char *id = lc_text_at(delivery->options, "detail");
    g_autoptr(GString) text = NULL;
    if (id)
        text = lc_details_as_json(delivery->type, outcome, id, error);
    else
        text = wants_json(delivery) ? lc_result_as_json(table, outcome) : lc_table_as_tsv(table);
    return text && lc_output_write(lc_text_at(delivery->options, "output"), text, error);
}

static bool write_outputs(const LcDelivery *delivery, const LcOutcome *outcome, GError **error)
{
    if (lc_parameter_flag(delivery->options, "dry_run")) {
        g_autoptr(GString) account = lc_result_as_json(NULL, outcome);
        return !wants_json(delivery) || lc_output_write(NULL, account, error);
    }
    /* The job's work is done, so one output that fails must not cost the other. */
    bool has_result = write_result(delivery, outcome, error);
    return write_tables(delivery, outcome, has_result ? error : NULL) && has_result;
}

bool lc_deliver(const LcDelivery *delivery, const LcOutcome *outcome, GError **error)
{
    if (outcome->error) {
        lc_print_warnings(outcome->warnings);
        g_propagate_error(error, g_error_copy(outcome->error));
        return false;
    }
    /* A reader that leaves early (`| head`) ends the program as usual, but after the warnings. */
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    bool ok = write_outputs(delivery, outcome, error);
    if (!lc_parameter_flag(delivery->options, "quiet"))
        lc_print_summary(outcome);
    lc_print_warnings(outcome->warnings);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}
