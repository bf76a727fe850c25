/* What is behind a row of a scan, gathered again from the result's own tables. */
#include "analyses/scan/job.h"

#include "locinet/names.h"

typedef struct {
    LcFindRows find_rows;
    void *result;
    const char *trait;
    size_t n_genes;   /* that the row says it has */
    LcNames *members; /* in the order of their distance from the center */
    json_t *genes;    /* an object for each member */
    json_t *edges;
    json_t *variants; /* by their number */
} Detail;

static json_t *find(const Detail *detail, const char *table, const char *trait, const char *gene,
                    GError **error)
{
    g_autoptr(json_t) keys = json_pack("{s:s*, s:s}", "trait", trait, "gene", gene);
    return detail->find_rows(detail->result, table, keys, error);
}

/* A gene is a member only if this trait tests it, and so has a row for it. */
static bool add_member(Detail *detail, const char *gene, json_int_t distance, GError **error)
{
    static const char *const SHOWN[] = {"gene", "symbol", "chrom", "start", "end"};
    g_autoptr(json_t) rows = find(detail, "results", detail->trait, gene, error);
    if (json_array_size(rows) == 0)
        return rows != NULL;
    json_t *member = json_object();
    for (size_t key = 0; key < G_N_ELEMENTS(SHOWN); key++)
        json_object_set(member, SHOWN[key], json_object_get(json_array_get(rows, 0), SHOWN[key]));
    json_object_set_new(member, "distance", json_integer(distance));
    json_array_append_new(detail->genes, member);
    lc_names_add(detail->members, gene);
    return true;
}

/* Members are found ring by ring, so the search is over once there are as many as the row says. */
static bool follow_edges(Detail *detail, uint32_t member, GError **error)
{
    const char *gene = lc_names_get(detail->members, member);
    json_int_t distance = lc_integer_at(json_array_get(detail->genes, member), "distance");
    g_autoptr(json_t) edges = find(detail, "edges", NULL, gene, error);
    for (size_t e = 0; e < json_array_size(edges); e++) {
        const char *neighbor = lc_text_at(json_array_get(edges, e), "neighbor");
        if (lc_names_find(detail->members, neighbor) == LC_NONE &&
            lc_names_count(detail->members) < detail->n_genes &&
            !add_member(detail, neighbor, distance + 1, error))
            return false;
        uint32_t other = lc_names_find(detail->members, neighbor);
        if (other != LC_NONE && other > member)
            json_array_append_new(detail->edges, json_pack("[s, s]", gene, neighbor));
    }
    return edges != NULL;
}

static json_int_t number_at(const json_t *rows, size_t row)
{
    return lc_integer_at(json_array_get(rows, row), "number");
}

static void add_variant(Detail *detail, const json_t *row, json_int_t number)
{
    g_autofree char *key = g_strdup_printf("%" JSON_INTEGER_FORMAT, number);
    if (!json_object_get(detail->variants, key))
        json_object_set_new(detail->variants, key,
                            json_pack("{s:O, s:O, s:O, s:[]}", "variant",
                                      json_object_get(row, "variant"), "chrom",
                                      json_object_get(row, "chrom"), "position",
                                      json_object_get(row, "position"), "genes"));
    json_array_append(json_object_get(json_object_get(detail->variants, key), "genes"),
                      json_object_get(row, "gene"));
}

static bool add_variants(Detail *detail, uint32_t member, GError **error)
{
    const char *gene = lc_names_get(detail->members, member);
    g_autoptr(json_t) rows = find(detail, "variants", NULL, gene, error);
    g_autoptr(json_t) left_out =
        rows ? find(detail, "variants_left_out", detail->trait, gene, error) : NULL;
    if (!left_out)
        return false;
    /* Both tables have a gene's variants in the same order. */
    size_t n_left_out = 0;
    for (size_t row = 0; row < json_array_size(rows); row++) {
        if (number_at(rows, row) == number_at(left_out, n_left_out))
            n_left_out++;
        else
            add_variant(detail, json_array_get(rows, row), number_at(rows, row));
    }
    json_object_set_new(json_array_get(detail->genes, member), "n_variants",
                        json_integer((json_int_t)(json_array_size(rows) - n_left_out)));
    return true;
}

json_t *lc_scan_detail(const json_t *row, LcFindRows find_rows, void *result, GError **error)
{
    g_autoptr(LcNames) members = lc_names_new();
    g_autoptr(json_t) answer = json_pack("{s:[], s:[], s:[]}", "genes", "edges", "variants");
    g_autoptr(json_t) variants = json_object();
    Detail detail = {
        .find_rows = find_rows,
        .result = result,
        .trait = lc_text_at(row, "trait"),
        .n_genes = (size_t)lc_integer_at(row, "n_genes"),
        .members = members,
        .genes = json_object_get(answer, "genes"),
        .edges = json_object_get(answer, "edges"),
        .variants = variants,
    };
    if (!add_member(&detail, lc_text_at(row, "gene"), 0, error))
        return NULL;
    for (uint32_t member = 0; member < lc_names_count(members); member++) {
        if (!follow_edges(&detail, member, error) || !add_variants(&detail, member, error))
            return NULL;
    }
    for (void *at = json_object_iter(variants); at; at = json_object_iter_next(variants, at))
        json_array_append(json_object_get(answer, "variants"), json_object_iter_value(at));
    return g_steal_pointer(&answer);
}
