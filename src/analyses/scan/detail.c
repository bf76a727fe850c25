#include "analyses/scan/detail.h"

#include "locinet/names.h"
#include "locinet/neighbor_search.h"
#include "result/gene_lists.h"

/* The members are numbered as the search meets them, which is also the order that it gives. */
typedef struct {
    const LcTableSource *result;
    const char *trait;
    uint32_t n_genes; /* that the row says it has */
    LcNames *ids;
    json_t *genes;     /* an object for each member */
    GArray *neighbors; /* of the member that was last asked about */
} Members;

/* A gene is a member only if this trait tests it, and so has a row for it. */
static bool add_if_tested(Members *members, const char *gene, GError **error)
{
    static const char *const SHOWN[] = {"gene", "symbol", "chrom", "start", "end"};
    g_autoptr(json_t) rows = lc_read_json_rows(
        members->result, LC_MAIN_TABLE, LC_WHERE({"trait", members->trait}, {"gene", gene}), error);
    if (json_array_size(rows) == 0)
        return rows != NULL;
    json_t *member = json_object();
    for (size_t key = 0; key < G_N_ELEMENTS(SHOWN); key++)
        json_object_set(member, SHOWN[key], json_object_get(json_array_get(rows, 0), SHOWN[key]));
    json_array_append_new(members->genes, member);
    lc_names_add(members->ids, gene);
    return true;
}

/* Gives those neighbors that are members, and adds new ones until the neighborhood is complete. */
static bool list_neighbors(void *data, uint32_t member, const uint32_t **neighbors,
                           size_t *n_neighbors, GError **error)
{
    Members *members = data;
    g_auto(GStrv) ids =
        lc_read_neighbors(members->result, lc_names_get(members->ids, member), error);
    if (!ids)
        return false;
    g_array_set_size(members->neighbors, 0);
    for (size_t e = 0; ids[e]; e++) {
        const char *id = ids[e];
        if (lc_names_find(members->ids, id) == LC_NONE &&
            lc_names_count(members->ids) < members->n_genes && !add_if_tested(members, id, error))
            return false;
        uint32_t neighbor = lc_names_find(members->ids, id);
        if (neighbor != LC_NONE)
            g_array_append_val(members->neighbors, neighbor);
    }
    *neighbors = (const void *)members->neighbors->data;
    *n_neighbors = members->neighbors->len;
    return true;
}

static bool find_members(Members *members, const char *center, GError **error)
{
    g_autoptr(LcNeighborSearch) search = lc_neighbor_search_new(MAX(members->n_genes, 1), error);
    if (!search || !add_if_tested(members, center, error))
        return false;
    if (lc_names_count(members->ids) == 0)
        return true;
    if (!lc_find_nearest(search, list_neighbors, members, 0, UINT_MAX, members->n_genes, error))
        return false;
    for (uint32_t m = 0; m < search->count; m++) {
        const json_t *parent = json_array_get(members->genes, search->parents[m]);
        json_object_set_new(json_array_get(members->genes, m), "distance",
                            json_integer(parent ? lc_integer_at(parent, "distance") + 1 : 0));
    }
    return true;
}

/* Adds the member's edges to later members. */
static bool add_edges(Members *members, uint32_t member, json_t *edges, GError **error)
{
    const uint32_t *neighbors = NULL;
    size_t n_neighbors = 0;
    if (!list_neighbors(members, member, &neighbors, &n_neighbors, error))
        return false;
    for (size_t i = 0; i < n_neighbors; i++)
        if (neighbors[i] > member)
            json_array_append_new(edges, json_pack("[s, s]", lc_names_get(members->ids, member),
                                                   lc_names_get(members->ids, neighbors[i])));
    return true;
}

/* Adds the member's tested variants to `variants`, an object that has them by their number. */
static bool add_variants(const Members *members, uint32_t member, json_t *variants, GError **error)
{
    const char *gene = lc_names_get(members->ids, member);
    g_autoptr(json_t) rows =
        lc_read_json_rows(members->result, "variants", LC_WHERE({"gene", gene}), error);
    g_autoptr(json_t) left_out =
        rows ? lc_read_json_rows(members->result, "variants_left_out",
                                 LC_WHERE({"trait", members->trait}, {"gene", gene}), error)
             : NULL;
    if (!left_out)
        return false;
    /* Both tables have a gene's variants in the same order. */
    size_t n_left_out = 0;
    for (size_t r = 0; r < json_array_size(rows); r++) {
        const json_t *row = json_array_get(rows, r);
        json_int_t number = lc_integer_at(row, "number");
        if (number == lc_integer_at(json_array_get(left_out, n_left_out), "number")) {
            n_left_out++;
            continue;
        }
        g_autofree char *key = g_strdup_printf("%" JSON_INTEGER_FORMAT, number);
        if (!json_object_get(variants, key))
            json_object_set_new(variants, key,
                                json_pack("{s:O, s:O, s:O, s:[]}", "variant",
                                          json_object_get(row, "variant"), "chrom",
                                          json_object_get(row, "chrom"), "position",
                                          json_object_get(row, "position"), "genes"));
        json_array_append(json_object_get(json_object_get(variants, key), "genes"),
                          json_object_get(row, "gene"));
    }
    json_object_set_new(json_array_get(members->genes, member), "n_variants",
                        json_integer((json_int_t)(json_array_size(rows) - n_left_out)));
    return true;
}

json_t *lc_scan_detail(const json_t *row, const LcTableSource *result, GError **error)
{
    g_autoptr(json_t) detail = json_pack("{s:[], s:[], s:[]}", "genes", "edges", "variants");
    g_autoptr(LcNames) ids = lc_names_new();
    g_autoptr(GArray) neighbors = g_array_new(false, false, sizeof(uint32_t));
    Members members = {
        .result = result,
        .trait = lc_text_at(row, "trait"),
        .n_genes = (uint32_t)lc_integer_at(row, "n_genes"),
        .ids = ids,
        .genes = json_object_get(detail, "genes"),
        .neighbors = neighbors,
    };
    if (!find_members(&members, lc_text_at(row, "gene"), error))
        return NULL;
    g_autoptr(json_t) variants = json_object();
    for (uint32_t member = 0; member < lc_names_count(ids); member++)
        if (!add_edges(&members, member, json_object_get(detail, "edges"), error) ||
            !add_variants(&members, member, variants, error))
            return NULL;
    for (void *at = json_object_iter(variants); at; at = json_object_iter_next(variants, at))
        json_array_append(json_object_get(detail, "variants"), json_object_iter_value(at));
    return g_steal_pointer(&detail);
}
