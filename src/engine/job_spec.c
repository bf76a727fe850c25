#include "engine/job_spec.h"

/* A path may be any bytes, but JSON only UTF-8. */
static json_t *pack_path(const char *path)
{
    g_autofree char *escaped = path ? g_strescape(path, NULL) : NULL;
    return json_pack("s?", escaped);
}

static char *unpack_path(const json_t *file, const char *key)
{
    return lc_text_at(file, key) ? g_strcompress(lc_text_at(file, key)) : NULL;
}

json_t *lc_dataset_to_json(const LcDataset *dataset)
{
    json_t *files = json_array();
    for (const LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++) {
        g_autofree char *path = g_canonicalize_filename(file->path, NULL);
        json_array_append_new(files, json_pack("{s:o, s:s, s:s?, s:o}", "path", pack_path(path),
                                               "name", file->name, "sha256", file->sha256,
                                               "index_folder", pack_path(file->index_folder)));
    }
    return json_pack("{s:s, s:s?, s:o}", "kind", lc_kind_name(dataset->kind), "build",
                     dataset->build, "files", files);
}

LcDataset *lc_dataset_from_json(const json_t *sent, GError **error)
{
    LcKind kind = 0;
    if (!lc_kind_parse(lc_text_at(sent, "kind"), &kind, error))
        return NULL;
    LcDataset *dataset = lc_dataset_new(kind, lc_text_at(sent, "build"));
    const json_t *files = json_object_get(sent, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        g_autofree char *path = unpack_path(file, "path");
        lc_dataset_add_file(dataset, path, lc_text_at(file, "name"), lc_text_at(file, "sha256"));
        dataset->files[i].index_folder = unpack_path(file, "index_folder");
    }
    return dataset;
}

json_t *lc_job_spec(const LcJob *job)
{
    const LcRequest *request = lc_job_request(job);
    json_t *inputs = json_object();
    for (const LcInput *input = request->type->inputs; input->name; input++) {
        g_autoptr(json_t) datasets = json_array();
        for (size_t i = 0; lc_request_dataset(request, input->name, i); i++)
            json_array_append_new(datasets,
                                  lc_dataset_to_json(lc_request_dataset(request, input->name, i)));
        if (json_array_size(datasets) > 0)
            json_object_set(inputs, input->name, datasets);
    }
    return json_pack("{s:s, s:o, s:o, s:o*}", "type", request->type->name, "parameters",
                     json_deep_copy(request->parameters), "inputs", inputs, "reference",
                     json_deep_copy(request->reference));
}

bool lc_job_spec_visit(json_t *spec, LcVisitDataset visit, void *data, GError **error)
{
    const char *input = NULL;
    json_t *datasets = NULL;
    json_object_foreach (json_object_get(spec, "inputs"), input, datasets) {
        for (size_t i = 0; i < json_array_size(datasets); i++) {
            g_autoptr(LcDataset) dataset = lc_dataset_from_json(json_array_get(datasets, i), error);
            if (!dataset || !visit(input, dataset, data, error))
                return false;
            json_array_set_new(datasets, i, lc_dataset_to_json(dataset));
        }
    }
    return true;
}

LcJob *lc_job_from_spec(const LcJobType *const *types, const json_t *spec, GError **error)
{
    const LcJobType *type = lc_job_type_among(types, lc_text_at(spec, "type"), error);
    g_autoptr(LcJob) job =
        type ? lc_job_new(type, json_object_get(spec, "parameters"), error) : NULL;
    if (!job)
        return NULL;
    lc_job_set_reference(job, json_object_get(spec, "reference"));
    const char *input = NULL;
    const json_t *datasets = NULL;
    json_object_foreach (json_object_get(spec, "inputs"), input, datasets) {
        for (size_t i = 0; i < json_array_size(datasets); i++) {
            LcDataset *dataset = lc_dataset_from_json(json_array_get(datasets, i), error);
            if (!dataset || !lc_job_add_input(job, input, dataset, error))
                return NULL;
        }
    }
    return g_steal_pointer(&job);
}
