#include "cli/commands.h"

#include "cli/help.h"
#include "cli/local_run.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "cli/results.h"
#include "cli/summary.h"
#include "jobs/resources.h"

#include <math.h>
#include <signal.h>
#include <string.h>

static const LcParameter OPTIONS[] = {
    {"output", LC_PARAMETER_TEXT, .placeholder = "FILE",
     .help = "Write the result to this file, not to standard output"},
    {"format", LC_PARAMETER_CHOICE, LC_CHOICES("tsv", "json"),
     .help = "JSON also has the summary, warnings and provenance; by default tsv, unless --output "
             "ends in .json"},
    {"tables", LC_PARAMETER_TEXT, .placeholder = "FOLDER",
     .help = "Also write all of the job's tables into this folder, and as job.json its summary, "
             "warnings and provenance"},
    {"detail", LC_PARAMETER_TEXT, .placeholder = "ID",
     .help = "In place of the table, write as JSON what is behind the row with this id"},
    {"build", LC_PARAMETER_LIST, .placeholder = "[INPUT=]NAME",
     .help = "The genome build of all inputs (GRCh38) or of single ones (genes=GRCh38)"},
    {"dry_run", LC_PARAMETER_FLAG, "false",
     .help = "Only check the inputs, and estimate time and memory"},
    {"threads", LC_PARAMETER_INTEGER, .min = 1, .max = INFINITY,
     .help = "Use at most this many threads; by default all cores"},
    {"memory_gb", LC_PARAMETER_NUMBER, .min = 0.001, .max = 1e6,
     .help = "The memory budget; by default 80% of what the process may use"},
    {"quiet", LC_PARAMETER_FLAG, "false", .help = "Show no progress and no summary"},
    {0},
};

/* One run of the command. */
typedef struct {
    const LcJobType *type;
    const LcFlags *flags;
    GPtrArray *input_paths; /* of every file that the job reads */
} Command;

static const json_t *option(const Command *command, const char *name)
{
    return json_object_get(command->flags->options, name);
}

static const char *text_option(const Command *command, const char *name)
{
    return json_string_value(option(command, name));
}

static bool wants_json(const Command *command)
{
    const char *format = text_option(command, "format");
    const char *output = text_option(command, "output");
    return format ? g_str_equal(format, "json") : output && g_str_has_suffix(output, ".json");
}

/* Inputs. */

/* What --build says of `input`. A build given for it by name beats one given for all. */
static bool find_build(const Command *command, const LcInput *input, const char **build,
                       GError **error)
{
    const json_t *statements = option(command, "build");
    const char *own = NULL, *common = NULL;
    for (size_t i = 0; i < json_array_size(statements); i++) {
        const char *statement = json_string_value(json_array_get(statements, i));
        const char *equals = strchr(statement, '=');
        if (!equals) {
            common = statement;
            continue;
        }
        g_autofree char *name = g_strndup(statement, (size_t)(equals - statement));
        const LcInput *named =
            lc_job_type_input(command->type, g_strdelimit(name, "-", '_'), error);
        if (!named) {
            g_prefix_error(error, "--build: ");
            return false;
        }
        own = named == input ? equals + 1 : own;
    }
    *build = !lc_kind_has_positions(input->kind) ? NULL : own ? own : common;
    return true;
}

static bool add_dataset(Command *command, LcJob *job, const LcInput *input, char **paths,
                        size_t n_paths, GError **error)
{
    const char *build = NULL;
    if (!find_build(command, input, &build, error))
        return false;
    g_autoptr(LcDataset) dataset = lc_dataset_new(input->kind, build);
    for (size_t i = 0; i < n_paths; i++) {
        if (!lc_dataset_add_path(dataset, paths[i], error)) {
            g_autofree char *flag = lc_flag_spelling(input->name);
            g_prefix_error(error, "%s: ", flag);
            return false;
        }
    }
    for (size_t i = 0; i < dataset->n_files; i++)
        g_ptr_array_add(command->input_paths, g_strdup(dataset->files[i].path));
    return lc_job_add_input(job, input->name, g_steal_pointer(&dataset), error);
}

