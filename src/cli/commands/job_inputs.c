#include "cli/commands/job_inputs.h"

#include <string.h>

#define REFERENCE_PREFIX "dataset:"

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

static bool is_reference(const char *word)
{
    return g_str_has_prefix(word, REFERENCE_PREFIX) && !g_file_test(word, G_FILE_TEST_EXISTS);
}

static bool add_words(LcGivenInput *given, char **words, size_t n_words, GError **error)
{
    for (size_t i = 0; i < n_words; i++) {
        if (!is_reference(words[i])) {
            if (!lc_dataset_add_path(given->dataset, words[i], error))
                return false;
        } else if (n_words == 1) {
            given->reference = words[i] + strlen(REFERENCE_PREFIX);
        } else {
            return lc_fail(error, LC_ERROR_USAGE, "'%s' cannot be joined with other files",
                           words[i]);
        }
    }
    return true;
}

static bool add_dataset(LcJobInputs *inputs, LcGivenInput given, char **words, size_t n_words,
                        GError **error)
{
    bool is_added = add_words(&given, words, n_words, error);
    g_array_append_val(inputs->given, given);
    for (size_t i = 0; i < given.dataset->n_files; i++)
        g_ptr_array_add(inputs->paths, g_strdup(given.dataset->files[i].path));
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
    g_free(inputs);
}

static LcDataset *copy_dataset(const LcDataset *dataset)
{
    LcDataset *copy = lc_dataset_new(dataset->kind, dataset->build);
    for (const LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++)
        lc_dataset_add_file(copy, file->path, file->name, file->sha256);
    return copy;
}

LcJob *lc_job_with_inputs(const LcJobInputs *inputs, const json_t *parameters, GError **error)
{
    g_autoptr(LcJob) job = lc_job_new(inputs->type, parameters, error);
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
        const char *reference = g_array_index(inputs->given, LcGivenInput, i).reference;
        if (reference)
            return lc_fail(error, LC_ERROR_USAGE,
                           "'" REFERENCE_PREFIX "%s' names a dataset on a server; give --server",
                           reference);
    }
    return true;
}
