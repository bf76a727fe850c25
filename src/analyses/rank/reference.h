/* All that a ranking needs apart from its query: genes, pathways, networks, the links from variants
 * to genes, and the background. Once finished it is immutable, and any number of rankings may use
 * it at once.
 *
 * Add the inputs in the order of the functions below. The reference copies what it needs of them. A
 * gene that the annotation lacks is kept under its own name, so that it still joins the inputs that
 * share that name. */
#pragma once

#include "locinet/links.h"
#include "locinet/network.h"
#include "locinet/pathways.h"

typedef struct LcRankReference LcRankReference;

/* Takes ownership of both arguments; either may be NULL. */
LcRankReference *lc_rank_reference_new(LcGenes *annotation, LcAliases *aliases);
void lc_rank_reference_free(LcRankReference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRankReference, lc_rank_reference_free)

/* Call it once. Keeps the gene sets of `min_size` (at least 1) to `max_size` distinct genes. */
bool lc_rank_set_pathways(LcRankReference *reference, const LcPathways *pathways, size_t min_size,
                          size_t max_size, LcReport *report, GError **error) LC_MUST_CHECK;

/* `min_score` is as for lc_network_graph(). */
bool lc_rank_add_network(LcRankReference *reference, const LcNetwork *network, double min_score,
                         LcReport *report, GError **error) LC_MUST_CHECK;

/* Adds the links of `tissue`, or of every tissue if that is NULL. Tissues of the same name in
 * several tables are merged. */
bool lc_rank_add_eqtl(LcRankReference *reference, const LcLinkTable *table, const char *tissue,
                      LcReport *report, GError **error) LC_MUST_CHECK;

/* With `takes_possibly`, PolyPhen's "possibly damaging" calls make links too. */
bool lc_rank_add_coding(LcRankReference *reference, const LcLinkTable *table, bool takes_possibly,
                        LcReport *report, GError **error) LC_MUST_CHECK;

/* Call it at most once, and only with an annotation. Links each position to the genes within
 * `window` bases of it. With `is_from_start`, the distance is to the transcription start site. */
bool lc_rank_add_proximity(LcRankReference *reference, int64_t window, bool is_from_start,
                           GError **error) LC_MUST_CHECK;

/* Fails where an input has no gene in common with the inputs that it must join. `background` may be
 * NULL. Without `needs_links` it serves only queries of genes. */
bool lc_rank_reference_finish(LcRankReference *reference, const LcVariantList *background,
                              bool needs_links, LcReport *report, GError **error) LC_MUST_CHECK;

/* Those of the annotation, and then the unplaced ones of other inputs. */
const LcGenes *lc_rank_genes(const LcRankReference *reference);

uint32_t lc_rank_n_pathways(const LcRankReference *reference);