/* Each file of an input that takes several datasets is one of them. */
static bool add_inputs(Command *command, LcJob *job, GError **error)
{
    for (const LcInput *input = command->type->inputs; input->name; input++) {
        const GPtrArray *paths = g_hash_table_lookup(command->flags->paths, input->name);
        if (!paths)
            continue;
        size_t step = input->several ? 1 : paths->len;
        for (size_t first = 0; first < paths->len; first += step)
            if (!add_dataset(command, job, input, (char **)paths->pdata + first, step, error))
                return false;
    }
    return lc_job_check_inputs(job, error);
}

/* Outputs. */

static bool prepare_outputs(const Command *command, GError **error)
{
    const char *folder = text_option(command, "tables");
    if (folder && g_mkdir_with_parents(folder, 0777) != 0) {
        lc_fail_errno(error, "--tables: cannot make the folder '%s'", folder);
        return false;
    }
    g_autofree char *account = folder ? g_build_filename(folder, "job.json", NULL) : NULL;
    return lc_output_check(account, command->input_paths, error) &&
           lc_output_check(text_option(command, "output"), command->input_paths, error);
}

static bool write_into_folder(const Command *command, const char *name, const char *extension,
                              const GString *text, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("%s/%s.%s", text_option(command, "tables"), name, extension);
    return lc_output_check(path, command->input_paths, error) && lc_output_write(path, text, error);
}

static bool write_tables(const Command *command, const LcOutcome *outcome, GError **error)
{
    if (!text_option(command, "tables"))
        return true;
    bool as_json = wants_json(command);
    for (guint i = 0; i < outcome->tables->len; i++) {
        const LcTable *table = outcome->tables->pdata[i];
        g_autoptr(GString) text = as_json ? lc_result_as_json(table, NULL) : lc_table_as_tsv(table);
        if (!write_into_folder(command, table->name, as_json ? "json" : "tsv", text, error))
            return false;
    }
    g_autoptr(GString) account = lc_result_as_json(NULL, outcome);
    return write_into_folder(command, "job", "json", account, error);
}

static bool write_result(const Command *command, const LcOutcome *outcome, GError **error)
{
    const LcTable *table = outcome->tables->pdata[0];
    const char *id = text_option(command, "detail");
    g_autoptr(GString) text = NULL;
    if (id)
        text = lc_details_as_json(command->type, outcome, id, error);
    else
        text = wants_json(command) ? lc_result_as_json(table, outcome) : lc_table_as_tsv(table);
    return text && lc_output_write(text_option(command, "output"), text, error);
}

static bool write_outputs(const Command *command, const LcOutcome *outcome, GError **error)
{
    if (json_is_true(option(command, "dry_run"))) {
        g_autoptr(GString) account = lc_result_as_json(NULL, outcome);
        return !wants_json(command) || lc_output_write(NULL, account, error);
    }
    /* The job's work is done, so one output that fails must not cost the other. */
    bool has_result = write_result(command, outcome, error);
    return write_tables(command, outcome, has_result ? error : NULL) && has_result;
}

static bool conclude(const Command *command, const LcOutcome *outcome, GError **error)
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
    bool ok = write_outputs(command, outcome, error);
    if (!json_is_true(option(command, "quiet")))
        lc_print_summary(outcome);
    lc_print_warnings(outcome->warnings);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

static bool run(Command *command, GError **error)
{
    g_autoptr(LcJob) job = lc_job_new(command->type, command->flags->parameters, error);
    if (!job || !add_inputs(command, job, error))
        return false;
    if (json_is_true(option(command, "dry_run")))
        lc_job_set_dry_run(job);
    else if (!prepare_outputs(command, error))
        return false;
    json_int_t n_threads = json_integer_value(option(command, "threads"));
    size_t budget = (size_t)(json_number_value(option(command, "memory_gb")) * 1e9);
    const LcOutcome *outcome = lc_run_locally(job, (unsigned)MIN(n_threads, LC_MAX_WORKERS), budget,
                                              !json_is_true(option(command, "quiet")), error);
    return outcome && conclude(command, outcome, error);
}

bool lc_job_command(const LcJobType *type, char **words, GError **error)
{
    LcFlagTables tables = {type->inputs, type->parameters, OPTIONS};
    if (lc_asks_for_help(words))
        return lc_help_print(type->name, type->help, &tables, error);
    g_autoptr(LcFlags) flags = lc_flags_parse(&tables, words, error);
    if (!flags)
        return false;
    g_autoptr(GPtrArray) input_paths = g_ptr_array_new_with_free_func(g_free);
    return run(&(Command){type, flags, input_paths}, error);
}
