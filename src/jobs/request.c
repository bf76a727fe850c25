#include "jobs/request.h"

#include "locinet/builds.h"
#include "locinet/numerics.h"

void lc_request_init(LcRequest *request, const LcJobType *type, json_t *parameters)
{
    request->type = type;
    request->parameters = parameters;
    request->inputs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

void lc_request_clear(LcRequest *request)
{
    g_hash_table_unref(request->inputs);
    json_decref(request->parameters);
}

void lc_request_add(LcRequest *request, const LcInput *input, LcDataset *dataset)
{
    GPtrArray *datasets = g_hash_table_lookup(request->inputs, input->name);
    if (!datasets) {
        datasets = g_ptr_array_new_with_free_func((GDestroyNotify)lc_dataset_free);
        g_hash_table_insert(request->inputs, (char *)input->name, datasets);
    }
    g_ptr_array_add(datasets, dataset);
}

static LcDataset *dataset_at(const LcRequest *request, const char *input, size_t index)
{
    GPtrArray *datasets = g_hash_table_lookup(request->inputs, input);
    return datasets && index < datasets->len ? datasets->pdata[index] : NULL;
}

const LcDataset *lc_request_dataset(const LcRequest *request, const char *input, size_t index)
{
    return dataset_at(request, input, index);
}

GPtrArray *lc_request_datasets(const LcRequest *request)
{
    GPtrArray *all = g_ptr_array_new();
    for (const LcInput *input = request->type->inputs; input->name; input++) {
        GPtrArray *datasets = g_hash_table_lookup(request->inputs, input->name);
        if (datasets)
            g_ptr_array_extend(all, datasets, NULL, NULL);
    }
    return all;
}

static const char *dataset_name(const LcDataset *dataset)
{
    return dataset->n_files > 0 ? dataset->files[0].name : lc_kind_name(dataset->kind);
}

LcReport *lc_request_section(const LcRequest *request, const char *input, size_t index,
                             LcReport *report)
{
    LcReport *section = lc_report_section(lc_report_section(report, "inputs"), input);
    if (!lc_job_type_input(request->type, input, NULL)->several)
        return section;
    const char *name = dataset_name(dataset_at(request, input, index));
    bool is_taken = false;
    for (size_t earlier = 0; earlier < index; earlier++)
        is_taken |= g_str_equal(name, dataset_name(dataset_at(request, input, earlier)));
    g_autofree char *key = is_taken ? g_strdup_printf("%s (%zu)", name, index + 1) : g_strdup(name);
    return lc_report_section(section, key);
}

static bool check_builds(const LcRequest *request, GError **error)
{
    g_autoptr(GPtrArray) datasets = lc_request_datasets(request);
    const LcDataset *first = NULL;
    for (guint i = 0; i < datasets->len; i++) {
        const LcDataset *dataset = datasets->pdata[i];
        if (!lc_kind_has_positions(dataset->kind) || !dataset->build)
            continue;
        first = first ? first : dataset;
        if (lc_builds_agree(first->build, dataset->build))
            continue;
        bool is_certain = lc_build_is_known(first->build) && lc_build_is_known(dataset->build);
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s is on the genome build %s, but %s is on %s; use files of one build%s",
                       dataset_name(first), first->build, dataset_name(dataset), dataset->build,
                       is_certain ? "" : " or, if these are one, state the same name for both");
    }
    return true;
}

void *lc_request_read(LcRequest *request, const char *input, size_t index, LcReport *report,
                      GError **error)
{
    LcDataset *dataset = dataset_at(request, input, index);
    if (!dataset || (error && *error))
        return NULL;
    LcReport *section = lc_request_section(request, input, index, report);
    LcReadFile read_file = lc_job_type_input(request->type, input, NULL)->read_file;
    void *content = lc_dataset_read(dataset, read_file, section, error);
    if (content && !check_builds(request, error)) {
        lc_kind_free_content(dataset->kind, content);
        return NULL;
    }
    return content;
}

void lc_request_warn_of_builds(const LcRequest *request, LcReport *report)
{
    g_autoptr(GString) unstated = g_string_new(NULL);
    size_t n_with_positions = 0;
    for (const LcInput *input = request->type->inputs; input->name; input++) {
        bool is_stated = true;
        const LcDataset *dataset = NULL;
        for (size_t i = 0; (dataset = dataset_at(request, input->name, i)); i++) {
            n_with_positions += lc_kind_has_positions(dataset->kind);
            is_stated &= !lc_kind_has_positions(dataset->kind) || dataset->build;
        }
        if (!is_stated)
            g_string_append_printf(unstated, "%s%s", unstated->len ? ", " : "", input->name);
    }
    if (n_with_positions > 1 && unstated->len > 0)
        lc_report_warn(report, "build_unstated",
                       "no genome build is stated for %s, so it could not be checked that all "
                       "positions are on one build",
                       unstated->str);
}

static json_t *describe_dataset(const LcDataset *dataset)
{
    json_t *files = json_array();
    for (const LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++)
        json_array_append_new(files,
                              json_pack("{s:s, s:s?}", "name", file->name, "sha256", file->sha256));
    return json_pack("{s:s, s:s?, s:o}", "kind", lc_kind_name(dataset->kind), "build",
                     dataset->build, "files", files);
}

static json_t *describe_input(const LcInput *input, const GPtrArray *datasets)
{
    if (!input->several)
        return describe_dataset(datasets->pdata[0]);
    json_t *list = json_array();
    for (guint i = 0; i < datasets->len; i++)
        json_array_append_new(list, describe_dataset(datasets->pdata[i]));
    return list;
}

json_t *lc_request_provenance(const LcRequest *request)
{
    json_t *inputs = json_object();
    for (const LcInput *input = request->type->inputs; input->name; input++) {
        const GPtrArray *datasets = g_hash_table_lookup(request->inputs, input->name);
        if (datasets)
            json_object_set_new(inputs, input->name, describe_input(input, datasets));
    }
    return json_pack("{s:s, s:s, s:s, s:O, s:o}", "version", LOCINET_VERSION, "instruction_set",
                     lc_numerics_isa(), "type", request->type->name, "parameters",
                     request->parameters, "inputs", inputs);
}
