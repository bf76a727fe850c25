#include "server/store/references.h"

#include "locinet/builds.h"
#include "request/reference.h"
#include "server/service/problem.h"
#include "server/store/datasets.h"

/* Replaces the dataset's name with its id, which cannot change. */
static bool settle_dataset(const LcStore *store, const LcUser *user, LcKind kind, const char *build,
                           json_t *entry, GError **error)
{
    const char *given = lc_text_at(entry, "dataset");
    g_autoptr(json_t) dataset = given ? lc_datasets_find(store, user, given, NULL) : NULL;
    if (!lc_text_is(dataset, "kind", lc_kind_name(kind)) ||
        !lc_text_is(dataset, "status", "ready") || !lc_text_is(dataset, "sharing", "everyone"))
        return lc_fail(error, LC_ERROR_USAGE,
                       "'dataset' must name one of the kind '%s' that is ready, and shared with "
                       "everyone",
                       lc_kind_name(kind));
    const char *own_build = lc_text_at(dataset, "build");
    if (lc_kind_has_positions(kind) && !(own_build && lc_builds_agree(own_build, build)))
        return lc_fail(error, LC_ERROR_USAGE, "the dataset's genome build must be %s, but is %s",
                       build, own_build ? own_build : "not stated");
    json_object_set(entry, "dataset", json_object_get(dataset, "id"));
    return true;
}

static bool settle_datasets(const LcStore *store, const LcUser *user, json_t *reference,
                            GError **error)
{
    const char *input = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(reference, "inputs"), input, entry) {
        LcKind kind = 0;
        if (!lc_reference_input_kind(input, &kind, error) ||
            !settle_dataset(store, user, kind, lc_text_at(reference, "build"), entry, error)) {
            g_prefix_error(error, "%s: ", input);
            return false;
        }
    }
    return true;
}

bool lc_references_put(const LcStore *store, const LcUser *user, json_t *reference, GError **error)
{
    if (!lc_reference_check(reference, (const char *const[]){"dataset", NULL}, error) ||
        !settle_datasets(store, user, reference, error))
        return false;
    g_autoptr(json_t) rows = lc_database_write(
        store->database, "REPLACE INTO published_references VALUES (lower(:name), :description)",
        json_pack("{s:s, s:o}", "name", lc_text_at(reference, "name"), "description",
                  json_deep_copy(reference)),
        error);
    return rows != NULL;
}

json_t *lc_references_list(const LcStore *store, GError **error)
{
    json_t *rows = lc_database_read(
        store->database,
        "SELECT " LC_SQL_JSON("description") " FROM published_references ORDER BY name", NULL,
        error);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_set(rows, i, json_object_get(json_array_get(rows, i), "description"));
    return lc_sql_whole_list("references", rows);
}

json_t *lc_references_find(const LcStore *store, const char *name, GError **error)
{
    g_autoptr(json_t) list = lc_references_list(store, error);
    return list ? lc_reference_among_published(json_object_get(list, "references"), name, error)
                : NULL;
}

bool lc_references_delete(const LcStore *store, const char *name, GError **error)
{
    g_autoptr(json_t) rows = lc_database_write(
        store->database,
        "DELETE FROM published_references WHERE name = lower(:name) RETURNING name",
        json_pack("{s:s}", "name", name), error);
    return rows && (json_array_size(rows) > 0 ||
                    lc_refuse(error, LC_NOT_FOUND, "no reference \"%.60s\" is published", name));
}
