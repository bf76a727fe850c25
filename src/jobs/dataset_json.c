#include "jobs/dataset_json.h"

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
