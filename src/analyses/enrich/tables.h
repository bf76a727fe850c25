/* The tables of `enrich`. Keys are marked with *, and lists are as in result/gene_lists.h.
 *
 * results    *trait kind rank *set name n_genes n_loci z p q significant top_genes redundant_with
 *            By trait, then kind (neighborhood, pathway), then rank. `set` is the center's id or
 *            the pathway's, and `name` the center's symbol or the pathway's description.
 * scores     trait *gene symbol chrom start end p neg_log10_p neighborhood_score pathway_score
 *            Each trait's scored genes, from the smallest p on. The last two are the adjusted
 *            scores (mean 0, variance 1), and are missing for a gene in no set of that kind.
 * families   trait kind n_genes n_sets locus_gap
 * neighbors  *gene neighbors
 *            With a network: its edges among the genes that any trait has a score for.
 * pathways   *set genes
 *            With pathways: the genes of each that any trait has a score for.
 *
 * A job that starts from summary statistics also has the gene test's `genes` and `variants`.
 *
 * A set's members for a trait are those of its genes that have a row in `scores`, and a
 * neighborhood grows only through such genes. So lc_neighborhoods_read() finds it, given the ids of
 * the trait's scores. */
#pragma once

#include "analyses/enrich/enrichment.h"

/* After the last phase: decides what is significant, completes the summary, and adds the tables. */
bool lc_enrichment_tabulate(const LcEnrichment *enrichment, GPtrArray *tables,
                            GError **error) LC_MUST_CHECK;
