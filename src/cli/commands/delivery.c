#include "cli/commands/delivery.h"

#include "cli/display/messages.h"
#include "cli/display/output.h"
#include "cli/display/results.h"
#include "cli/display/summary.h"
#include "result/memory_source.h"

#include <signal.h>
#include <string.h>

static bool wants_format(const LcDelivery *delivery, const char *name)
{
    const char *format = lc_text_at(delivery->options, "format");
    const char *output = lc_text_at(delivery->options, "output");
    const char *dot = output ? strrchr(output, '.') : NULL;
    return format ? g_str_equal(format, name) : dot && g_str_equal(dot + 1, name);
}

/* `outcome` is optional, and goes only into JSON. */
static GString *format_table(const LcDelivery *delivery, const LcTable *table,
                             const LcOutcome *outcome)
{
    if (wants_format(delivery, "json"))
        return lc_result_as_json(table, outcome);
    return lc_table_as_text(table, wants_format(delivery, "csv") ? LC_CSV : LC_TSV);
}

/* The folder that `option` names, if it is given. `file` is one that will be written there. */
static bool prepare_folder(const LcDelivery *delivery, const char *option, const char *file,
                           GError **error)
{
    const char *folder = lc_text_at(delivery->options, option);
    if (folder && g_mkdir_with_parents(folder, 0777) != 0)
        return lc_fail_errno(error, "--%s: cannot make the folder '%s'", option, folder);
    g_autofree char *path = folder ? g_build_filename(folder, file, NULL) : NULL;
    return lc_output_check(path, delivery->input_paths, error);
}

bool lc_delivery_prepare(const LcDelivery *delivery, GError **error)
{
    if (lc_text_at(delivery->options, "plots") && delivery->type && !delivery->type->plots)
        return lc_fail(error, LC_ERROR_USAGE, "--plots: %s has no plots", delivery->type->name);
    return prepare_folder(delivery, "tables", "job.json", error) &&
           prepare_folder(delivery, "plots", "network.svg", error) &&
           lc_output_check(lc_text_at(delivery->options, "output"), delivery->input_paths, error);
}

static bool write_into_folder(const LcDelivery *delivery, const char *option, const char *name,
                              const GString *text, GError **error)
{
    g_autofree char *path = g_build_filename(lc_text_at(delivery->options, option), name, NULL);
    return lc_output_check(path, delivery->input_paths, error) &&
           lc_output_write(path, text, error);
}

static bool write_tables(const LcDelivery *delivery, const LcOutcome *outcome, GError **error)
{
    if (!lc_text_at(delivery->options, "tables"))
        return true;
    const char *extension = wants_format(delivery, "json")  ? "json"
                            : wants_format(delivery, "csv") ? "csv"
                                                            : "tsv";
    for (guint i = 0; i < outcome->tables->len; i++) {
        const LcTable *table = outcome->tables->pdata[i];
        g_autoptr(GString) text = format_table(delivery, table, NULL);
        g_autofree char *name = g_strjoin(".", table->name, extension, NULL);
        if (!write_into_folder(delivery, "tables", name, text, error))
            return false;
    }
    g_autoptr(GString) account = lc_result_as_json(NULL, outcome);
    return write_into_folder(delivery, "tables", "job.json", account, error);
}

/* Gives NULL and no error for a plot that cannot be had. */
static GString *get_plot(const LcDelivery *delivery, const LcTableSource *source,
                         const LcPlotFile *file, GError **error)
{
    if (delivery->remote)
        return delivery->remote->get_plot(delivery->remote->context, file, error);
    const LcPlot *const *plot = delivery->type->plots;
    while (!g_str_equal((*plot)->name, file->plot))
        plot++;
    LcPlotRequest request = {source, file->trait, (*plot)->default_top};
    return lc_plot_make(*plot, file->format, &request, error);
}

static bool write_plots(const LcDelivery *delivery, const LcOutcome *outcome, GError **error)
{
    if (!lc_text_at(delivery->options, "plots"))
        return true;
    g_autoptr(LcTableSource) source = lc_memory_source_new(outcome->tables);
    /* A server is asked for every plot, so that it can say why the result lacks one. */
    g_autoptr(json_t) list = delivery->type
                                 ? lc_plot_list(delivery->type, delivery->remote ? NULL : source)
                                 : delivery->remote->list_plots(delivery->remote->context, error);
    if (!list)
        return false;
    g_autoptr(GArray) files = lc_plot_files(list, outcome->summary);
    for (guint i = 0; i < files->len; i++) {
        const LcPlotFile *file = &g_array_index(files, LcPlotFile, i);
        GError *cause = NULL;
        g_autoptr(GString) text = get_plot(delivery, source, file, &cause);
        if (cause) {
            g_propagate_error(error, cause);
            return false;
        }
        if (text && !write_into_folder(delivery, "plots", file->name, text, error))
            return false;
    }
    return true;
}

/* A JSON array with each `row` of the main table that has this id, and what is behind it. */
static GString *format_details(const LcDelivery *delivery, const LcOutcome *outcome, const char *id,
                               GError **error)
{
    g_autoptr(LcTableSource) source = lc_memory_source_new(outcome->tables);
    g_autoptr(json_t) rows = lc_read_rows_with_id(source, id, NULL, error);
    if (rows && json_array_size(rows) == 0)
        lc_fail(error, LC_ERROR_USAGE, "--detail: no row of the result has the id '%s'", id);
    if (json_array_size(rows) == 0)
        return NULL;
    const LcTable *table = outcome->tables->pdata[0];
    const char *id_column = table->columns[lc_id_column(table->columns, table->n_columns)].name;
    g_autoptr(json_t) details = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_t *detail = delivery->type
                             ? lc_job_type_detail(delivery->type, row, source, error)
                             : delivery->remote->get_detail(delivery->remote->context,
                                                            lc_text_at(row, id_column),
                                                            lc_text_at(row, "trait"), error);
        if (!detail)
            return NULL;
        json_array_append_new(details, detail);
    }
    g_autofree char *text = lc_json_text(details);
    return g_string_new(text);
}

static bool write_result(const LcDelivery *delivery, const LcOutcome *outcome, GError **error)
{
    const char *id = lc_text_at(delivery->options, "detail");
    g_autoptr(GString) text = id ? format_details(delivery, outcome, id, error)
                                 : format_table(delivery, outcome->tables->pdata[0], outcome);
    return text && lc_output_write(lc_text_at(delivery->options, "output"), text, error);
}

static bool write_outputs(const LcDelivery *delivery, const LcOutcome *outcome, GError **error)
{
    if (lc_flag_at(delivery->options, "dry_run")) {
        g_autoptr(GString) account = lc_result_as_json(NULL, outcome);
        return !wants_format(delivery, "json") || lc_output_write(NULL, account, error);
    }
    /* The job's work is done, so one output that fails must not cost the others. */
    bool ok = write_result(delivery, outcome, error);
    ok = write_tables(delivery, outcome, ok ? error : NULL) && ok;
    return write_plots(delivery, outcome, ok ? error : NULL) && ok;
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
    if (!lc_flag_at(delivery->options, "quiet"))
        lc_print_summary(delivery->type, outcome);
    lc_print_warnings(outcome->warnings);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}
