/* A list of gene ids in one cell, which is far quicker to store than a row for each. Spaces
 * separate the ids; a space or a percent sign within one is written %20 or %25. */
#pragma once

#include "result/source.h"

/* Adds a space and `id` to `list`. A cell holds the list without its first space. */
void lc_gene_list_append(GString *list, const char *id);

/* The ids in the text column `column` of the matching rows; free them with g_strfreev(). */
char **lc_read_gene_list(const LcTableSource *source, const char *table, const char *column,
                         const LcMatch *where, GError **error);

/* The ids of a gene's neighbors in a result's network; free them with g_strfreev(). A result holds
 * each edge both ways round, either as lists in the table `neighbors` (`gene`, `neighbors`) or as
 * rows of the table `edges` (`gene`, `neighbor`). */
char **lc_read_neighbors(const LcTableSource *source, const char *gene, GError **error);
