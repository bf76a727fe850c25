#include "analyses/rank/detail.h"

/* The rows whose `column` has `value`, without that column. */
static json_t *rows_with(const LcTableSource *result, const char *table, const char *column,
                         const char *value, GError **error)
{
    json_t *rows = lc_read_json_rows(result, table, LC_WHERE({column, value}), error);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_del(json_array_get(rows, i), column);
    return rows;
}

/* Gives each gene its `links`, and returns those by the gene's id. */
static json_t *add_links(const LcTableSource *result, json_t *genes, GError **error)
{
    g_autoptr(json_t) by_gene = json_object();
    for (size_t i = 0; i < json_array_size(genes); i++) {
        json_t *gene = json_array_get(genes, i);
        const char *id = lc_text_at(gene, "gene");
        json_t *links = rows_with(result, "links", "gene", id, error);
        if (!links)
            return NULL;
        for (size_t j = 0; j < json_array_size(links); j++)
            json_object_del(json_array_get(links, j), "symbol");
        json_object_set_new(gene, "links", links);
        json_object_set(by_gene, id, links);
    }
    return g_steal_pointer(&by_gene);
}

/* A stored path starts at a gene; this makes one of it for each variant of that gene. In a
 * query of genes there is none, and its variant is null. */
static json_t *start_at_variants(const json_t *paths, const json_t *links_by_gene)
{
    json_t *whole_paths = json_array();
    for (size_t i = 0; i < json_array_size(paths); i++) {
        json_t *path = json_array_get(paths, i);
        const json_t *links = json_object_get(links_by_gene, lc_text_at(path, "gene"));
        if (json_array_size(links) == 0) {
            json_object_set_new(path, "variant", json_null());
            json_array_append(whole_paths, path);
        }
        for (size_t j = 0; j < json_array_size(links); j++) {
            const json_t *link = json_array_get(links, j);
            json_t *whole = json_pack("{s:O}", "variant", json_object_get(link, "variant"));
            json_object_update(whole, path);
            double share = lc_number_at(path, "share") * lc_number_at(link, "share_of_gene");
            json_object_set_new(whole, "share", json_real(share));
            json_array_append_new(whole_paths, whole);
        }
    }
    return whole_paths;
}

json_t *lc_rank_detail(const json_t *row, const LcTableSource *result, GError **error)
{
    const char *pathway = lc_text_at(row, "pathway");
    g_autoptr(json_t) genes = rows_with(result, "gene_shares", "pathway", pathway, error);
    g_autoptr(json_t) links = genes ? add_links(result, genes, error) : NULL;
    g_autoptr(json_t) paths = links ? rows_with(result, "paths", "pathway", pathway, error) : NULL;
    g_autoptr(json_t) variants =
        paths ? rows_with(result, "variant_shares", "pathway", pathway, error) : NULL;
    if (!variants)
        return NULL;
    return json_pack("{s:O, s:O, s:o}", "variants", variants, "genes", genes, "paths",
                     start_at_variants(paths, links));
}
