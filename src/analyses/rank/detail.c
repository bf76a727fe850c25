/* What is behind one pathway of a ranking, put together from the result's tables. */
#include "analyses/rank/job.h"

typedef struct {
    LcFindRows find_rows;
    void *result;
    GError **error;
} Tables;

/* The rows whose `column` has `value`, without that column. */
static json_t *rows_with(const Tables *tables, const char *table, const char *column, json_t *value)
{
    g_autoptr(json_t) keys = json_pack("{s:O}", column, value);
    json_t *rows = tables->find_rows(tables->result, table, keys, tables->error);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_del(json_array_get(rows, i), column);
    return rows;
}

/* Gives each gene its `links`, and returns those by the gene's id. */
static json_t *add_links(const Tables *tables, json_t *genes)
{
    g_autoptr(json_t) by_gene = json_object();
    for (size_t i = 0; i < json_array_size(genes); i++) {
        json_t *gene = json_array_get(genes, i);
        json_t *id = json_object_get(gene, "gene");
        json_t *links = rows_with(tables, "links", "gene", id);
        if (!links)
            return NULL;
        for (size_t j = 0; j < json_array_size(links); j++)
            json_object_del(json_array_get(links, j), "symbol");
        json_object_set_new(gene, "links", links);
        json_object_set(by_gene, json_string_value(id), links);
    }
    return g_steal_pointer(&by_gene);
}

/* A stored path starts at a gene; this makes one of it for each variant of that gene. */
static json_t *start_at_variants(const json_t *paths, const json_t *links_by_gene)
{
    json_t *whole_paths = json_array();
    for (size_t i = 0; i < json_array_size(paths); i++) {
        json_t *path = json_array_get(paths, i);
        const json_t *links = json_object_get(links_by_gene, lc_text_at(path, "gene"));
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

json_t *lc_rank_detail(const json_t *row, LcFindRows find_rows, void *result, GError **error)
{
    Tables tables = {find_rows, result, error};
    json_t *pathway = json_object_get(row, "pathway");
    g_autoptr(json_t) genes = rows_with(&tables, "gene_shares", "pathway", pathway);
    g_autoptr(json_t) links = genes ? add_links(&tables, genes) : NULL;
    g_autoptr(json_t) paths = links ? rows_with(&tables, "paths", "pathway", pathway) : NULL;
    g_autoptr(json_t) variants =
        paths ? rows_with(&tables, "variant_shares", "pathway", pathway) : NULL;
    if (!variants)
        return NULL;
    return json_pack("{s:O, s:O, s:o}", "variants", variants, "genes", genes, "paths",
                     start_at_variants(paths, links));
}
