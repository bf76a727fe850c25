#include "request/inspection.h"

#include "formats/readers.h"
#include "formats/stream.h"
#include "locinet/builds.h"

#include <jansson.h>

static void clear_item(void *data)
{
    LcInspected *item = data;
    if (item->content)
        lc_kind_free_content(item->dataset->kind, item->content);
    lc_dataset_free(item->dataset);
    g_free(item->name);
}

LcInspection *lc_inspection_new(void)
{
    LcInspection *inspection = g_new0(LcInspection, 1);
    inspection->items = g_array_new(false, false, sizeof(LcInspected));
    g_array_set_clear_func(inspection->items, clear_item);
    inspection->report = lc_report_new();
    return inspection;
}

void lc_inspection_free(LcInspection *inspection)
{
    if (!inspection)
        return;
    g_array_unref(inspection->items);
    lc_report_free(inspection->report);
    g_clear_error(&inspection->first_failure);
    g_free(inspection);
}

/* Takes over `failure`. */
static void record_failure(LcInspection *inspection, LcReport *section, GError *failure)
{
    g_assert(failure);
    lc_report_text(section, "error", failure->message);
    if (inspection->n_failures++ == 0)
        inspection->first_failure = failure;
    else
        g_error_free(failure);
}

static LcReport *section_of(const LcInspection *inspection, const char *name)
{
    return lc_report_section(lc_report_section(inspection->report, "files"), name);
}

/* Also makes the section, so that the report keeps the order of the files. */
static char *new_name(const LcInspection *inspection, const char *path)
{
    const json_t *taken = lc_report_summary(lc_report_section(inspection->report, "files"));
    g_autofree char *base = g_filename_display_basename(path);
    char *name = json_object_get(taken, base)
                     ? g_strdup_printf("%s (%zu)", base, json_object_size(taken) + 1)
                     : g_strdup(base);
    section_of(inspection, name);
    return name;
}

static bool recognize(const char *path, LcKind *kind, GError **error)
{
    g_auto(GStrv) paths = lc_genotype_paths(path);
    g_autofree char *name = g_filename_display_basename(paths[0]);
    bool has_bed = g_file_test(paths[0], G_FILE_TEST_EXISTS);
    *kind = LC_KIND_TABLE;
    return (!has_bed && lc_file_has_suffix(&(LcFile){.name = (char *)path}, ".fam")) ||
           lc_recognize(&(LcFile){.path = paths[0], .name = name}, kind, error);
}

static LcDataset *dataset_for(LcInspection *inspection, const char *path, LcKind kind,
                              bool is_guessed)
{
    for (guint i = 0;
         (kind == LC_KIND_GENOTYPES || kind == LC_KIND_EQTL) && i < inspection->items->len; i++)
        if (g_array_index(inspection->items, LcInspected, i).dataset->kind == kind)
            return g_array_index(inspection->items, LcInspected, i).dataset;
    LcInspected item = {new_name(inspection, path), lc_dataset_new(kind, NULL),
                        .is_guessed = is_guessed};
    g_array_append_val(inspection->items, item);
    return item.dataset;
}

void lc_inspection_add(LcInspection *inspection, const char *path, const char *kind_name)
{
    GError *failure = NULL;
    LcKind kind = 0;
    bool has_kind =
        kind_name ? lc_kind_parse(kind_name, &kind, &failure) : recognize(path, &kind, &failure);
    /* A trial, so that a path that fails leaves no dataset behind. */
    g_autoptr(LcDataset) trial = has_kind ? lc_dataset_new(kind, NULL) : NULL;
    if (trial && lc_dataset_add_path(trial, path, &failure) &&
        lc_dataset_add_path(dataset_for(inspection, path, kind, !kind_name), path, &failure))
        return;
    g_autofree char *name = new_name(inspection, path);
    record_failure(inspection, section_of(inspection, name), failure);
}

static LcReport *section_of_pair(const LcInspection *inspection, const LcInspected *first,
                                 const LcInspected *second)
{
    g_autofree char *key = g_strdup_printf("%s and %s", first->name, second->name);
    return lc_report_section(lc_report_section(inspection->report, "fit"), key);
}

static void compare_pair(LcInspection *inspection, const LcInspected *first,
                         const LcInspected *second, const LcAliases *aliases)
{
    GError *failure = NULL;
    const char *build = first->dataset->build, *other_build = second->dataset->build;
    /* Each pair comes in both orders, and its builds are compared in the first. */
    if (first < second && build && other_build && lc_kind_shares_build(first->dataset->kind) &&
        lc_kind_shares_build(second->dataset->kind) && !lc_builds_agree(build, other_build))
        lc_fail(&failure, LC_ERROR_INPUT, "%s is on the genome build %s, but %s is on %s",
                first->name, build, second->name, other_build);
    else if (!lc_kinds_are_joined(first->dataset->kind, second->dataset->kind) ||
             lc_compare_datasets(first, second, aliases, section_of_pair(inspection, first, second),
                                 &failure))
        return;
    record_failure(inspection, section_of_pair(inspection, first, second), failure);
}

static void compare_all(LcInspection *inspection)
{
    const LcInspected *items = (const LcInspected *)inspection->items->data;
    size_t count = inspection->items->len;
    const LcAliases *aliases = NULL;
    for (size_t i = 0; !aliases && i < count; i++)
        aliases = items[i].dataset->kind == LC_KIND_ALIASES ? items[i].content : NULL;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            if (items[i].content && items[j].content)
                compare_pair(inspection, &items[i], &items[j], aliases);
}

/* A .psam or .sample may serve genotypes of any name, so it shows only at the end that none came.
 */
static bool is_lone_sample_list(const LcDataset *dataset)
{
    return dataset->kind == LC_KIND_GENOTYPES && dataset->n_files == 1 &&
           (lc_file_has_suffix(dataset->files, ".psam") ||
            lc_file_has_suffix(dataset->files, ".sample"));
}

void lc_inspection_run(LcInspection *inspection)
{
    for (guint i = 0; i < inspection->items->len; i++) {
        LcInspected *item = &g_array_index(inspection->items, LcInspected, i);
        LcReport *section = section_of(inspection, item->name);
        if (item->is_guessed && is_lone_sample_list(item->dataset))
            item->dataset->kind = LC_KIND_TABLE;
        lc_report_text(section, "kind", lc_kind_name(item->dataset->kind));
        GError *failure = NULL;
        item->content = lc_dataset_read(item->dataset, NULL, section, &failure);
        if (!item->content)
            record_failure(inspection, section, failure);
    }
    compare_all(inspection);
}
