/* What the readers of eQTL and coding links share. */
#pragma once

#include "formats/variant_columns.h"
#include "locinet/links.h"

#define LC_LINKED_GENE_NAMES LC_GENE_ID_NAMES "|egene|phenotypeid|moleculartraitid"
#define LC_LINK_COLUMN_NAMES LC_VARIANT_COLUMN_NAMES "|" LC_LINKED_GENE_NAMES "|" LC_GENE_NAMES

/* One file that is being read into a table. */
typedef struct {
    LcLinkTable *table;
    LcLines *lines; /* where failures are noted */
    LcReport *report;
    size_t n_added, n_unplaced;
} LcLinkReader;

/* Adds `link`, whose site and gene it fills in. With a NULL `coordinate`, or with `gene` and
 * `symbol` both missing, it counts the row as dropped. */
void lc_link_reader_add(LcLinkReader *reader, const LcCoordinate *coordinate, const char *gene,
                        const char *symbol, LcLink link);

/* At the file's end: notes a failure if its variants have no positions. */
void lc_link_reader_check_positions(LcLinkReader *reader);

typedef struct {
    LcVariantColumns variant;
    size_t gene, symbol;
} LcLinkColumns;

LcLinkColumns lc_link_columns_find(LcRows *rows);

/* Sorts and merges the table's links, and reports their counts. `n_added` is the sum over its
 * files. */
bool lc_link_table_finish(LcLinkTable *table, size_t n_added, LcReport *report,
                          GError **error) LC_MUST_CHECK;

/* link_index.c */

typedef LcLinkTable *(*LcReadLinks)(const LcFile *files, size_t n_files, LcReport *report,
                                    GError **error);

/* What `read` makes of the files: from their index if they have one, and else leaving one. */
LcLinkTable *lc_read_links_through_index(const LcFile *files, size_t n_files, LcReadLinks read,
                                         LcReport *report, GError **error);
