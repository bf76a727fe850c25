/* A scan's result as tables. Those beside "results" hold what is behind each row, so that it
 * can be shown after the inputs are gone. */
#pragma once

#include "analyses/scan/results.h"
#include "locinet/table.h"

/* `results` holds GBytes for each trait, and `max_q` comes from lc_select_traits(). */
LcTable *lc_results_table(const LcStudy *study, const GPtrArray *results, const double *max_q,
                          GError **error);

/* Adds "edges" and "variants", for the genes that any trait tests, "variants_left_out", with
 * those of the variants that a trait does not use, "null_by_size" and "untested_genes". */
bool lc_add_detail_tables(const LcStudy *study, const GPtrArray *results, GPtrArray *tables,
                          GError **error) LC_MUST_CHECK;

/* Roughly the size of all of them. */
size_t lc_tables_bytes(const LcStudy *study, size_t n_rows);
