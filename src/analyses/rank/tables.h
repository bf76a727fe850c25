/* The tables of a finished ranking. Each function appends its LcTables to `tables`. */
#pragma once

#include "analyses/rank/ranking_internal.h"

/* results_table.c: "results". Fills `order` with the pathways from best to worst. */
bool lc_add_results_table(const LcRanking *ranking, GPtrArray *tables, uint32_t *order,
                          GError **error) LC_MUST_CHECK;

/* query_tables.c: "tissues", "variants", "links", "loci" and, for genes, "query_genes". */
bool lc_add_query_tables(const LcRanking *ranking, GPtrArray *tables, GError **error) LC_MUST_CHECK;

/* The name of each linked variant of the query in the tables, such as "7:117559590". A query of
 * genes has none. */
GStrv lc_ranking_variant_names(const LcRanking *ranking);

/* share_tables.c: "gene_shares", "variant_shares" and "paths", with the pathways in `order`. */
bool lc_add_share_tables(const LcRanking *ranking, const uint32_t *order, GPtrArray *tables,
                         GError **error) LC_MUST_CHECK;

/* null_table.c: "pathway_nulls", for the first pathways in `order`. */
bool lc_add_null_table(const LcRanking *ranking, const uint32_t *order, GPtrArray *tables,
                       GError **error) LC_MUST_CHECK;

/* Appends an empty table and returns it. `columns` is an array of LcColumn. */
#define LC_ADD_TABLE(tables, name, columns)                                                        \
    lc_add_table((tables), lc_table_new((name), (columns), G_N_ELEMENTS(columns)))

static inline LcTable *lc_add_table(GPtrArray *tables, LcTable *table)
{
    g_ptr_array_add(tables, table);
    return table;
}
