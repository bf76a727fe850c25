/* Circles made of the places of genes. Their chromosomes are numbered as the annotation's are. */
#pragma once

#include "analyses/rank/circle.h"
#include "locinet/genes.h"

typedef struct {
    LcLinks links; /* those of a stretch have its start as their site */
    LcCircle circle;
} LcRegions;

void lc_regions_clear(LcRegions *regions);

/* Every position within `window` of a gene or, with `is_from_start`, of its strand-aware start,
 * with a proximity link to each such gene. */
bool lc_regions_near_genes(LcRegions *regions, const LcGenes *genes, int64_t window,
                           bool is_from_start, GError **error) LC_MUST_CHECK;

/* A stretch as long as the gene, with one link to it, for each gene that `node_of_gene` does not
 * map to LC_NONE. Genes that overlap each have all of their length. */
bool lc_regions_of_genes(LcRegions *regions, const LcGenes *genes, const uint32_t *node_of_gene,
                         GError **error) LC_MUST_CHECK;
