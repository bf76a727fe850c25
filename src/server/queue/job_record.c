#include "server/queue/job_record.h"

#include "analyses/list.h"
#include "server/store/datasets.h"

#include <string.h>

bool lc_input_may_be_inline(const LcInput *input)
{
    return input->kind == LC_KIND_VARIANTS || input->kind == LC_KIND_GENE_LIST;
}

char *lc_inline_file_name(const char *input)
{
    return g_strconcat(input, ".txt", NULL);
}

static LcDataset *load_inline(const LcInput *input, const char *folder, const char *build)
{
    g_autofree char *name = lc_inline_file_name(input->name);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    LcDataset *dataset = lc_dataset_new(input->kind, build);
    lc_dataset_add_file(dataset, path, name, NULL);
    return dataset;
}

/* `source` is one of the three forms of an input in a job's record. */
static bool add_input(const LcStore *store, LcJob *job, const LcInput *input, const json_t *source,
                      const char *inline_folder, GError **error)
{
    if (json_is_object(source))
        return lc_job_add_input(job, input->name,
                                load_inline(input, inline_folder, lc_text_at(source, "build")),
                                error);
    size_t n_ids = json_is_array(source) ? json_array_size(source) : 1;
    for (size_t i = 0; i < n_ids; i++) {
        const json_t *id = json_is_array(source) ? json_array_get(source, i) : source;
        LcDataset *dataset = lc_datasets_load(store, json_string_value(id), error);
        if (!dataset || !lc_job_add_input(job, input->name, dataset, error))
            return false;
    }
    return true;
}

LcJob *lc_job_from_record(const LcStore *store, const json_t *record, const char *inline_folder,
                          GError **error)
{
    const LcJobType *type = lc_job_type_find(lc_text_at(record, "type"), error);
    g_autoptr(LcJob) job =
        type ? lc_job_new(type, json_object_get(record, "parameters"), error) : NULL;
    if (!job)
        return NULL;
    lc_job_set_reference(job, json_object_get(record, "reference"));
    const char *name = NULL;
    json_t *source = NULL;
    json_object_foreach (json_object_get(record, "inputs"), name, source) {
        if (json_is_object(source) && !json_object_get(source, "lines"))
            continue; /* it only names the job that this one follows */
        const LcInput *input = lc_job_type_input(type, name, error);
        if (!input || !add_input(store, job, input, source, inline_folder, error))
            return NULL;
    }
    return lc_job_check_inputs(job, error) ? g_steal_pointer(&job) : NULL;
}

static json_t *read_lines(const char *folder, const char *input, GError **error)
{
    g_autofree char *name = lc_inline_file_name(input);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        lc_fail(error, LC_ERROR_SYSTEM, "the stored input '%s' cannot be read", input);
        return NULL;
    }
    json_t *lines = json_array();
    for (const char *line = text, *end = NULL; (end = strchr(line, '\n')); line = end + 1)
        json_array_append_new(lines, json_stringn(line, (size_t)(end - line)));
    return lines;
}

json_t *lc_inputs_from_record(const LcStore *store, const json_t *record, GError **error)
{
    g_autofree char *folder = lc_store_path(store, LC_AREA_INLINE, lc_text_at(record, "id"));
    g_autoptr(json_t) inputs = json_object();
    const char *name = NULL;
    json_t *source = NULL;
    json_object_foreach (json_object_get(record, "inputs"), name, source) {
        json_t *given = json_deep_copy(source);
        json_object_set_new(inputs, name, given);
        if (json_object_get(given, "lines") &&
            json_object_set_new(given, "lines", read_lines(folder, name, error)) != 0)
            return NULL;
    }
    return g_steal_pointer(&inputs);
}
