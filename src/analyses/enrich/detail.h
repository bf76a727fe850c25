/* What is behind one row of `enrich`. */
#pragma once

#include "result/source.h"

/* `{locus_gap, genes, edges}`. Each gene is `{gene, symbol, chrom, start, end, p, neg_log10_p,
 * score, locus}` and, in a neighborhood, `distance` from the center. Loci are numbered from 1 by
 * falling mean score, and the genes are in that order and then by their own score. `edges` has a
 * pair of ids for each edge of the network between two of them. */
json_t *lc_enrich_detail(const json_t *row, const LcTableSource *result, GError **error);
