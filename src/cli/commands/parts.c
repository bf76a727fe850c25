#include "cli/commands/parts.h"

#include "analyses/list.h"
#include "cli/commands/commands.h"
#include "cli/commands/delivery.h"
#include "cli/commands/local_run.h"
#include "cli/display/messages.h"
#include "cli/display/output.h"
#include "engine/job_spec.h"
#include "engine/parts.h"

#include <unistd.h>

/* One part. */

static bool parse_part(const char *text, LcPart *part, GError **error)
{
    g_auto(GStrv) numbers = g_strsplit(text, "/", 2);
    guint64 number = 0, count = 0;
    if (g_strv_length(numbers) != 2 ||
        !g_ascii_string_to_unsigned(numbers[1], 10, 1, LC_MAX_PARTS, &count, NULL) ||
        !g_ascii_string_to_unsigned(numbers[0], 10, 1, count, &number, NULL))
        return lc_fail(error, LC_ERROR_USAGE,
                       "--part is '%.40s'; expected I/N, with I from 1 to N and N up to %d", text,
                       LC_MAX_PARTS);
    *part = (LcPart){number, count};
    return true;
}

static bool check_options(const json_t *options, GError **error)
{
    static const char *const FOR_A_RESULT[] = {"format", "tables", "detail", "plots"};
    for (size_t i = 0; i < G_N_ELEMENTS(FOR_A_RESULT); i++)
        if (lc_text_at(options, FOR_A_RESULT[i]))
            return lc_fail(error, LC_ERROR_USAGE,
                           "--%s does not go with --part; give it to `locinet merge`",
                           FOR_A_RESULT[i]);
    if (lc_text_at(options, "server") || lc_flag_at(options, "detach"))
        return lc_fail(error, LC_ERROR_USAGE, "--part runs here, and not on a server");
    return lc_text_at(options, "output") ||
           lc_fail(error, LC_ERROR_USAGE, "--part needs --output, the file to write the part to");
}

/* Without a checksum, nothing would show that all parts have read the same. */
static bool check_no_pipes(const GPtrArray *paths, GError **error)
{
    for (guint i = 0; i < paths->len; i++)
        if (!g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR))
            return lc_fail(error, LC_ERROR_USAGE,
                           "'%s' can be read only once, but each part and the merge read it; save "
                           "it as a file",
                           (char *)paths->pdata[i]);
    return true;
}

static bool check_is_fixed(const LcRequest *request, GError **error)
{
    const char *name = request->type->part_parameter;
    g_autofree char *flag = lc_flag_spelling(name);
    return !json_is_null(json_object_get(request->parameters, name)) ||
           lc_fail(error, LC_ERROR_USAGE,
                   "--part needs a number for %s: without one, the results so far decide how many "
                   "are run, and a part does not see the results of the others",
                   flag);
}

bool lc_run_part(const LcJobInputs *inputs, const LcFlags *flags, GError **error)
{
    const json_t *options = flags->options;
    const char *path = lc_text_at(options, "output");
    LcPart part = {0};
    if (!parse_part(lc_text_at(options, "part"), &part, error) || !check_options(options, error) ||
        !lc_job_inputs_check_local(inputs, error) || !check_no_pipes(inputs->paths, error) ||
        !lc_output_check(path, inputs->paths, error))
        return false;
    g_autoptr(LcJob) job = lc_job_with_inputs(inputs, flags->parameters, error);
    if (!job || !check_is_fixed(lc_job_request(job), error))
        return false;
    g_autoptr(json_t) spec = lc_job_spec(job);
    lc_job_set_unit_store(job, lc_part_writer_new(path, part, spec));
    const LcOutcome *outcome = lc_run_locally(job, options, error);
    if (!outcome)
        return false;
    lc_print_warnings(outcome->warnings);
    if (outcome->error)
        g_propagate_error(error, g_error_copy(outcome->error));
    return !outcome->error;
}

/* The merge. */

typedef struct {
    const LcFlags *flags;
    GPtrArray *paths; /* of all that the merge reads */
} Sources;

