#include "client/uploads.h"

#include "client/records.h"
#include "request/checksums.h"

#include <math.h>
#include <string.h>

enum {
    STEM_LENGTH = 60,
    DIGEST_LENGTH = 12,
};

static bool take_checksums(const LcClient *client, LcDataset *dataset, GError **error)
{
    for (LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++)
        if (!g_file_test(file->path, G_FILE_TEST_IS_REGULAR) && !lc_file_spool(file, error))
            return false;
    g_autoptr(GPtrArray) datasets = g_ptr_array_new();
    g_ptr_array_add(datasets, dataset);
    g_autoptr(GPtrArray) files = lc_files_to_checksum(datasets);
    LcPhase phase = lc_checksum_phase(files);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *activity =
            g_strconcat("reading ", ((LcFile *)files->pdata[i])->name, NULL);
        lc_client_show_progress(client, (double)i / files->len, activity, NAN);
        g_autoptr(GBytes) digest = phase.run_unit(phase.context, NULL, i, NULL, error);
        if (!digest)
            return false;
        phase.merge(phase.context, i, digest);
    }
    return true;
}

static bool all_files_match(const json_t *record, const LcDataset *dataset, bool by_name)
{
    const json_t *files = json_object_get(record, "files");
    bool is_same = json_array_size(files) == dataset->n_files;
    for (size_t i = 0; is_same && i < dataset->n_files; i++)
        is_same =
            lc_text_is(json_array_get(files, i), "sha256", dataset->files[i].sha256) &&
            (!by_name || lc_text_is(json_array_get(files, i), "name", dataset->files[i].name));
    return is_same;
}

static bool has_same_content(const json_t *record, const LcDataset *dataset, bool by_name)
{
    return lc_text_is(record, "kind", lc_kind_name(dataset->kind)) &&
           !lc_text_is(record, "status", "failed") && all_files_match(record, dataset, by_name);
}

/* If the user states no genome build, the record must have the one that the files state. */
static bool has_same_build(const json_t *record, const LcDataset *dataset)
{
    if (!lc_kind_has_positions(dataset->kind) || lc_text_is(record, "build", dataset->build))
        return true;
    if (dataset->build)
        return false;
    LcDataset settled = *dataset;
    settled.build_in_files = NULL;
    g_autoptr(LcReport) report = lc_report_new();
    void *content = lc_dataset_read(&settled, NULL, report, NULL);
    g_autofree char *build = settled.build;
    g_free(settled.build_in_files);
    if (content)
        lc_kind_free_content(dataset->kind, content);
    return lc_text_is(record, "build", build);
}

/* Such as "cohort-3fa94c01d2e7". */
static char *derived_name(const LcDataset *dataset)
{
    g_autoptr(GString) identity = g_string_new(lc_kind_name(dataset->kind));
    g_string_append_printf(identity, "\n%s", dataset->build ? dataset->build : "");
    for (size_t i = 0; i < dataset->n_files; i++)
        g_string_append_printf(identity, "\n%s %s", dataset->files[i].sha256,
                               dataset->files[i].name);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, -1);
    const char *name = dataset->files[0].name;
    g_autofree char *stem = g_strndup(name, MIN(strcspn(name, "."), STEM_LENGTH));
    g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-", '_');
    return g_strdup_printf("%s-%.*s", *stem ? stem : "data", DIGEST_LENGTH, digest);
}

/* Asks the list, since a 404 for each new dataset would stand in the audit log as a refusal. */
static bool may_be_taken(LcClient *client, const char *name, GError **error)
{
    json_t *query = json_pack("{s:s, s:i}", "name", name, "limit", 1);
    if (!query)
        return lc_fail(error, LC_ERROR_USAGE, "the dataset's name is not UTF-8");
    g_autoptr(json_t) list = lc_client_get(client, "/v1/datasets", query, error);
    return list && lc_integer_at(list, "total") > 0;
}

