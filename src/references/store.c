#include "references/store.h"

#include "references/manifest.h"
#include "request/checksums.h"
#include "request/reference.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HASH_LENGTH = 16
};

static const char RECEIPT[] = ".receipt.json"; /* no input's file starts with a dot */

char *lc_references_folder(void)
{
    const char *chosen = g_getenv("LOCINET_REFERENCES");
    return chosen && *chosen
               ? g_canonicalize_filename(chosen, NULL)
               : g_build_filename(g_get_user_data_dir(), "locinet", "references", NULL);
}

const char *lc_address_place(const char *address)
{
    return strstr(address, "://") + strlen("://");
}

char *lc_fetched_path(const char *address)
{
    g_autofree char *store = lc_references_folder();
    return g_build_filename(store, "files", lc_address_place(address), NULL);
}

static json_t *entry_of(const json_t *reference, const char *input)
{
    return json_object_get(json_object_get(reference, "inputs"), input);
}

/* The hash covers all that decides the files and their check, and none of the credits. */
char *lc_ready_folder(const json_t *reference, const char *input)
{
    g_autoptr(json_t) recipe = json_copy(entry_of(reference, input));
    json_object_del(recipe, "version");
    json_object_del(recipe, "licence");
    json_object_del(recipe, "citation");
    g_autoptr(LcDataset) dataset = lc_reference_empty_dataset(reference, input);
    json_object_set_new(recipe, "build", json_pack("s?", dataset->build));
    g_autofree char *text = json_dumps(recipe, JSON_SORT_KEYS);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *store = lc_references_folder();
    return g_strdup_printf("%s/ready/%s-%.*s", store, input, HASH_LENGTH, hash);
}

/* What shows cheaply that a file is as it was; NULL if it is gone. */
static char *stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%jd bytes at %jd.%09ld", (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

/* Its paths start at the store, which may then be moved. */
bool lc_write_receipt(const json_t *reference, const char *input, const LcDataset *dataset,
                      GError **error)
{
    g_autofree char *store = lc_references_folder();
    g_autoptr(json_t) files = json_array();
    for (const LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++) {
        g_autofree char *stamp = stamp_of(file->path);
        json_array_append_new(files,
                              json_pack("{s:s, s:s, s:s?}", "path", file->path + strlen(store),
                                        "sha256", file->sha256, "stamp", stamp));
    }
    g_autofree char *folder = lc_ready_folder(reference, input);
    g_autofree char *path = g_build_filename(folder, RECEIPT, NULL);
    g_autofree char *text = json_dumps(files, JSON_INDENT(2));
    return g_file_set_contents(path, text, -1, error);
}

LcDataset *lc_reference_empty_dataset(const json_t *reference, const char *input)
{
    LcKind kind = 0;
    bool has_positions = lc_reference_input_kind(input, &kind, NULL) && lc_kind_has_positions(kind);
    return lc_dataset_new(kind, has_positions ? lc_text_at(reference, "build") : NULL);
}

/* A copy of the store has other times, so the checksum has the last word. */
static bool add_listed_file(LcDataset *dataset, const json_t *listed, GError **error)
{
    g_autofree char *store = lc_references_folder();
    g_autofree char *path = g_build_filename(store, lc_text_at(listed, "path"), NULL);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *stamp = stamp_of(path);
    bool is_same = stamp && lc_text_is(listed, "stamp", stamp);
    g_autofree char *checksum = stamp && !is_same ? lc_checksum_of_path(path, NULL) : NULL;
    if (!is_same && !(checksum && lc_text_is(listed, "sha256", checksum)))
        return lc_fail(error, LC_ERROR_INPUT, "%s has %s since it was fetched", path,
                       stamp ? "changed" : "been removed");
    lc_dataset_add_file(dataset, path, name, lc_text_at(listed, "sha256"));
    return true;
}

static bool add_fetched_files(LcDataset *dataset, const json_t *reference, const char *input,
                              GError **error)
{
    g_autofree char *folder = lc_ready_folder(reference, input);
    g_autofree char *path = g_build_filename(folder, RECEIPT, NULL);
    if (access(path, R_OK) != 0 && errno == EACCES)
        return lc_fail_errno(error, "cannot read %s", path);
    g_autoptr(json_t) files = json_load_file(path, 0, NULL);
    if (json_array_size(files) == 0)
        return lc_fail(error, LC_ERROR_INPUT, "the input '%s' of %s has not been fetched", input,
                       lc_text_at(reference, "name"));
    for (size_t i = 0; i < json_array_size(files); i++)
        if (!add_listed_file(dataset, json_array_get(files, i), error))
            return false;
    lc_dataset_set_index_folder(dataset, folder);
    return true;
}

LcDataset *lc_reference_dataset(const json_t *reference, const char *input, GError **error)
{
    g_autoptr(LcDataset) dataset = lc_reference_empty_dataset(reference, input);
    const json_t *entry = entry_of(reference, input), *paths = json_object_get(entry, "files");
    if (lc_manifest_has_addresses(entry))
        return add_fetched_files(dataset, reference, input, error) ? g_steal_pointer(&dataset)
                                                                   : NULL;
    for (size_t i = 0; i < json_array_size(paths); i++)
        if (!lc_dataset_add_path(dataset, json_string_value(json_array_get(paths, i)), error))
            return NULL;
    return g_steal_pointer(&dataset);
}