static bool replace_files(LcDataset *dataset, const GPtrArray *paths, GError **error)
{
    g_autoptr(LcDataset) moved = lc_dataset_new(dataset->kind, dataset->build);
    for (guint i = 0; i < paths->len; i++)
        if (!lc_dataset_add_path(moved, paths->pdata[i], error))
            return false;
    LcDataset former = *dataset;
    *dataset = *moved;
    *moved = former;
    return true;
}

static bool locate(const char *input, LcDataset *dataset, void *data, GError **error)
{
    const Sources *sources = data;
    const GPtrArray *given = g_hash_table_lookup(sources->flags->paths, input);
    if (given && !replace_files(dataset, given, error))
        return false;
    g_autofree char *flag = lc_flag_spelling(input);
    for (size_t i = 0; i < dataset->n_files; i++) {
        const char *path = dataset->files[i].path;
        if (access(path, R_OK) != 0)
            return lc_fail(error, LC_ERROR_INPUT,
                           "cannot read '%s', which the parts were made from; say where it is now "
                           "with %s",
                           path, flag);
        g_ptr_array_add(sources->paths, g_strdup(path));
    }
    return true;
}

static bool locate_inputs(const LcInput *inputs, json_t *spec, Sources *sources, GError **error)
{
    for (const LcInput *input = inputs; input->name; input++) {
        g_autofree char *flag = lc_flag_spelling(input->name);
        if (g_hash_table_contains(sources->flags->paths, input->name) &&
            !json_object_get(json_object_get(spec, "inputs"), input->name))
            return lc_fail(error, LC_ERROR_USAGE, "the parts were made without %s", flag);
    }
    for (char **part = sources->flags->operands; *part; part++)
        g_ptr_array_add(sources->paths, g_strdup(*part));
    return lc_job_spec_visit(spec, locate, sources, error);
}

static bool merge(const LcCommand *command, const LcFlags *flags, GError **error)
{
    g_autoptr(json_t) spec = NULL;
    g_autoptr(LcUnitStore) parts = lc_parts_reader_new(flags->operands, &spec, NULL, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!parts || !locate_inputs(command->flags.inputs, spec, &(Sources){flags, paths}, error))
        return false;
    g_autoptr(LcJob) job = lc_job_from_spec(lc_job_types(), spec, error);
    if (!job)
        return false;
    LcDelivery delivery = {lc_job_request(job)->type, flags->options, paths};
    if (!lc_delivery_prepare(&delivery, error))
        return false;
    lc_job_set_unit_store(job, g_steal_pointer(&parts));
    const LcOutcome *outcome = lc_run_locally(job, flags->options, error);
    return outcome && lc_deliver(&delivery, outcome, error);
}

static void add_optional_inputs(GArray *inputs, const LcJobType *type)
{
    for (const LcInput *input = type->inputs; input->name; input++) {
        bool is_listed = false;
        for (guint i = 0; i < inputs->len; i++)
            is_listed |= g_str_equal(input->name, g_array_index(inputs, LcInput, i).name);
        LcInput optional = *input;
        optional.required = false;
        if (!is_listed)
            g_array_append_val(inputs, optional);
    }
}

static const LcParameter OPTIONS[] = {LC_DELIVERY_OPTIONS, LC_LOCAL_OPTIONS, {0}};

/* It takes the inputs of every divisible type. What is allocated here lasts as long as the program.
 */
LcCommand lc_merge_command(void)
{
    GArray *inputs = g_array_new(true, false, sizeof(LcInput));
    g_autoptr(GString) names = g_string_new(NULL);
    for (const LcJobType *const *type = lc_job_types(); *type; type++) {
        if (!(*type)->part_parameter)
            continue;
        add_optional_inputs(inputs, *type);
        g_string_append_printf(names, "%s%s", names->len > 0 ? "|" : "", (*type)->name);
    }
    return (LcCommand){
        "merge",
        g_strdup_printf("Join the parts of a %s into its result", names->str),
        .flags = {(void *)g_array_free(inputs, false), .options = OPTIONS, .operands = "PART..."},
        .run = merge,
        .details =
            g_strdup_printf("The parts come from `locinet %s --part`. It reads the %s's inputs "
                            "again, from where the first part did; name one only if it has moved.",
                            names->str, names->str),
    };
}