/* The caller's own dataset of that name, if it is this one. */
static json_t *find_named(LcClient *client, const char *name, const LcDataset *dataset,
                          GError **error)
{
    if (!may_be_taken(client, name, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) record = lc_client_find_dataset(client, name, &cause);
    if (!record && lc_client_last_status(client) != LC_HTTP_NOT_FOUND)
        g_propagate_error(error, g_steal_pointer(&cause));
    if (!record || lc_text_is(record, "status", "failed"))
        return NULL;
    g_autofree char *derived = derived_name(dataset);
    if (has_same_content(record, dataset, lc_kind_uses_file_names(dataset->kind)) &&
        ((g_str_equal(name, derived) && !dataset->build) || has_same_build(record, dataset)))
        return g_steal_pointer(&record);
    lc_fail(error, LC_ERROR_USAGE,
            "you already have another dataset named %s; delete it, or choose another name", name);
    return NULL;
}

static json_t *send_files(LcClient *client, const char *name, const LcDataset *dataset,
                          GError **error)
{
    g_autoptr(json_t) fields = json_pack("{s:s, s:s, s:s*}", "name", name, "kind",
                                         lc_kind_name(dataset->kind), "build", dataset->build);
    LcClientRequest request = {"POST", "/v1/datasets", .body = fields, .files = dataset,
                               .is_repeatable = true};
    g_autoptr(json_t) record = lc_client_call(client, &request, error);
    if (!record) {
        g_prefix_error(error, "cannot upload %s: ", dataset->files[0].name);
        return NULL;
    }
    /* A dataset that was there already may have the files in another order, and must stay. */
    if (lc_client_last_status(client) == LC_HTTP_OK || all_files_match(record, dataset, false)) {
        lc_client_note(client, "uploaded %s as dataset:%s", dataset->files[0].name, name);
        return g_steal_pointer(&record);
    }
    g_autofree char *path = lc_route_path("/v1/datasets/*", lc_text_at(record, "id"));
    json_decref(lc_client_call(client, &(LcClientRequest){"DELETE", path}, NULL));
    lc_fail(error, LC_ERROR_INPUT, "%s changed while it was uploaded", dataset->files[0].name);
    return NULL;
}

static json_t *find_alike(LcClient *client, const LcDataset *dataset, GError **error)
{
    g_autoptr(json_t) list =
        lc_client_list(client, "/v1/datasets", "datasets",
                       json_pack("{s:s, s:s}", "kind", lc_kind_name(dataset->kind), "sha256",
                                 dataset->files[0].sha256),
                       SIZE_MAX, error);
    const json_t *records = json_object_get(list, "datasets");
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        if (has_same_content(record, dataset, true) && has_same_build(record, dataset))
            return json_incref(record);
    }
    return NULL;
}

static json_t *find_or_send(LcClient *client, const char *name, const LcDataset *dataset,
                            bool under_any_name, GError **error)
{
    GError *cause = NULL;
    json_t *record = find_named(client, name, dataset, &cause);
    if (!record && !cause && under_any_name)
        record = find_alike(client, dataset, &cause);
    if (!cause)
        return record ? record : send_files(client, name, dataset, error);
    g_propagate_error(error, cause);
    return NULL;
}

json_t *lc_client_upload(LcClient *client, const char *name, LcDataset *dataset, GError **error)
{
    return take_checksums(client, dataset, error)
               ? find_or_send(client, name, dataset, false, error)
               : NULL;
}

json_t *lc_client_upload_titled(LcClient *client, const char *title, LcDataset *dataset,
                                GError **error)
{
    if (!take_checksums(client, dataset, error))
        return NULL;
    g_autofree char *derived = derived_name(dataset);
    g_autofree char *start = g_utf8_substring(title, 0, MIN(g_utf8_strlen(title, -1), STEM_LENGTH));
    g_autofree char *name =
        g_strdup_printf("%s (%s)", g_strdelimit(start, "/", '-'), strrchr(derived, '-') + 1);
    return find_or_send(client, name, dataset, false, error);
}

json_t *lc_client_provide(LcClient *client, LcDataset *dataset, GError **error)
{
    if (!take_checksums(client, dataset, error))
        return NULL;
    g_autofree char *name = derived_name(dataset);
    return find_or_send(client, name, dataset, true, error);
}
