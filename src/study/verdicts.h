/* What a result says of why a gene is not among its hits: the bar that was applied, or why the gene
 * was not tested. */
#pragma once

#include "locinet/genes.h"
#include "locinet/report.h"
#include "locinet/table.h"

/* Reports `selected` and, if so, `max_q`, which comes from lc_hierarchical_fdr(). */
void lc_report_threshold(LcReport *report, double max_q);

/* Adds the table "untested_genes" to `tables`, which owns it, and returns it. */
LcTable *lc_add_untested_genes(GPtrArray *tables);

/* For a gene that no trait tests. `reason` is the key under which summaries count it. */
bool lc_list_untested_gene(LcTable *table, const LcGene *gene, const char *reason,
                           GError **error) LC_MUST_CHECK;
