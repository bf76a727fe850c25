#include "cli/commands/job_inputs.h"

#include "references/manifest.h"
#include "references/store.h"
#include "request/reference.h"

#include <string.h>

#define DATASET_PREFIX "dataset:"

/* What --build says of `input`. A build given for it by name beats one given for all. */
static bool find_build(const LcJobInputs *inputs, const LcFlags *flags, const LcInput *input,
                       const char **build, GError **error)
{
    const json_t *statements = json_object_get(flags->options, "build");
    const char *own = NULL, *common = NULL;
    for (size_t i = 0; i < json_array_size(statements); i++) {
        const char *statement = json_string_value(json_array_get(statements, i));
        const char *equals = strchr(statement, '=');
        if (!equals) {
            common = statement;
            continue;
        }
        g_autofree char *name = g_strndup(statement, (size_t)(equals - statement));
        const LcInput *named = lc_job_type_input(inputs->type, g_strdelimit(name, "-", '_'), error);
        if (!named) {
            g_prefix_error(error, "--build: ");
            return false;
        }
        own = named == input ? equals + 1 : own;
    }
    *build = !lc_kind_has_positions(input->kind) ? NULL : own ? own : common;
    return true;
}

static bool names_dataset(const char *word)
{
    return g_str_has_prefix(word, DATASET_PREFIX) && !g_file_test(word, G_FILE_TEST_EXISTS);
}

static bool add_words(LcGivenInput *given, char **words, size_t n_words, GError **error)
{
    for (size_t i = 0; i < n_words; i++) {
        if (!names_dataset(words[i])) {
            if (!lc_dataset_add_path(given->dataset, words[i], error))
                return false;
        } else if (n_words == 1) {
            given->on_server = words[i] + strlen(DATASET_PREFIX);
        } else {
            return lc_fail(error, LC_ERROR_USAGE, "'%s' cannot be joined with other files",
                           words[i]);
        }
    }
    return true;
}

static void add_given(LcJobInputs *inputs, LcGivenInput given)
{
    g_array_append_val(inputs->given, given);
    for (size_t i = 0; i < given.dataset->n_files; i++)
        g_ptr_array_add(inputs->paths, g_strdup(given.dataset->files[i].path));
}

static bool add_dataset(LcJobInputs *inputs, LcGivenInput given, char **words, size_t n_words,
                        GError **error)
{
    bool is_added = add_words(&given, words, n_words, error);
    add_given(inputs, given);
    g_autofree char *flag = lc_flag_spelling(given.input->name);
    if (!is_added)
        g_prefix_error(error, "%s: ", flag);
    return is_added;
}

/* Each file of an input that takes several datasets is one of them. */
static bool add_input(LcJobInputs *inputs, const LcFlags *flags, const LcInput *input,
                      GError **error)
{
    const GPtrArray *words = g_hash_table_lookup(flags->paths, input->name);
    const char *build = NULL;
    if (!words)
        return true;
    if (!find_build(inputs, flags, input, &build, error))
        return false;
    size_t step = input->several ? 1 : words->len;
    for (size_t first = 0; first < words->len; first += step) {
        LcGivenInput given = {input, lc_dataset_new(input->kind, build)};
        if (!add_dataset(inputs, given, (char **)words->pdata + first, step, error))
            return false;
    }
    return true;
}

static void clear_given(void *given)
{
    lc_dataset_free(((LcGivenInput *)given)->dataset);
}

LcJobInputs *lc_job_inputs_new(const LcJobType *type, const LcFlags *flags, GError **error)
{
    g_autoptr(LcJobInputs) inputs = g_new(LcJobInputs, 1);
    *inputs = (LcJobInputs){type, g_array_new(false, false, sizeof(LcGivenInput)),
                            g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(inputs->given, clear_given);
    for (const LcInput *input = type->inputs; input->name; input++)
        if (!add_input(inputs, flags, input, error))
            return NULL;
    return g_steal_pointer(&inputs);
}

void lc_job_inputs_free(LcJobInputs *inputs)
{
    g_array_unref(inputs->given);
    g_ptr_array_unref(inputs->paths);
    json_decref(inputs->reference);
    g_free(inputs);
}

json_t *lc_declined_inputs(const json_t *options, GError **error)
{
    g_autoptr(json_t) declined = json_object();
    g_auto(GStrv) names = lc_parameter_list(options, "without");
    for (char **name = names; name && *name; name++) {
        if (!lc_reference_input_kind(g_strdelimit(*name, "-", '_'), &(LcKind){0}, error))
            return NULL;
        json_object_set_new(declined, *name, json_null());
    }
    return g_steal_pointer(&declined);
}

bool lc_job_inputs_fill(LcJobInputs *inputs, const json_t *options, GError **error)
{
    const char *word = lc_text_at(options, "reference");
    g_autoptr(json_t) given = lc_declined_inputs(options, error);
    if (!given || !word)
        return given && (json_object_size(given) == 0 ||
                         lc_fail(error, LC_ERROR_USAGE, "--without needs --reference"));
    g_autoptr(json_t) reference = lc_manifest_find(word, error);
    if (!reference)
        return false;
    for (guint i = 0; i < inputs->given->len; i++)
        json_object_set_new(given, g_array_index(inputs->given, LcGivenInput, i).input->name,
                            json_true());
    inputs->reference = lc_reference_for_job(reference, inputs->type, given);
    const char *name = NULL;
    const json_t *entry = NULL;
    json_object_foreach (json_object_get(inputs->reference, "inputs"), name, entry) {
        g_autoptr(GError) cause = NULL;
        LcDataset *dataset = lc_reference_dataset(reference, name, &cause);
        if (!dataset && lc_manifest_has_addresses(entry) && cause->code == LC_ERROR_INPUT)
            return lc_fail(error, LC_ERROR_INPUT, "%s; run `locinet references fetch %s`",
                           cause->message, word);
        if (!dataset)
            return lc_fail(error, LC_ERROR_INPUT, "%s: %s: %s", word, name, cause->message);
        add_given(inputs, (LcGivenInput){lc_job_type_input(inputs->type, name, NULL), dataset});
    }
    return true;
}

static LcDataset *copy_dataset(const LcDataset *dataset)
{
    LcDataset *copy = lc_dataset_new(dataset->kind, dataset->build);
    for (const LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++)
        lc_dataset_add_file(copy, file->path, file->name, file->sha256);
    if (dataset->n_files > 0)
        lc_dataset_set_index_folder(copy, dataset->files->index_folder);
    return copy;
}

LcJob *lc_job_with_inputs(const LcJobInputs *inputs, const json_t *parameters, GError **error)
{
    g_autoptr(LcJob) job = lc_job_new(inputs->type, parameters, error);
    if (job)
        lc_job_set_reference(job, inputs->reference);
    for (guint i = 0; job && i < inputs->given->len; i++) {
        const LcGivenInput *given = &g_array_index(inputs->given, LcGivenInput, i);
        if (!lc_job_add_input(job, given->input->name, copy_dataset(given->dataset), error))
            return NULL;
    }
    return job && lc_job_check_inputs(job, error) ? g_steal_pointer(&job) : NULL;
}

bool lc_job_inputs_check_local(const LcJobInputs *inputs, GError **error)
{
    for (guint i = 0; i < inputs->given->len; i++) {
        const char *name = g_array_index(inputs->given, LcGivenInput, i).on_server;
        if (name)
            return lc_fail(error, LC_ERROR_USAGE,
                           "'" DATASET_PREFIX "%s' names a dataset on a server; give --server",
                           name);
    }
    return true;
}
